"""Places days of the Chinese lunisolar calendar, which fix the main Chinese festivals."""

from datetime import date
from functools import lru_cache

JULIAN_DAY_BEFORE_YEAR_ONE = 1_721_425
YEARS = range(1600, 3000)  # Where the library's civil dates are Gregorian and its astronomy holds.


@lru_cache(maxsize=1024)
def lunar_day(year: int, month: int, day: int) -> date:
    """Returns the civil date of a day in the lunar year that begins in `year`.

    Day 30 of a short month means its last day.
    """
    from lunar_python import LunarMonth

    if year not in YEARS or not 1 <= month <= 12 or not 1 <= day <= 30:
        raise ValueError("no such lunar day")
    found = LunarMonth.fromYm(year, month)
    first = int(found.getFirstJulianDay()) - JULIAN_DAY_BEFORE_YEAR_ONE
    return date.fromordinal(first + min(day, found.getDayCount()) - 1)
