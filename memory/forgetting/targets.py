"""Says what each kind of delete is asked to take. Nothing is changed here."""

from dataclasses import dataclass, field, fields

from django.db.models import Q, QuerySet

from memory.db.sql import among
from memory.models import (
    FACTS,
    Bank,
    Directive,
    Document,
    DocumentItem,
    FactType,
    KeptRecall,
    MemoryUnit,
    MentalModel,
    MentalModelSource,
    Operation,
    Origin,
    StoredFile,
)
from memory.models.managers import by_id
from memory.scope import EVERYTHING
from memory.units.derived import resting_on
from memory.units.sources import passages_behind


@dataclass(frozen=True, kw_only=True)
class Targets:
    """The primary keys of rows in one bank. What was derived from them goes too, and is not listed."""

    everything: bool = False  # the bank is emptied, and keeps its settings
    documents: set[int] = field(default_factory=set)
    operations: set[int] = field(default_factory=set)  # their ids and errors may name a user's files
    recalls: set[int] = field(default_factory=set)
    directives: set[int] = field(default_factory=set)
    mental_models: set[int] = field(default_factory=set)
    items: set[int] = field(default_factory=set)
    uploads: set[int] = field(default_factory=set)
    passages: set[int] = field(default_factory=set)  # they are cut out of their documents
    units: set[int] = field(default_factory=set)  # no passages; their sources stay
    versions: set[int] = field(default_factory=set)  # of mental models

    @property
    def are_passages(self) -> bool:
        return self == Targets(passages=self.passages)

    def __or__(self, other: "Targets") -> "Targets":
        return Targets(**{f.name: getattr(self, f.name) | getattr(other, f.name) for f in fields(self)})


def keys_of(rows: QuerySet, column: str = "pk") -> set[int]:
    return set(rows.values_list(column, flat=True))


def everything() -> Targets:
    return Targets(everything=True)


def document(bank: Bank, document_id: str, within: Q = EVERYTHING) -> Targets:
    """Takes a document, with the writes to it that still wait in the queue."""
    return Targets(documents={Document.objects.filter(within).named(bank, document_id).pk})


def memory(bank: Bank, memory_id: str, tags: Q = EVERYTHING) -> Targets:
    """Takes a memory with the passages that it came from, or it would be derived again.

    An opinion goes alone.
    """
    unit = by_id(MemoryUnit.objects.filter(tags, bank=bank), memory_id)
    if unit.origin == Origin.PASSAGE:
        return Targets(passages={unit.pk})
    return memories(MemoryUnit.objects.just(unit), tags)


def memories(units: QuerySet[MemoryUnit], tags: Q = EVERYTHING) -> Targets:
    """Takes memories as `memory` does. An observation's passages that lie outside the tags stay."""
    drawn, concluded = units.exclude(chunk=None), units.filter(fact_type=FactType.OBSERVATION)
    passages = keys_of(passages_behind(drawn)) | keys_of(passages_behind(concluded).filter(tags))
    return Targets(passages=passages, units=keys_of(units) - passages)


def conclusions_of(units: QuerySet[MemoryUnit], sparing: MemoryUnit | None = None) -> Targets:
    """Takes the observations, opinions and mental models' texts that rest on these memories."""
    versions = keys_of(MentalModelSource.objects.filter(unit__in=units), "version")
    return Targets(units=keys_of(resting_on(units, sparing)), versions=versions)


def conclusions_of_memory(bank: Bank, memory_id: str, tags: Q = EVERYTHING) -> Targets:
    unit = by_id(MemoryUnit.objects.filter(tags, bank=bank), memory_id)
    return conclusions_of(MemoryUnit.objects.just(unit))


def matching(bank: Bank, fact_type: str | None = None, tags: Q | None = None) -> Targets:
    """Takes the memories of a type, or with some tags, or both. With neither, it takes everything."""
    if not (fact_type or tags):
        return everything()
    tags = tags or Q()
    units = MemoryUnit.objects.filter(tags, Q(fact_type=fact_type) if fact_type else Q(), bank=bank)
    derived = Targets(units=keys_of(units.exclude(origin=Origin.PASSAGE)))
    if fact_type not in (None, FactType.WORLD):
        return derived
    items = DocumentItem.objects.filter(tags, bank=bank)
    if fact_type:  # passages are of this type, so only experiences keep an item or a passage alive
        items = items.exclude(chunks__units__fact_type=FactType.EXPERIENCE)
    texts = whole_texts(bank.pk, keys_of(items), StoredFile.objects.filter(tags, bank=bank))
    rest = units.exclude(chunk__item__in=among(texts.items))
    if fact_type:
        passages = rest.filter(origin=Origin.PASSAGE).exclude(derived__unit__fact_type=FactType.EXPERIENCE)
    else:  # a label gave these facts the tag
        passages = passages_behind(rest.filter(origin__in=FACTS))
    return (
        texts
        | derived
        | Targets(passages=keys_of(passages))
        | (Targets() if fact_type else records(bank, tags))
    )


def records(bank: Bank, tags: Q) -> Targets:
    """Takes what is on record of the requests that had these tags."""
    operations = Operation.objects.filter(tags, bank=bank).exclude(tags=[])
    return Targets(
        operations=keys_of(operations), recalls=keys_of(KeptRecall.objects.filter(tags, bank=bank))
    )


def all_of_an_owner(bank: Bank, tags: Q, owner: list[str]) -> Targets:
    """Takes what has these tags, with the directives and mental models that were written for the owner."""
    theirs = tags & Q(tags__overlap=owner, bank=bank)
    written = Targets(
        directives=keys_of(Directive.objects.filter(theirs)),
        mental_models=keys_of(MentalModel.objects.filter(theirs)),
    )
    return matching(bank, None, tags) | written


def whole_texts(bank: int, items: set[int], files: QuerySet[StoredFile]) -> Targets:
    """Takes these items and the uploads among these files, and the documents that have nothing else."""
    uploads = files.filter(purpose=StoredFile.Purpose.UPLOAD)
    touched = keys_of(DocumentItem.objects.in_bank(bank).filter(pk__in=among(items)), "document")
    touched |= keys_of(uploads, "document")
    other_items = (
        DocumentItem.objects.in_bank(bank).filter(document__in=among(touched)).exclude(pk__in=among(items))
    )
    other_uploads = (
        StoredFile.objects.in_bank(bank).filter(document__in=among(touched)).exclude(pk__in=uploads)
    )
    emptied = touched - keys_of(other_items, "document") - keys_of(other_uploads, "document")
    return Targets(documents=emptied, items=items, uploads=keys_of(uploads))
