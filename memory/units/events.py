"""Writes a document's history. The caller holds the bank's lock."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from uuid import UUID

from django.db.models import F, QuerySet

from memory.db.bulk_insert import bulk_insert
from memory.db.sql import among
from memory.models import (
    Bank,
    Chunk,
    Document,
    DocumentEvent,
    FactType,
    MemoryUnit,
    Operation,
    SourceRole,
    UnitSource,
)

Kind = DocumentEvent.Kind
IDS_KEPT = 100

Observations = Mapping[int, Mapping[int, UUID]]  # by a document's key: their ids, by their keys


def new_event(bank: Bank, document: int, kind: str, operation: Operation | None = None) -> DocumentEvent:
    label = operation.external_id if operation else ""
    return DocumentEvent(bank_id=bank.pk, document_id=document, kind=kind, operation_id=label)


def save(events: Sequence[DocumentEvent], before: Observations | None = None) -> None:
    """Saves the events, each with those of its document's earlier observations that have gone."""
    keys = {key for own in (before or {}).values() for key in own}
    stored = MemoryUnit.objects.in_bank_of(events).filter(pk__in=among(keys))
    left = set(stored.values_list("pk", flat=True)) if keys else set()
    for event in events if before else ():
        own = (before or {}).get(event.document_id, {})
        add_observations(event, "removed", [uuid for key, uuid in own.items() if key not in left])
    bulk_insert(events, with_keys=False)


def add_observations(event: DocumentEvent, change: str, ids: Collection[UUID]) -> None:
    if ids:
        had = event.observations.get(change, {"count": 0, "ids": []})
        new = [name for name in map(str, ids) if name not in had["ids"]]
        event.observations[change] = {"count": had["count"] + len(new), "ids": [*had["ids"], *new][:IDS_KEPT]}


def observations_of(bank: int, documents: Iterable[int]) -> Observations:
    return observations_from(UnitSource.objects.in_bank(bank).filter(source__document__in=among(documents)))


def observations_from(links: QuerySet[UnitSource]) -> Observations:
    found: dict[int, dict[int, UUID]] = defaultdict(dict)
    cited = links.filter(unit__fact_type=FactType.OBSERVATION, source__document__isnull=False)
    for document, key, uuid in cited.values_list("source__document", "unit", "unit__uuid"):
        found[document][key] = uuid
    return found


@contextmanager
def noting(bank: Bank, document: int | None, kind: str, memory_id: UUID | None = None) -> Iterator[None]:
    """Notes what the block does to a document. An observation has none, and keeps its own history."""
    before = observations_of(bank.pk, [document]) if document else {}
    yield
    if document:
        event = new_event(bank, document, kind)
        event.memory_id = memory_id
        save([event], before)


def note_each(documents: QuerySet[Document], kind: str, operation: Operation) -> None:
    save([new_event(operation.bank, key, kind, operation) for key in documents.values_list("pk", flat=True)])


def note_extraction(chunk: Chunk, operation: Operation, added: int) -> None:
    """Adds facts to the event of the operation that drew them, or else to a new one."""
    own = DocumentEvent.objects.in_bank_of(chunk).filter(
        document=chunk.document_id, operation_id=operation.external_id
    )
    if not own.filter(pk__in=own.order_by("-pk")[:1]).update(memories_added=F("memories_added") + added):
        event = new_event(operation.bank, chunk.document_id, Kind.REPROCESS, operation)
        event.memories_added = added
        save([event])


def note_consolidation(
    bank: Bank, facts: Sequence[MemoryUnit], operation: Operation, last_before: int
) -> None:
    """Notes the observations that cite these facts. Those with a key above `last_before` are new."""
    links = UnitSource.objects.filter(source__in=facts).exclude(role=SourceRole.READ)
    for document, found in observations_from(links).items():
        own = DocumentEvent.objects.in_bank(bank).filter(
            document=document, operation_id=operation.external_id
        )
        event = own.first() or new_event(bank, document, Kind.CONSOLIDATION, operation)
        add_observations(event, "created", [uuid for key, uuid in found.items() if key > last_before])
        add_observations(event, "updated", [uuid for key, uuid in found.items() if key <= last_before])
        event.save()


def of_delete(bank: Bank, units: QuerySet[MemoryUnit], going: Collection[int]) -> list[DocumentEvent]:
    """Returns an unsaved event for each document that loses any of these units, unless it is going too."""
    lost: dict[int, list[UUID]] = defaultdict(list)
    concluded = []
    for key, document, uuid in (
        units.exclude(document__in=among(going)).order_by("pk").values_list("pk", "document", "uuid")
    ):
        if document:
            lost[document].append(uuid)
        else:
            concluded.append(key)
    resting = (
        observations_from(UnitSource.objects.in_bank(bank).filter(unit__in=among(concluded)))
        if concluded
        else {}
    )
    events = []
    for document in sorted({*lost, *resting}.difference(going)):
        event = new_event(bank, document, Kind.FACT_DELETED if lost[document] else Kind.OBSERVATIONS_CLEARED)
        event.memory_id, event.memories_removed = next(iter(lost[document]), None), len(lost[document])
        add_observations(event, "removed", list(resting.get(document, {}).values()))
        events.append(event)
    return events
