"""Embeds text as unit vectors, with a local model or an OpenAI-compatible endpoint."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from django.conf import settings

from memory.db.concurrency import waiting
from memory.errors import Unavailable
from memory.providers import local
from memory.providers.endpoints import describe_failure, open_client
from memory.providers.loading import Loading
from memory.providers.onnx_model import Floats
from memory.providers.probes import PROBES

QUERY_SECONDS = 3.0
BATCH_SECONDS = 60.0
REMOTE_BATCH = 32
SURELY_FITS = 100  # characters; a shorter text is never taken to be too long for the model
PAUSE_SECONDS = 5.0  # after an endpoint fails, recalls skip it rather than each waiting for it
WIDEST = 16_000  # the most dimensions that pgvector stores


class Embedder(ABC):
    """The base class of embedding models. Every method raises Unavailable when the model cannot answer."""

    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    def encode(self, texts: Sequence[str], *, query: bool) -> Floats: ...

    @abstractmethod
    def check(self, wait: float | None = 0) -> None: ...

    def queries(self, texts: Sequence[str]) -> Floats:
        return unit_length(self.encode(texts, query=True))

    def passages(self, texts: Sequence[str]) -> Floats:
        return unit_length(self.encode(texts, query=False))

    @cached_property
    def baseline(self) -> float:
        """Returns the median cosine of unrelated texts: near 0 for some models, and 0.7 for others."""
        vectors = self.passages(PROBES)
        return min(0.95, float(np.median((vectors @ vectors.T)[np.triu_indices(len(PROBES), 1)])))


class LocalEmbedder(Embedder):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.loading = Loading(name, lambda: local.load("embedder", name))

    @property
    def is_loaded(self) -> bool:
        return self.loading.has_succeeded

    def encode(self, texts: Sequence[str], *, query: bool) -> Floats:
        model = self.loading.get(QUERY_SECONDS if query else BATCH_SECONDS)
        prompt = model.query_prompt if query else model.passage_prompt
        return model.run(
            [prompt + text for text in texts], time.monotonic() + QUERY_SECONDS if query else None
        )

    def check(self, wait: float | None = 0) -> None:
        self.loading.get(wait)


class RemoteEmbedder(Embedder):
    def __init__(self, name: str, base_url: str, api_key: str) -> None:
        super().__init__(name)
        self.client = open_client(base_url, api_key)
        self.failure = ""
        self.tried_at = -PAUSE_SECONDS

    def encode(self, texts: Sequence[str], *, query: bool) -> Floats:
        if self.failure and self.is_fresh():
            raise Unavailable(self.failure)
        timeout = QUERY_SECONDS if query else BATCH_SECONDS
        try:
            batches = (texts[at : at + REMOTE_BATCH] for at in range(0, len(texts), REMOTE_BATCH))
            with waiting():
                vectors = np.concatenate([self.request_what_fits(batch, timeout) for batch in batches])
        except Exception as error:
            self.failure = f"The embedding endpoint {describe_failure(error)}"
            raise Unavailable(self.failure) from error
        finally:
            self.tried_at = time.monotonic()
        self.failure = ""
        return vectors

    def request_what_fits(self, texts: Sequence[str], timeout: float) -> Floats:
        """Embeds the texts, truncating any that is too long for the model, so that it fails no others."""
        try:
            return self.request(texts, timeout)
        except Exception as error:
            if (
                getattr(error, "status_code", None) not in (400, 413, 422)
                or max(map(len, texts)) < SURELY_FITS
            ):
                raise
        if len(texts) == 1:
            return self.request_what_fits([texts[0][: len(texts[0]) // 2]], timeout)
        return np.concatenate([self.request_what_fits([text], timeout) for text in texts])

    def request(self, texts: Sequence[str], timeout: float) -> Floats:
        reply = self.client.embeddings.create(
            model=self.name, input=list(texts), encoding_format="float", timeout=timeout
        )
        vectors = np.array(
            [row.embedding for row in sorted(reply.data, key=lambda row: row.index)], np.float32
        )
        count, width = vectors.shape
        if count != len(texts) or width > WIDEST or not (np.isfinite(vectors).all() and vectors.any(1).all()):
            raise ValueError("not one vector for each text")
        return vectors

    def check(self, wait: float | None = 0) -> None:
        if self.failure or not self.is_fresh():
            self.queries(PROBES[:1])

    def is_fresh(self) -> bool:
        return time.monotonic() - self.tried_at < PAUSE_SECONDS


def unit_length(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


def vector_literal(vector: Floats) -> str:
    return "[" + ",".join(["%.4g"] * len(vector)) % tuple(vector.tolist()) + "]"


def embedder() -> Embedder:
    given = settings.BACKSTORY
    return open_embedder(given.embedding_model, given.embedding_base_url, given.embedding_api_key)


def embedders() -> dict[str, Embedder]:
    """Returns the embedders by name: the server's, and any previous one that banks use until they move."""
    given, models = settings.BACKSTORY, {}
    if name := given.previous_embedding_model:
        models[name] = open_embedder(
            name, given.previous_embedding_base_url, given.previous_embedding_api_key
        )
    return models | {embedder().name: embedder()}


@cache
def open_embedder(name: str, base_url: str, api_key: str) -> Embedder:
    return RemoteEmbedder(name, base_url, api_key) if base_url else LocalEmbedder(name)
