"""Gives each thing once, where a passage, a fact and an observation all say it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol, TypeVar

from memory.db import prepared, sql
from memory.language.terms import listed_terms, terms
from memory.models import Origin
from memory.models.managers import BY_INDEX

SAID_ALREADY = 0.7  # of a passage's terms
ROLE_WORDS = "user assistant 用户 助手"


class Unit(Protocol):
    @property
    def pk(self) -> int: ...
    @property
    def text(self) -> str: ...
    @property
    def origin(self) -> str: ...


U = TypeVar("U", bound=Unit)


def each_once(bank: int, units: Sequence[U]) -> list[U]:
    """Returns the memories in order, less those that another of them stands for.

    An observation stands for its facts, and either stands for a passage that says little more. A passage
    that does say more stands for what was drawn from it alone, unless that brings in other words.
    """
    by_key = {unit.pk: unit for unit in units}
    if len(by_key) < 2 or all(unit.origin == Origin.PASSAGE for unit in units):
        return list(by_key.values())
    rows = prepared.run(sql.load(__file__, "repeats"), {"bank": bank, "units": list(by_key)}, BY_INDEX)
    sources = {row.root: row.sources for row in rows if by_key[row.root].origin != Origin.REFLECTION}
    words = {key: set(terms(unit.text)) - listed_terms(ROLE_WORDS) for key, unit in by_key.items()}
    repeats = {key for own in sources.values() for key in own if by_key[key].origin != Origin.PASSAGE}
    drawn = defaultdict(list)
    for key in sources.keys() - repeats:
        for passage in set(sources[key]) - repeats:
            drawn[passage].append(key)
    for passage, derived in drawn.items():
        said = words[passage] & {word for key in derived if key not in repeats for word in words[key]}
        if len(said) >= SAID_ALREADY * len(words[passage]):
            repeats.add(passage)
        else:
            repeats.update(key for key in derived if words[key] <= words[passage])
    return [unit for key, unit in by_key.items() if key not in repeats]
