"""How a bank's memories divide by type, origin, tag, entity and time, and its links by type."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple

from dateutil.relativedelta import relativedelta
from django.db.models import Count, Func, TextField

from memory.models import Bank, LinkType, MemoryUnit
from memory.reports.lists import has_link
from memory.reports.standing import day_said, mentioned_in

MAX_BARS = 10
MAX_PERIODS = 62
PERIOD_NAMES = {"days": 10, "months": 7, "years": 4}  # characters of an ISO date

Step = Literal["days", "months", "years"]


class Period(NamedTuple):
    start: date
    end: date  # the next one's start
    amount: int


@dataclass(frozen=True)
class Distributions:
    types: Counter[str]
    origins: Counter[str]
    tags: list[tuple[str, int]]
    entities: list[Any]  # each with its number of `memories`
    step: Step
    periods: list[Period]


def distributions(bank: Bank) -> Distributions:
    """Returns the distributions of the bank's memories that are not invalidated."""
    units = MemoryUnit.objects.filter(bank=bank, invalidated_at=None)
    types, origins, days = Counter[str](), Counter[str](), Counter[date]()
    grouped = units.values_list("fact_type", "origin", day_said())
    for fact_type, origin, day, count in grouped.annotate(count=Count("*")):
        types[fact_type] += count
        origins[origin] += count
        days.update({day: count} if day else {})
    tags = units.annotate(tag=Func("tags", function="unnest", output_field=TextField())).values_list("tag")
    return Distributions(
        types,
        origins,
        list(tags.annotate(count=Count("*")).order_by("-count", "tag")[:MAX_BARS]),
        list(mentioned_in(bank)[:MAX_BARS]),
        *periods(days),
    )


def periods(days: Mapping[date, int]) -> tuple[Step, list[Period]]:
    """Groups days by the finest step that gives few enough periods.

    Empty ones between are kept, except among years.
    """
    if not days:
        return "days", []
    span = max(days) - min(days)
    step: Step = (
        "days"
        if span < timedelta(MAX_PERIODS)
        else "months"
        if span < timedelta(30 * MAX_PERIODS)
        else "years"
    )
    first = {"days": {}, "months": {"day": 1}, "years": {"day": 1, "month": 1}}[step]
    counts, length = Counter[date](), relativedelta(**{step: 1})
    for day, count in days.items():
        counts[day.replace(**first)] += count
    starts = sorted(counts)[-MAX_PERIODS:] if step == "years" else [min(counts)]
    while starts[-1] < max(counts):
        starts.append(starts[-1] + length)
    return step, [Period(s, s + length if s.year < date.max.year else date.max, counts[s]) for s in starts]


def links_by_type(bank: Bank) -> dict[str, int]:
    """Counts the memories that have a link of each type."""
    units = MemoryUnit.objects.filter(bank=bank, invalidated_at=None)
    return {kind: units.filter(has_link(kind)).count() for kind in LinkType.values}
