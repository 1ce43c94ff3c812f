"""What the best hits lead to: through the graph, and along their own conversation."""

import math
from collections.abc import Sequence

from memory.db import sql
from memory.scope import EVERYTHING, Scope
from recall.ranking.candidates import Candidate
from recall.ranking.context import REACH
from recall.search.statement import Arm

SEEDS = 3
LEADERS, COMPARED, ALIKE_PER_LEADER = 5, 80, 8
ROUTES = {
    "seed_words": 12,
    "hub": 50,  # a seed's words lead on, rarest first, until they are in this many units
    "per_entity": 15,
    "entity_strength": 0.15,
    "semantic_strength": 0.05,
    "causal_strength": 0.6,
}


def graph_arm(scope: Scope, best: Sequence[tuple[Candidate, float]], limit: int) -> Arm:
    """Returns the arm that follows links from the best candidates, which come in order with their scores.

    A seed counts for less the further it is behind the first.
    """
    seeds = best[:SEEDS]
    values = {
        "seeds": [candidate.id for candidate, _ in seeds],
        "seed_fingerprints": [candidate.fingerprint for candidate, _ in seeds if candidate.fingerprint],
        "seed_weights": [math.exp(score - seeds[0][1]) for _, score in seeds],
        "bank_size": scope.bank.unit_count,
        "unfiltered": scope.tags == EVERYTHING,
        "graph_limit": limit,
    }
    return Arm("graph", sql.load(__file__, "graph"), ROUTES | values)


def alike_arm(best: Sequence[Candidate]) -> Arm:
    """Returns the arm that compares the best candidates with the next ones. It finds nothing new."""
    units = [candidate.id for candidate in best[:COMPARED]]
    values = {"leaders": units[:LEADERS], "compared": units, "alike_limit": ALIKE_PER_LEADER}
    return Arm("alike", sql.load(__file__, "alike"), values)


def context_arm(best: Sequence[Candidate]) -> Arm:
    prompts = sorted({(one.document, one.prompt[0]) for one in best if one.prompt and one.role != "user"})
    values = {
        "asked_in": [document for document, _ in prompts],
        "asked_at": [position for _, position in prompts],
        "documents": [candidate.document for candidate in best],
        "positions": [candidate.position for candidate in best],
        "timelines": list({candidate.timeline for candidate in best if candidate.timeline}),
        "reach": REACH,
    }
    return Arm("context", sql.load(__file__, "context"), values)
