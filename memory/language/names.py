"""Finds the names that are evident without a model, and decides when two spellings are one name."""

import unicodedata
from collections.abc import Iterator

import regex

from memory.language.lexicon import (
    BEFORE_NAMES,
    CALENDAR_WORDS,
    HONORIFICS,
    STOP_WORDS,
    SURNAMES,
    is_common_word,
)
from memory.language.terms import HAN, fold
from memory.language.tokens import CJK

LONGEST_NAME = 200
MAX_WORDS = 5  # a longer run of capitals is a headline

LETTER = rf"[[\p{{L}}\p{{M}}\d]--[{CJK}]]"
CAPITALISED = (
    rf"(?:(?:Dr|Mr|Mrs|Ms|Mx|Prof|St)\.|\p{{Ll}}{{0,3}}\p{{Lu}}{LETTER}*+"
    rf"(?:[-'’][\p{{Lu}}\d]{LETTER}*+)*+(?:\+\+|#)?)"
)
RUN = regex.compile(
    rf"(?V1)(?<!{LETTER}|['’/@.]){CAPITALISED}(?: {CAPITALISED})*+(?: \d{{1,3}}\b(?![:.,%]\d))?"
)
AFTER_A_WORD = regex.compile(r"(?V1)(?<=[\p{L}\d,;&，、] ?\(?)")
NAME_PART = regex.compile(r"[\p{L}\p{M}]+|\d+(?:\.\d+)*|[+#]+")
CHINESE_PLACES_AND_BODIES = {"ns", "nt"}


def name_key(name: str) -> str:
    """Returns a name's normalised key. Names with one key are one entity: "PostgreSQL" and "postgresql"."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())[:LONGEST_NAME]


def name_parts(name: str) -> list[str]:
    """Returns the parts that tell names apart: words, numbers and the signs in C++ and C#.

    Titles and accents are dropped.
    """
    parts = NAME_PART.findall(fold(name))
    return parts[1:] if len(parts) > 1 and parts[0] in HONORIFICS else parts


def title_of(name: str) -> str:
    return next((part for part in NAME_PART.findall(fold(name))[:1] if part in HONORIFICS), "")


def is_respelling(one: str, other: str) -> bool:
    """Returns whether two names are spellings of one, such as "Jean-Luc Moré" and "Dr Jean Luc More".

    Names that differ by even one letter count as different people.
    """
    if len({title_of(one), title_of(other)} - {""}) > 1:  # Mr and Mrs Okafor
        return False
    mine, theirs = name_parts(one), name_parts(other)
    same_numbers = [part for part in mine if part[0].isdigit()] == [p for p in theirs if p[0].isdigit()]
    return bool(mine) and same_numbers and "".join(mine) == "".join(theirs)


def is_short_form(short: str, full: str) -> bool:
    """Returns whether `short` is a short form of `full`, as "Okafor" and "Paul" are of "Paul Okafor".

    "Gate" is not a short form of "Gate 14", nor "C" of "C++".
    """
    few, many = name_parts(short), name_parts(full)
    if title_of(short) not in ("", title_of(full)):
        return False
    if not 0 < len(few) < len(many) or not all(part.isalpha() for part in many):
        return False
    return few in (many[: len(few)], many[-len(few) :], [many[0], many[-1]])


def is_named(name: str, folded_text: str) -> bool:
    """Returns whether the name appears as a whole word in text that has been through `fold`."""
    wanted = fold(name)
    start = folded_text.find(wanted)
    while start >= 0:
        beside = folded_text[start - 1 : start] + folded_text[start + len(wanted) :][:1]
        if HAN.search(wanted) or not any(c.isascii() and (c.isalnum() or c in "+#") for c in beside):
            return True
        start = folded_text.find(wanted, start + 1)
    return False


def evident_names(text: str) -> list[str]:
    return list(dict.fromkeys([*capitalised_names(text), *chinese_names(text)]))


def capitalised_names(text: str) -> Iterator[str]:
    for run in RUN.finditer(text):
        words = run[0].split()
        if not AFTER_A_WORD.match(text, run.start()) and is_capital_by_position(words):
            words.pop(0)
        while words and is_never_a_name(words[0], beside=words[1:]):
            words.pop(0)
        while words and is_never_a_name(words[-1], beside=words[:-1]):
            words.pop()
        name = " ".join(words)
        shouted = name.isupper() and all(map(is_common_word, words)) and len(name) > 4
        if 1 < len(name) <= LONGEST_NAME and len(words) <= MAX_WORDS and not (name[0].isdigit() or shouted):
            yield name


def is_capital_by_position(words: list[str]) -> bool:
    """Returns whether the first word has a capital only because it opens a sentence.

    That is true of "Thanks Ana", but not of "Mark Chen".
    """
    first = words[0]
    if len(words) == 1:
        return first.istitle() and is_common_word(first)
    return first.lower() in BEFORE_NAMES or (first.endswith(("ed", "ing", "ly")) and is_common_word(first))


def is_never_a_name(word: str, beside: list[str]) -> bool:
    lower = word.lower()
    if lower in ("april", "may", "june", "august"):  # as in "April Jones"
        return not any(other.istitle() and other.lower() not in CALENDAR_WORDS for other in beside)
    return lower in CALENDAR_WORDS or lower == "ok" or (word.istitle() and lower in STOP_WORDS)


def chinese_names(text: str) -> Iterator[str]:
    if not HAN.search(text):
        return
    import rjieba  # imported late, since it loads a 40 MB dictionary

    for word, tag in rjieba.tag(text):
        person = tag.startswith("nr") and word[0] in SURNAMES and len(word) <= 4
        if len(word) > 1 and (person or tag in CHINESE_PLACES_AND_BODIES):
            yield word
