"""Compares a query with every row at once: by meaning, and by BM25."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

import numpy as np

from memory.understanding.questions import Intent
from recall.index.columns import Columns
from recall.index.postings import Column

K1, B = 0.9, 0.6  # BM25's; passages are short, so repeats and length count for little
EPOCH = date(1970, 1, 1).toordinal()


def wall_clock_days(time: datetime) -> float:
    """Returns days since 1970 on the clock where the time was taken, so 9 March is 9 March anywhere."""
    return time.toordinal() - EPOCH + (3600 * time.hour + 60 * time.minute + time.second) / 86400


class Spread(NamedTuple):
    """Of one query vector's cosines with the scope's memories, or a sample of them."""

    mean: float
    variance: float
    rows: int


@dataclass(frozen=True, kw_only=True)
class Question:
    """What the ranking knows of a query and its scope."""

    vectors: Column
    baseline: float  # the embedding model's cosine for unrelated texts
    term_weights: Mapping[str, float]
    rarities: Mapping[str, float]  # of every term of the question, known to the scope or not
    mean_length: float  # of a memory, in terms
    scope_size: int
    now: datetime
    window: tuple[float, float] | None = None
    voices: Sequence[int] = ()  # of the speakers that the query names
    intent: Intent = field(default_factory=Intent)
    has_topic: bool = True
    names: frozenset[str] = frozenset()  # the terms of the names and identifiers in the query
    spreads: Sequence[Spread] | None = None  # where the columns are not the whole scope

    @property
    def today(self) -> float:
        return wall_clock_days(self.now)

    @property
    def wants_profile(self) -> bool:
        return self.intent.about_user and not self.has_topic


class Measures:
    def __init__(self, columns: Columns, question: Question) -> None:
        self.columns, self.question, has_vector = columns, question, columns["has_vector"]
        fits = len(question.vectors) and columns.vectors.shape[1] == question.vectors.shape[1]
        # A row for each of the query's vectors, with NaN where a memory has no vector yet.
        products = [columns.vectors @ vector for vector in question.vectors] if fits else []
        self.cosines = np.where(has_vector, np.reshape(products, (len(products), len(columns))), math.nan)
        self.nearness = np.where(has_vector, self.cosines.max(axis=0), 0) if fits else np.zeros(len(columns))
        self.spreads = question.spreads
        if self.spreads is None:
            known = [one[has_vector].astype(float) for one in products if has_vector.any()]
            self.spreads = [Spread(one.mean(), one.var(), len(one)) for one in known]
        self.holds, self.bm25 = bm25(columns, question.term_weights, question.mean_length)


def bm25(columns: Columns, weights: Mapping[str, float], mean_length: float) -> tuple[Column, Column]:
    """Returns which of the terms each row holds, and its score. A term's weight is its IDF."""
    terms, rows, counts = columns.postings.of_terms(list(weights))
    holds = np.zeros((len(columns), len(weights)), bool)
    holds[rows, terms] = True
    saturated = counts / (counts + K1 * (1 - B + B * columns["term_count"][rows] / mean_length))
    return holds, np.bincount(rows, np.fromiter(weights.values(), float)[terms] * saturated, len(columns))


def idf(units: int, frequency: int) -> float:
    return math.log(1 + (max(units, frequency) - frequency + 0.5) / (frequency + 0.5))
