"""Says in words what an operation has done, from what is stored now and not from its last report."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from backstory.dashboard import labels
from backstory.dashboard.tags import label, minute, number
from memory.models import (
    Chunk,
    Document,
    DocumentItem,
    MentalModel,
    Operation,
    OperationKind,
    Status,
    StoredFile,
)
from memory.models.operations import ACTIVE
from memory.operations import pausing
from memory.operations.queue import is_unreadable_file
from memory.reports.counts import tally

STORE_TEXT = (OperationKind.RETAIN, OperationKind.RETAIN_FILE)
IMPORTS = (OperationKind.IMPORT_BANK, OperationKind.IMPORT_DOCUMENTS, OperationKind.CLONE_BANK)
MAX_SHOWN = 5


@dataclass(frozen=True)
class Outcome:
    operation: Operation
    stored: int = 0  # documents that have its text
    waiting: int = 0  # documents that do not have it yet
    unread: int = 0  # chunks that it has not had the LLM read
    paused: int = 0  # chunks that it left without passages or vectors
    has_file: bool = False  # an upload that has not been read

    @property
    def is_active(self) -> bool:
        return self.operation.status in ACTIVE

    @property
    def lacks_only_facts(self) -> bool:
        return self.operation.status == Status.FAILED and bool(self.stored) and not self.waiting

    @property
    def status(self) -> Any:
        return (
            _("Stored, but not finished") if self.lacks_only_facts else labels.STATUSES[self.operation.status]
        )

    @property
    def colour(self) -> str:
        return "warning" if self.lacks_only_facts else self.operation.status

    @property
    def can_retry(self) -> bool:
        has_stopped = self.operation.status in (Status.FAILED, Status.CANCELLED)
        return has_stopped and not is_unreadable_file(self.operation, self.has_file)

    @property
    def is_backing_off(self) -> bool:
        return self.operation.status == Status.PENDING and bool(self.operation.error)

    @property
    def summary(self) -> str:
        return " ".join(self.sentences())

    def sentences(self) -> Iterator[str]:
        counts = {name: number(getattr(self, name)) for name in ("stored", "waiting", "unread", "paused")}
        if self.stored:
            yield _("Documents stored: %(stored)s.") % counts
        if self.waiting:
            yield (
                _("Documents to store: %(waiting)s.") if self.is_active else _("Not applied: %(waiting)s.")
            ) % counts
        if self.paused:
            yield _("Chunks that a recall may miss until it is retried: %(paused)s.") % counts
        if self.operation.kind in IMPORTS and self.operation.status in (Status.FAILED, Status.CANCELLED):
            yield _("Nothing was imported.")
        if self.has_file:
            yield _("Its file waits to be read.") if self.is_active else _("Its file was not read.")
        if self.unread:
            yield _("Chunks that have no facts yet: %(unread)s.") % counts

    @property
    def advice(self) -> str:
        status = self.operation.status
        if self.is_backing_off:
            advice = _("It is tried again by itself at %(time)s. Fix the cause, or cancel it.")
            return advice % {"time": minute(self.operation.due_at)}
        if self.is_active:
            return _("It waits for a worker.") if status == Status.PENDING else _("A worker is on it.")
        if status == Status.COMPLETED:
            return _("It is done.")
        if not self.can_retry:
            return _("Nothing of the file is stored, so it must be uploaded again.")
        if status == Status.CANCELLED:
            return _("It was cancelled. A retry does what it left undone.")
        return _("Fix the cause, and then retry it. Only what it left undone is done.")


def outcomes(operations: Iterable[Operation]) -> list[Outcome]:
    operations = list(operations)
    staged: dict[int, set[int]] = {one.pk: set() for one in operations}
    items = DocumentItem.objects.filter(operation__in=operations).values_list("operation", "document")
    for operation, document in items.distinct():
        staged[operation].add(document)
    named = {one.pk: set(documents_of(one)) if one.kind in STORE_TEXT else set() for one in operations}
    written = set(
        Document.objects.in_bank_of(operations)
        .written()
        .filter(pk__in=set().union(*named.values()))
        .values_list("pk", flat=True)
    )
    unread = tally(Chunk.objects.filter(operation__in=operations), "operation")
    files = tally(StoredFile.objects.filter(operation__in=operations, purpose="upload"), "operation")
    return [
        Outcome(
            one,
            stored=len(named[one.pk] & written - staged[one.pk]),
            waiting=len(staged[one.pk]),
            unread=unread.get(one.pk, 0),
            paused=paused_by(one),
            has_file=one.pk in files,
        )
        for one in operations
    ]


def paused_by(operation: Operation) -> int:
    has_stopped = operation.status == Status.CANCELLED and operation.kind in pausing.INDEXING
    return pausing.paused_chunks_of(operation).count() if has_stopped else 0


def documents_of(operation: Operation) -> Sequence[int]:
    """Returns the keys of the documents that an operation stores or reads."""
    is_on_text = operation.kind in (*STORE_TEXT, OperationKind.EXTRACT)
    return list(operation.payload.get("documents") or ()) if is_on_text else []


def title_of(operation: Operation) -> str:
    values = {
        "kind": label(operation.kind, "KINDS"),
        "bank": operation.bank,
        "time": minute(operation.created_at),
    }
    return _("%(kind)s in “%(bank)s”, from %(time)s") % values


def unfinished_work_on(document: Document) -> list[Outcome]:
    """Returns the operations that have text of this document to store, or chunks of it to read."""
    holders = (
        rows.values("operation")
        for rows in (document.items, document.chunks, StoredFile.objects.filter(document=document))
    )
    theirs = Q(*(Q(pk__in=held) for held in holders), _connector=Q.OR)
    operations = Operation.objects.filter(bank=document.bank_id).exclude(status=Status.COMPLETED)
    if document.chunks.filter(has_passages=False).exists():
        theirs |= Q(status__in=ACTIVE, kind=OperationKind.INDEX)
        theirs |= Q(status__in=ACTIVE, payload__documents__contains=[document.pk])
    if document.chunks.filter(is_paused=True).exists():
        theirs |= Q(status=Status.CANCELLED, kind=OperationKind.INDEX)
        theirs |= Q(status=Status.CANCELLED, payload__documents__contains=[document.pk])
    return outcomes(operations.filter(theirs).select_related("bank").order_by("pk")[:MAX_SHOWN])


def unfinished_refresh_of(model: MentalModel) -> list[Outcome]:
    refreshes = Operation.objects.filter(
        bank=model.bank_id,
        kind=OperationKind.REFRESH_MENTAL_MODEL,
        payload__mental_model_id=model.external_id,
    )
    latest = refreshes.select_related("bank").order_by("-pk")[:1]
    return [Outcome(one) for one in latest if one.status != Status.COMPLETED]
