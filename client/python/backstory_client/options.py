"""The keywords that the methods take. Any other is an error."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from difflib import get_close_matches
from typing import Any, Literal, TypedDict

Message = Mapping[str, Any]


class Tagged(TypedDict, total=False):
    tags: Sequence[str] | None  # added to the client's own


class ItemOptions(Tagged, total=False):
    document_id: str
    update_mode: Literal["replace", "append"]
    follows: Sequence[Message]
    timestamp: datetime | str
    context: str
    metadata: Mapping[str, str]
    expires_at: datetime | str
    strategy: str
    date_order: Literal["DMY", "MDY"]
    entities: Sequence[Mapping[str, str]]


class Filters(Tagged, total=False):
    metadata: Mapping[str, str]
    document_id: str | Sequence[str]
    speaker: str | Sequence[str]
    role: str | Sequence[str]
    start_date: datetime | str
    end_date: datetime | str
    time_field: str


class SearchOptions(Filters, total=False):
    max_tokens: int
    budget: Literal["low", "mid", "high"]
    as_of: datetime | str
    query_timestamp: datetime | str
    min_scores: Mapping[str, float]
    types: Sequence[str]


class ContextOptions(SearchOptions, total=False):
    profile_tokens: int
    briefing: bool


SCORES = ("semantic", "keyword", "reranker", "final")


def check_keywords(options: Mapping[str, Any], shape: type) -> None:
    """The server passes over a field that it does not know, so a misspelt filter or expiry would be lost."""
    for given, known in ((options, shape.__annotations__), (options.get("min_scores") or (), SCORES)):
        for name in given:
            if name not in known:
                guess = "".join(f". Did you mean '{one}'?" for one in get_close_matches(name, known, n=1))
                raise TypeError(f"Unexpected keyword argument '{name}'{guess}")
