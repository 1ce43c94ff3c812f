"""Finds the earlier statements that a later one replaces, repeats or asks to have forgotten."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.language.terms import terms
from memory.understanding.labels import EFFECTS, LASTING, MATTER_WIDTH
from memory.understanding.model import Model
from memory.understanding.reading import BETWEEN_CLAUSES, read_message
from memory.understanding.sentences import Sentence
from memory.understanding.windows import Speaker, Turn

# The least cosine of two matters, and the most pairs to judge: with words of change, and without.
NEAR_A_CHANGE, COMPARED_WITH_A_CHANGE = 0.2, 6
NEAR, VERY_NEAR, COMPARED = 0.4, 0.6, 2
# A logistic model of whether a pair is a replacement, fitted to the timelines that training sets aside.
WEIGHTS, NEEDED = (0.26, 1.85, -4.5, 0.29), 2.1  # for the features in `judge`
MOST_ODDS, SURE_REPEAT, NEAR_A_REPEAT = 9.2, 2.0, 3.0  # logits
REPLACEABLE = frozenset({*LASTING, "plan", "decision"})  # what has happened stays true
# What a sentence is to a change that no words announce. Between people there is too much else for those.
APART, ORDER, EVENT, REMARK, STATE = range(5)
# How a sentence that may change or be changed is stored: its index, one of those five, whether it has words
# of change, and what it is about.
MATTER = np.dtype([("sentence", "<u2"), ("kind", "<u2"), ("says_so", "?"), ("vector", "i1", MATTER_WIDTH)])


class Statement(NamedTuple):
    text: str
    labels: frozenset[str]


class Nearness(NamedTuple):
    cosine: float
    behind: float  # that of the nearest earlier matter


class Change(NamedTuple):
    """What a later sentence does to one of a memory's own. Each is known by where it starts."""

    start: int
    later: int  # the key of its memory
    later_start: int
    effect: str


def matters_of(read: Sequence[Sentence], speaker: Speaker = "user") -> bytes:
    """Returns a MATTER for each sentence that could change another, or be changed."""
    rows = []
    for index, one in enumerate(read):
        says_so = one.is_own and not one.labels.isdisjoint({"change", "forget"})
        if says_so or (one.is_own and one.labels.isdisjoint({"do", "recall", "smalltalk"})):
            kind = EVENT if "event" in one.labels else STATE if speaker == "note" else REMARK
            kind = ORDER if "advice" in one.labels else kind
            kind = APART if speaker == "person" else STATE if one.labels & REPLACEABLE else kind
            rows.append((index, kind, says_so, np.frombuffer(one.matter, np.int8)))
    return np.array(rows, MATTER).tobytes()


def pairs_to_judge(matters: NDArray[Any], is_new: NDArray[np.bool_]) -> list[tuple[int, int, Nearness]]:
    """Returns the near pairs that have a new matter. Matters are in order of time."""
    vectors = matters["vector"].astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    new, pairs = np.flatnonzero(is_new), []
    # Where statements arrive out of order, one that is stored may change a new one.
    for later in range(int(new[0]), len(matters)) if len(new) else ():
        least, most = (
            (NEAR_A_CHANGE, COMPARED_WITH_A_CHANGE) if matters["says_so"][later] else (NEAR, COMPARED)
        )
        cosines, kinds, kind = (
            vectors[:later] @ vectors[later],
            matters["kind"][:later],
            matters["kind"][later],
        )
        best = cosines.max(initial=0)
        if not matters["says_so"][later]:  # then one must be a state, or two remarks must be very near
            are_remarks = (np.minimum(kinds, kind) == REMARK) & (cosines > VERY_NEAR)
            cosines[(np.maximum(kinds, kind) != STATE) & ~are_remarks] = -1
        near = np.flatnonzero((cosines >= least) & (is_new[:later] | is_new[later]))
        nearest = near[np.argsort(cosines[near], kind="stable")[-most:]].tolist()
        pairs += [(at, later, Nearness(float(cosines[at]), float(best - cosines[at]))) for at in nearest]
    return pairs


def effects_of(model: Model, earlier: str, later: str) -> dict[str, float]:
    return dict(zip(EFFECTS, model.run(model.tokeniser.pair(earlier, later))[1].tolist(), strict=True))


def odds_of(logits: dict[str, float]) -> float:
    ends, stays = (logits["replaces"], logits["forgets"]), (logits["keeps"], logits["repeats"])
    return float(np.logaddexp(*ends) - np.logaddexp(*stays))


def judge(model: Model, earlier: Statement, later: Statement, nearness: Nearness) -> str:
    """Returns what the later statement does to the earlier: one of EFFECTS."""
    if earlier.text == later.text:
        return "repeats"
    odds = odds_of(logits := effects_of(model, earlier.text, later.text))
    says_so = not later.labels.isdisjoint({"change", "forget"})
    features = min(odds, MOST_ODDS), *nearness, says_so
    # A request to forget often says the thing again, so it is near to a repeat.
    rivals = max(logits["keeps"], logits["replaces"]) + SURE_REPEAT, logits["repeats"] - NEAR_A_REPEAT
    if "forget" in later.labels and logits["forgets"] > max(rivals):
        return "forgets"
    if np.dot(WEIGHTS, features) > NEEDED:
        return "replaces"
    return (
        "repeats" if logits["repeats"] - max(logits["keeps"], logits["replaces"]) > SURE_REPEAT else "keeps"
    )


def spared_by(model: Model, statement: str, request: str) -> str:
    """Returns the lasting clauses of a statement that a request to forget does not mean."""
    asked = set(terms(request))

    def is_spared(clause: str) -> bool:
        effects = model.run(model.tokeniser.pair(clause, request))[1]
        if EFFECTS[effects.argmax()] != "keeps" or not asked.isdisjoint(terms(clause)):
            return False
        return any(one.lasting for one in read_message(model, Turn("user", clause)))

    clauses = [one.strip() for one in BETWEEN_CLAUSES.split(statement) if one.strip()]
    spared = list(filter(is_spared, clauses)) if len(clauses) > 1 else []
    return ", ".join(spared) if len(spared) < len(clauses) else ""
