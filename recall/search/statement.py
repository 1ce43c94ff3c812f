"""Runs recall's arms in one statement, through one scope, and describes every unit that they found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from memory.db import prepared, sql
from memory.scope import Scope
from memory.tuples import named
from recall.ranking.candidates import Candidate, Hit, Spread

K1, B = 0.9, 0.6  # BM25's; passages are short, so repeats and length count for little
SAMPLE = 200
SEARCHED = (  # the columns that an arm may read from the scope
    "id, bank_id, document_id, position, origin, role, traits, fingerprint, search_vector, term_count,"
    " mentioned_at, occurred_start, occurred_end, timeline, valid_from"
)
MATCHES = "ts_filter(setweight(search_vector, 'A', %(terms)s::text[]), '{a}') AS matches"
SETTINGS = {"jit": "off", "enable_seqscan": "off", "max_parallel_workers_per_gather": 0}


@dataclass(frozen=True)
class Arm:
    """A query on the scope that gives (id, score, route) rows, best first. The route is JSON, or null."""

    name: str
    query: str
    values: Mapping[str, Any] = field(default_factory=dict)
    settings: Mapping[str, object] = field(default_factory=dict)  # PostgreSQL's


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
    queries = tuple((arm.name, arm.query) for arm in arms)
    statement = statement_for(condition, scope.is_selective, queries, len(measure.vectors))
    bank = scope.bank
    values |= {name: value for arm in arms for name, value in arm.values.items()} | {
        "bank": bank.pk,
        "terms": list(measure.term_weights),
        "weights": list(measure.term_weights.values()),
        "k1": K1,
        "b": B,
        "mean_length": max(bank.term_count, 1) / max(bank.unit_count, 1),
        "known": list(known),
        "sample": 0 if known else SAMPLE,
        **{f"vector_{place}": vector for place, vector in enumerate(measure.vectors)},
    }
    settings = SETTINGS | {name: value for arm in arms for name, value in arm.settings.items()}
    settings["statement_timeout"] = round(1000 * seconds)
    [(timed, spreads, *columns)] = prepared.run(statement, values, settings, scope.suits_any_plan)
    return SearchResult(
        hits={name: named(Hit, arm["hits"] or ()) for name, arm in timed.items()},
        seconds={name: arm["ended"] - arm["began"] for name, arm in timed.items()},
        candidates=named(Candidate, zip(*columns, strict=True)) if columns[0] else [],
        spreads=list(map(Spread._make, spreads or ())),
    )


@lru_cache(256)
def statement_for(condition: str, is_selective: bool, arms: tuple[tuple[str, str], ...], vectors: int) -> str:
    bm25, probes = sql.load(__file__, "bm25"), [f"%(vector_{place})s::halfvec" for place in range(vectors)]
    return sql.load(__file__, "search").format(
        scope=condition,
        searched=SEARCHED,
        matches=MATCHES,
        scoped="whole_scope" if is_selective else "allowed",
        probes=", ".join(probes),
        cosines=", ".join(f"-(vector <#> {probe})" for probe in probes),
        arms="".join(f"{name} AS MATERIALIZED ({query.replace('{bm25}', bm25)}), " for name, query in arms),
        ids=" UNION ".join(f"SELECT id FROM {name}" for name, _ in arms),
        timed_hits=", ".join(sql.load(__file__, "timed_hits").format(arm=name) for name, _ in arms),
        bm25=bm25,
        prompt=sql.load(__file__, "prompt"),
    )
