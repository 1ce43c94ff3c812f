"""What LLM calls have cost, by bank and by UTC day."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import Case, F, QuerySet, Sum, When

from memory.db.sql import among
from memory.models import Bank, TokenDay

COUNTS = ("calls", "errors", "input_tokens", "output_tokens")


@dataclass(frozen=True)
class Spent:
    calls: int = 0
    errors: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def days_of(banks: QuerySet[Bank] | None, first: date, last: date) -> QuerySet[TokenDay]:
    """Returns the rows of these banks, or with None of all, those that were deleted too."""
    rows = TokenDay.objects.filter(day__range=(first, last))
    return rows if banks is None else rows.filter(bank_key__in=banks.values("pk"))


def total(rows: QuerySet[TokenDay]) -> Spent:
    return Spent(*rows.aggregate(**{f"all_{name}": Sum(name, default=0) for name in COUNTS}).values())


def summed(rows: QuerySet[TokenDay], by: Any) -> dict[Any, Spent]:
    groups = rows.annotate(group=by).values_list("group").annotate(*(Sum(name) for name in COUNTS))
    return {group: Spent(*counts) for group, *counts in groups}


def by_day(rows: QuerySet[TokenDay]) -> dict[date, Spent]:
    return summed(rows, F("day"))


def by_bank(rows: QuerySet[TokenDay]) -> list[tuple[str | None, Spent]]:
    """Returns each bank's id with its sum, the dearest first. None stands for all the deleted banks."""
    names = dict(Bank.objects.filter(pk__in=rows.values("bank_key")).values_list("pk", "external_id"))
    sums = summed(rows, Case(When(bank_key__in=among(names), then="bank_key")))
    named = [(names.get(key), spent) for key, spent in sums.items()]
    return sorted(named, key=lambda pair: (-pair[1].tokens, -pair[1].errors, pair[0] or ""))
