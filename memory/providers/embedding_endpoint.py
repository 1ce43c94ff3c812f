"""Asks an OpenAI-compatible endpoint for embeddings, in the batches and the format that it takes."""

import re
import time
from collections.abc import Sequence

import numpy as np

from memory.db.concurrency import waiting
from memory.errors import Unavailable
from memory.providers.endpoints import open_client
from memory.providers.failures import ErrorInReply, describe_failure, refusal_in
from memory.providers.onnx_model import Floats

USUAL_BATCH = 32
SURELY_FITS = 100  # characters; a shorter text is never taken to be too long for the model
PAUSE_SECONDS = 5.0  # after an endpoint fails, recalls skip it rather than each waiting for it
WIDEST = 16_000  # the most dimensions that pgvector stores
TOO_MANY = r"batch.?size|too many (inputs|items|texts)|(inputs|items|texts|requests) .{0,20}(batch|request)"


class EmbeddingEndpoint:
    """Remembers what the endpoint has refused, for as long as the process runs."""

    def __init__(self, model: str, base_url: str, api_key: str) -> None:
        self.model, self.api_key = model, api_key
        self.client = open_client(base_url, api_key)
        self.batch_size = USUAL_BATCH
        self.options = {"encoding_format": "float"}  # without it, the client asks for base64 and decodes it
        self.failure = ""
        self.tried_at = -PAUSE_SECONDS

    def is_fresh(self) -> bool:
        return time.monotonic() - self.tried_at < PAUSE_SECONDS

    def embed(self, texts: Sequence[str], timeout: float) -> Floats:
        """Returns a vector for each text, or raises Unavailable. The timeout is for each request."""
        if self.failure and self.is_fresh():
            raise Unavailable(self.failure)
        try:
            with waiting():
                vectors = self.in_batches(texts, USUAL_BATCH, timeout)
        except Exception as error:
            self.failure = f"The embedding endpoint {describe_failure(error, [*texts, self.api_key])}"
            raise Unavailable(self.failure) from error
        finally:
            self.tried_at = time.monotonic()
        self.failure = ""
        return vectors

    def in_batches(self, texts: Sequence[str], most: int, timeout: float) -> Floats:
        parts = []
        while texts:
            size = min(most, self.batch_size)
            parts.append(self.request_what_fits(texts[:size], timeout))
            texts = texts[size:]
        return np.concatenate(parts)

    def request_what_fits(self, texts: Sequence[str], timeout: float) -> Floats:
        """Embeds the texts. A batch that is refused is split, and one text that is too long is shortened."""
        options = self.options
        try:
            return self.request(texts, options, timeout)
        except Exception as error:
            if not (refusal := refusal_in(error)) or refusal.cause not in ("request", "too long"):
                raise
            if options and refusal.mentions("encoding.format"):
                self.options = {}
                return self.request_what_fits(texts, timeout)
            if len(texts) == 1 and len(texts[0]) < SURELY_FITS:
                raise
        if len(texts) == 1:
            return self.request_what_fits([texts[0][: len(texts[0]) // 2]], timeout)
        size = (len(texts) + 1) // 2
        if refusal.cause == "request" and refusal.mentions(TOO_MANY):
            limits = (int(number) for number in re.findall(r"\b[1-9]\d?\b", refusal.message))
            size = self.batch_size = max((limit for limit in limits if limit < len(texts)), default=size)
        return self.in_batches(texts, size, timeout)

    def request(self, texts: Sequence[str], options: dict[str, str], timeout: float) -> Floats:
        reply = self.client.embeddings.create(model=self.model, input=list(texts), timeout=timeout, **options)
        if error := getattr(reply, "error", None):
            raise ErrorInReply(error)
        rows = sorted(reply.data, key=lambda row: row.index or 0)  # Gemini leaves out an index of 0
        vectors = np.array([row.embedding for row in rows], np.float32)
        count, width = vectors.shape
        if count != len(texts) or width > WIDEST or not (np.isfinite(vectors).all() and vectors.any(1).all()):
            raise ValueError("not one vector for each text")
        return vectors
