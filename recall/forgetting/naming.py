"""Finds the memories that name somebody or something: under any alias, in their text or around it."""

import re
from collections.abc import Sequence
from typing import Literal
from uuid import UUID

import regex
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from memory.forgetting.targets import keys_of
from memory.language.names import is_named, name_key
from memory.language.terms import HAN, fold
from memory.models import Bank, Entity, EntityAlias, MemoryUnit
from memory.models.units import WAS_EDITED
from memory.reports import lists

Reason = Literal["match", "heading", "context", "reply", "follows"]

MOST_SPELLINGS = 50
BREAK = regex.compile(r"(?<=\p{Han})\s+(?=\p{Han})|(?<=\p{L})-\n")
GAP = regex.compile(r"[\s_*]+")  # as between the words of a file's name, or around one in bold


def entities_called(bank: Bank, name: str) -> QuerySet[Entity]:
    """An entity is given by its id, its name or an alias."""
    try:
        named = Q(uuid=UUID(name))
    except ValueError:
        named = Q(key=name_key(name)) | Q(aliases__key=name_key(name))
    return Entity.objects.filter(bank=bank, pk__in=keys_of(Entity.objects.filter(named, bank=bank)))


def spellings_of(bank: Bank, name: str) -> list[str]:
    """Returns the name as it was given, and then those of any entities that have it."""
    entities = entities_called(bank, name)
    aliases = EntityAlias.objects.filter(bank=bank, entity__in=entities).values_list("name", flat=True)
    return [name, *dict.fromkeys([*entities.values_list("name", flat=True), *aliases[:MOST_SPELLINGS]])]


def has_any(names: Sequence[str], text: str) -> bool:
    text = GAP.sub(" ", fold(BREAK.sub("", text)))
    return any(is_named(GAP.sub(" ", name), text) for name in names)


def naming(units: QuerySet[MemoryUnit], bank: Bank, name: str, names: Sequence[str]) -> dict[int, Reason]:
    """Returns the memories that have one of the names, and where. Not every name becomes an entity."""
    mentions = Q(mentions__entity__in=entities_called(bank, name)) | Q(mentions__key=name_key(name))
    found: dict[int, Reason] = dict.fromkeys(keys_of(units.filter(mentions)), "match")
    # A word that a line breaks is in no search term, and nor is a context.
    pattern = "|".join(r"[-\s_*]*".join(map(re.escape, GAP.sub("", one)[:40])) for one in names)
    around = Q(text__iregex=pattern) | Q(heading__iregex=pattern) | Q(context__iregex=pattern)
    spelt = units.alias(fields=Cast("metadata", TextField())).filter(
        around | Q(fields__iregex=pattern) | WAS_EDITED
    )
    columns = "pk", "text", "original_text", "heading", "context", "metadata"
    for candidates in (spelt, *(lists.containing(units, one) for one in names)):
        for key, text, original, heading, context, metadata in candidates.values_list(*columns).iterator(
            2000
        ):
            places: dict[Reason, str] = {
                "match": f"{text}\n.\n{original}",
                "heading": heading,
                "context": "\n.\n".join([context, *map(str, metadata.values())]),
            }
            if place := next((place for place, own in places.items() if has_any(names, own)), None):
                found.setdefault(key, place)
    return found


def parts_of(names: Sequence[str]) -> list[str]:
    """Returns what a person may be called once their whole name has been given."""
    given = (name[1:] for name in names if len(name) == 3 and HAN.match(name))
    return [*given, *(part for name in names for part in name.split() if len(part) > 2 and part[0].isupper())]
