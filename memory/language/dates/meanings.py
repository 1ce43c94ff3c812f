"""Defines the operations with which a rule states what its words mean. None is specific to a language."""

from contextlib import suppress
from dataclasses import dataclass

from .naming import Naming
from .spans import (
    DAWN,
    DAY,
    DAYS_IN,
    MONTHS_IN,
    NO_SUCH_DAY,
    SATURDAY,
    WEEKLY,
    DayRange,
    Lean,
    Length,
    Time,
    days_from,
    once,
    start_of,
    units,
    whole,
)


@dataclass(frozen=True)
class Meanings(Naming):
    """The operations that formulas in the language files call, one for each public method.

    A ValueError from one means "no such time".
    """

    lean: Lean
    is_query: bool = False

    # Times counted from today

    def shift(self, unit: str, step: int) -> Time:
        span = whole(unit, self.today, step)
        return once(span.first, span.last)

    def step(self, time: Time, step: int) -> Time:
        """Returns the last (-1), this (0) or the next (1) occurrence of a recurring time.

        "Next Friday" is the Friday of next week.
        """
        if time.cycle == WEEKLY and step >= 0:
            return self.within(time, self.shift("week", step))
        if time.cycle == WEEKLY and self.is_query:  # Nobody asks for yesterday as "last Tuesday".
            return self.beside(time, self.shift("day", -1), step)
        if step != 0:
            return self.beside(time, self.shift("day", 0), step)
        current = [span for span in time.near(self.today) if span.distance(self.today) == 0]
        if current:
            return once(current[0].first, current[0].last)
        return self.within(time, self.shift("year", 0))

    def away(self, length: Length, sign: int) -> Time:
        """Returns the time `length` ago (-1) or from now (1), no more exact than the unit it was said in."""
        day = self.today + length.delta * sign
        first, last = sorted(day + units(doubt * sign, length.unit) for doubt in (-length.less, length.more))
        if length.unit in ("week", "fortnight"):
            blur = 3 * DAY * (sign < 0 and not self.is_query)  # People round weeks in telling of the past.
            return once(first - blur, last + blur)
        if length.unit in ("decade", "century"):
            return once(whole("year", first).first, whole("year", last).last)
        return once(whole(length.unit, first).first, whole(length.unit, last).last)

    def rolling(self, length: Length, sign: int) -> Time:
        """Returns the period of this length that ends (-1) or starts (1) today.

        Quarters and weekends are counted whole.
        """
        if length.unit in ("quarter", "weekend"):
            near = whole(length.unit, self.today, sign)
            far = whole(length.unit, self.today + length.delta * sign)
            return once(min(near.first, far.first), max(near.last, far.last))
        return once(*sorted((self.today, self.today + length.delta * sign)))

    def workday(self, count: int) -> Time:
        """Returns the day `count` working days (Monday to Friday) ahead or, if it is negative, back."""
        day, step = self.today, DAY if count > 0 else -DAY
        for _ in range(abs(count)):
            day += step
            while day.weekday() >= SATURDAY:
                day += step
        return once(day, day)

    def planned(self, time: Time) -> Time:
        """Returns the time unchanged in a sentence about the future, and otherwise raises ValueError.

        In a story, "two days later" counts from the story and not from today.
        """
        if self.lean != "ahead":
            raise ValueError("not counted from today")
        return time

    # Times counted from other times

    def within(self, inner: Time, outer: Time | None) -> Time:
        """Returns the occurrence of `inner` that starts in `outer`: June of 2024, Friday of last week."""
        if outer is None:
            return inner

        def find(span: DayRange) -> DayRange:
            inside = [each for each in inner.near(span.first) if span.distance(each.first) == 0]
            return min(inside, key=lambda each: each.first)

        return outer.map(find)

    def beside(self, time: Time, anchor: Time, step: int) -> Time:
        """Returns the occurrence just before (-1) or after (1) the anchor: the Friday before 9 June."""

        def find(span: DayRange) -> DayRange:
            if step < 0:
                found = [each for each in time.near(span.first) if each.last < span.first][::-1]
            else:
                found = [each for each in time.near(span.last) if each.first > span.last]
            return found[self.limit(abs(step), 1, len(found)) - 1]

        return anchor.map(find)

    def nearest(self, time: Time, anchor: Time) -> Time:
        """Returns the occurrence closest to the anchor, as in "next Friday, 12 May"."""
        return anchor.map(lambda span: time.choose(span.first, "nearest"))

    def falling_on(self, time: Time, weekday: int) -> Time:
        """Returns the occurrence closest to today, or raises ValueError if it is not on that weekday."""
        span = time.choose(self.today, "nearest")
        self.limit(span.first.isoweekday(), weekday, weekday)
        return once(span.first, span.last)

    def moved(self, time: Time, length: Length, sign: int) -> Time:
        return time.map(lambda span: days_from((span.first if sign < 0 else span.last) + length.delta * sign))

    def flank(self, time: Time, length: Length, sign: int) -> Time:
        """Returns the period that leads up to (-1) or follows (1) a time: the week before 9 June."""
        if sign < 0:
            return time.map(lambda span: DayRange(span.first - length.delta, span.first - DAY))
        return time.map(lambda span: DayRange(span.last + DAY, span.last + length.delta))

    def lasting(self, time: Time, length: Length) -> Time:
        return time.map(lambda span: DayRange(span.first, span.first + length.delta - DAY))

    def holding(self, unit: str, time: Time) -> Time:
        return time.map(lambda span: whole(unit, span.first))

    def long_weekend(self, time: Time) -> Time:
        """Returns a holiday together with its nearest weekend.

        A holiday on a Wednesday gives the next weekend alone.
        """

        def find(span: DayRange) -> DayRange:
            weekend = whole("weekend", span.first - 2 * DAY)
            if span.first.isoweekday() == 3:
                return weekend
            return DayRange(min(span.first, weekend.first), max(span.last, weekend.last))

        return time.map(find)

    def nth(self, number: int, unit: str, time: Time) -> Time:
        """Returns the first (1), second (2) and so on, or the last (-1), `unit` of a time.

        A week belongs to the month that has its Thursday.
        """

        def find(span: DayRange) -> DayRange:
            edge = span.first if number > 0 else span.last
            middle = start_of(unit, edge) + DAY * (3 if unit in ("week", "workweek") else 0)
            outside = unit in DAYS_IN and span.distance(middle) > 0
            found = whole(unit, edge, number - 1 + outside if number > 0 else number + 1 - outside)
            if span.distance(found.first) and span.distance(found.last):
                raise ValueError("too few units")
            return found

        return time.map(find)

    def nth_weekday(self, number: int, weekday: int, time: Time) -> Time:
        def find(span: DayRange) -> DayRange:
            if number > 0:
                day = span.first + DAY * ((weekday - span.first.isoweekday()) % 7 + 7 * (number - 1))
            else:
                day = span.last - DAY * ((span.last.isoweekday() - weekday) % 7 - 7 * (number + 1))
            self.limit(span.distance(day), 0, 0)
            return days_from(day)

        return time.map(find)

    def edge(self, time: Time, length: Length, sign: int) -> Time:
        """Returns the opening (1) or closing (-1) period of a time: the last three days of May."""
        if length.unit in ("week", "weekend") and not length.delta.months:
            ends = [self.nth(sign * number, length.unit, time) for number in (1, length.delta.days // 7)]
            return self.between(*ends[::sign])
        if sign > 0:
            return self.lasting(time, length)
        return time.map(lambda span: DayRange(span.last + DAY - length.delta, span.last))

    def first_day(self, time: Time) -> Time:
        return time.map(lambda span: days_from(span.first))

    def last_day(self, time: Time) -> Time:
        return time.map(lambda span: days_from(span.last))

    def part(self, time: Time, start: int, end: int, of: int) -> Time:
        """Returns the part of a time between the fractions `start / of` and `end / of`.

        A year is divided in whole months, and a decade in whole years.
        """

        def cut(span: DayRange) -> DayRange:
            if span.days == 1:
                return span
            unit, size = "day", span.days
            if size >= 3650:
                unit, size = "year", round(size / 365.25)
            elif size >= 365:
                unit, size = "month", round(size / 365.25 * MONTHS_IN["year"])
            first = span.first + units(size * start // of, unit)
            return DayRange(
                first, span.last if end == of else span.first + units(size * end // of, unit) - DAY
            )

        return time.map(cut)

    def early(self, time: Time) -> Time:
        return self.part(time, 0, 1, self._parts(time))

    def late(self, time: Time) -> Time:
        parts = self._parts(time)
        return self.part(time, parts - 1, parts, parts)

    def _parts(self, time: Time) -> int:
        return 3 if time.choose(self.today, self.lean).days >= 365 else 2

    # Ranges

    def between(self, start: Time, end: Time) -> Time:
        """Returns the range from `start` to `end`.

        Whichever is stated more fully places the other, as in "from March to May 2025".
        """

        def back_from(span: DayRange) -> DayRange:
            return DayRange(max(s.first for s in start.near(span.first) if s.first <= span.last), span.last)

        def on_from(span: DayRange) -> DayRange:
            return DayRange(span.first, min(s.last for s in end.near(span.first) if s.last >= span.last))

        return end.map(back_from) if end.cycle > start.cycle else start.map(on_from)

    def both(self, one: Time, other: Time) -> Time:
        """Returns the shortest range that covers two times, in whichever order they were said."""
        spans = []
        for start, end in ((one, other), (other, one)):
            with suppress(*NO_SUCH_DAY):
                spans.append(self.between(start, end).choose(self.today, self.lean))
        shortest = min(spans, key=lambda span: span.days)
        return once(shortest.first, shortest.last)

    def onward(self, time: Time) -> Time:
        """Returns a range like that of `after`, but including the time itself."""
        return self.after(self.moved(time, self.length(1, "day"), -1))

    def since(self, time: Time) -> Time:
        return once(time.choose(self.today, "back").first, self.today)

    def after(self, time: Time) -> Time:
        """Returns the days after a time: up to today or, if they are still to come, for a year."""
        first = time.choose(self.today, self.lean).last + DAY
        return once(first, self.today if first <= self.today else first + units(1, "year") - DAY)

    def before(self, time: Time) -> Time:
        return once(DAWN.date(), time.choose(self.today, self.lean).first - DAY)

    def until(self, time: Time) -> Time:
        return once(DAWN.date(), time.choose(self.today, self.lean).last)

    def so_far(self, time: Time) -> Time:
        return time.map(lambda span: DayRange(span.first, min(span.last, self.today)))

    def rest(self, time: Time) -> Time:
        return time.map(lambda span: DayRange(max(span.first, self.today), span.last))
