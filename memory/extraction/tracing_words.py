"""Traces each word that a fact took from an earlier memory back to the retained text that first had it."""

from collections.abc import Sequence

from memory.extraction.known import with_same_tags
from memory.extraction.showing import MOST_CHUNKS, Showing
from memory.forgetting.lost_words import words
from memory.forgetting.shown_texts import source_key, texts_of
from memory.models import Chunk, MemoryUnit, Origin
from memory.reading.chunking import checksum
from memory.units.saving import Draft

# An LLM writes these of its own accord.
OWN_WORDS = "user assistant 用户 助手 年 月 日 号"
SAME_ROOT = 5  # letters, as in "asthma" and "asthmatic"
LEAST_SHARED = 0.2  # of a fact's words, with its passages in the same language

Sources = dict[str, set[int]]  # for each word, the keys of the texts that it is owed to


class LenderChanged(Exception):
    """A memory that a fact took words from has gone or changed since the LLM was shown it."""


class Tracer:
    """Serves the facts of one reply. The caller holds the bank's lock."""

    def __init__(self, showing: Showing) -> None:
        self.showing = showing
        days = {f"{said.time:%Y %m %B %d %A}" for said in showing.passages if said.time}
        self.own = words("\n".join([OWN_WORDS, *showing.texts, *days]))
        self.lenders = [(one, words(" ".join([one.text, *one.people]))) for one in showing.known]
        self.traced: Sources = {}
        self.units: dict[int, MemoryUnit] = {}

    def sources_of(self, draft: Draft) -> Sources:
        written = " ".join([draft.text, *(name.text for name in draft.names)])
        return {word: keys for word in sorted(words(written) - self.own) if (keys := self.trace(word))}

    def trace(self, word: str) -> set[int]:
        """Returns the sources of a word in the earliest memory shown that owes it to a retained text."""
        if word not in self.traced:
            lenders = (self.unit_of(one.pk, one.text) for one, held in self.lenders if word in held)
            self.traced[word] = next(filter(None, (origin_of(word, unit) for unit in lenders)), set())
        return self.traced[word]

    def unit_of(self, key: int, text: str) -> MemoryUnit:
        if key not in self.units:
            if not (unit := with_same_tags(self.showing.chunks[0]).filter(pk=key, text=text).first()):
                raise LenderChanged
            self.units[key] = unit
        return self.units[key]


def origin_of(word: str, lender: MemoryUnit) -> set[int]:
    """Returns the keys of the texts that gave a memory this word, or none if it was the LLM's own."""
    if inherited := set(lender.borrowed.filter(word=word).values_list("source", flat=True)):
        return inherited
    assert lender.chunk
    tags = lender.chunk.item.tags
    cited = [lender] if lender.origin == Origin.PASSAGE else MemoryUnit.objects.filter(derived__unit=lender)
    passages = [unit.original_text or unit.text for unit in cited]
    if holding := [text for text in passages if word in words(text)]:
        return {source_key(tags, holding[0])}
    place, reach = lender.chunk.position, MOST_CHUNKS if lender.shown_to_llm else 0
    shown = Chunk.objects.in_bank_of(lender).filter(
        document=lender.chunk.document_id, position__range=(place - reach - 1, place + reach)
    )
    for chunk in texts_of(shown.order_by("-position")):
        for key, text in chunk.sources.items():
            if (not lender.shown_to_llm or checksum(text) in lender.shown_to_llm) and word in words(text):
                return {key}
    return {source_key(tags, text) for text in passages} if is_reworded(word, lender, passages) else set()


def is_reworded(word: str, lender: MemoryUnit, passages: Sequence[str]) -> bool:
    """Returns whether a word that no text has still tells what the passages say.

    That is so of a curator's words, a name, a number, another form of a word, and a translation.
    """
    said, own = words("\n".join(passages)), words(lender.text) - words(OWN_WORDS)
    names = words(" ".join(lender.mentions.values_list("name", flat=True)))
    is_other_form = word[:SAME_ROOT] in {one[:SAME_ROOT] for one in said if len(one) >= SAME_ROOT}
    is_translation = len(said & own) < LEAST_SHARED * len(own)
    has_digit = any(character.isdigit() for character in word)
    return bool(lender.edited_at) or word in names or has_digit or is_other_form or is_translation
