"""The profile of a scope: what is pinned, who the user is, and what they have asked for and prefer.

It is read from the scope at each call, and does not depend on the query. So it is always current, an erasure
has nothing more to take, and its text changes only when one of its memories does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import zip_longest
from typing import Any, Literal

from django.utils import timezone

from memory.db import prepared, sql
from memory.language.statements import LONGEST_NOTE, Kind, Statement, statements_in
from memory.language.terms import fingerprint, terms
from memory.language.times import at_offset
from memory.language.traits import LASTING, Trait
from memory.models import Origin
from memory.models.managers import BY_INDEX
from memory.reading.chunking import label_in
from memory.scope import Scope
from recall.repeats import each_once
from recall.replacements import Replacement, Successor, find_replacements

MAX_PINS, MAX_FACTS, MAX_OF_A_TRAIT = 300, 200, 60
TRAITS = (Trait.NAME, Trait.IDENTITY, Trait.INSTRUCTION, Trait.PREFERENCE)
STATEMENT = sql.load(__file__, "profile").format(
    scope="{scope}",
    lasting=int(LASTING),
    pins=MAX_PINS,
    facts=MAX_FACTS,
    each=MAX_OF_A_TRAIT,
    by_trait=" ".join(
        f"UNION (SELECT id FROM lasting WHERE (traits & {one:d}) > 0 ORDER BY id DESC LIMIT {MAX_OF_A_TRAIT})"
        for one in TRAITS
    ),
)
ONE_AT_A_TIME = {"name", "home", "work", "diet"}
KINDS_BY_MATTER: dict[str, Kind] = {"instruction": "instruction", "preference": "preference"}

Section = Literal["pinned"] | Kind


@dataclass(frozen=True, kw_only=True)
class Entry:
    section: Section
    statement: Statement
    pk: int
    id: str
    speaker: str  # if it is a passage
    said_at: datetime | None
    place: int  # in order of time
    sentence: int = 0  # among its memory's statements
    replacement: Replacement | None = None


def read_profile(scope: Scope) -> list[Entry]:
    """Returns the entries in the order in which they get room."""
    condition, values = replace(scope, types=(), prefer_observations=False).sql()
    values |= {"bank": scope.bank.pk, "longest_note": LONGEST_NOTE, "time": scope.as_of or timezone.now()}
    rows = prepared.run(STATEMENT.format(scope=condition), values, BY_INDEX, scope.suits_any_plan)
    changes = find_replacements(scope, [row.pk for row in rows])
    pinned = each_once([row for row in rows if row.pinned])
    judged = each_once([row for row in rows if row.in_profile and not has_ended(changes.get(row.pk))])
    stated = of_the_user([row for row in rows if row.origin == Origin.PASSAGE and not row.was_judged])
    places = {row.pk: place for place, row in enumerate(rows)}
    found = [
        *(entry_of(row, whole(row), places, changes.get(row.pk), "pinned") for row in pinned),
        *(entry_of(row, whole(row), places, changes.get(row.pk)) for row in judged if not row.pinned),
        *with_likely_updates(
            [one for row in stated if not row.pinned for one in entries_in(row, places, changes.get(row.pk))]
        ),
    ]
    return by_priority(distinct(found))


def has_ended(change: Replacement | None) -> bool:
    return change is not None and change.extent == "wholly"


def of_the_user(passages: Sequence[Any]) -> list[Any]:
    """Returns the user's passages and the notes. A named person is the user only if nobody else speaks."""
    speakers = {"" if row.role == "user" else row.speaker for row in passages if row.speaker}
    return [row for row in passages if row.role == "user" or not row.speaker or len(speakers) == 1]


def body_of(row: Any) -> str:
    return str(row.text.removeprefix(label_in(row.text, row.speaker)))


def whole(row: Any) -> Statement:
    return Statement(body_of(row), KINDS_BY_MATTER.get(row.matter, "identity"), (row.matter,))


def entry_of(
    row: Any,
    statement: Statement,
    places: dict[int, int],
    change: Replacement | None = None,
    section: Section | None = None,
) -> Entry:
    return Entry(
        section=section or statement.kind,
        statement=statement,
        pk=row.pk,
        id=row.uuid,
        speaker=row.speaker if row.origin == Origin.PASSAGE else "",
        said_at=at_offset(row.mentioned_at, row.utc_offset),
        place=places[row.pk],
        replacement=change,
    )


def entries_in(row: Any, places: dict[int, int], change: Replacement | None) -> Iterator[Entry]:
    """Yields a passage's lasting statements. The one that is nearest to a claim that ended is marked."""
    statements = statements_in(body_of(row))
    if change and not change.claims:
        ended = set(statements)
    else:
        ended = {one for claim in (change.claims if change else ()) if (one := nearest(claim, statements))}
    for index, statement in enumerate(statements):
        own = change if statement in ended else None
        if own and is_simple(statement):
            own = replace(own, extent="wholly")
        yield replace(entry_of(row, statement, places, own), sentence=index)


def is_simple(statement: Statement) -> bool:
    return not any(joint in statement.text for joint in (",", ";", " and ", "，", "；"))


def nearest(claim: str, statements: Sequence[Statement]) -> Statement | None:
    words = set(terms(claim))
    shared = {one: len(words.intersection(terms(one.text))) for one in statements}
    return max((one for one in shared if shared[one]), key=shared.__getitem__, default=None)


def with_likely_updates(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Marks a statement of home, work, diet or name when a later one tells of a change in the same."""
    for entry in entries:
        matters = ONE_AT_A_TIME.intersection(entry.statement.matters)
        later = [
            other
            for other in (entries if matters and not entry.replacement else ())
            if other.place > entry.place and other.statement.tells_of_change
            if matters.intersection(other.statement.matters)
        ]
        if not later:
            yield entry
            continue
        latest = later[-1]
        guess = Replacement("maybe", latest.said_at, [Successor(latest.pk, latest.id, latest.statement.text)])
        yield replace(entry, replacement=guess)


def distinct(entries: Sequence[Entry]) -> list[Entry]:
    """Keeps one of each wording: a pinned one, or else the latest, which overrides what came between."""
    ordered = sorted(entries, key=lambda entry: (entry.section == "pinned", entry.place))
    return list({fingerprint(entry.statement.text): entry for entry in ordered}.values())


def by_priority(entries: Sequence[Entry]) -> list[Entry]:
    """Puts pins first, then name and health, then each section's newest in turn, and the doubtful last."""
    first: list[Entry] = []
    vital: list[Entry] = []
    last: list[Entry] = []
    sections: dict[str, list[Entry]] = {"instruction": [], "identity": [], "preference": []}
    for entry in sorted(entries, key=lambda entry: -entry.place):
        if entry.section == "pinned":
            first.append(entry)
        elif is_vital(entry):
            vital.append(entry)
        elif entry.replacement or entry.statement.may_be_passing:
            last.append(entry)
        else:
            sections[entry.section].append(entry)
    in_turn = (entry for row in zip_longest(*sections.values()) for entry in row if entry)
    return [*first, *vital, *in_turn, *last]


def is_vital(entry: Entry) -> bool:
    return not has_ended(entry.replacement) and not {"name", "health"}.isdisjoint(entry.statement.matters)
