"""Two statements gather the candidates: the query's own arms, then what their best hits lead to."""

import math
from collections.abc import Sequence
from dataclasses import replace

from django.db import DatabaseError, connection

from memory.db import replica
from memory.errors import Unavailable
from memory.language.terms import fold
from recall.query import Query
from recall.ranking.candidates import Evidence, wall_clock_days
from recall.ranking.fusion import rough_order
from recall.report import Report
from recall.request import RecallRequest
from recall.search.graph import context_arm, graph_arm
from recall.search.keyword import keyword_arm
from recall.search.semantic import semantic_arm
from recall.search.statement import Arm, Measure, run_search
from recall.search.temporal import temporal_arm

STATEMENT_SECONDS = 3.0
UNSEEN_UNITS = 100  # rarity is judged as if the bank were this much larger, so a tiny one has some


def search(request: RecallRequest, query: Query, report: Report) -> Evidence:
    bank, effort, window = request.scope.bank, request.effort, query.window
    arms = [
        *([semantic_arm(request.scope, effort.per_arm)] if query.vectors else []),
        *([keyword_arm(request.scope, query, effort.per_arm)] if query.term_weights else []),
        *([temporal_arm(window, effort.in_window)] if window else []),
    ]
    size = bank.unit_count + UNSEEN_UNITS
    evidence = Evidence(
        candidates=[],
        hits={},
        spreads=[],
        baseline=query.baseline,
        bank_size=bank.unit_count,
        term_weights=query.term_weights,
        rarities={
            term: math.log(size / min(query.frequencies.get(term, 0) + 1, size)) for term in query.terms
        },
        speakers=frozenset(),
        window=(wall_clock_days(window.start), wall_clock_days(window.end)) if window else None,
        today=wall_clock_days(request.scope.as_of or request.now),
        looks_back=query.looks_back,
    )
    with report.stage("parallel_retrieval"):
        evidence = run_arms(request, query, arms, evidence, report)
    if arms and not evidence.hits:
        raise Unavailable("The database did not answer any of the recall's arms in time", retry_after=1)
    return evidence


def expand(request: RecallRequest, query: Query, evidence: Evidence, report: Report) -> Evidence:
    bank, effort = request.scope.bank, request.effort
    with report.stage("expansion"):
        if not (best := rough_order(evidence)[: effort.expanded]):
            return evidence
        arms = [
            *(
                [graph_arm(request.scope, best, effort.by_graph)]
                if bank.config.enable_graph_retrieval
                else []
            ),
            context_arm([candidate for candidate, _ in best]),
        ]
        return run_arms(request, query, arms, evidence, report)


def run_arms(
    request: RecallRequest, query: Query, arms: Sequence[Arm], evidence: Evidence, report: Report
) -> Evidence:
    """Runs the arms in one statement.

    If that fails, each arm is tried alone, and one that fails again is skipped.
    """
    if not arms:
        return evidence
    known, begun = [candidate.id for candidate in evidence.candidates], report.elapsed
    try:
        found = run_search(
            request.scope, arms, Measure(query.vectors, query.term_weights), known, STATEMENT_SECONDS
        )
    except DatabaseError as error:
        if replica.in_use() or not connection.is_usable():
            raise
        if len(arms) == 1:
            report.skipped[arms[0].name] = f"Its query failed ({type(error.__cause__).__name__})"
        for arm in arms if len(arms) > 1 else ():
            evidence = run_arms(request, query, [arm], evidence, report)
        return evidence
    report.add_arms(found.seconds, begun)
    candidates = [*evidence.candidates, *found.candidates]
    return replace(
        evidence,
        candidates=candidates,
        hits={**evidence.hits, **found.hits},
        spreads=evidence.spreads or found.spreads,
        speakers=frozenset(name for name in {c.speaker for c in candidates} if fold(name) in query.speakers),
    )
