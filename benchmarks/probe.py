"""Asks one bank, and `/health`, at a steady rate, whatever else the server is doing."""

import statistics
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import cycle
from typing import Any

from tests.support.client import Client

INTERVAL_SECONDS = 0.25
OK = "200"


def outcome(client: Client, method: str, path: str, body: dict[str, Any] | None = None) -> str:
    """Sends a request and returns its status, with a word more if the reply says that it fell short."""
    try:
        reply = client.send(method, path, body)
    except (OSError, HTTPException):
        return "no answer"
    if reply.status == 200 and (reply.json.get("warnings") or reply.json.get("status") == "degraded"):
        return "200 degraded"
    if reply.status == 503 and "Retry-After" in reply.headers:
        return "503 with Retry-After"
    return str(reply.status)


@dataclass
class Readings:
    recall_ms: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @property
    def p95(self) -> float:
        return statistics.quantiles(self.recall_ms, n=20, method="inclusive")[-1]

    def summary(self) -> dict[str, Any]:
        return {
            "recalls": len(self.recall_ms),
            "p50_ms": round(statistics.median(self.recall_ms)),
            "p95_ms": round(self.p95),
            "max_ms": round(max(self.recall_ms)),
            "errors": Counter(self.errors),
        }


@dataclass(frozen=True)
class Probe:
    client: Client
    questions: list[str]

    @contextmanager
    def watching(self) -> Iterator[Readings]:
        """Sends requests for as long as the block runs, and then waits for their replies.

        No request waits for the one before it, or a stall of ten seconds would count as one slow recall.
        """
        readings, done = Readings(), threading.Event()
        requests: list[threading.Thread] = []

        def keep_asking() -> None:
            for question in cycle(self.questions):
                requests.append(threading.Thread(target=self.ask, args=[question, readings]))
                requests[-1].start()
                if done.wait(INTERVAL_SECONDS) and len(requests) > 1:  # a percentile needs two
                    return

        asking = threading.Thread(target=keep_asking)
        asking.start()
        try:
            yield readings
        finally:
            done.set()
            asking.join()
            for request in requests:
                request.join()

    def ask(self, question: str, readings: Readings) -> None:
        health = threading.Thread(target=self.check_health, args=[readings])
        health.start()
        started = time.perf_counter()
        status = outcome(self.client, "POST", "memories/recall", {"query": question})
        readings.recall_ms.append(1000 * (time.perf_counter() - started))
        if status != OK:
            readings.errors.append(f"recall {status}")
        health.join()

    def check_health(self, readings: Readings) -> None:
        status = outcome(self.client, "GET", "/health")
        if status != OK:
            readings.errors.append(f"health {status}")
