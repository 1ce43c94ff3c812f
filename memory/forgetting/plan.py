"""Works out all that a delete would take. It only reads, so a dry run needs no lock."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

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
from memory.models.managers import SHOWN
from memory.units.sources import with_all_derived


@dataclass(frozen=True, kw_only=True)
class Plan:
    targets: Targets
    documents: QuerySet[Document]
    units: QuerySet[MemoryUnit]  # every one that goes
    versions: QuerySet[MentalModelVersion]
    # Each document that stays but loses text, with the texts of any passages that are cut from it.
    shortened: dict[int, set[str]] = field(default_factory=dict)
    erased: set[int] = field(default_factory=set)  # those passages, wherever their documents have them
    outdated: Outdated = field(default_factory=Outdated)

    def count(self) -> int:
        """Returns how many memories go, as a list shows them: a passage counts if no fact stands for it."""
        cited = UnitSource.objects.in_bank_of(self.units).filter(
            source__in=among(self.erased), unit__chunk__isnull=False
        )
        return self.units.filter(SHOWN | Q(pk__in=among(self.erased - keys_of(cited, "source")))).count()

    def count_in_documents(self) -> int:
        """Returns how many of those memories belong to the documents that go whole."""
        return MemoryUnit.objects.filter(SHOWN, document__in=self.documents).count()


def plan_delete(bank: Bank, targets: Targets) -> Plan:
    if targets.everything:
        return Plan(
            targets=targets,
            documents=Document.objects.filter(bank=bank),
            units=MemoryUnit.objects.filter(bank=bank),
            versions=MentalModelVersion.objects.filter(bank=bank),
        )
    units, shortened = MemoryUnit.objects.in_bank(bank), shortened_documents(bank.pk, targets)
    erased, outdated = set[int](), Outdated()
    for document, texts in shortened.items():
        nearby = texts_of(chunks_with(bank.pk, document, texts))
        places = {place for chunk in nearby for place, text in chunk.passages.items() if text in texts}
        erased |= keys_of(units.filter(document=document, origin=Origin.PASSAGE, position__in=among(places)))
        if may_have_been_shown(bank, document):
            before = read_texts(bank.pk, document)
            outdated.add(find_outdated(bank, document, before, left_of(before, targets.items, places)))
    whole = Chunk.objects.in_bank(bank).filter(document__in=among(targets.documents))
    outdated.add(find_borrowers(bank, texts_of(whole), []))
    outdated.facts.update(partly_erased(bank.pk, erased))
    gone = with_all_derived(
        bank.pk,
        targets.units
        | erased
        | outdated.facts
        | keys_of(units.filter(document__in=among(targets.documents)))
        | keys_of(units.filter(chunk__item__in=among(targets.items))),
    )
    written_from = keys_of(MentalModelSource.objects.in_bank(bank).filter(unit__in=among(gone)), "version")
    return Plan(
        targets=targets,
        documents=Document.objects.in_bank(bank).filter(pk__in=among(targets.documents)),
        units=units.filter(pk__in=among(gone)),
        versions=MentalModelVersion.objects.in_bank(bank).filter(
            pk__in=among(targets.versions | written_from)
        ),
        shortened=shortened,
        erased=erased,
        outdated=outdated,
    )


def shortened_documents(bank: int, targets: Targets) -> dict[int, set[str]]:
    found: dict[int, set[str]] = defaultdict(set)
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
