"""Works out a fact's dates from its words, so that no LLM has to."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta, tzinfo

from dateutil.relativedelta import relativedelta

from memory.language.dates import Window, read_mentions
from memory.language.languages import language_of, words_in
from memory.language.times import YEARS

DATE = re.compile(r"(\d{4})(?:[-/](\d{1,2})(?:[-/](\d{1,2}))?)?(?!\d)")
MONTH = re.compile(r"(?i)\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|[\d一二三四五六七八九十]月")
# Alone, it may be the last one or the next.
WEEKDAY = re.compile(r"(?i)(on |by |until )?(mon|tues|wednes|thurs|fri|satur|sun)day|(周|星期|礼拜).")
SPELT_OUT = r"\s?[(（]\d{4}"
OTHER_SCRIPTS = re.compile(r"[\u0590-\u05ff\u0e00-\u0e7f\u3040-\u30ff\uac00-\ud7af]")

LATELY = timedelta(days=60)

Period = tuple[datetime, datetime]


def has_readable_dates(text: str) -> bool:
    """Returns whether a text is in English or Chinese."""
    return not (language_of(words_in(text)) or OTHER_SCRIPTS.search(text))


def dates_in(text: str, said_at: datetime | None) -> list[Window]:
    """Passes over "yesterday" in "yesterday (2026-08-17)", which may have been said on another day."""
    return [
        one
        for one in (read_mentions(text, said_at) if said_at else ())
        if one.start.year in YEARS
        and one.end.year in YEARS
        and not re.search(re.escape(one.text) + SPELT_OUT, text)
    ]


def looking_ahead(window: Window, said_at: datetime) -> Window:
    """Returns a plan's date. "It was moved to 24 September" is in the past tense, and means the next one."""
    if is_relative(window) or DATE.search(window.text) or said_at - window.end < LATELY:
        return window
    year = relativedelta(years=1)
    return replace(window, start=window.start + year, end=window.end + year)


def is_relative(window: Window) -> bool:
    return not (MONTH.search(window.text) or DATE.search(window.text))


def with_dates_spelt_out(text: str, windows: Sequence[Window]) -> str:
    """Puts its date after each time such as "last Saturday", which would mislead on any later day."""
    for window in {
        one.text: one for one in windows if is_relative(one) and not WEEKDAY.fullmatch(one.text)
    }.values():
        text = text.replace(window.text, f"{window.text} ({as_text(window)})", 1)
    return text


def as_text(window: Window) -> str:
    for form in ("%Y-%m-%d", "%Y-%m", "%Y"):
        if period(text := f"{window.start:{form}}", window.start.tzinfo or UTC) == (window.start, window.end):
            return text
    return f"{window.start:%Y-%m-%d} – {window.end:%Y-%m-%d}"


def as_given(start: str, end: str, said_at: datetime | None) -> Period | None:
    """Returns an LLM's dates as whole days in the speaker's offset."""
    zone = said_at.tzinfo if said_at and said_at.tzinfo else UTC
    edges = [edge for given in (start, end) for edge in period(given, zone)]
    return (min(edges), max(edges)) if edges else None


def period(text: str, zone: tzinfo) -> tuple[datetime, ...]:
    if not (match := DATE.match(text.strip())) or int(match[1]) not in YEARS:
        return ()
    year, month, day = match.groups()
    try:
        start = datetime(int(year), int(month or 1), int(day or 1), tzinfo=zone)
    except ValueError:
        return ()
    length = relativedelta(days=1) if day else relativedelta(months=1) if month else relativedelta(years=1)
    return start, start + length - timedelta(microseconds=1)
