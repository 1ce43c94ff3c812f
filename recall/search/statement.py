"""Runs recall's arms in one statement, through one scope, and describes every unit that they found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from memory.db import sql
from memory.scope import Scope
from recall.ranking.candidates import Candidate, Hit, Spread

K1, B = 0.9, 0.6  # BM25's; passages are short, so repeats and length count for little
SAMPLE = 200


@dataclass(frozen=True)
class Arm:
    """A query on the scope that gives (id, score, route) rows, best first. The route is JSON, or null."""

    name: str
    query: str
    values: Mapping[str, Any] = field(default_factory=dict)
    setup: str = ""


@dataclass(frozen=True)
class Measure:
    """What each unit found is compared with."""

    vectors: Sequence[str]
    term_weights: Mapping[str, float]


@dataclass(frozen=True)
class SearchResult:
    hits: dict[str, list[Hit]]  # by arm
    seconds: dict[str, float]  # by arm
    candidates: list[Candidate]
    spreads: list[Spread]  # one for each of the query's vectors


def run_search(
    scope: Scope, arms: Sequence[Arm], measure: Measure, known: Sequence[int], seconds: float
) -> SearchResult:
    """Runs the arms as one statement.

    Units in `known` are not described again, and then no sample is taken.
    """
    condition, values = scope.sql()
    bm25 = sql.load(__file__, "bm25")
    statement = sql.load(__file__, "search").format(
        setup="".join(arm.setup for arm in arms),
        scope=condition,
        scoped="whole_scope" if scope.is_selective else "allowed",
        arms="".join(f"{arm.name} AS MATERIALIZED ({arm.query.replace('{bm25}', bm25)}), " for arm in arms),
        ids=" UNION ".join(f"SELECT id FROM {arm.name}" for arm in arms),
        timed_hits=", ".join(sql.load(__file__, "timed_hits").format(arm=arm.name) for arm in arms),
        bm25=bm25,
        prompt=sql.load(__file__, "prompt"),
    )
    bank = scope.bank
    values |= {name: value for arm in arms for name, value in arm.values.items()} | {
        "bank": bank.pk,
        "vectors": list(measure.vectors),
        "terms": list(measure.term_weights),
        "weights": list(measure.term_weights.values()),
        "k1": K1,
        "b": B,
        "mean_length": max(bank.term_count, 1) / max(bank.unit_count, 1),
        "known": list(known),
        "sample": 0 if known else SAMPLE,
        "milliseconds": round(1000 * seconds),
    }
    [row] = sql.run(statement, values)
    return SearchResult(
        hits={name: [Hit(**hit) for hit in arm["hits"] or ()] for name, arm in row.arms.items()},
        seconds={name: arm["ended"] - arm["began"] for name, arm in row.arms.items()},
        candidates=[Candidate(*candidate) for candidate in row.candidates or ()],
        spreads=[Spread(**spread) for spread in row.spreads or ()],
    )
