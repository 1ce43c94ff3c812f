"""Gives one recall its rows, in either of two ways. The ranking cannot tell them apart."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from memory.db import replica
from memory.language.terms import fold
from memory.models import Bank, MemoryUnit
from memory.scope import Scope
from recall.index.cache import Index, Outlasts, indexes
from recall.index.columns import Columns
from recall.index.loading import NOTHING, units_in
from recall.memories import Memory, load_memories

Noted = TypeVar("Noted")


class Source:
    """A scope that is not held. Its columns have only the rows that SQL has proposed so far."""

    is_whole = False

    def __init__(self, scope: Scope) -> None:
        self.scope, self.columns = scope, NOTHING
        self.size = scope.bank.unit_count  # of the memories among which a term's rarity is judged
        self.mean_length = max(scope.bank.term_count, 1) / max(self.size, 1)

    def vocabulary(self, terms: Sequence[str]) -> tuple[dict[str, int], list[str]]:
        """Returns how many memories hold each of the terms that any does, and the speakers' folded names."""
        return MemoryUnit.search.vocabulary(self.scope.bank, terms)

    def memories(self, units: Sequence[int]) -> dict[int, Memory]:
        """Returns these in full. One that was deleted meanwhile is left out."""
        return load_memories(self.scope, units)

    def noted(self, key: Hashable, work_out: Callable[[], Noted], outlasts: Outlasts[Noted] = None) -> Noted:
        return work_out()


class HeldSource(Source):
    is_whole = True

    def __init__(self, scope: Scope, index: Index) -> None:
        self.scope, self.index, self.is_narrowed = scope, index, scope != scope.widest
        self.size = len(index.columns)
        self.mean_length = max(int(index.columns["term_count"].sum()), 1) / max(self.size, 1)

    @cached_property
    def columns(self) -> Columns:  # type: ignore[override]
        if not self.is_narrowed:
            return self.index.columns
        units = units_in(self.scope, 2**31)
        return NOTHING if units is None else self.index.columns.narrowed(units)

    def vocabulary(self, terms: Sequence[str]) -> tuple[dict[str, int], list[str]]:
        starts, ends = self.index.columns.postings.spans(terms)
        counts = {term: count for term, count in zip(terms, (ends - starts).tolist(), strict=True) if count}
        return counts, self.index.noted("speakers", lambda: list(map(fold, self.index.columns.speakers)))

    @property
    def may_keep(self) -> bool:
        """Returns whether what is fetched now suits the index. A replica may be behind the index."""
        return not self.is_narrowed and not replica.in_use()

    def memories(self, units: Sequence[int]) -> dict[int, Memory]:
        if not self.may_keep:
            return super().memories(units)
        known = self.index.memories
        if missing := [unit for unit in units if unit not in known]:
            self.index.keep(super().memories(missing))
        return {unit: known[unit] for unit in units if unit in known}

    def noted(self, key: Hashable, work_out: Callable[[], Noted], outlasts: Outlasts[Noted] = None) -> Noted:
        return self.index.noted(key, work_out, outlasts) if self.may_keep else work_out()


def source_for(scope: Scope) -> Source:
    index = indexes.get(scope.widest)
    bank = scope.bank
    # The bank may have moved to another model since the caller read it.
    if bank.is_stored and (
        index.version.embedding_model != bank.embedding_model if index else bank.next_embedding_model
    ):
        scope = replace(scope, bank=Bank.objects.named(bank.external_id))
    return HeldSource(scope, index) if index else Source(scope)
