"""The profile of a scope: what is pinned, who the user is, and what they have asked for and prefer.

It is read from the scope at each call, and does not depend on the query. So it is always current, an erasure
has nothing more to take, and its text changes only when one of its memories does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import zip_longest
from typing import Literal, NamedTuple

from django.utils import timezone

from memory.db import prepared, sql
from memory.language.revisions import ONE_AT_A_TIME, retractions_in, takes_back
from memory.language.statements import LONGEST_NOTE, Kind, Statement, statements_in
from memory.language.terms import fingerprint, terms
from memory.language.times import at_offset
from memory.language.traits import LASTING, Trait
from memory.models.managers import BY_INDEX
from memory.reading.chunking import without_label
from memory.scope import Scope
from memory.tracing import traced
from recall.repeats import each_once
from recall.replacements import Replacement, Successor, find_replacements

TRAITS = (Trait.NAME, Trait.IDENTITY, Trait.INSTRUCTION, Trait.PREFERENCE, Trait.CHANGE)
COLUMNS = "id, traits, role, pinned_at, in_profile, matter, valid_until"
WHOLE_SCOPE = f"MATERIALIZED (SELECT {COLUMNS} FROM memory_units WHERE same_bank(bank_id, %(bank)s) AND {{}})"
BY_KIND = f"NOT MATERIALIZED (SELECT {COLUMNS} FROM memory_units WHERE bank_id = %(bank)s AND ({{}}) IS TRUE)"
KINDS_BY_MATTER: dict[str, Kind] = {"instruction": "instruction", "preference": "preference"}
JOINTS = (",", ";", " and ", "，", "；")

Section = Literal["pinned"] | Kind


class Row(NamedTuple):
    """One row of profile.sql, and its place in order of time."""

    pk: int
    uuid: str
    text: str
    origin: str
    role: str
    speaker: str
    mentioned_at: datetime | None
    utc_offset: int
    matter: str
    in_profile: bool
    pinned: bool
    is_stated: bool  # it is the user's own passage
    was_judged: bool  # an LLM has put one of its facts in the profile
    place: int

    @property
    def body(self) -> str:
        return without_label(self.text, self.speaker)

    @property
    def said_at(self) -> datetime | None:
        return at_offset(self.mentioned_at, self.utc_offset)


@dataclass(frozen=True)
class Entry:
    row: Row
    section: Section
    statement: Statement
    replacement: Replacement | None = None
    sentence: int = 0  # its place among its memory's statements


@traced("context.profile")
def read_profile(scope: Scope) -> list[Entry]:
    """Returns the entries in the order in which they get room."""
    rows = read_rows(replace(scope, types=(), prefer_observations=False))
    changes = find_replacements(scope, [row.pk for row in rows])
    pinned = each_once(scope.bank.pk, [row for row in rows if row.pinned])
    judged = each_once(
        scope.bank.pk, [row for row in rows if row.in_profile and not has_ended(changes.get(row.pk))]
    )
    stated = of_the_user([row for row in rows if row.is_stated])
    sentences = [
        entry
        for row in stated
        if not (row.pinned or row.was_judged)
        for entry in entries_in(row, changes.get(row.pk))
    ]
    found = [
        *(Entry(row, "pinned", as_a_whole(row), changes.get(row.pk)) for row in pinned),
        *(Entry(row, as_a_whole(row).kind, as_a_whole(row), changes.get(row.pk)) for row in judged),
        *(with_likely_update(entry, stated) for entry in sentences),
    ]
    return by_priority(distinct(found))


def read_rows(scope: Scope) -> list[Row]:
    condition, values = scope.sql()
    statement = sql.load(__file__, "profile").format(
        scoped=(WHOLE_SCOPE if scope.is_selective else BY_KIND).format(condition),
        lasting=LASTING,
        name=Trait.NAME,
        change=Trait.CHANGE,
        hands_over=Trait.HANDS_OVER,
    )
    values |= {"bank": scope.bank.pk, "longest_note": LONGEST_NOTE, "traits": list(map(int, TRAITS))}
    values["time"] = scope.as_of or timezone.now()
    found = prepared.run(statement, values, BY_INDEX | {"jit": "off"}, scope.suits_any_plan)
    return [Row(**row._asdict(), place=place) for place, row in enumerate(found)]


def has_ended(change: Replacement | None) -> bool:
    return change is not None and change.extent == "wholly"


def of_the_user(passages: Sequence[Row]) -> list[Row]:
    """Leaves out the named speakers, unless just one speaks of themselves and nobody has the role `user`."""
    speakers = {"" if row.role == "user" else row.speaker for row in passages if row.speaker}
    return [row for row in passages if row.role == "user" or not row.speaker or len(speakers) == 1]


def as_a_whole(row: Row) -> Statement:
    return Statement(row.body, KINDS_BY_MATTER.get(row.matter, "identity"), (row.matter,))


def entries_in(row: Row, change: Replacement | None) -> Iterator[Entry]:
    """Yields a passage's lasting statements, less those that have ended. A note gives no instruction."""
    statements = statements_in(row.body)
    ended = {nearest(claim, statements) for claim in change.claims} if change else set()
    for index, one in enumerate(() if has_ended(change) else statements):
        says_more = any(joint in one.text for joint in JOINTS)
        if (row.speaker or one.kind != "instruction") and (one not in ended or says_more):
            yield Entry(row, one.kind, one, change if one in ended else None, index)


def nearest(claim: str, statements: Sequence[Statement]) -> Statement | None:
    words = set(terms(claim))
    shared = {one: len(words.intersection(terms(one.text))) for one in statements}
    return max((one for one in shared if shared[one]), key=shared.__getitem__, default=None)


def with_likely_update(entry: Entry, stated: Sequence[Row]) -> Entry:
    """Marks a statement with the latest that takes it back, or tells of a change in the same matter."""
    matters = ONE_AT_A_TIME.intersection(entry.statement.matters)
    for row in () if entry.replacement else reversed(stated):
        if row.place <= entry.row.place:
            break
        changes = (one for one in statements_in(row.body) if one.tells_of_change) if matters else ()
        later = [one.text for one in changes if matters.intersection(one.matters)]
        later += [one for one in retractions_in(row.body) if takes_back(one, entry.statement.text)]
        if later:
            guess = Replacement("maybe", row.said_at, [Successor(row.pk, row.uuid, later[0])])
            return replace(entry, replacement=guess)
    return entry


def distinct(entries: Sequence[Entry]) -> list[Entry]:
    """Keeps one of each wording: a pinned one, or else the latest, which overrides what came between."""
    ordered = sorted(entries, key=lambda entry: (entry.section == "pinned", entry.row.place))
    return list({fingerprint(entry.statement.text): entry for entry in ordered}.values())


def by_priority(entries: Sequence[Entry]) -> list[Entry]:
    """Puts pins first, then name and health, then each section's newest in turn, and the doubtful last."""
    first: list[Entry] = []
    vital: list[Entry] = []
    last: list[Entry] = []
    sections: dict[str, list[Entry]] = {"instruction": [], "identity": [], "preference": []}
    for entry in sorted(entries, key=lambda entry: -entry.row.place):
        if entry.section == "pinned":
            first.append(entry)
        elif not {"name", "health"}.isdisjoint(entry.statement.matters):
            vital.append(entry)
        elif entry.replacement or entry.statement.may_be_passing:
            last.append(entry)
        else:
            sections[entry.section].append(entry)
    in_turn = (entry for row in zip_longest(*sections.values()) for entry in row if entry)
    return [*first, *vital, *in_turn, *last]
