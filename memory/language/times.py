"""Times are stored as instants beside the writer's offset, since "tonight" depends on the offset."""

from datetime import datetime, timedelta, timezone

YEARS = range(2, 9999)  # room for any offset
WIDEST_OFFSET = timedelta(hours=15)  # that PostgreSQL takes


def offset_of(time: datetime | None) -> int:
    offset = time.utcoffset() if time else None
    return int(offset.total_seconds()) if offset else 0


def at_offset(time: datetime | None, seconds: int) -> datetime | None:
    return time.astimezone(timezone(timedelta(seconds=seconds))) if time else None
