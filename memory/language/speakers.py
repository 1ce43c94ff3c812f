"""Finds a bank's speakers in a question."""

from collections.abc import Iterable
from difflib import SequenceMatcher

import regex

from memory.language.lexicon import HONORIFICS, ROLES, STOP_WORDS, is_common_word
from memory.language.terms import HAN, fold

ALIKE = 0.7
WORD = regex.compile(r"(?V1)(?P<word>[[\p{L}\p{M}\d]--\p{Han}]+)(?:['’]s\b)?")


def find_speakers(text: str, speakers: Iterable[str]) -> tuple[frozenset[str], str]:
    """Returns the speakers that the text names, and the text without their names.

    The `speakers` must have been through `fold`.
    """
    by_word: dict[str, set[str]] = {}
    named = set()
    for speaker in speakers:
        if HAN.search(speaker):
            if len(speaker) > 1 and speaker in fold(text):
                named.add(speaker)
                text = text.replace(speaker, "")
            continue
        for match in WORD.finditer(speaker):
            word = match["word"]
            if len(word) > 1 and word not in STOP_WORDS and word not in HONORIFICS:
                by_word.setdefault(word, set()).add(speaker)

    exact: list[set[str]] = []

    def without_name(match: regex.Match[str]) -> str:
        word, capital = fold(match["word"]), match["word"][0].isupper()
        if word in by_word and (capital or word in ROLES or not is_common_word(word)):
            exact.append(by_word[word])
            return ""
        if capital and len(word) > 2 and not (match.start() == 0 and is_common_word(word)):
            named.update(speaker for name in by_word if resembles(word, name) for speaker in by_word[name])
        return match[0]

    rest = " ".join(WORD.sub(without_name, text).split())
    # "Paul Okafor" names Paul Okafor, and not Paula Okafor as well.
    certain = {speaker for group in exact if len(group) == 1 for speaker in group}
    return frozenset(named.union(*(group & certain or group for group in exact))), rest


def resembles(word: str, name: str) -> bool:
    """Returns whether the word could be a short form or another spelling of the name.

    A match only raises a turn's rank, so the test can afford to be generous.
    """
    return name.startswith(word) or (
        word[0] == name[0] and SequenceMatcher(None, word, name).ratio() >= ALIKE
    )
