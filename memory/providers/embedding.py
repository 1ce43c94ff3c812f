"""Embeds text as unit vectors, with a local model or an OpenAI-compatible endpoint."""

import json
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from django.conf import settings
from pydantic import TypeAdapter

from memory.providers import local
from memory.providers.embedding_endpoint import EmbeddingEndpoint
from memory.providers.loading import Loading
from memory.providers.onnx_model import Floats
from memory.providers.probes import PROBES

QUERY_SECONDS = 3.0
BATCH_SECONDS = 60.0
WITH_PREFIXES = " with prefixes "


class Prefixes(NamedTuple):
    """What is put before each text. None leaves it to the model's own files."""

    query: str | None = None
    passage: str | None = None


RECORDED = TypeAdapter(Prefixes)


class Embedder(ABC):
    """The base class of embedding models. Every method raises Unavailable when the model cannot answer."""

    def __init__(self, model: str, prefixes: Prefixes) -> None:
        self.prefixes = prefixes
        # A bank records this, since the same model gives other vectors with other prefixes.
        self.name = model + WITH_PREFIXES + json.dumps(prefixes) if any(prefixes) else model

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
    def __init__(self, model: str, prefixes: Prefixes) -> None:
        super().__init__(model, prefixes)
        self.loading = loading_of(model)

    @property
    def is_loaded(self) -> bool:
        return self.loading.has_succeeded

    def encode(self, texts: Sequence[str], *, query: bool) -> Floats:
        if query:
            model = self.loading.get(QUERY_SECONDS)
            prefix = self.prefixes.query or model.query_prompt
            return model.run([prefix + text for text in texts], time.monotonic() + QUERY_SECONDS)
        model = self.loading.get(BATCH_SECONDS)
        return model.run([(self.prefixes.passage or model.passage_prompt) + text for text in texts])

    def check(self, wait: float | None = 0) -> None:
        self.loading.get(wait)


@cache
def loading_of(model: str) -> Loading[local.LocalModel]:
    return Loading(model, lambda: local.load("embedder", model))


class RemoteEmbedder(Embedder):
    def __init__(self, model: str, prefixes: Prefixes, base_url: str, api_key: str) -> None:
        super().__init__(model, prefixes)
        self.endpoint = EmbeddingEndpoint(model, base_url, api_key)

    def encode(self, texts: Sequence[str], *, query: bool) -> Floats:
        prefix = (self.prefixes.query if query else self.prefixes.passage) or ""
        return self.endpoint.embed(
            [prefix + text for text in texts], QUERY_SECONDS if query else BATCH_SECONDS
        )

    def check(self, wait: float | None = 0) -> None:
        if self.endpoint.failure or not self.endpoint.is_fresh():
            self.queries(PROBES[:1])


def unit_length(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


def vector_literal(vector: Floats) -> str:
    return "[" + ",".join(["%.4g"] * len(vector)) % tuple(vector.tolist()) + "]"


def embedder() -> Embedder:
    given = settings.BACKSTORY
    prefixes = Prefixes(given.embedding_query_prefix, given.embedding_passage_prefix)
    return open_embedder(given.embedding_model, prefixes, given.embedding_base_url, given.embedding_api_key)


def embedder_named(name: str) -> Embedder | None:
    """Returns the embedder that a bank has recorded, if its model is the server's or the previous one.

    It has the prefixes that were recorded, whatever the settings now say.
    """
    given, (model, _, recorded) = settings.BACKSTORY, name.partition(WITH_PREFIXES)
    servers = {
        given.previous_embedding_model: (given.previous_embedding_base_url, given.previous_embedding_api_key),
        given.embedding_model: (given.embedding_base_url, given.embedding_api_key),
    }
    try:
        prefixes = RECORDED.validate_json(recorded) if recorded else Prefixes()
    except ValueError:  # an archive may say anything
        return None
    return open_embedder(model, prefixes, *servers[model]) if model and model in servers else None


@cache
def open_embedder(model: str, prefixes: Prefixes, base_url: str, api_key: str) -> Embedder:
    return RemoteEmbedder(model, prefixes, base_url, api_key) if base_url else LocalEmbedder(model, prefixes)
