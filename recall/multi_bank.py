"""One recall in several banks."""

import heapq
from collections.abc import Callable, Sequence
from typing import NamedTuple

from memory.language.tokens import count_tokens
from memory.models import Bank
from recall.memories import Memory
from recall.pipeline import Recalled, recall
from recall.ranking.scoring import Scored
from recall.replacements import marked_results
from recall.request import RecallRequest


class BankResult(NamedTuple):
    bank: Bank
    memory: Memory
    scored: Scored


def recall_in_banks(
    requests: Sequence[RecallRequest], note: Callable[[Recalled], None]
) -> tuple[list[BankResult], list[str]]:
    """Returns the results and the warnings of requests that differ only in their banks.

    They share one budget. `note` is given each bank's own recall.

    A final score says how sure it is that its bank has the answer, whatever the bank's size or model. So the
    lists are merged by score: by rank, a bank with nothing to say would take as many places as the best.
    """
    lists, warnings = [], []
    for request in requests:
        recalled, bank = recall(request), request.scope.bank
        note(recalled)
        lists.append([BankResult(bank, memory, scored) for memory, scored in marked_results(recalled)])
        warnings += [f"{bank}: {warning}" for warning in recalled.report.warnings]
    results: list[BankResult] = []
    spent = 0
    for found in heapq.merge(*lists, key=lambda found: -found.scored.final):
        spent += count_tokens(found.memory.text)
        if spent > requests[0].max_tokens or len(results) == requests[0].limit:
            break
        results.append(found)
    return results, warnings
