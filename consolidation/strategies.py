"""Shows which of a bank's scopes each consolidation strategy would take, before any is saved."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from memory.config import ConsolidationStrategy, ScopeRule, strategy_for
from memory.models import Bank
from memory.reports import lists
from memory.scope import EVERYTHING

MAX_SCOPES = 10_000
MAX_COMPARISONS = 1_000_000  # of a scope with a pattern; fewer scopes are read for very many patterns


@dataclass(frozen=True)
class Claim:
    tags: list[str]
    count: int  # of its observations
    handled_by: int | None  # the index of the strategy that takes it


def preview(bank: Bank, strategies: Sequence[ConsolidationStrategy], samples: int) -> dict[str, Any]:
    patterns = sum(len(rule.tags) + 1 for strategy in strategies for rule in strategy.scopes)
    most = min(MAX_SCOPES, MAX_COMPARISONS // max(patterns, 1))
    rows = list(lists.observation_scopes(bank, EVERYTHING)[: most + 1])
    claims = [Claim(row["tags"], row["count"], strategy_for(row["tags"], strategies)) for row in rows[:most]]

    def summary(found: list[Claim]) -> dict[str, Any]:
        observations = sum(claim.count for claim in found)
        return {"match_count": len(found), "observation_count": observations, "samples": found[:samples]}

    def of_rule(rule: ScopeRule, index: int) -> dict[str, Any]:
        found = [claim for claim in claims if rule.fits(claim.tags)]
        taken = sum(claim.handled_by is not None and claim.handled_by < index for claim in found)
        return summary(found) | {"taken_count": taken}

    return {
        "strategies": [
            {
                "active": strategy.is_active,
                "claimed_count": sum(claim.handled_by == index for claim in claims),
                "rules": [of_rule(rule, index) for rule in strategy.scopes],
            }
            for index, strategy in enumerate(strategies)
        ],
        "default": summary([claim for claim in claims if claim.handled_by is None]),
        "scopes_scanned": len(claims),
        "complete": len(rows) <= most,
    }
