"""Puts what is true at the time asked about ahead of what it replaced, however the two are worded."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from recall.ranking.candidates import Candidate, Evidence

SUPERSEDED = -3.0  # more than the boosts can make up


def supersession(evidence: Evidence, points: Mapping[int, float]) -> dict[int, float]:
    """Returns points that lift, on each timeline, the best of what holds to the best of them all."""
    if evidence.looks_back and not evidence.window:
        return {}
    time = min(evidence.window[1], evidence.today) if evidence.window else evidence.today
    timelines: dict[object, list[Candidate]] = defaultdict(list)
    for candidate in as_asked_about(evidence.candidates, points):
        if candidate.timeline or candidate.valid_until is not None:
            timelines[candidate.timeline or candidate.id].append(candidate)
    added: dict[int, float] = {}
    for members in timelines.values():
        if not (ranked := [points[member.id] for member in members if member.id in points]):
            continue
        holding = {member.id: member.valid_from or 0 for member in members if holds(member, time)}
        added |= {
            member.id: SUPERSEDED for member in members if member.id in points and member.id not in holding
        }
        if holding:
            # One that began earlier holds only for the other things that it says.
            latest = [unit for unit, begun in holding.items() if begun >= max(holding.values()) - 1]
            best = max(latest, key=lambda unit: points.get(unit, min(ranked) - 1))
            added[best] = max(ranked) - points.get(best, 0)
    return added


def as_asked_about(candidates: Sequence[Candidate], points: Mapping[int, float]) -> Iterator[Candidate]:
    """Gives a passage that is only partly on a timeline the validity of its fact that matches best."""
    facts = (one for one in candidates if one.origin in ("fact", "curated") and one.id in points)
    best = {(one.document, one.position): one for one in sorted(facts, key=lambda one: points[one.id])}
    for one in candidates:
        is_partly = one.origin == "passage" and one.timeline and one.valid_until is None
        if is_partly and (fact := best.get((one.document, one.position))):
            yield one._replace(
                timeline=fact.timeline, valid_from=fact.valid_from, valid_until=fact.valid_until
            )
        else:
            yield one


def holds(candidate: Candidate, time: float) -> bool:
    begun = candidate.valid_from is None or candidate.valid_from <= time + 1  # whatever the offsets
    return begun and (candidate.valid_until is None or time < candidate.valid_until)
