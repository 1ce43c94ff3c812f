"""What ranking knows of a query and of the units that the arms found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

EPOCH = date(1970, 1, 1).toordinal()


def wall_clock_days(time: datetime) -> float:
    """Returns days since 1970 on the clock where the time was taken, so 9 March is 9 March anywhere."""
    return time.toordinal() - EPOCH + (3600 * time.hour + 60 * time.minute + time.second) / 86400


class Candidate(NamedTuple):
    """A unit as recall/search/search.sql describes it. Times are in wall-clock days."""

    id: int
    document: int | None = None
    chunk: int | None = None
    position: int = 0
    origin: str = "passage"
    speaker: str = ""
    mentioned: float | None = None
    occurred_start: float | None = None
    occurred_end: float | None = None
    tokens: int = 25
    size: int = 100  # bytes
    novelty: int = 0
    asking: float = 0
    proof_count: int = 1
    cosines: Sequence[float] = ()  # with each of the query's vectors
    bm25: float = 0
    terms: Sequence[str] = ()  # those of the query that it holds
    timeline: str | None = None
    valid_from: float | None = None
    valid_until: float | None = None


class Hit(NamedTuple):
    id: int
    score: float
    route: dict[str, Any] | None = None


class Spread(NamedTuple):
    """Of one query vector's cosines with a sample of the bank."""

    mean: float
    variance: float
    rows: int


@dataclass(frozen=True, kw_only=True)
class Evidence:
    candidates: Sequence[Candidate]
    hits: Mapping[str, Sequence[Hit]]  # by arm, best first
    spreads: Sequence[Spread]
    baseline: float
    bank_size: int
    term_weights: Mapping[str, float]
    rarities: Mapping[str, float]  # of every term of the question, known to the bank or not
    speakers: frozenset[str]  # that the query names, as the candidates spell them
    window: tuple[float, float] | None
    today: float
    looks_back: bool = False  # the query asks how things used to be
