"""Finds pairs of names that may be one entity, for a curator to judge."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal

from memory.language.names import is_short_form, name_parts
from memory.language.terms import HAN

SHORTEST_WITH_A_TYPO = 6
MAX_ALIKE = 5  # more names than this that differ by one letter are a series, not typos

Likeness = Literal["spelling", "part", "typo"]


def lookalikes(names: Sequence[str]) -> dict[tuple[int, int], Likeness]:
    """Returns each pair of similar names as two indexes, the earlier first, with how they are alike.

    The time taken is linear in the number of names.
    """
    parts = [name_parts(name) for name in names]
    letters = ["".join(own) for own in parts]
    spelled: dict[str, list[int]] = defaultdict(list)
    for place, spelling in enumerate(letters):
        if spelling:
            spelled[spelling].append(place)
    found: dict[tuple[int, int], Likeness] = dict.fromkeys(typos(letters), "typo")
    for place, own in enumerate(parts):
        for other in (other for short in short_forms(own) for other in spelled.get(short, ())):
            if HAN.fullmatch(letters[place]) or is_short_form(names[other], names[place]):
                found[min(place, other), max(place, other)] = "part"
    for same in spelled.values():
        for first, second in combinations(same[:MAX_ALIKE], 2):
            if numbers(parts[first]) == numbers(parts[second]):
                found[first, second] = "spelling"
    return found


def numbers(parts: list[str]) -> list[str]:
    return [part for part in parts if not part.isalpha()]


def short_forms(parts: list[str]) -> set[str]:
    pieces = list(parts[0]) if len(parts) == 1 and HAN.fullmatch(parts[0]) else parts
    ends = (end for size in range(1, len(pieces)) for end in (pieces[:size], pieces[-size:]))
    forms = {"".join(end) for end in ends} | ({parts[0] + parts[-1]} if len(parts) > 2 else set())
    return {form for form in forms if len(form) > 1}


def typos(letters: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yields the indexes of each pair of names that are one letter apart.

    Two names are one letter apart when leaving out at most one letter from each makes them the same.
    """
    shortened: dict[str, list[int]] = defaultdict(list)
    for place, own in enumerate(letters):
        if len(own) >= SHORTEST_WITH_A_TYPO - 1 and own.isalpha():
            for form in {own, *(own[:at] + own[at + 1 :] for at in range(len(own)))}:
                shortened[form].append(place)
    for form, places in shortened.items():
        if 1 < len(places) <= MAX_ALIKE and len(form) >= SHORTEST_WITH_A_TYPO - 1:
            yield from combinations(places, 2)
