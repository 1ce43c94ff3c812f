"""Makes a query of a conversation's latest messages."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import regex

from memory.language.lexicon import any_of
from memory.language.terms import fingerprint, terms
from memory.language.tokens import last_tokens
from memory.reading.chunking import without_label
from memory.reading.content import as_stored, read_content
from memory.reading.passages import Passage

SELF_CONTAINED = 7  # terms
# A shorter message with one of these words, such as "And the second?", leans on the one before it.
LEANS = any_of(r"""
    \A(?:and|but|so|also|what about|how about|why|yes|no|ok|okay|sure|go on|continue)\b
    (?:it|its|that|this|those|these|them|they|he|she|him|her|there|ones?|else|more|again|instead)\b
    那|这|[它他她]|呢|还有|继续|为什么|\A[好是对]
""")
EARLIER_TOKENS, MAX_TOKENS = 60, 2000
SMALL_TALK = regex.compile(
    r"(?i)(?:[\W_]|(?:hi|hey|hello|there|thanks|thank you|ok|okay|great|cool|bye|good (?:morning|night))\b"
    r"|你好|您好|谢谢|多谢|好的|再见|晚安|早上好|[嗯哈啊啦呀你])*+"
)


class Latest(NamedTuple):
    query: str
    in_prompt: frozenset[int]  # the fingerprints of what the agent has before it already


def read_latest(content: str) -> Latest:
    """Reads messages as a retain does, so an injected block or a tool's output is never the query."""
    passages = read_content(as_stored(content)).passages
    spoken = (one for one in passages if one.role not in ("tool", "system"))
    turns = [list(own) for _, own in groupby(spoken, lambda one: one.speaker)]
    asked = [text_of(turn) for turn in turns if turn[0].role != "assistant"] or list(map(text_of, turns))
    query = last_tokens(asked[-1], MAX_TOKENS) if asked else ""
    if len(asked) > 1 and len(terms(query)) < SELF_CONTAINED and LEANS.search(query):
        query = f"{last_tokens(asked[-2], EARLIER_TOKENS)}\n{query}"
    return Latest(query, frozenset(fingerprint(text_of([passage])) for passage in passages))


def is_small_talk(query: str) -> bool:
    """Returns whether a query is empty, or only a greeting or thanks, to which no memory is relevant."""
    return bool(SMALL_TALK.fullmatch(query))


def text_of(passages: Sequence[Passage]) -> str:
    return "\n".join(without_label(one.text, one.speaker) for one in passages)
