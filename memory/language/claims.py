"""Takes the sentences that make a claim out of a text, and leaves those that say something else."""

from collections.abc import Iterable
from typing import NamedTuple

from memory.language.sentences import SENTENCE_END, cut_after
from memory.language.terms import terms

RESTATES = 0.6  # of a claim's terms, in one sentence


class Claim(NamedTuple):
    wrong: str
    right: str = ""  # what it was corrected to, if it was


def without_claims(text: str, claims: Iterable[Claim], speaker: str = "", earlier: str = "") -> str:
    """Returns the rest of the text. It is empty if any claim cannot be traced to a sentence.

    A claim may also be traced to an earlier wording of the text, whose sentence may be gone already.
    """
    parts = parts_of(text)
    said, gone = [set(terms(part)) for part in (*parts, *parts_of(earlier))], set[int]()
    for claim in (one for one in claims if not is_agreed(one, said)):
        if not (found := sentences_with(claim, said, ignoring=set(terms(speaker)))):
            return ""
        gone |= found
    rest = "".join(part for index, part in enumerate(parts) if index not in gone).strip()
    return rest if terms(rest) else ""


def is_agreed(claim: Claim, said: list[set[str]]) -> bool:
    """Returns whether a text says what the claim was corrected to, so that only the LLM had it wrong."""
    wrong, right, every = set(terms(claim.wrong)), set(terms(claim.right)), set[str]().union(*said)
    return (
        bool(wrong - right and right & every) and right - wrong <= every and every.isdisjoint(wrong - right)
    )


def survives_edit(claim: str, before: str, after: str, speaker: str = "", earlier: str = "") -> bool:
    """Returns whether an edit of a text leaves alone every sentence that a claim was drawn from."""
    parts = [part.strip() for part in (*parts_of(before), *parts_of(earlier))]
    changed = {part.strip() for part in parts_of(before)}.difference(map(str.strip, parts_of(after)))
    found = sentences_with(Claim(claim), [set(terms(part)) for part in parts], ignoring=set(terms(speaker)))
    return bool(found) and changed.isdisjoint(parts[index] for index in found)


def parts_of(text: str) -> list[str]:
    return [part for line in text.splitlines(keepends=True) for part in cut_after(SENTENCE_END, line)]


def sentences_with(claim: Claim, said: list[set[str]], ignoring: set[str]) -> set[int]:
    """Returns the closest sentence, those with more of the claim or the same again, and any with a word
    that the correction took out."""
    own = set(terms(claim.wrong)) - ignoring
    shared = [own & sentence for sentence in said]
    if not (closest := max(shared, key=len, default=set())):
        return set()
    taken_out = own.difference(terms(claim.right)) if claim.right else set()
    is_located = any(common & taken_out for common in shared)  # then a shared name alone is no reason
    return {
        index
        for index, common in enumerate(shared)
        if common & taken_out
        or len(common) >= RESTATES * len(own)
        or (not is_located and (common == closest or common - closest))
    }
