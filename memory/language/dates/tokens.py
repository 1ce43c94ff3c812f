"""Cuts text into the tokens that rules match: words, runs of digits, and single other characters."""

import re
import unicodedata

LONGEST_NUMBER = 4
_TOKEN = re.compile(r"[a-zß]+|[0-9]+|\S")


def _plain_forms() -> dict[int, str]:
    forms = {ord(mark): "'" for mark in "’‘´"} | {ord(mark): "-" for mark in "‐‑‒–—−"}
    for code in (*range(0xAA, 0x250), *range(0xFF01, 0xFF5E)):
        bare = [c for c in unicodedata.normalize("NFKD", chr(code)) if not unicodedata.combining(c)]
        if len(bare) == 1 and bare[0].isascii():
            forms.setdefault(code, bare[0])
    return forms


_PLAIN_FORMS = _plain_forms()


def fold(text: str) -> str:
    """Returns the text in lower case, without accents or full-width forms. Characters keep their offsets."""
    return (text if text.isascii() else text.translate(_PLAIN_FORMS)).lower()


def split(folded: str) -> list[str]:
    return _TOKEN.findall(folded)


def offsets(folded: str) -> list[tuple[int, int]]:
    return [match.span() for match in _TOKEN.finditer(folded)]


def kind(token: str) -> str:
    """Returns the key that rules are indexed by: the token itself, or a zero for each digit of a number."""
    return "0" * min(len(token), LONGEST_NUMBER + 1) if "0" <= token[0] <= "9" else token
