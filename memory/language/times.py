"""Reads and applies UTC offsets.

A time is stored as an instant beside the writer's offset, since "tonight" depends on the offset.
"""

from datetime import datetime, timedelta, timezone

YEARS = range(2, 9999)  # a year short of datetime's limits, so that any offset can be applied
WIDEST_OFFSET = timedelta(hours=15)  # the widest UTC offset that PostgreSQL accepts


def offset_of(time: datetime | None) -> int:
    offset = time.utcoffset() if time else None
    return int(offset.total_seconds()) if offset else 0


def at_offset(time: datetime | None, seconds: int) -> datetime | None:
    return time.astimezone(timezone(timedelta(seconds=seconds))) if time else None
