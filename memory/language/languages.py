"""Tells a text's language by its function words, and stems the words of languages other than English."""

from collections import Counter, defaultdict
from functools import cache, lru_cache

import regex
import Stemmer
from stop_words import get_stop_words

from memory.language.lexicon import STOP_WORDS, english
from memory.language.terms import LONGEST_TERM, UNSPACED, fold

STEM_MARK = "~"  # so that the Spanish stem of "pasta" is not the English word "past"
# The languages that have both a stemmer and a list of function words. The first of a script wins a tie.
SCRIPTS = {
    "Latin": "es fr de pt it nl pl tr sv da nb fi cs ro hu id ca",
    "Cyrillic": "ru",
    "Greek": "el",
    "Arabic": "ar fa",
    "Devanagari": "hi",
}
LANGUAGES = {language: script for script, names in SCRIPTS.items() for language in names.split()}
SCRIPT = regex.compile("|".join(rf"(?P<{script}>\p{{{script}}})" for script in SCRIPTS))
WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}]--[{UNSPACED}]]++")
SURELY_ENGLISH = 0.35  # the share of English function words in a text
ENGLISH_SHARE = 0.6  # of a text's words in the English dictionary, below which it may be in any language
SHORTEST_STEMMED = 3


@cache
def function_words() -> dict[str, list[str]]:
    """Returns the languages in which each word is a function word."""
    languages = defaultdict(list)
    for language in LANGUAGES:
        for word in dict.fromkeys(get_stop_words(language)):
            languages[word].append(language)
    return dict(languages)


def words_in(text: str) -> list[str]:
    return WORD.findall(text.lower())


@lru_cache(maxsize=100_000)
def script_of(word: str) -> str:
    found = SCRIPT.match(word)
    return str(found.lastgroup) if found else ""


def likely_languages(words: list[str]) -> list[str]:
    """Returns the languages that these words may be in, the likeliest first, or none for English."""
    in_english = sum(word in STOP_WORDS for word in words)
    if in_english >= SURELY_ENGLISH * len(words) and all(map(str.isascii, words)):
        return []
    scripts = Counter(map(script_of, words))
    script = max(
        scripts, key=lambda one: (one != "Latin" and 3 * scripts[one] > len(words), scripts[one]), default=""
    )
    votes = Counter(language for word in words for language in function_words().get(word, ()))
    ranked = sorted(SCRIPTS.get(script, "").split(), key=lambda language: -votes[language])
    if script != "Latin":
        return ranked
    in_other = votes[ranked[0]]
    if in_english > in_other:
        return []
    is_known = sum(word in english() for word in words) >= ENGLISH_SHARE * len(words)
    return [] if is_known and in_other < in_english + 2 else ranked


def language_of(words: list[str]) -> str:
    """Returns the code of the words' language, or an empty string for English and when it is unsure."""
    likeliest = next(iter(likely_languages(words)), "")
    if LANGUAGES.get(likeliest) == "Latin" and not any(is_function_word(word, likeliest) for word in words):
        return ""
    return likeliest


def is_function_word(word: str, language: str) -> bool:
    return language in function_words().get(word, ())


@lru_cache(maxsize=100_000)
def stem_in(language: str, word: str) -> str:
    stemmer = Stemmer.Stemmer("no" if language == "nb" else language, 0)
    return STEM_MARK + fold(stemmer.stemWord(word[:LONGEST_TERM]))


def is_stemmed(word: str, language: str) -> bool:
    is_content = len(word) >= SHORTEST_STEMMED and not is_function_word(word, language)
    return is_content and script_of(word) == LANGUAGES[language]


def foreign_stems(text: str) -> list[str]:
    """Returns the marked stems of a text that is not in English."""
    words = words_in(text)
    language = language_of(words)
    return [stem_in(language, word) for word in words if is_stemmed(word, language)] if language else []
