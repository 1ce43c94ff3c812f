"""Finds what no longer holds in some memories, and what replaced it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from typing import Any, Literal, NamedTuple

from django.utils import timezone

from memory.db import prepared, sql
from memory.language.revisions import may_be_on_one_matter
from memory.language.times import at_offset
from memory.language.tokens import count_tokens, first_tokens
from memory.models.managers import BY_INDEX
from memory.scope import Scope
from recall.memories import Memory, load_memories
from recall.pipeline import Recalled
from recall.ranking.scoring import Scored

QUOTED_TOKENS = 50

# "maybe" is the ranking's guess, and the others come from a timeline or a curator.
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


def likely_updates(recalled: Recalled) -> dict[int, Replacement]:
    """Returns the ranking's guesses for the results, which need no LLM."""
    later = {memory.pk: one.fused.updated_by for memory, one in recalled.results if one.fused.updated_by}
    missing = [unit for unit in later.values() if unit not in recalled.memories]
    known = recalled.memories | load_memories(recalled.request.scope, missing)
    return {
        unit: Replacement(
            "maybe", at_offset(new.mentioned_at, new.utc_offset), [Successor(new.pk, new.uuid, new.body)]
        )
        for unit, key in later.items()
        if (new := known.get(key)) and may_be_on_one_matter(known[unit].body, new.body)
    }


def marked_results(recalled: Recalled) -> list[tuple[Memory, Scored]]:
    """Returns a recall's results, with a mark in the text of each that is outdated if the bank wants one.

    The marks count towards the token budget.
    """
    request, results = recalled.request, recalled.results
    if request.scope.bank.config.recall_superseded == "show":
        return results
    changes = likely_updates(recalled) | find_replacements(request.scope, [one.pk for one, _ in results])
    marked, room = [], request.max_tokens
    for memory, scored in results:
        text = f"{memory.text} {changes[memory.pk].mark}" if memory.pk in changes else memory.text
        room -= count_tokens(text)
        if room < 0:
            break
        marked.append((memory._replace(text=text), scored))
    return marked
