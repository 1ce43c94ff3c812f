"""Cuts a text into runs to mark: the words that match a query, or those that an edit changed."""

from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal

import regex

from memory.language.terms import UNSPACED, terms

PIECE = regex.compile(
    rf"(?V1s)(?P<unspaced>[{UNSPACED}])|[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]+(?:\+\+|#)?|\s+|."
)

Change = Literal["same", "removed", "added"]


def matches(text: str, wanted: Collection[str]) -> list[tuple[str, bool]]:
    """Splits the whole text into runs, each with whether it matches one of the `wanted` search terms."""

    def is_wanted(piece: regex.Match[str]) -> bool:
        readings = [piece[0]]
        if piece["unspaced"]:  # a term is a pair of characters
            at = piece.start()
            pairs = text[max(at - 1, 0) : at + 1], text[at : at + 2]
            readings += [pair for pair in pairs if regex.fullmatch(f"[{UNSPACED}]+", pair)]
        return any(term in wanted for reading in readings for term in terms(reading))

    runs = groupby(PIECE.finditer(text), is_wanted)
    return [("".join(piece[0] for piece in run), found) for found, run in runs]


def changes(before: str, after: str) -> Iterator[tuple[str, Change]]:
    """Yields a diff of two texts: word by word, or character by character in scripts with no spaces."""
    old, new = ([piece[0] for piece in PIECE.finditer(text)] for text in (before, after))
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if removed := "".join(old[old_start:old_end]):
            yield removed, "same" if kind == "equal" else "removed"
        if kind != "equal" and (added := "".join(new[new_start:new_end])):
            yield added, "added"
