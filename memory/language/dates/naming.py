"""Defines the operations for numbers, durations and calendar names. None is specific to a language."""

from dataclasses import dataclass
from datetime import date

from dateutil.easter import easter

from .lunar import lunar_day
from .numeric import resolve_numeric
from .spans import DAY, MONTHLY, DayRange, Length, Time, days_from, every, months_from, once, start_of, units

LEAP_YEARS_APART = 8  # At most, across the turn of a century.
FEW, FEW_DOUBT = 4, 2
YEARS_AHEAD = 15  # A two-digit year further ahead than this belongs to the century before.


@dataclass(frozen=True)
class Naming:
    """The base class of `Meanings`, with the operations that do not count from one time to another."""

    today: date

    # Numbers and durations

    def full_year(self, short: int) -> int:
        latest = self.today.year + YEARS_AHEAD
        return latest - (latest - short) % 100

    def limit(self, number: int, low: int, high: int) -> int:
        if not low <= number <= high:
            raise ValueError("out of range")
        return number

    def length(self, count: int, unit: str) -> Length:
        return Length(units(count, unit), unit)

    def few(self, unit: str) -> Length:
        return Length(units(FEW, unit), unit, FEW_DOUBT, FEW_DOUBT)

    def some(self, low: int, high: int, unit: str) -> Length:
        """Returns a vague duration of `low` to `high` units, such as "two or three days"."""
        return Length(units(high, unit), unit, less=high - self.limit(low, 1, high - 1))

    def hours(self, count: int) -> Length:
        """Returns the whole days in `count` hours, as a duration."""
        return self.length(count // 24, "day")

    def and_half(self, count: int, unit: str) -> Length:
        if unit not in ("year", "month", "week"):
            raise ValueError("no half of this unit")
        half, finer = {"year": (6, "month"), "month": (2, "week"), "week": (3, "day")}[unit]
        return Length(units(count, unit) + units(half, finer), finer)

    def plus(self, coarse: Length, fine: Length) -> Length:
        return Length(coarse.delta + fine.delta, fine.unit)

    # Names in the calendar

    def year(self, year: int, count: int = 1) -> Time:
        return once(date(year, 1, 1), date(year + count - 1, 12, 31))

    def months(self, month: int, count: int = 1) -> Time:
        return every("year", lambda first: months_from(first.replace(month=month), count))

    def day(self, day: int) -> Time:
        return every("month", lambda first: days_from(first.replace(day=day)))

    def on(self, month: int, day: int, year: int | None = None) -> Time:
        if year is not None:
            return once(date(year, month, day), date(year, month, day))
        reach = LEAP_YEARS_APART if (month, day) == (2, 29) else 2
        return every("year", lambda first: days_from(first.replace(month=month, day=day)), reach)

    def anniversary(self) -> Time:
        """Returns today's day and month as a time that recurs each year."""
        return self.on(self.today.month, self.today.day)

    def decade(self, year: int) -> Time:
        """Returns the decade that starts in `year`, such as the 1990s or the 2000s.

        A round hundred before 1900, such as the 1700s, means a century.
        """
        self.limit(year % 10, 0, 0)
        return self.year(year, 100 if year % 100 == 0 and year < 1900 else 10)

    def compact(self, digits: int) -> Time:
        return self.on(digits // 100 % 100, digits % 100, digits // 10_000)

    def numeric(self, first: int, second: int, year: int, order: str) -> Time:
        day = resolve_numeric(first, second, year, order)
        return once(day, day)

    def weekday(self, number: int, count: int = 1) -> Time:
        return every("week", lambda monday: days_from(monday + DAY * (number - 1), count))

    def weekday_the(self, weekday: int, day: int) -> Time:
        """Returns the days that have this weekday and day of the month, such as Friday the 13th.

        Any such pair recurs within two years.
        """

        def near(anchor: date) -> list[DayRange]:
            days = (start_of("month", anchor, step) + DAY * (day - 1) for step in range(-24, 25))
            return [days_from(each) for each in days if (each.isoweekday(), each.day) == (weekday, day)]

        return Time(near, MONTHLY)

    def week(self, number: int) -> Time:
        return every("year", lambda first: days_from(date.fromisocalendar(first.year, number, 1), 7))

    def easter(self, offset: int) -> Time:
        return every("year", lambda first: days_from(easter(first.year) + DAY * offset))

    def lunar(self, month: int, day: int) -> Time:
        return every("year", lambda first: days_from(lunar_day(first.year, month, day)))

    def lunar_in(self, year: Time, month: int, day: int) -> Time:
        """Returns a day of the lunar year that begins in the civil `year`.

        Its twelfth month therefore falls in the next civil year.
        """
        return year.map(lambda span: days_from(lunar_day(span.first.year, month, day)))
