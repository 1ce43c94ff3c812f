"""Runs the wrapper's calls in threads, so that a chat can stop waiting without losing what it writes.

Async clients use them too: a write then outlives a cancelled task, a closed client and a closed event loop.
"""

import atexit
import logging
import os
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import cache
from threading import Lock, Thread
from typing import Any

import httpx2

from backstory_client.calls import Steps
from backstory_client.clients import BaseClient, run_blocking
from backstory_client.errors import BackstoryError

MOST_PENDING = 1000  # jobs, so that a server that hangs cannot use up the program's threads
EXIT_SECONDS = 2

logger = logging.getLogger("backstory_client")


@contextmanager
def logging_failure(consequence: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        logger.warning("%s: %s", consequence, error, exc_info=not isinstance(error, BackstoryError))


class Background:
    def __init__(self) -> None:
        self.http = httpx2.Client(limits=httpx2.Limits(max_connections=None, max_keepalive_connections=20))
        self.lock = Lock()
        self.pending: set[Future[Any]] = set()
        self.last_in: dict[Hashable, Future[Any]] = {}

    def call(self, client: BaseClient, steps: Steps[Any], deadline: float) -> Any:
        return run_blocking(client, self.http, steps, deadline)

    def start(self, job: Callable[[], Any], deadline: float, queue: Hashable) -> Future[Any]:
        """Runs a job after the earlier ones of its queue, or at its deadline if they take that long."""
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()  # so that a waiter who gives up cannot cancel it

        def run(earlier: Future[Any] | None) -> None:
            result = None
            try:
                wait([earlier] if earlier else [], deadline - time.monotonic())
                result = job()
            finally:
                with self.lock:
                    self.pending.remove(future)
                    if self.last_in.get(queue) is future:
                        del self.last_in[queue]
                future.set_result(result)

        with self.lock:
            if len(self.pending) >= MOST_PENDING:
                raise BackstoryError(f"{MOST_PENDING} calls are already waiting for Backstory")
            Thread(target=run, args=[self.last_in.get(queue)], name="backstory", daemon=True).start()
            self.pending.add(future)
            self.last_in[queue] = future
        return future

    def finish(self) -> None:
        with self.lock:
            pending = list(self.pending)
        if unfinished := wait(pending, EXIT_SECONDS).not_done:
            logger.warning("The program ends with %d calls to Backstory unanswered", len(unfinished))


@cache
def background() -> Background:
    return Background()


atexit.register(lambda: background().finish() if background.cache_info().currsize else None)
if hasattr(os, "register_at_fork"):  # a child has none of the threads, and must not share the connections
    os.register_at_fork(after_in_child=background.cache_clear)
