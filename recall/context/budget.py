"""Spends the block's tokens: first on the profile, and then on what is relevant."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from memory.language.terms import fingerprint
from memory.language.tokens import count_tokens
from memory.understanding.sentences import sentences_from
from recall.context import block
from recall.context.excerpts import Line, line_for
from recall.context.profile import Entry
from recall.context.relevant import Pick, units_of
from recall.index.sources import Source
from recall.repeats import each_once
from recall.replacements import changes_to

PROFILE_TOKENS = 650  # by default
LEAST_LINE, CLOCK_TOKENS = 12, 3


def fit_profile(entries: Sequence[Entry], room: int, wanted: int | None) -> tuple[list[Entry], int]:
    """Returns the entries that fit, in the block's order, and their tokens.

    Unless the caller says otherwise, the profile leaves half of the room, unless what is vital needs more.
    Only that and pins take it past its usual size.
    """
    most = room // 2 if wanted is None else min(wanted, room)
    usual = min(most, PROFILE_TOKENS) if wanted is None else most
    chosen, sections, spent, pinned = [], set(), 0, 0
    for entry in entries:
        heading = "" if entry.section in sections else block.SECTIONS[entry.section]
        cost = count_tokens(f"{heading}\n{block.entry_text(entry)}")
        limits = {"vital": room if wanted is None else most, "pinned": most}
        if spent + cost <= limits.get(entry.section, min(most, pinned + usual)):
            chosen.append(entry)
            sections.add(entry.section)
            spent += cost
            pinned += cost if entry.section in limits else 0
    order = list(block.SECTIONS)
    return sorted(
        chosen, key=lambda entry: (order.index(entry.section), entry.row.place, entry.sentence.start)
    ), spent


def fill(
    source: Source,
    groups: Sequence[Sequence[Pick]],
    weights: Mapping[str, float],
    room: int,
    profile: Sequence[Entry],
    in_prompt: Collection[int],
) -> list[Line]:
    """Returns the lines that fit, in the block's order. What the agent has before it already is left out."""
    scope, found = source.scope, source.memories(units_of(groups))
    changes = changes_to(source, found.values())
    distinct = {one.pk for one in each_once(scope.bank.pk, list(found.values()))}
    shown: dict[int, set[int]] = defaultdict(set)
    for entry in profile:
        read = sentences_from(found[entry.row.pk].sentences) if entry.row.pk in found else ()
        shown[entry.row.pk].update(
            one.start for one in read if one.text_in(entry.row.text).rstrip(" ,;，；、") in entry.text
        )
        distinct -= {entry.row.pk} if entry.text == entry.row.body else set()
    if in_prompt:
        distinct -= {unit for unit, one in found.items() if fingerprint(one.body) in in_prompt}
    chosen: dict[int, Line] = {}
    headings: set[tuple[str | None, str]] = set()
    days = Counter[str]()
    for group in (group for group in groups if group[0].unit in distinct):
        if room < LEAST_LINE:
            break
        lines = [
            line_for(
                pick,
                found[pick.unit],
                changes.get(pick.unit),
                weights,
                shown.get(pick.unit, ()),
            )
            for pick in group
            if pick.unit in distinct and pick.unit not in chosen
        ]
        new = [line for line in lines if line]
        opened = set(map(block.group_of, new)) - headings
        cost = count_tokens("\n".join([*(heading for _, heading in opened), *map(block.line_text, new)]))
        on_days = days + Counter(heading for _, heading in opened) if opened else days
        cost += CLOCK_TOKENS * (with_clocks(on_days) - with_clocks(days)) if opened else 0
        if cost <= room:
            chosen |= {line.memory.pk: line for line in new}
            headings |= opened
            room, days = room - cost, on_days
    return block.in_order(chosen.values())


def with_clocks(days: Counter[str]) -> int:
    return sum(count for count in days.values() if count > 1)
