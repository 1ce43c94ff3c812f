"""Reads the times of a file's messages in any usual spelling, with one day and month order for them all."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from itertools import pairwise
from typing import Any

import regex

from memory.language.times import read_time, usable

UNKNOWN_ORDER = "unknown"
ORDERS = ("DMY", "MDY")
MAX_FAILURES = 5  # after so many values that are no times, dateparser is not asked again
LONGEST_TIME = 80

# A date in digits with its year last. Other digits or dots around it would make it a version or an address.
DIGIT_DATE = regex.compile(
    r"(?<![\w./-])(?P<first>\d\d?)(?P<mark>[./-]) ?(?P<second>\d\d?)(?P=mark) ?"
    r"(?P<year>\d{4}|\d\d)(?![\d/-]|\.\d)"
)
YEAR_FIRST = regex.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)")
CLOCK = regex.compile(
    r"(?i)[\s,.日T]*+(?:at )?"
    r"(?:(?P<late>下午|晚上|中午|傍晚|午後|오후)|(?P<early>上午|凌晨|早上|清晨|午前|오전))? ?"
    r"(?:(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?)?"
    r" ?(?:(?P<late>p\.? ?m\.?)|(?P<early>a\.? ?m\.?))?"
)


@dataclass(frozen=True)
class Times:
    times: list[datetime | None]
    warnings: list[str]


def order_of(dates: Iterable[regex.Match[str]]) -> str:
    """Returns the one order in which all these are dates, UNKNOWN_ORDER, or nothing if it cannot matter.

    Where both would do, dots mean that the day is first, since nobody writes the month first with them.
    """
    differing = [found for found in dates if int(found["first"]) != int(found["second"])]
    readable = [found for found in differing if any(day_of(found, order) for order in ORDERS)]
    if not readable:
        return ""
    possible = [order for order in ORDERS if all(day_of(found, order) for found in readable)]
    if len(possible) == 1 or (possible and all(found["mark"] == "." for found in readable)):
        return possible[0]
    return UNKNOWN_ORDER


def day_of(found: regex.Match[str], order: str) -> date | None:
    """Returns a DIGIT_DATE's day. With an unknown order, it has one only if just one reading is a date."""
    if order not in ORDERS:
        readings = {day for each in ORDERS if (day := day_of(found, each))}
        return readings.pop() if len(readings) == 1 else None
    first, second, year = int(found["first"]), int(found["second"]), int(found["year"])
    if len(found["year"]) == 2:
        year += 2000 if year < 69 else 1900  # as POSIX has it
    with suppress(ValueError):
        return date(year, second, first) if order == "DMY" else date(year, first, second)
    return None


def with_iso_dates(text: str, order: str) -> str:
    """Returns the text with its dates in digits respelled in ISO 8601, and without any that is ambiguous."""

    def respelled(found: regex.Match[str]) -> str:
        if found["mark"] != "/" and len(found["year"]) == 2:  # it may be a version
            return found[0]
        return str(day_of(found, order) or "")

    return DIGIT_DATE.sub(respelled, text) if order else text


def read_times(values: Sequence[Any], order: str = "") -> Times:
    """Reads one column of times. Messages come in order, which may settle whether the day is first."""
    values = [" ".join(value.split()) if isinstance(value, str) else value for value in values]
    dates = [DIGIT_DATE.search(value[:LONGEST_TIME]) if isinstance(value, str) else None for value in values]
    in_digits = list(filter(None, dates))
    order = order or order_of(in_digits)
    if order == UNKNOWN_ORDER:
        order = order_that_ascends(in_digits)
    reader = TimeReader(order)
    times = [reader.read(value, found) for value, found in zip(values, dates, strict=True)]
    warnings = []
    if reader.ambiguous:
        warnings.append(
            f"{reader.ambiguous} message time(s) could have the day or the month first, so they were not"
            " read. Give a date_order of DMY or MDY"
        )
    if reader.unread:
        warnings.append(
            f"{reader.unread} message time(s) were not understood, since they are not whole dates"
        )
    return Times(times, warnings)


def order_that_ascends(dates: Sequence[regex.Match[str]]) -> str:
    def ascends(order: str) -> bool:
        days = [day_of(found, order) for found in dates]
        return all(a and b and a <= b for a, b in pairwise(days))

    possible = list(filter(ascends, ORDERS))
    return possible[0] if len(possible) == 1 else UNKNOWN_ORDER


class TimeReader:
    def __init__(self, order: str) -> None:
        self.order = order
        self.ambiguous = self.unread = 0

    def read(self, value: Any, found: regex.Match[str] | None) -> datetime | None:
        if value in (None, ""):
            return None
        if found:
            if not (day := day_of(found, self.order)):
                self.ambiguous += 1
                return None
            value = f"{day} {value[: found.start()]}{value[found.end() :]}".strip()
        time = read_time(value)
        if not time and isinstance(value, str) and len(value) <= LONGEST_TIME:
            time = quick_reading(value) or (parsed(value) if self.unread < MAX_FAILURES else None)
        self.unread += time is None
        return time


def quick_reading(text: str) -> datetime | None:
    """Reads times in digits, which are most, a hundred times as fast as dateparser does."""
    with suppress(ValueError):
        if regex.fullmatch(r"\d{9,13}(?:\.\d+)?", text):
            return read_time(float(text))
        if (day := YEAR_FIRST.match(text)) and (clock := CLOCK.fullmatch(text, day.end())):
            hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
            if clock["late"] or clock["early"]:
                hour = hour % 12 + (12 if clock["late"] else 0)
            year, month, number = map(int, day.groups())
            return usable(datetime(year, month, number, hour, minute, second))  # noqa: DTZ001
    return None


@lru_cache(maxsize=4096)
def parsed(text: str) -> datetime | None:
    # Importing dateparser compiles hundreds of time zone patterns, and most texts never need it.
    from dateparser import parse

    if not regex.search(r"\d{4}|\d\W+\p{L}{3,}\W+\d", text):
        return None
    with suppress(ValueError, OverflowError):
        return usable(parse(text, settings={"PARSERS": ["absolute-time"], "STRICT_PARSING": True}))
    return None
