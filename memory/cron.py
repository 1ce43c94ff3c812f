"""Reads the five-field cron expressions that schedule a mental model's refreshes. They are in UTC."""

from datetime import UTC, datetime

from cronsim import CronSim, CronSimError

LONGEST = 200  # characters


def checked_cron(expression: str) -> str:
    """Returns the expression, or raises ValueError with the cause."""
    if len(expression) > LONGEST or len(expression.split()) != 5:
        raise ValueError("Expected five fields, such as `0 3 * * *`.")
    try:
        CronSim(expression, datetime.now(UTC))
    except CronSimError as error:
        raise ValueError(f"{error}.") from None
    return expression


def has_come(expression: str | None, since: datetime, now: datetime) -> bool:
    """Returns whether the schedule names a time after `since` that is not after `now`."""
    coming = next(CronSim(expression, since.astimezone(UTC)), None) if expression else None
    return coming is not None and coming <= now
