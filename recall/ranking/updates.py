"""Puts the later of two statements on one matter first, or the earlier when the question looks back.

This needs no LLM, and changes only the order. `supersession` does the same for what an LLM put on a timeline.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from memory.language.identifiers import IDENTIFIER_MARK
from memory.language.traits import Trait
from recall.ranking.candidates import Candidate
from recall.ranking.fitted import weighted_sum
from recall.ranking.table import Column, Table

LEADERS = 2  # only the best matches are looked at, since the order of the others matters little
LEAD = 1.0  # points; more than the boosts can make up


class Pair(NamedTuple):
    """A best match and a memory that is like it, as rows of the table."""

    leader: int
    other: int
    features: dict[str, float]


def newer_first(table: Table, match: Column, points: Column, weights: Mapping[str, float]) -> Column:
    """Returns the points that put each statement above the one that it replaces."""
    raised = points.copy()
    same = [pair for pair in pairs_in(table, match) if weighted_sum(weights, pair.features) > 0]
    for leader in dict.fromkeys(pair.leader for pair in same):
        rows = sorted(
            [leader, *(pair.other for pair in same if pair.leader == leader)],
            key=lambda row: said_at(table.candidates[row]),
            reverse=table.evidence.looks_back,
        )
        raised[rows[-1]] = max(raised[rows[-1]], raised[rows[:-1]].max() + LEAD)
    return np.asarray(raised - points)


def said_at(candidate: Candidate) -> tuple[float, int]:
    return candidate.mentioned or 0, candidate.position


def pairs_in(table: Table, match: Column) -> Iterator[Pair]:
    """Yields the pairs that may be on one matter. A question that names a past time has none."""
    evidence = table.evidence
    if evidence.window and evidence.window[1] < evidence.today:
        return
    compared = {table.rows[unit] for unit, _ in evidence.alike}
    best = sorted(compared, key=lambda row: (match[row], row), reverse=True)[:LEADERS]
    leaders = {table.candidates[row].id: row for row in best}
    shared_words = {
        (hit.route["from"], hit.id): hit.score for hit in evidence.hits.get("graph", ()) if hit.route
    }
    for (unit, other_unit), cosine in evidence.alike.items():
        leader, other = leaders.get(unit), table.rows.get(other_unit)
        if (
            leader is None
            or other is None
            or not may_replace(table.candidates[leader], table.candidates[other])
        ):
            continue
        later = max(table.candidates[leader], table.candidates[other], key=said_at)
        features = {
            "bias": 1.0,
            "similarity": (cosine - evidence.baseline) / (1 - evidence.baseline),
            "shared_words": shared_words.get((unit, other_unit), 0),
            "tells_of_change": float(bool(later.traits & Trait.CHANGE)),
            "behind": float(match.max() - min(match[leader], match[other])),
            "terms_lacking": max(float(table.share[leader] - table.share[other]), 0),
            "between_people": float(table.in_dialogue[leader] and not table.in_chat[leader]),
        }
        yield Pair(leader, other, features)


def may_replace(leader: Candidate, other: Candidate) -> bool:
    earlier, later = sorted((leader, other), key=said_at)
    if (
        earlier.mentioned is None
        or leader.fingerprint == other.fingerprint
        or leader.timeline
        or other.timeline
    ):
        return False
    if (
        leader.traits | other.traits
    ) & Trait.ONLY_ASKS or leader.speaker.casefold() != other.speaker.casefold():
        return False
    if any(term.startswith(IDENTIFIER_MARK) and term not in other.terms for term in leader.terms):
        return False  # it is about something with another name
    # Within a conversation the later turn is the later statement. Within a note, it is only further down.
    is_later_turn = (
        bool(later.speaker) and later.document == earlier.document and later.position > earlier.position
    )
    return later.mentioned != earlier.mentioned or is_later_turn
