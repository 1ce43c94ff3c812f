"""Finds what no longer holds in some memories, and what replaced it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from typing import Any, Literal, NamedTuple

from django.utils import timezone

from memory.db import prepared, sql
from memory.language.times import at_offset
from memory.language.tokens import count_tokens, first_tokens
from memory.models import Origin
from memory.models.managers import BY_INDEX
from memory.scope import Scope
from memory.understanding.sentences import nearest_sentence, sentences_from
from recall.index.sources import Source
from recall.later_statements import Later, last_to_replace, later_statements
from recall.memories import Memory
from recall.origins import passages_behind
from recall.pipeline import Recalled
from recall.ranking.scoring import Scored

QUOTED_TOKENS = 50
DRAWN = (Origin.FACT, Origin.CONSOLIDATION)

# "maybe" is what the model of sentences read, and the others come from a timeline or a curator.
Extent = Literal["wholly", "partly", "maybe"]


class Successor(NamedTuple):
    pk: int
    id: str
    text: str


@dataclass(frozen=True)
class Replacement:
    extent: Extent
    since: datetime | None
    successors: Sequence[Successor] = ()
    was_wrong: bool = False  # it was corrected, and never held
    claims: Sequence[str] = ()  # the facts in it that ended

    @property
    def mark(self) -> str:
        """Returns the words that tell the reader of a prompt."""
        day = f"{self.since:%Y-%m-%d}" if self.since else ""
        now = " ".join(shortened(one.text) for one in self.successors)
        if self.extent == "maybe":
            return f"[Some of this may have changed. Said {f'on {day}' if day else 'later'}: {now}]"
        state = "wrong" if self.was_wrong else f"out of date since {day}"
        state = f"Partly {state}" if self.extent == "partly" else state.capitalize()
        return f"[{state}. Now: {now}]" if now else f"[{state}.]"


def shortened(text: str) -> str:
    start = first_tokens(text, QUOTED_TOKENS)
    return " ".join(start.split()) + ("" if start == text else "…")


def find_replacements(scope: Scope, units: Collection[int]) -> dict[int, Replacement]:
    """Returns what the timelines say, as of the scope's time and from within the scope."""
    if not units:
        return {}
    condition, values = replace(scope, types=(), prefer_observations=False).sql()
    tags, tag_values = scope.tags_sql()
    values |= tag_values | {
        "bank": scope.bank.pk,
        "units": list(units),
        "time": scope.as_of or timezone.now(),
    }
    statement = sql.load(__file__, "replacements").format(scope=condition, tags=tags)
    rows = prepared.run(statement, values, BY_INDEX)
    return {unit: replacement_of(list(own)) for unit, own in groupby(rows, lambda row: row.root)}


def replacement_of(rows: Sequence[Any]) -> Replacement:
    claims = [row for row in rows if row.claim] or rows
    return Replacement(
        extent="wholly" if any(row.is_whole for row in rows) else "partly",
        since=at_offset(rows[-1].since, rows[-1].utc_offset),
        successors=list(
            dict.fromkeys(
                Successor(row.current_pk, row.current_id, row.current_text) for row in rows if row.current_pk
            )
        ),
        was_wrong=all(row.was_wrong for row in claims),
        claims=list(dict.fromkeys(row.claim for row in rows if row.claim)),
    )


def changes_to(source: Source, memories: Iterable[Memory]) -> dict[int, Replacement]:
    """Returns what the timelines say of each memory or, failing that, what the model of sentences read."""
    memories, scope = list(memories), source.scope
    read = source.noted("changes", dict[int, Replacement | None])
    unread = {one.pk: one.changes for one in memories if one.changes and one.pk not in read}
    later = later_statements(scope, unread)
    for unit in unread:
        replacing = [last for own in later.get(unit, {}).values() if (last := last_to_replace(own))]
        read[unit] = as_replacement(replacing) if replacing else None
    if drawn := {one.pk: one.text for one in memories if one.origin in DRAWN and one.pk not in read}:
        read |= dict.fromkeys(drawn) | inherited_changes(scope, drawn, passages_behind(scope.bank.pk, drawn))
    found = {one.pk: change for one in memories if (change := read.get(one.pk))}
    return found | find_replacements(
        scope, [one.pk for one in memories if one.has_derived or one.valid_until]
    )


def inherited_changes(
    scope: Scope, drawn: Mapping[int, str], behind: Mapping[int, Sequence[Any]]
) -> dict[int, Replacement]:
    """Marks the facts whose sentences were read as replaced, so that an LLM that missed it cannot mislead."""
    changed = {unit: behind[unit][-1] for unit in drawn if behind.get(unit) and behind[unit][-1].changes}
    later, found = later_statements(scope, {row.pk: row.changes for row in changed.values()}), {}
    for unit, row in changed.items():
        sentence = nearest_sentence(drawn[unit], sentences_from(row.sentences), row.text)
        if last := sentence and last_to_replace(later.get(row.pk, {}).get(sentence.start, ())):
            found[unit] = as_replacement([last])
    return found


def as_replacement(later: Sequence[Later]) -> Replacement:
    successors = dict.fromkeys(Successor(one.pk, one.uuid, one.text) for one in later)
    return Replacement("maybe", later[-1].said_at, list(successors))


def marked_results(recalled: Recalled) -> list[tuple[Memory, Scored]]:
    """Returns a recall's results, with a mark in the text of each that is outdated if the bank wants one.

    The marks count towards the token budget.
    """
    request, results = recalled.request, recalled.results
    if request.scope.bank.config.recall_superseded == "show":
        return results
    changes = changes_to(recalled.source, (one for one, _ in results))
    if not changes:
        return results
    marked, room = [], request.max_tokens
    for memory, scored in results:
        mark = changes[memory.pk].mark if memory.pk in changes else ""
        room -= scored.tokens + (count_tokens(mark) if mark else 0)
        if room < 0:
            break
        marked.append((memory._replace(text=f"{memory.text} {mark}") if mark else memory, scored))
    return marked
