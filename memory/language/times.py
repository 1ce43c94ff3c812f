"""Parses ISO times, and reads and applies UTC offsets.

A time is stored as an instant beside the writer's offset, since "tonight" depends on the offset.
"""

from datetime import UTC, datetime, timedelta, timezone

YEARS = range(2, 9999)  # a year short of datetime's limits, so that any offset can be applied
WIDEST_OFFSET = timedelta(hours=15)  # the widest UTC offset that PostgreSQL accepts


def offset_of(time: datetime | None) -> int:
    offset = time.utcoffset() if time else None
    return int(offset.total_seconds()) if offset else 0


def zone_at(seconds: int) -> timezone:
    return timezone(timedelta(seconds=seconds)) if seconds else UTC


def at_offset(time: datetime | None, seconds: int) -> datetime | None:
    return time.astimezone(zone_at(seconds)) if time else None


def read_time(value: object) -> datetime | None:
    """Parses an ISO time, or seconds or milliseconds since 1970, and returns None for anything else.

    An ISO time with no offset stays naive.
    """
    try:
        if isinstance(value, str):
            return usable(datetime.fromisoformat(value.strip().upper().replace("/", "-")))
        if isinstance(value, int | float) and value > 1e8:
            return usable(datetime.fromtimestamp(value / 1000 if value > 1e11 else value, UTC))
    except (ValueError, OverflowError, OSError):
        pass
    return None


def usable(time: datetime | None) -> datetime | None:
    """Returns the time if PostgreSQL can store it with its offset."""
    if time and time.year in YEARS and abs(time.utcoffset() or timedelta()) <= WIDEST_OFFSET:
        return time
    return None
