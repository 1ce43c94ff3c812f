"""Scores texts against a query with a cross-encoder, which reads the query and a text together."""

import time
from collections.abc import Sequence
from functools import cache

from django.conf import settings

from memory.providers import local
from memory.providers.loading import Loading

OFF = "none"


class Reranker:
    def __init__(self, name: str) -> None:
        self.name = name
        self.loading = Loading(name, lambda: local.load("reranker", name))

    def logits(self, query: str, texts: Sequence[str], seconds: float) -> list[float]:
        """Returns each text's relevance to the query, as a logit.

        Raises Unavailable when the model is missing, or cannot finish within `seconds`.
        """
        deadline = time.monotonic() + seconds
        rows = self.loading.get(seconds).run([(query, text) for text in texts], deadline)
        return [float(row[-1]) for row in rows]

    def check(self, wait: float | None = 0) -> None:
        self.loading.get(wait)


def reranker() -> Reranker | None:
    name = settings.BACKSTORY.reranker_model
    return None if name.lower() == OFF else open_reranker(name)


@cache
def open_reranker(name: str) -> Reranker:
    return Reranker(name)
