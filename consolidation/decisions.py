"""What is decided of a pair, and the check on any words that an LLM wrote for it."""

from typing import NamedTuple

from consolidation.pairing import Pair
from consolidation.prompt import Verdict
from memory.language.content import content_of, digits_in, numbers_in, share_of
from memory.language.names import evident_names, is_named
from memory.language.terms import fold

FROM_THE_PAIR = 0.7  # of the words of a text that the LLM wrote
KEEPS, COVERS = 0.5, 0.8  # of an observation's words
TO_THE_READER = ("you", "your", "你", "您")


class Decision(NamedTuple):
    pair: Pair
    verdict: Verdict
    reason: str = ""
    wording: str = ""  # for the observation of the later memory, or of both if one repeats the other
    still_true: str = ""  # of the earlier


def is_drawn_from(text: str, given: str) -> bool:
    """Returns whether a text has its names, its numbers and most of its words from what was given."""
    folded = fold(given)
    return (
        share_of(content_of(text), content_of(given)) >= FROM_THE_PAIR
        and digits_in(text) <= numbers_in(given)
        and all(is_named(part, folded) for name in evident_names(text) for part in name.split())
        and not any(is_named(word, fold(text)) and not is_named(word, folded) for word in TO_THE_READER)
    )


def joint_text(decision: Decision, present: str) -> str:
    """Returns the wording for an observation that a fact repeats, or nothing if it can stay."""
    fact = decision.pair.fact.unit.text
    words, own = content_of(present), content_of(fact)
    if decision.wording and share_of(words, content_of(decision.wording)) >= KEEPS:
        return decision.wording
    return fact if len(own) > len(words) and share_of(words, own) >= COVERS else ""
