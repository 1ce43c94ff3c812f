"""Does calendar arithmetic on ranges of whole days."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

DAWN = datetime(1900, 1, 1, tzinfo=UTC)
DAY = timedelta(days=1)
SATURDAY = 5

DAYS_IN = {"day": 1, "week": 7, "weekend": 7, "workweek": 7, "fortnight": 14}
MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120, "century": 1200}

# How often a time comes round, in days. Only the order matters.
WEEKLY, MONTHLY, YEARLY, ONCE = 7, 31, 366, 1_000_000

# What the calendar raises for a day that does not exist or is outside the years 1 to 9999.
NO_SUCH_DAY = (ValueError, OverflowError)

Lean = Literal["back", "ahead", "nearest"]


@dataclass(frozen=True)
class DayRange:
    """The days from `first` to `last`, both included."""

    first: date
    last: date

    def __post_init__(self) -> None:
        if self.last < self.first:
            raise ValueError("a span cannot end before it starts")

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def is_open(self) -> bool:
        """Returns whether the range has no start, and so stands for all time up to `last`."""
        return self.first == DAWN.date()

    def distance(self, day: date) -> int:
        return max((self.first - day).days, (day - self.last).days, 0)


@dataclass(frozen=True)
class Length:
    """A duration, whose `unit` is the finest one named.

    A vague duration may be up to `less` units shorter or `more` units longer than `delta`.
    """

    delta: relativedelta
    unit: str
    less: int = 0
    more: int = 0


@dataclass(frozen=True)
class Time:
    """A single or recurring time that an expression names.

    `near(day)` lists its occurrences around that day, in order.
    """

    near: Callable[[date], list[DayRange]]
    cycle: int = ONCE

    def map(self, change: Callable[[DayRange], DayRange]) -> "Time":
        """Returns this time with `change` applied to each occurrence, dropping results that do not exist."""

        def near(day: date) -> list[DayRange]:
            found = []
            for span in self.near(day):
                with suppress(*NO_SUCH_DAY):
                    found.append(change(span))
            return found

        return Time(near, self.cycle)

    def choose(self, today: date, lean: Lean) -> DayRange:
        spans = self.near(today)
        if lean == "back":
            spans = [span for span in spans if span.first <= today or self.cycle == ONCE]
        elif lean == "ahead":
            spans = [span for span in spans if span.last >= today or self.cycle == ONCE]
        return min(spans, key=lambda span: span.distance(today))


def once(first: date, last: date) -> Time:
    span = DayRange(first, last)
    return Time(lambda _: [span])


def every(unit: str, place: Callable[[date], DayRange], reach: int = 2) -> Time:
    """Returns a time that recurs each week, month or year. `place` is given that unit's first day."""

    def near(day: date) -> list[DayRange]:
        found = []
        for step in range(-reach, reach + 1):
            with suppress(*NO_SUCH_DAY):
                found.append(place(start_of(unit, day, step)))
        return found

    return Time(near, {"week": WEEKLY, "month": MONTHLY, "year": YEARLY}[unit])


def units(count: int, unit: str) -> relativedelta:
    if unit in DAYS_IN:
        return relativedelta(days=count * DAYS_IN[unit])
    return relativedelta(months=count * MONTHS_IN[unit])


def start_of(unit: str, day: date, step: int = 0) -> date:
    """Returns the first day of the calendar unit that is `step` units from the one holding `day`."""
    if unit in MONTHS_IN:
        size = MONTHS_IN[unit]
        year, month = divmod(((day.year * 12 + day.month - 1) // size + step) * size, 12)
        return date(year, month + 1, 1)
    back = 0 if unit == "day" else day.weekday() - (SATURDAY if unit == "weekend" else 0)
    return day + DAY * (step * DAYS_IN[unit] - back)


def whole(unit: str, day: date, step: int = 0) -> DayRange:
    """Returns the calendar unit that is `step` units from the one holding `day`. Weeks start on Monday."""
    first = start_of(unit, day, step)
    if unit in MONTHS_IN:
        return months_from(first, MONTHS_IN[unit])
    return days_from(first, {"weekend": 2, "workweek": 5}.get(unit, DAYS_IN[unit]))


def days_from(first: date, count: int = 1) -> DayRange:
    return DayRange(first, first + DAY * (count - 1))


def months_from(first: date, count: int) -> DayRange:
    return DayRange(first, first + relativedelta(months=count - 1, day=31))
