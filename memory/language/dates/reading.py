"""Turns the expressions found in a query or a passage into windows of time."""

import re
from dataclasses import dataclass
from datetime import datetime, time
from functools import reduce

from .finding import DateMatch, find
from .other_languages import times_in_english
from .spans import DAWN, DayRange

_YEAR = re.compile("[0-9]{4}")


@dataclass(frozen=True)
class Window:
    """A range of whole days in the reader's time zone, `end` included, with the words that named it."""

    start: datetime
    end: datetime
    text: str


def read_window(query: str, now: datetime) -> Window | None:
    """Returns the time range that a recall query names, or None if it names none."""
    found = find(query, "query", now.date(), "back")
    if not found:
        return _in_another_language(query, now)
    return _window(_as_seen_from_date(found, query) or reduce(_narrow, found), query, now)


def _in_another_language(query: str, now: datetime) -> Window | None:
    for english in times_in_english(query):
        if found := find(english, "query", now.date(), "back"):
            return _window(found[0], english, now)
    return None


def read_mentions(text: str, now: datetime) -> list[Window]:
    """Returns the dates in a passage that was said at `now`, in order of appearance."""
    return [_window(found, text, now) for found in find(text, "mention", now.date(), "nearest")]


def _as_seen_from_date(found: list[DateMatch], query: str) -> DateMatch | None:
    """Resolves a relative time against a full date in the same query, or returns None if there is none.

    In "last week, as mentioned on 6 November 2023" the full date stands in for today. The result covers both.
    """
    dated = [each for each in found if each.span.days == 1 and _YEAR.search(query, each.start, each.end)]
    if len(found) != 2 or len(dated) != 1:
        return None
    day = dated[0].span.first
    moved = [each.span for each in find(query, "query", day, "back") if each not in found]
    if not moved:
        return None
    return DateMatch(
        found[0].start, found[1].end, DayRange(min(moved[0].first, day), max(moved[0].last, day))
    )


def _narrow(chosen: DateMatch, other: DateMatch) -> DateMatch:
    """Returns the overlap of two matches ("in 2023, after May"), or the first if they do not overlap."""
    first, last = max(chosen.span.first, other.span.first), min(chosen.span.last, other.span.last)
    return DateMatch(chosen.start, other.end, DayRange(first, last)) if first <= last else chosen


def _window(found: DateMatch, text: str, now: datetime) -> Window:
    return Window(
        start=DAWN if found.span.is_open else datetime.combine(found.span.first, time.min, now.tzinfo),
        end=datetime.combine(found.span.last, time.max, now.tzinfo),
        text=text[found.start : found.end],
    )
