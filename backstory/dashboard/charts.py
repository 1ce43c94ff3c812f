"""Where the marks of each chart go, in percent. Templates draw them as SVG, so each can be a plain link."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from backstory.dashboard.labels import STAGES
from recall.explaining import Course
from recall.report import Report

RANK_TICKS = (1, 2, 5, 10, 20, 50, 100, 200, 500)
STAGE_PLACES = (12, 39, 66, 93)
TOP, BOTTOM = 10, 97
LEADERS = 5
BEYOND_THE_CUT = 15
MAX_COURSES = 130


def percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 2) if whole else 0


class Bar(NamedTuple):
    label: Any
    value: float
    url: str = ""
    kind: str = ""  # chooses its colour
    start: float = 0
    length: float = 0


def bars(rows: Iterable[Bar]) -> list[Bar]:
    rows = list(rows)
    longest = max((row.value for row in rows), default=0)
    return [row._replace(length=percent(row.value, longest)) for row in rows]


def diverging(rows: Sequence[Bar]) -> list[Bar]:
    """Returns bars that go left for values below zero, and right for the others."""
    least, most = min(0, *(row.value for row in rows)), max(0, *(row.value for row in rows))
    return [
        row._replace(
            start=percent(min(row.value, 0) - least, most - least),
            length=percent(abs(row.value), most - least),
            kind="bad" if row.value < 0 else "good",
        )
        for row in rows
    ]


def waterfall(report: Report) -> list[Bar]:
    ends = [report.begun[stage] + seconds for stage, seconds in report.seconds.items()]
    return [
        Bar(
            STAGES[stage],
            1000 * report.seconds[stage],
            kind=f"inner {stage.removesuffix('_arm')}" if stage.endswith("_arm") else "",
            start=percent(report.begun[stage], max(ends)),
            length=percent(report.seconds[stage], max(ends)),
        )
        for stage in STAGES
        if stage in report.seconds
    ]


class Line(NamedTuple):
    course: Course
    kind: str
    points: list[tuple[float, float]]

    @property
    def segments(self) -> list[tuple[float, ...]]:
        return [(*start, *end) for start, end in pairwise(self.points)]


@dataclass(frozen=True)
class RankChart:
    lines: list[Line]  # in the order to draw them, the best last
    ticks: list[tuple[int, float]]
    cut: float | None
    places = STAGE_PLACES


def rank_chart(
    courses: Sequence[Course], places: Mapping[int, int], cut: int | None, chosen: int
) -> RankChart:
    """Draws ranks on a log scale, since the moves at the top matter most."""
    drawn = min((cut or len(courses)) + BEYOND_THE_CUT, MAX_COURSES)
    shown = [course for course in courses if course.boosts <= drawn or course.unit == chosen]
    last = max(2, cut or 0, *(rank for course in shown for rank in course[1:] if rank))

    def height(rank: float) -> float:
        return round(TOP + (BOTTOM - TOP) * math.log(rank) / math.log(last), 2)

    def kind(unit: int) -> str:
        place = places.get(unit)
        return "chosen" if unit == chosen else "lost" if not place else "lead" if place <= LEADERS else "kept"

    lines = [
        Line(c, kind(c.unit), [(x, height(r)) for x, r in zip(STAGE_PLACES, c[1:], strict=True) if r])
        for c in sorted(shown, key=lambda course: (course.unit == chosen, -course.boosts))
    ]
    ticks = [(rank, height(rank)) for rank in RANK_TICKS if rank <= last]
    return RankChart(lines, ticks, height(cut - 0.5 if cut > 1 else 0.9) if cut else None)
