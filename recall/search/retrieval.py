"""Two statements gather the candidates: the query's own arms, then what their best hits lead to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.db import DatabaseError, connection
from django.db.models import Q

from memory.db import replica
from memory.errors import Unavailable
from memory.language.terms import fold
from recall.query import Query
from recall.ranking.candidates import Candidate, Evidence, Hit, text_key, wall_clock_days
from recall.ranking.fusion import rough_order
from recall.report import Report
from recall.request import RecallRequest
from recall.search.graph import alike_arm, context_arm, graph_arm
from recall.search.keyword import keyword_arm
from recall.search.personal import lasting_arm, user_arm
from recall.search.semantic import semantic_arm
from recall.search.statement import Arm, Measure, run_search
from recall.search.temporal import temporal_arm

STATEMENT_SECONDS = 3.0
CROWDED_SHARE, MAX_RERUNS = 0.3, 3


def search(request: RecallRequest, query: Query, report: Report) -> Evidence:
    bank, effort, window = request.scope.bank, request.effort, query.window
    arms = [
        *([semantic_arm(request.scope, effort.per_arm)] if query.vectors else []),
        *([keyword_arm(request.scope, query, effort.per_arm)] if query.term_weights else []),
        *([temporal_arm(window, effort.in_window)] if window else []),
    ]
    evidence = Evidence(
        candidates=[],
        hits={},
        spreads=[],
        baseline=query.baseline,
        bank_size=bank.unit_count,
        term_weights=query.term_weights,
        rarities=query.rarities,
        speakers=frozenset(),
        window=(wall_clock_days(window.start), wall_clock_days(window.end)) if window else None,
        today=wall_clock_days(request.scope.as_of or request.now),
        intent=query.intent,
        has_topic=query.has_topic,
        names=query.names,
    )
    with report.stage("parallel_retrieval"):
        evidence = run_arms(request, query, arms, evidence, report)
        if 0 < (nearest := len(evidence.hits.get("semantic", ()))) < effort.per_arm:
            evidence = replace(evidence, in_scope=nearest)
        evidence = past_copies(request, query, arms, evidence, report)
    if arms and not evidence.hits:
        raise Unavailable("The database did not answer any of the recall's arms in time", retry_after=1)
    return evidence


def past_copies(
    request: RecallRequest, query: Query, arms: Sequence[Arm], evidence: Evidence, report: Report
) -> Evidence:
    """Runs the arms again without the texts whose copies have filled them, if there are any."""
    crowding: set[int] = set()
    for _ in range(MAX_RERUNS if evidence.in_scope is None else 0):
        counts = Counter(one.fingerprint for one in evidence.candidates if one.fingerprint)
        copied = {mark: count for mark, count in counts.items() if count > 1 and mark not in crowding}
        if sum(copied.values()) - len(copied) < CROWDED_SHARE * request.effort.per_arm:
            break
        crowding.update(copied)
        scope = replace(request.scope, tags=request.scope.tags & ~Q(fingerprint__in=sorted(crowding)))
        first = evidence.hits
        evidence = run_arms(replace(request, scope=scope), query, arms, evidence, report)
        evidence = replace(
            evidence, hits={arm: merged(first.get(arm, ()), hits) for arm, hits in evidence.hits.items()}
        )
    return evidence


def merged(*lists: Sequence[Hit]) -> list[Hit]:
    return sorted(
        {hit.id: hit for hits in lists for hit in hits}.values(), key=lambda hit: (-hit.score, -hit.id)
    )


def expand(request: RecallRequest, query: Query, evidence: Evidence, report: Report) -> Evidence:
    with report.stage("expansion"):
        if not (ranked := rough_order(evidence)):
            return evidence
        arms = list(following_arms(request, query, evidence, one_of_each(ranked)))
        evidence = run_arms(request, query, arms, evidence, report)
        hits = dict(evidence.hits)
        alike = {(hit.route["from"], hit.id): hit.score for hit in hits.pop("alike", ()) if hit.route}
        return replace(evidence, hits=hits, alike=alike)


def one_of_each(ranked: Sequence[tuple[Candidate, float]]) -> list[tuple[Candidate, float]]:
    """Returns the candidates with only the best of each text's copies."""
    firsts = {text_key(pair[0]): pair for pair in reversed(ranked)}
    return sorted(firsts.values(), key=lambda pair: (-pair[1], -pair[0].id))


def following_arms(
    request: RecallRequest, query: Query, evidence: Evidence, ranked: Sequence[tuple[Candidate, float]]
) -> Iterator[Arm]:
    effort, candidates = request.effort, [candidate for candidate, _ in ranked]
    if request.scope.bank.config.enable_graph_retrieval:
        yield graph_arm(request.scope, ranked, effort.by_graph)
    yield context_arm(candidates[: effort.expanded])
    if query.vectors:
        yield alike_arm(candidates)
    if query.vectors and evidence.in_scope is None:
        if any(one.role in ("assistant", "tool") for one in candidates) and not query.intent.about_assistant:
            yield user_arm(effort.per_arm // 2)
        if not (query.intent.recollects and query.has_topic):
            yield lasting_arm(effort.per_arm // 4)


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
