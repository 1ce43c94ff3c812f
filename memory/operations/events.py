"""Queues a delivery for each webhook that listens to an operation's end. An event holds no memory's text."""

import json
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

from django.db.models import OuterRef, QuerySet
from django.utils import timezone

from memory.models import Document, EventType, MemoryUnit, Operation, OperationKind, Webhook, WebhookDelivery
from memory.models.managers import SHOWN, count_of
from memory.operations.job import Job
from memory.operations.queue import enqueue

EVENTS: dict[str, str] = {
    OperationKind.RETAIN: EventType.RETAIN,
    OperationKind.RETAIN_FILE: EventType.RETAIN,
    OperationKind.CONSOLIDATION: EventType.CONSOLIDATION,
}


def listeners(operation: Operation) -> QuerySet[Webhook]:
    if not (event := EVENTS.get(operation.kind)):
        return Webhook.objects.none()
    return Webhook.objects.filter(bank=operation.bank_id, enabled=True, event_types__contains=[event])


def announce(job: Job, status: str, error: str) -> None:
    """Queues a delivery to each webhook that listens for this job's end. The caller holds the bank's lock."""
    event, webhooks = EVENTS[job.operation.kind], list(listeners(job.operation))
    for document, data in subjects(job, error):
        event_id = uuid4()
        body = {
            "event_id": str(event_id),
            "event": event,
            "bank_id": job.bank.external_id,
            "operation_id": job.operation.external_id,
            "status": status,
            "timestamp": timezone.now().isoformat(),
            "data": data,
        }
        for webhook in webhooks:
            WebhookDelivery.objects.create(
                bank=job.bank,
                webhook=webhook,
                operation=enqueue(job.bank, OperationKind.WEBHOOK_DELIVERY),
                document_id=document,
                event_id=event_id,
                event_type=event,
                body=json.dumps(body, separators=(",", ":")),
            )


def subjects(job: Job, error: str) -> Iterator[tuple[int | None, dict[str, Any]]]:
    """Returns what to announce for an operation. A retain is announced once for each of its documents."""
    if job.operation.kind == OperationKind.CONSOLIDATION:
        names = ("observations_created", "observations_updated", "observations_deleted")
        yield None, {name: job.result.get(name, 0) for name in names} | {"error_message": error or None}
        return
    written = Document.objects.written().filter(
        bank=job.bank, pk__in=job.operation.payload.get("documents", ())
    )
    documents = written.annotate(
        memory_unit_count=count_of(MemoryUnit.objects.filter(SHOWN, document=OuterRef("pk")))
    )
    for key, name, tags, count in documents.values_list("pk", "external_id", "tags", "memory_unit_count"):
        yield key, {"document_id": name, "tags": tags or None, "memory_unit_count": count}
    if error and not documents.exists():
        yield None, {"document_id": None, "tags": None, "memory_unit_count": None}
