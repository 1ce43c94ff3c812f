"""Finds the passages that facts and observations were drawn from."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from memory.db import prepared, sql
from memory.models.managers import BY_INDEX


def passages_behind(bank: int, units: Collection[int]) -> dict[int, list[Any]]:
    """Returns, for each memory, rows of origins.sql."""
    found, values = defaultdict(list), {"bank": bank, "units": list(units)}
    for row in prepared.run(sql.load(__file__, "origins"), values, BY_INDEX) if units else ():
        found[row.root].append(row)
    return found
