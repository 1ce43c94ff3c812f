"""Scores texts against a query with a cross-encoder, which reads the query and a text together."""

import time
from collections.abc import Sequence
from functools import cache

from django.conf import settings

from memory.errors import Unavailable
from memory.providers import local
from memory.providers.loading import Loading

OFF = "none"
FETCHED_WITHIN_SECONDS = 0.25  # enough to find a model that is in the cache already
LOADED_WITHIN_SECONDS = 5.0


class Reranker:
    """It is fetched in the background, and loaded when it is first wanted, since most recalls go without."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.fetching = Loading(name, lambda: local.prepare("reranker", name))
        self.loading = Loading(name, lambda: local.load("reranker", name))

    def logits(self, query: str, texts: Sequence[str], seconds: float) -> list[float]:
        """Returns each text's relevance to the query, as a logit.

        Raises Unavailable when the model is missing, or cannot finish within `seconds`.
        """
        if not self.loading.has_begun:
            self.fetching.get(FETCHED_WITHIN_SECONDS)
        model = self.loading.get(LOADED_WITHIN_SECONDS)
        rows = model.run([(query, text) for text in texts], time.monotonic() + seconds)
        return [float(row[-1]) for row in rows]

    def check(self, wait: float | None = 0) -> None:
        """Raises Unavailable if the model is at fault. With no `wait`, it only has the model fetched."""
        if wait != 0:
            self.loading.get(wait)
            return
        step = self.loading if self.loading.has_begun else self.fetching
        try:
            step.get(0)
        except Unavailable:
            if step.failure:
                raise


def reranker() -> Reranker | None:
    name = settings.BACKSTORY.reranker_model
    return None if name.lower() == OFF else open_reranker(name)


@cache
def open_reranker(name: str) -> Reranker:
    return Reranker(name)
