"""Queues, cancels, retries and deletes operations."""

import json
from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext as _
from django_q.tasks import async_task

from memory import tracing
from memory.db import prepared, sql
from memory.db.bulk_insert import bulk_insert
from memory.errors import Conflict, NotFound
from memory.models import Bank, Chunk, DocumentItem, Extraction, Operation, OperationKind, Status, StoredFile
from memory.models.operations import ACTIVE, FIRST_QUEUES, Queue
from memory.operations import pausing
from memory.operations.job import LEASE

COMPLETE = """
UPDATE operations SET status = 'completed', lease = NULL, completed_at = now(), result = %(result)s::jsonb
"""
ASK_AGAIN = """
UPDATE operations SET asked_again = true
WHERE bank_id = %(bank)s AND kind = %(kind)s AND dedupe_key = %(key)s AND status IN ('pending', 'processing')
RETURNING {columns}
"""
DROP = "DELETE FROM operations"
OF_ONE = " WHERE in_bank(bank_id, %(bank)s) AND id = %(operation)s"
COUNTED = " RETURNING passages_left_out, memories_removed, reading_warnings"


def wake_a_worker(cluster: str | None = None) -> None:
    """Queues a django-q2 task, in the caller's transaction.

    A lost task only delays the work, since the cluster's watchdog wakes the workers too.
    """
    async_task("memory.operations.worker.drain", cluster=cluster)


def enqueue(bank: Bank, kind: str, claimed: bool = False, **fields: Any) -> Operation:
    """Adds an operation. The caller runs a claimed one, and workers take it only if its lease ends."""
    fields |= {"queue": FIRST_QUEUES.get(kind, Queue.STORAGE), "traceparent": tracing.traceparent()}
    if claimed:
        lease = new_lease() | {"due_at": timezone.now() + LEASE}
        bulk_insert([operation := Operation(bank=bank, kind=kind, **fields, **lease, attempts=1)])
        return operation
    operation = Operation.objects.create(bank=bank, kind=kind, **fields)
    wake_a_worker()
    return operation


def finish(operation: Operation, is_kept: bool) -> None:
    """Ends an operation in the transaction that made it, and reads what was counted on its row."""
    values = {"bank": operation.bank_id, "operation": operation.pk, "result": json.dumps(operation.result)}
    [counted] = prepared.run((COMPLETE if is_kept else DROP) + OF_ONE + COUNTED, values)
    vars(operation).update(counted._asdict(), status=Status.COMPLETED)


def hand_over(operation: Operation) -> None:
    """Leaves to the workers an operation that the caller's transaction made."""
    operation.status = Status.PENDING
    Operation.objects.just(operation).update(
        status=Status.PENDING, lease=None, attempts=0, due_at=Now(), result=operation.result
    )
    wake_a_worker()


def add_to_result(operation: Operation, more: dict[str, Any]) -> None:
    values = {"bank": operation.bank_id, "operation": operation.pk, "more": json.dumps(more)}
    sql.run("UPDATE operations SET result = result || %(more)s::jsonb" + OF_ONE, values)


def new_lease() -> dict[str, Any]:
    return {"status": Status.PROCESSING, "lease": uuid4(), "due_at": Now() + LEASE}


def claim_if_overdue(operation: Operation, overdue: timedelta) -> Operation | None:
    """Claims this operation for the caller, if no worker has taken it for so long."""
    row = Operation.objects.just(operation)
    waiting = row.filter(status__in=ACTIVE, due_at__lte=Now() - overdue)
    return (
        row.first() if waiting.update(**new_lease(), attempts=F("attempts") + 1, claimed_at=Now()) else None
    )


def enqueue_once(bank: Bank, kind: str, key: str = "bank", **fields: Any) -> tuple[Operation, bool]:
    """Returns the operation that will do this work, and whether it was already there."""
    with bank.locked():
        return join_or_enqueue(bank, kind, key, **fields)


def join_or_enqueue(bank: Bank, kind: str, key: str = "bank", **fields: Any) -> tuple[Operation, bool]:
    """Does what `enqueue_once` does, for a caller that holds the bank's lock."""
    for operation in sql.instances(Operation, ASK_AGAIN, {"bank": bank.pk, "kind": kind, "key": key}):
        return operation, True
    return enqueue(bank, kind, dedupe_key=key, **fields), False


def named(bank: Bank, operation_id: str, owner: Sequence[str] = ()) -> Operation:
    """Returns the owner's operation with this id. With no owner, any that is not in doubt will do."""
    own = Operation.objects.filter(bank=bank, external_id=operation_id, owner__contains=list(owner))
    if not (found := list(own.order_by("owner")[:2])):
        raise NotFound(f"Operation '{operation_id}' not found")
    if len(found) > 1 and not any(one.owner == list(owner) for one in found):
        raise Conflict(f"Several owners have an operation '{operation_id}'. Give the tags of one")
    return min(found, key=lambda one: len(one.owner))


def locked(wanted: Operation, statuses: tuple[str, ...], rule: str) -> Operation:
    if not (operation := Operation.objects.just(wanted).select_for_update().first()):
        raise NotFound(f"Operation '{wanted}' not found")
    if operation.status not in statuses:
        raise Conflict(f"{rule} ({operation.status})")
    return operation


def cancel(bank: Bank, wanted: Operation) -> None:
    """Cancels an operation.

    Items that were not applied yet stay out of their documents, and what it has stored stays. An import holds
    the bank's lock to its end, so only indexing waits for that.
    """
    is_indexing = wanted.kind in pausing.INDEXING
    with bank.locked() if is_indexing else transaction.atomic():
        operation = locked(wanted, ACTIVE, _("Only one that waits or runs can be cancelled"))
        Operation.objects.just(operation).update(
            status=Status.CANCELLED, lease=None, completed_at=Now(), updated_at=Now()
        )
        if is_indexing:
            pausing.pause(operation)


def try_now(wanted: Operation) -> None:
    """Ends an operation's wait after a failure."""
    Operation.objects.just(wanted).filter(status=Status.PENDING).update(due_at=Now())
    wake_a_worker()


def is_unreadable_file(operation: Operation, has_file: bool) -> bool:
    """Returns whether it is an upload that has nothing to try again."""
    if operation.kind != OperationKind.RETAIN_FILE:
        return False
    if "documents" in operation.payload:
        return "problem" in operation.payload
    return not has_file


def dismiss(operations: QuerySet[Operation]) -> int:
    """Stops these failures from raising an alert. They stay on record, and can still be retried."""
    return operations.filter(status=Status.FAILED, is_dismissed=False).update(is_dismissed=True)


def retry(bank: Bank, wanted: Operation) -> None:
    with bank.locked():
        operation = locked(
            wanted,
            (Status.FAILED, Status.CANCELLED),
            _("Only a failed or cancelled operation can be retried"),
        )
        if is_unreadable_file(operation, StoredFile.objects.filter(operation=operation).exists()):
            raise Conflict(
                _("Its file is no longer stored: it was unreadable, deleted or too old. Upload it again")
            )
        newer = DocumentItem.objects.filter(
            document=OuterRef("document"), operation=None, pk__gt=OuterRef("pk")
        )
        if operation.staged_items.filter(Exists(newer), replaces=True).exists():
            raise Conflict(
                _("Its document was written to since, and it would replace that. Retain it again instead")
            )
        pausing.resume(operation)
        Chunk.objects.filter(operation=operation, extraction=Extraction.FAILED).update(
            extraction=Extraction.PENDING, extraction_error=""
        )
        Operation.objects.just(operation).update(
            status=Status.PENDING,
            dedupe_key="",  # a newer one of its kind may be active
            attempts=0,
            retry_count=F("retry_count") + 1,
            error="",
            is_dismissed=False,
            due_at=Now(),
            completed_at=None,
            updated_at=Now(),
        )
        wake_a_worker()


def delete(bank: Bank, wanted: Operation) -> None:
    with bank.locked():
        locked(
            wanted,
            (Status.COMPLETED, Status.FAILED, Status.CANCELLED),
            _("Only one that has ended can be deleted"),
        ).delete()
