"""Prometheus metrics. The web server counts its calls, and the rest is read from the database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from django.db.models import Count, Min, Sum
from django.utils import timezone
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, values
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from memory.models import Bank, Embedding, LlmRequest, Operation
from memory.operations.worker import due_operations, live_workers
from memory.reports.counts import PERIODS

IN_MEMORY = Path("/dev/shm")  # the counts are in mapped files, and a full disk would kill their writer
NOT_SUMMED = ("process_start_time_seconds", "process_max_fds")

REGISTRY = CollectorRegistry()
REQUEST_SECONDS = Histogram(
    "backstory_request_duration_seconds",
    "Calls to the API and to MCP tools.",
    ["operation", "transport", "status"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60),
    registry=REGISTRY,
)


class DatabaseCollector(Collector):
    """No label names a bank, since there may be one for every user."""

    def collect(self) -> Iterator[Metric]:
        stored = Bank.objects.aggregate(banks=Count("pk"), units=Sum("unit_count", default=0))
        oldest, now = due_operations().aggregate(at=Min("due_at"))["at"], timezone.now()
        for name, meaning, value in (
            ("banks", "Banks.", stored["banks"]),
            ("memories", "Memories of every origin.", stored["units"]),
            (
                "pending_embeddings",
                "Memories with no vector yet.",
                Embedding.objects.filter(vector=None).count(),
            ),
            ("workers", "Worker clusters that are alive.", live_workers().count()),
            (
                "queue_delay_seconds",
                "The longest wait for a worker now.",
                (now - (oldest or now)).total_seconds(),
            ),
        ):
            yield GaugeMetricFamily(f"backstory_{name}", meaning, value)

        operations = GaugeMetricFamily(
            "backstory_operations", "Operations on record.", labels=["type", "status"]
        )
        for kind, status, count in Operation.objects.values_list("kind", "status").annotate(Count("pk")):
            operations.add_metric([kind, status], count)
        yield operations

        calls = GaugeMetricFamily("backstory_llm_calls_last_hour", "LLM calls.", labels=["purpose", "status"])
        tokens = GaugeMetricFamily("backstory_llm_tokens_last_hour", "Their tokens.", labels=["direction"])
        recent = LlmRequest.objects.filter(bank__in=Bank.objects.all(), started_at__gte=PERIODS["1h"].start)
        for purpose, status, count in recent.values_list("purpose", "status").annotate(Count("pk")):
            calls.add_metric([purpose, status], count)
        for direction in ("input", "output"):
            tokens.add_metric([direction], recent.aggregate(n=Sum(f"{direction}_tokens", default=0))["n"])
        yield from (calls, tokens)


class ProcessesCollector(Collector):
    """Gives the usual `process_` metrics, for this process or summed over a parent's web processes."""

    parent: int | None = None

    def collect(self) -> Iterator[Metric]:
        pids = [one.pid for one in psutil.Process(self.parent).children()] if self.parent else [os.getpid()]
        each = [list(ProcessCollector(pid=pid.__int__, registry=None).collect()) for pid in pids]
        for metrics in zip(*filter(None, each), strict=False):
            first, numbers = metrics[0], [metric.samples[0].value for metric in metrics]
            value = min(numbers) if first.name in NOT_SUMMED else sum(numbers)
            first.samples = [first.samples[0]._replace(value=value)]
            yield first


@contextmanager
def shared_by_children() -> Iterator[None]:
    """Makes each process that is forked within the block report the calls of them all."""
    with TemporaryDirectory(
        prefix="backstory-", dir=IN_MEMORY if os.access(IN_MEMORY, os.W_OK) else None
    ) as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        values.ValueClass = values.MultiProcessValue()
        REGISTRY.unregister(REQUEST_SECONDS)
        MultiProcessCollector(REGISTRY, folder)
        PROCESSES.parent = os.getpid()
        yield


REGISTRY.register(DatabaseCollector())
REGISTRY.register(PROCESSES := ProcessesCollector())
