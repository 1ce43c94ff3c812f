"""Three ways to make one order from the arms. Each gives points, where a gap of 5 is a wide one."""

import math
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from recall.ranking.candidates import Candidate, Evidence, Hit
from recall.ranking.signals import all_signals, match, own_signals
from recall.ranking.supersession import supersession

ARMS = ("semantic", "keyword", "graph", "temporal")
RRF_K = 60
POINTS_PER_LOG = 10  # for the two fusions that know only ranks

# Fitted to labelled conversations, and rounded; benchmarks/fit_weights.py shows how well a fit carries over.
# `complete` is set higher than a fit makes it: it costs those sets nothing, and puts an exact code first.
WEIGHTS = {
    "semantic": 1.0,
    "keyword": 0.6,
    "coverage": 1.7,
    "complete": 4.0,
    "speaker": 3.3,
    "time": 3.9,
    "graph": 4.7,
    "neighbour": 0.26,
    "sitting": 0.29,
    "size": -1.3,
    "novelty": 0.6,
    "asking": -2.5,
    "dated": 0.8,
}


class Fused(NamedTuple):
    candidate: Candidate
    parts: Mapping[str, float]  # where its points came from
    points: float


def fuse(evidence: Evidence, method: str) -> list[Fused]:
    """Returns the candidates best first, with the newer of two equals first."""
    if method == "sum":
        parts = {
            unit: {name: WEIGHTS[name] * value for name, value in signals.items()}
            for unit, signals in all_signals(evidence).items()
        }
    else:
        scores = (reciprocal_ranks if method == "rrf" else interleaved)(evidence.hits)
        parts = {unit: {method: POINTS_PER_LOG * math.log(score)} for unit, score in scores.items()}
    for unit, points in supersession(
        evidence, {unit: sum(own.values()) for unit, own in parts.items()}
    ).items():
        parts.setdefault(unit, {})["timeline"] = points
    fused = [Fused(c, parts[c.id], sum(parts[c.id].values())) for c in evidence.candidates if c.id in parts]
    return sorted(fused, key=lambda entry: (entry.points, entry.candidate.id), reverse=True)


def reciprocal_ranks(hits: Mapping[str, Sequence[Hit]]) -> dict[int, float]:
    scores: dict[int, float] = {}
    for arm in ARMS:
        for rank, hit in enumerate(hits.get(arm, ()), 1):
            scores[hit.id] = scores.get(hit.id, 0) + 1 / (RRF_K + rank)
    return scores


def interleaved(hits: Mapping[str, Sequence[Hit]]) -> dict[int, float]:
    """Scores the candidates so that each arm's first leads, then each arm's second, and so on."""
    order = dict.fromkeys(
        hit.id for row in zip_longest(*(hits.get(arm, ()) for arm in ARMS)) for hit in row if hit
    )
    return {unit: 1 / (RRF_K + rank) for rank, unit in enumerate(order, 1)}


def rough_order(evidence: Evidence) -> list[tuple[Candidate, float]]:
    """Orders the candidates by their own signals, to choose whose graph and neighbours to fetch."""
    signals = own_signals(evidence)
    points = {
        unit: match(own) + WEIGHTS["speaker"] * own["speaker"] + WEIGHTS["time"] * own["time"]
        for unit, own in signals.items()
    }
    return sorted(((c, points[c.id]) for c in evidence.candidates), key=lambda pair: (-pair[1], -pair[0].id))
