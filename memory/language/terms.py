"""Turns text into search terms. The keyword index and queries share this one tokeniser.

PostgreSQL's own parser makes a whole Chinese clause one word and reads `C++` as `c`, so terms are made here
and given to it as a finished tsvector.
"""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import cache, lru_cache
from itertools import pairwise

import opencc
import regex
import Stemmer

from memory.language.lexicon import STOP_WORDS, base_form
from memory.language.tokens import CJK

LONGEST_TERM = 64
SPEAKER_MARK = "@"
MAX_POSITIONS = 255  # for one term in a tsvector
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905

UNSPACED = rf"{CJK}\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}"
WORD = regex.compile(
    rf"(?V1)(?P<month>(?<!\d)(?:1[0-2]|0?[1-9]))月|(?P<unspaced>[{UNSPACED}]+)"
    rf"|[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]+(?:(?:\+\+|#)(?![a-z\d]))?"
)
BARE_WORD = regex.compile(r"(?:(?<!\w)-)?\d+(?:[.,]\d+)*|[\p{L}\p{M}\p{S}%#]+")
CLITIC = regex.compile(r"(?<=\w)(?:n['’]t|['’](?:s|m|d|re|ve|ll))\b")
ACCENT = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ufe00-\ufe0f]")
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
HAN = regex.compile(r"\p{Han}+")
IDEOGRAPHIC = regex.compile(r"[\p{Han}\p{Hangul}]")

simplified = opencc.OpenCC("t2s").convert


def fold(text: str) -> str:
    """Normalises away the differences that people ignore: case, accents, width, traditional characters."""
    if text.isascii():
        return text.lower()
    bare = ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(PLAIN_LETTERS)
    return HAN.sub(lambda run: simplified(run[0]), unicodedata.normalize("NFC", bare))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    # A stemmer may not be shared between threads, and one with no cache costs little to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(base_form(word)))


def terms(text: str) -> list[str]:
    """Returns a text's search terms: the stems of its words, without stop words.

    In scripts with no spaces, each pair of adjacent characters is a term.
    """
    found: list[str] = []
    for word in WORD.finditer(CLITIC.sub("", fold(text))):
        if run := word["unspaced"]:
            found += map("".join, pairwise(run)) if len(run) > 1 else [run]
        elif word["month"]:
            found.append(stem(MONTHS[int(word["month"]) - 1]))
        elif word[0] not in STOP_WORDS:
            found.append(stem(word[0][:LONGEST_TERM]))
    return found


@cache
def listed_terms(word_list: str) -> frozenset[str]:
    """Returns the terms of a fixed list of words. Made at import, they would load the dictionary there."""
    return frozenset(terms(word_list))


def fingerprint(text: str) -> int:
    """Returns a 64-bit hash of the text that ignores case, spacing, punctuation and articles."""
    words = [word for word in BARE_WORD.findall(fold(text)) if word not in ("a", "an", "the")]
    return int.from_bytes(
        hashlib.blake2b(" ".join(words or [text]).encode(), digest_size=8).digest(), signed=True
    )


def characters(found: Iterable[str]) -> set[str]:
    """Returns the single characters of the Chinese and Korean terms, without stop words.

    They are indexed too, since one character may be a word: 猫.
    """
    return {one for term in found if IDEOGRAPHIC.match(term) for one in term} - STOP_WORDS


def speaker_term(speaker: str) -> str:
    """Returns the index term by which a speaker is listed in a bank. No text can produce the same term."""
    return SPEAKER_MARK + fold(speaker)


def readable_month(day: date) -> str:
    return f"{MONTHS[day.month - 1].title()} {day.year}"


def quoted(term: str) -> str:
    return "'" + term.replace("\\", "\\\\").replace("'", "''") + "'"


def tsvector(found: Iterable[str]) -> str:
    """Returns a tsvector literal in which the number of a term's positions is its frequency."""
    return " ".join(
        f"{quoted(term)}:{','.join(map(str, range(1, min(count, MAX_POSITIONS) + 1)))}"
        for term, count in Counter(found).items()
    )


def tsquery(wanted: Iterable[str], operator: str) -> str:
    return f" {operator} ".join(map(quoted, wanted))
