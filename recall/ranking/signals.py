"""The signals that the normalised sum adds up. docs/benchmarks.md gives what each one earns."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from recall.ranking.candidates import Candidate, Evidence

REACH = 2
# What a neighbour lends, by its offset. An answer follows its question, so the turn before lends most.
LENT_TERM = {-2: 0.7, -1: 0.85, 1: 0.5, 2: 0.45}
LENT_MATCH = {-2: 0.7, -1: 0.85, 1: 0.85, 2: 0.7}
KEYWORD_IN_MATCH = 4  # the best BM25 counts as this many standard deviations of cosine
DAYS_EARLY, DAYS_LATE = 1, 3  # how fast a window's lift fades; things are told after they happen
COMPLETE_POWER = 4  # so that only nearly all of the terms count, as in a search for a code or a name
OCCURRED_IN_WINDOW = 0.7
USUAL_DEVIATION, USUAL_ROWS = 0.1, 20  # steadies the z-scores of a bank too small to have a spread
LEAST_VARIANCE = 0.5  # of the usual, or a bank of near copies would make much of nothing

Signals = dict[str, float]


def own_signals(evidence: Evidence) -> dict[int, Signals]:
    """Returns the signals that each candidate has by itself."""
    best_bm25 = max((candidate.bm25 for candidate in evidence.candidates), default=0) or 1
    scales = list(cosine_scales(evidence))
    by_graph = {hit.id: hit.score for hit in evidence.hits.get("graph", ())}
    return {
        candidate.id: {
            "semantic": max(
                ((c - mean) / unit for c, (mean, unit) in zip(candidate.cosines, scales, strict=False)),
                default=0,
            ),
            "keyword": candidate.bm25 / best_bm25,
            "complete": term_share(evidence, candidate) ** COMPLETE_POWER,
            "speaker": float(candidate.speaker in evidence.speakers),
            "time": timeliness(candidate, evidence.window),
            "graph": by_graph.get(candidate.id, 0),
            "size": math.log1p(candidate.size),
            "novelty": math.log1p(candidate.novelty),
            "asking": candidate.asking,
            "dated": float(candidate.occurred_start is not None),
        }
        for candidate in evidence.candidates
    }


def cosine_scales(evidence: Evidence) -> Iterator[tuple[float, float]]:
    usual_variance = (USUAL_DEVIATION * (1 - evidence.baseline)) ** 2
    for mean, variance, rows in evidence.spreads:
        trust = rows / (rows + USUAL_ROWS)
        yield (
            trust * mean + (1 - trust) * evidence.baseline,
            math.sqrt(max(trust * variance + (1 - trust) * usual_variance, LEAST_VARIANCE * usual_variance)),
        )


def timeliness(candidate: Candidate, window: tuple[float, float] | None) -> float:
    if window is None:
        return 0
    start, end = window
    said = 0.0
    if candidate.mentioned is not None:
        early, late = max(start - candidate.mentioned, 0), max(candidate.mentioned - end, 0)
        said = math.exp(-early / DAYS_EARLY - late / DAYS_LATE)
    if candidate.occurred_start is None or candidate.occurred_end is None:
        return said
    return max(
        said, OCCURRED_IN_WINDOW * (candidate.occurred_start <= end and start <= candidate.occurred_end)
    )


def term_share(evidence: Evidence, candidate: Candidate) -> float:
    """Returns how much of the question a candidate holds. A word that the whole bank lacks counts most."""
    held = sum(evidence.rarities.get(term, 0) for term in candidate.terms)
    return held / sum(evidence.rarities.values()) if held else 0


def match(signals: Signals) -> float:
    return max(signals["semantic"] + KEYWORD_IN_MATCH * signals["keyword"], 0)


def all_signals(evidence: Evidence) -> dict[int, Signals]:
    """Returns each candidate's own signals, and those from its neighbours and its session.

    A reply such as "Yes, last year" is found by the question before it. A list of unrelated notes
    has no such thread, so context counts only in a dialogue, or within one piece of prose.
    """
    signals = own_signals(evidence)
    matches = {unit: match(own) for unit, own in signals.items()}
    passages = {(c.document, c.position): c for c in evidence.candidates if c.origin == "passage"}
    dialogues = documents_with_two_speakers(evidence.candidates)
    sessions: dict[tuple[int | None, int], float] = defaultdict(float)
    for candidate in evidence.candidates:
        sessions[session_of(candidate)] = max(sessions[session_of(candidate)], matches[candidate.id])
    weights = evidence.term_weights
    norm = math.hypot(*weights.values()) or 1

    for candidate in evidence.candidates:
        in_dialogue = candidate.document in dialogues
        held, neighbour = dict.fromkeys(candidate.terms, 1.0), 0.0
        for offset, share in LENT_TERM.items():
            other = passages.get((candidate.document, candidate.position + offset))
            if other and (in_dialogue or (not candidate.speaker and other.chunk == candidate.chunk)):
                neighbour = max(neighbour, LENT_MATCH[offset] * matches[other.id])
                for term in other.terms:
                    held[term] = max(held.get(term, 0), share)
        signals[candidate.id] |= {
            "coverage": sum(weights[term] * share for term, share in held.items()) / norm,
            "neighbour": neighbour,
            # The trace has always called this signal `sitting`, and clients may read it.
            "sitting": sessions[session_of(candidate)] if in_dialogue else matches[candidate.id],
        }
    return signals


def documents_with_two_speakers(candidates: Sequence[Candidate]) -> set[int]:
    speakers = defaultdict(set)
    for candidate in candidates:
        if candidate.speaker and candidate.document:
            speakers[candidate.document].add(candidate.speaker)
    return {document for document, names in speakers.items() if len(names) > 1}


def session_of(candidate: Candidate) -> tuple[int | None, int]:
    return candidate.document, int(candidate.mentioned or 0)
