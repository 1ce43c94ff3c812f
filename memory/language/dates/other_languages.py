"""Puts a query's time words into English with dateparser's dictionaries, for languages that have no rules."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import regex

from memory.language.languages import is_function_word, likely_languages, stem_in, words_in
from memory.language.terms import MONTHS

WITH_RULES = ("de", "es", "fr")
BY_SCRIPT = {
    r"\p{Hiragana}|\p{Katakana}": ("ja",),
    r"\p{Hangul}": ("ko",),
    r"\p{Cyrillic}": ("ru", "uk", "bg"),
    r"\p{Thai}": ("th",),
    r"\p{Hebrew}": ("he",),
}
LANGUAGES_TRIED = 3
LONGEST_QUERY = 300  # characters
INFLECTED_NAME = 5  # letters; a month's name of this length may have an ending after it
UNIT = "(?P<unit>day|week|month|year)"
DISTANCE = regex.compile(rf"(?P<count>\d+) {UNIT} ago|(?P<ahead>in) (?P<count>\d+) {UNIT}")
NO_WORD = regex.compile(r"[^\p{L}\p{M}\d'’]+|(?<=\p{Hangul})에[는도]?\b")  # Korean joins "in" to its noun
WORD = regex.compile(r"\d\d?[月월]|\d+|[\p{L}\p{M}]+")


def times_in_english(query: str) -> Iterator[str]:
    """Yields the time that the query names, in English, for each language that it may be in."""
    text = query[-LONGEST_QUERY:].lower()
    for language in languages_of(text):
        if found := named_month(text, language) or distance(text, language):
            yield found


def languages_of(text: str) -> tuple[str, ...]:
    for script, languages in BY_SCRIPT.items():
        if regex.search(script, text):
            return languages
    words = words_in(text)
    likely = likely_languages(words)[:LANGUAGES_TRIED]
    votes = {language: sum(is_function_word(word, language) for word in words) for language in likely}
    return tuple(one for one in likely if one not in WITH_RULES and votes[one] == max(votes.values()))


@cache
def locale_of(language: str) -> Any:
    # Importing dateparser compiles hundreds of time zone patterns, and most queries never need it.
    from dateparser.languages.loader import default_loader

    return default_loader.get_locale(language)


def translated(text: str, language: str) -> str:
    from dateparser.conf import settings

    return str(locale_of(language).translate(text, settings=settings))


def distance(text: str, language: str) -> str:
    if not (found := DISTANCE.search(translated(NO_WORD.sub(" ", text), language))):
        return ""
    if found["count"] == "0":
        return "today" if found["unit"] == "day" else f"this {found['unit']}"
    if found["count"] == "1" and found["unit"] != "day":
        return f"{'next' if found['ahead'] else 'last'} {found['unit']}"
    return found[0]


def named_month(text: str, language: str) -> str:
    """Returns the first month that the text names, with the day before it and the year after it."""
    words = ["", *WORD.findall(text), "", ""]
    for place, word in enumerate(words):
        if month := word and month_of(word, language):
            day = words[place - 1] if regex.fullmatch(r"\d\d?", words[place - 1]) else "in"
            years = [one for one in words[place - 1 : place + 3] if regex.fullmatch(r"\d{4}", one)]
            return " ".join([day, month.title(), *years[:1]])
    return ""


def month_of(word: str, language: str) -> str:
    if len(word) > 3 and (english := translated(word, language)) in MONTHS and english != word:
        return english
    names = month_names(language)
    return next((month for name, month in names.items() if is_form_of(word, name, language)), "")


@cache
def month_names(language: str) -> dict[str, str]:
    """Returns each month's names without its abbreviations, which are often other words too."""
    info = locale_of(language).info
    return {
        name: month
        for month in MONTHS
        for name in info[month]
        if len(name) > 3 or not any(other != name and other.startswith(name) for other in info[month])
    }


def is_form_of(word: str, name: str, language: str) -> bool:
    if language in ("ru", "uk"):
        return stem_in("ru", word.replace("і", "и")) == stem_in("ru", name.replace("і", "и"))
    return word == name or (len(name) >= INFLECTED_NAME and word.startswith(name))
