"""Works out stored search terms again: one memory's after a change, or a bank's for a new tokeniser."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet

from memory.db import sql
from memory.db.bulk_insert import bulk_update
from memory.language.terms import fingerprint, tsvector
from memory.language.times import at_offset
from memory.language.tokenisers import current_version, query_terms
from memory.models import Bank, KeptRecall, MemoryUnit, OperationKind, UnitEntity
from memory.operations.job import Job
from memory.operations.queue import enqueue_once
from memory.understanding.traits import Trait
from memory.units.entities import Name
from memory.units.saving import Draft, search_terms

UNITS_PER_COMMIT = 200


def reindex_if_outdated(bank: Bank) -> None:
    if bank.terms_version < current_version():
        enqueue_once(bank, OperationKind.REINDEX)


def run(job: Job) -> None:
    """Brings a bank's terms to the current version, in the order of its memories' keys."""
    while job.bank.terms_version < current_version():
        job.give_way_if_due()
        with job.commit() as bank:
            if job.result.get("terms_version") != current_version():
                job.result = {"terms_version": current_version(), "last_unit": 0, "units_reindexed": 0}
                reindex_kept_recalls(bank)
            waiting = MemoryUnit.objects.filter(bank=bank, pk__gt=job.result["last_unit"]).order_by("pk")
            if batch := list(waiting.values_list("pk", flat=True)[:UNITS_PER_COMMIT]):
                reindex(bank.pk, batch)
                job.result["last_unit"] = batch[-1]
                job.count("units_reindexed", len(batch))
            else:
                bank.terms_version = current_version()
                bank.save(update_fields=["terms_version"])
            job.report("reindexing", min(job.result["units_reindexed"], bank.unit_count), bank.unit_count)


def reindex_kept_recalls(bank: Bank) -> None:
    """Gives each kept recall both versions' terms, so that it goes with a passage that has either."""
    recalls = list(KeptRecall.objects.filter(bank=bank).only("request"))
    for recall in recalls:
        recall.terms = sorted(set(query_terms(KeptRecall.words_in(recall.request), bank.terms_version)))
    bulk_update(bank.pk, recalls, ["terms"])


def reindex(bank: int, keys: Sequence[int]) -> None:
    """Makes these memories' terms from their text, speaker, times and entities, under the bank's lock."""
    names = defaultdict(list)
    for key, name in (
        UnitEntity.objects.in_bank(bank).filter(unit__in=sql.among(keys)).values_list("unit", "name")
    ):
        names[key].append(Name(name))
    units = MemoryUnit.objects.in_bank(bank).filter(pk__in=sql.among(keys))
    drafts = {unit.pk: draft_of(unit, names[unit.pk]) for unit in units}
    values = {
        "bank": bank,
        "units": list(drafts),
        "vectors": [tsvector(search_terms(draft)) for draft in drafts.values()],
        "counts": [len(draft.terms) for draft in drafts.values()],
        "traits": [unit.traits if unit.sentences else drafts[unit.pk].traits for unit in units],
        "fingerprints": [fingerprint(draft.text) for draft in drafts.values()],
    }
    sql.run(sql.load(__file__, "set_terms"), values)


def draft_of(unit: MemoryUnit, names: list[Name]) -> Draft:
    start = at_offset(unit.occurred_start, unit.utc_offset)
    return Draft(
        text=unit.text,
        speaker=unit.speaker,
        heading=unit.heading,
        mentioned_at=at_offset(unit.mentioned_at, unit.utc_offset),
        occurred=(start, start) if start else None,
        names=tuple(names),
        matter=unit.matter,
        in_profile=unit.in_profile,
        only_rewords=bool(unit.traits & Trait.REWORDS),
    )


def drop_mentions(mentions: QuerySet[UnitEntity]) -> None:
    """Deletes these mentions of one bank, and takes their names out of their memories' search terms."""
    if rows := list(mentions.values_list("bank", "unit")):
        mentions.delete()
        reindex(rows[0][0], [unit for _, unit in rows])
