"""The units whose vectors are nearest to the query's."""

import math

from memory.db import sql
from memory.models.managers import indexed_vector
from memory.scope import Scope
from recall.search.statement import Arm

# pgvector's 40 misses too many of the true top twenty, and the more so the larger the bank.
MIN_EF_SEARCH, MAX_EF_SEARCH = 300, 1000
MAX_SCANNED = 20_000  # vectors; then the index is given up for an exact scan


def semantic_arm(scope: Scope, limit: int) -> Arm:
    if scope.is_selective:
        nearest = sql.load(__file__, "nearest_in_scope")
    elif scope.bank.has_vector_index:
        exact = sql.load(__file__, "nearest_in_scope")
        nearest = sql.load(__file__, "nearest_by_index").format(
            vector=indexed_vector(scope.bank), bank=scope.bank.pk, exact=exact
        )
    else:
        nearest = sql.load(__file__, "nearest_in_bank")
    settings = {
        "hnsw.ef_search": min(max(limit, MIN_EF_SEARCH, math.isqrt(scope.bank.unit_count)), MAX_EF_SEARCH),
        "hnsw.iterative_scan": "relaxed_order",
        "hnsw.max_scan_tuples": MAX_SCANNED,
    }
    query = sql.load(__file__, "semantic").format(nearest=nearest)
    return Arm("semantic", query, {"semantic_limit": limit}, settings if scope.bank.has_vector_index else {})
