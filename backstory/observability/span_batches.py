"""Sends spans in batches, from a thread that a process starts only when it has a span to send.

The web server and the workers fork, and a child of a process that has threads can hang, or on macOS abort.
"""

import threading

from opentelemetry.sdk.trace import ReadableSpan, SpanProcessor
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter


class LazyBatches(SpanProcessor):
    def __init__(self, exporter: SpanExporter) -> None:
        self.exporter = exporter
        self.lock = threading.Lock()
        self.batches: BatchSpanProcessor | None = None

    def on_end(self, span: ReadableSpan) -> None:
        with self.lock:
            self.batches = self.batches or BatchSpanProcessor(self.exporter)
        self.batches.on_end(span)

    def force_flush(self, timeout_millis: int = 30_000) -> bool:
        """The SDK's processor ignores the timeout, and would wait out a collector that hangs."""
        if self.batches is None:
            return True
        flushing = threading.Thread(target=self.batches.force_flush, daemon=True)
        flushing.start()
        flushing.join(timeout_millis / 1000)
        return not flushing.is_alive()

    def shutdown(self) -> None:
        (self.batches or self.exporter).shutdown()
