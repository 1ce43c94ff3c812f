"""What the best hits lead to: through the graph, and along their own conversation."""

import math
from collections.abc import Sequence

from memory.db import sql
from memory.scope import EVERYTHING, Scope
from recall.ranking.candidates import Candidate
from recall.ranking.signals import REACH
from recall.search.statement import Arm

SEEDS = 3
ROUTES = {
    "seed_words": 12,
    "hub": 50,  # a word in more units than this leads nowhere in particular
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
        "seed_weights": [math.exp(score - seeds[0][1]) for _, score in seeds],
        "bank_size": scope.bank.unit_count,
        "unfiltered": scope.tags == EVERYTHING,
        "graph_limit": limit,
    }
    return Arm("graph", sql.load(__file__, "graph"), ROUTES | values)


def context_arm(best: Sequence[Candidate]) -> Arm:
    values = {
        "documents": [candidate.document for candidate in best],
        "positions": [candidate.position for candidate in best],
        "timelines": list({candidate.timeline for candidate in best if candidate.timeline}),
        "reach": REACH,
    }
    return Arm("context", sql.load(__file__, "context"), values)
