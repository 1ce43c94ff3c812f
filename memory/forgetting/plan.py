"""Works out all that a delete would take. It only reads, so a dry run needs no lock."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from django.db.models import Q, QuerySet

from memory.db.sql import among
from memory.forgetting.borrowers import find_borrowers
from memory.forgetting.outdated import find_outdated, may_have_been_shown
from memory.forgetting.redact import chunks_with
from memory.forgetting.shown_texts import ChunkTexts, Outdated, read_texts, texts_of
from memory.forgetting.targets import Targets, keys_of
from memory.models import (
    Bank,
    Chunk,
    Document,
    DocumentItem,
    MemoryUnit,
    MentalModelSource,
    MentalModelVersion,
    Origin,
    UnitSource,
)
from memory.models.banks import BankRow
from memory.models.managers import SHOWN
from memory.units.sources import with_all_derived

Row = TypeVar("Row", bound=BankRow)


@dataclass(frozen=True, kw_only=True)
class Plan:
    bank: Bank
    targets: Targets
    gone: set[int] = field(default_factory=set)  # every memory that goes, unless the bank is emptied
    # Each document that stays but loses text, with the texts of any passages that are cut from it.
    shortened: dict[int, set[str]] = field(default_factory=dict)
    erased: set[int] = field(default_factory=set)  # those passages, wherever their documents have them
    outdated: Outdated = field(default_factory=Outdated)

    @property
    def takes_only_passages(self) -> bool:
        """Returns whether it cuts passages from which nothing was derived, so most steps have no work."""
        return bool(self.erased) and self.gone == self.erased and self.targets.are_passages

    def rows(self, model: type[Row], keys: Iterable[int]) -> QuerySet[Row]:
        if self.targets.everything:
            return model.objects.filter(bank=self.bank)
        return model.objects.in_bank(self.bank).filter(pk__in=among(keys))

    @cached_property
    def units(self) -> QuerySet[MemoryUnit]:
        return self.rows(MemoryUnit, self.gone)

    @cached_property
    def documents(self) -> QuerySet[Document]:
        return self.rows(Document, self.targets.documents)

    def versions(self) -> QuerySet[MentalModelVersion]:
        written_from = MentalModelSource.objects.in_bank(self.bank).filter(unit__in=among(self.gone))
        return self.rows(MentalModelVersion, self.targets.versions | keys_of(written_from, "version"))

    def count(self) -> int:
        """Returns how many memories go, as a list shows them: a passage counts if no fact stands for it."""
        if self.takes_only_passages:
            return len(self.erased)
        cited = UnitSource.objects.in_bank(self.bank).filter(
            source__in=among(self.erased), unit__chunk__isnull=False
        )
        return self.units.filter(SHOWN | Q(pk__in=among(self.erased - keys_of(cited, "source")))).count()

    def count_in_documents(self) -> int:
        """Returns how many of those memories belong to the documents that go whole."""
        if not (self.targets.everything or self.targets.documents):
            return 0
        return MemoryUnit.objects.filter(SHOWN, document__in=self.documents).count()


def plan_delete(bank: Bank, targets: Targets) -> Plan:
    if targets.everything:
        return Plan(bank=bank, targets=targets)
    units, shortened = MemoryUnit.objects.in_bank(bank), shortened_documents(bank.pk, targets)
    erased, outdated = set[int](), Outdated()
    for document, texts in shortened.items():
        nearby = texts_of(chunks_with(bank.pk, document, texts))
        places = {place for chunk in nearby for place, text in chunk.passages.items() if text in texts}
        own = keys_of(units.filter(document=document, origin=Origin.PASSAGE, position__in=among(places)))
        erased |= own
        if may_have_been_shown(bank, document):
            before = read_texts(bank.pk, document)
            outdated.add(find_outdated(bank, document, before, left_of(before, targets.items, places)))
            outdated.facts.update(partly_erased(bank.pk, own))
    taken = targets.units | erased
    if targets.documents:
        whole = Chunk.objects.in_bank(bank).filter(document__in=among(targets.documents))
        outdated.add(find_borrowers(bank, texts_of(whole), []))
        taken |= keys_of(units.filter(document__in=among(targets.documents)))
    if targets.items:
        taken |= keys_of(units.filter(chunk__item__in=among(targets.items)))
    gone = with_all_derived(bank.pk, taken | outdated.facts)
    return Plan(bank=bank, targets=targets, gone=gone, shortened=shortened, erased=erased, outdated=outdated)


def shortened_documents(bank: int, targets: Targets) -> dict[int, set[str]]:
    found: dict[int, set[str]] = defaultdict(set)
    if targets.items:
        items = DocumentItem.objects.in_bank(bank).filter(pk__in=among(targets.items), operation=None)
        found |= {document: set() for document in keys_of(items, "document")}
    passages = MemoryUnit.objects.in_bank(bank).filter(pk__in=among(targets.passages))
    for document, text, original in passages.values_list("document", "text", "original_text"):
        found[document].add(original or text)
    return {document: texts for document, texts in found.items() if document not in targets.documents}


def left_of(chunks: list[ChunkTexts], items: set[int], positions: set[int]) -> list[ChunkTexts]:
    """Returns the chunks as they are without these items, and without the passages at these positions."""
    return [
        replace(chunk, passages=kept)
        for chunk in chunks
        if chunk.item not in items
        and (kept := {place: text for place, text in chunk.passages.items() if place not in positions})
    ]


def partly_erased(bank: int, passages: set[int]) -> set[int]:
    """Returns the facts that cite one of these passages, and also one that stays."""
    citing = UnitSource.objects.in_bank(bank).filter(source__in=among(passages), unit__chunk__isnull=False)
    others = UnitSource.objects.filter(unit__in=citing.values("unit")).exclude(source__in=among(passages))
    return keys_of(others, "unit")
