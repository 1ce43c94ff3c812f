"""Asks each labelled question once, and keeps its candidates, so that they can be ranked again in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

from labelled import Label, Question
from local import SETS
from recall_bench import squeeze

from memory.models import MemoryUnit
from recall.ranking.candidates import Evidence
from recall.ranking.fitted import Fitted
from recall.ranking.fusion import fuse
from recall.ranking.scoring import Scored, score
from recall.ranking.selection import fold_copies

LARGE_SCOPE = 1000

squeezed = cache(squeeze)


@dataclass(frozen=True)
class Example:
    """One question's candidates. A row is a candidate's place in `evidence.table`."""

    question: Question
    evidence: Evidence
    texts: list[str]
    answers: list[list[int]]  # for each piece of evidence, the rows that hold it
    outdated: set[int]
    related: set[int]  # neither evidence nor wrong

    @property
    def is_written(self) -> bool:
        return self.question.set not in SETS

    @property
    def answering(self) -> set[int]:
        return {row for rows in self.answers for row in rows}

    def in_a_large_bank(self) -> Self:
        """Returns the example as it would be ranked among many memories on other subjects."""
        return replace(self, evidence=replace(self.evidence, in_scope=LARGE_SCOPE))

    def ranked(self, fitted: Fitted, method: str = "sum") -> list[Scored]:
        return fold_copies(score(self.evidence, fuse(self.evidence, method, fitted), {}, fitted))[0]

    def row_of(self, scored: Scored) -> int:
        return self.evidence.table.rows[scored.id]


def example_of(question: Question, config: dict[str, bool] | None = None) -> Example:
    recalled = question.ask(config, max_tokens=0)
    if recalled.report.skipped:
        raise SystemExit(f"A stage of recall was skipped: {recalled.report.skipped}")
    evidence = recalled.evidence
    units = sorted(candidate.id for candidate in evidence.candidates)
    stored = dict(MemoryUnit.objects.filter(pk__in=units).values_list("pk", "text"))
    texts = [stored[unit] for unit in units]

    def rows_with(labels: Sequence[Label]) -> list[list[int]]:
        return [[row for row, text in enumerate(texts) if label.is_in(squeezed(text))] for label in labels]

    outdated, related = (
        {row for rows in rows_with(labels) for row in rows}
        for labels in (question.outdated, question.related)
    )
    return Example(question, evidence, texts, rows_with(question.evidence), outdated, related | outdated)
