"""Loads a model in the background, so that one that is slow or missing never stops a server."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from memory.errors import Unavailable

RETRY_SECONDS = 60

logger = logging.getLogger(__name__)
Model = TypeVar("Model")


class Loading(Generic[Model]):
    def __init__(self, name: str, load: Callable[[], Model]) -> None:
        self.name = name
        self.load = load
        self.lock = threading.Lock()
        self.attempt: Future[Model] | None = None
        self.failure = ""
        self.retry_at = 0.0

    @property
    def has_begun(self) -> bool:
        return self.attempt is not None or bool(self.failure)

    @property
    def has_succeeded(self) -> bool:
        return (attempt := self.attempt) is not None and attempt.done() and not attempt.exception()

    def get(self, wait: float | None) -> Model:
        with self.lock:
            if self.attempt is None and time.monotonic() >= self.retry_at:
                self.attempt = Future()
                threading.Thread(target=self.run, args=[self.attempt], daemon=True).start()
            attempt = self.attempt
        if attempt is not None:
            try:
                return attempt.result(0 if self.failure else wait)  # a retry is never waited for
            except TimeoutError:
                pass
        raise Unavailable(self.failure or f"The model {self.name} is still loading")

    def run(self, attempt: Future[Model]) -> None:
        try:
            attempt.set_result(self.load())
        except Exception as error:
            with self.lock:
                self.failure = f"The model {self.name} did not load: {error}"
                self.attempt, self.retry_at = None, time.monotonic() + RETRY_SECONDS
            logger.warning("%s", self.failure)
            attempt.set_exception(Unavailable(self.failure))
