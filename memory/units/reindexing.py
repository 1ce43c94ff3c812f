"""Works out stored memories' search terms again. The caller holds the bank's lock."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet

from memory.db import sql
from memory.language.terms import fingerprint, tsvector
from memory.language.times import at_offset
from memory.models import MemoryUnit, UnitEntity
from memory.units.entities import Name
from memory.units.saving import Draft, search_terms


def reindex(keys: Sequence[int]) -> None:
    """Makes these memories' terms from their present text, speaker, times and entities."""
    names = defaultdict(list)
    for key, name in UnitEntity.objects.filter(unit__in=sql.among(keys)).values_list("unit", "name"):
        names[key].append(Name(name))
    units = MemoryUnit.objects.filter(pk__in=sql.among(keys))
    drafts = {unit.pk: draft_of(unit, names[unit.pk]) for unit in units}
    values = {
        "units": list(drafts),
        "vectors": [tsvector(search_terms(draft)) for draft in drafts.values()],
        "counts": [len(draft.terms) for draft in drafts.values()],
        "fingerprints": [fingerprint(draft.text) for draft in drafts.values()],
    }
    sql.run(sql.load(__file__, "set_terms"), values)


def draft_of(unit: MemoryUnit, names: list[Name]) -> Draft:
    start = at_offset(unit.occurred_start, unit.utc_offset)
    return Draft(
        text=unit.text,
        speaker=unit.speaker,
        mentioned_at=at_offset(unit.mentioned_at, unit.utc_offset),
        occurred=(start, start) if start else None,
        names=tuple(names),
    )


def drop_mentions(mentions: QuerySet[UnitEntity]) -> None:
    """Deletes these mentions, and takes their names out of their memories' search terms."""
    if units := list(mentions.values_list("unit", flat=True)):
        mentions.delete()
        reindex(units)
