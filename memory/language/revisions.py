"""Guesses whether a later statement takes back an earlier one, in English and Chinese."""

from functools import lru_cache

from memory.language.lexicon import any_of
from memory.language.matters import matters_in
from memory.language.sentences import questions, sentences
from memory.language.terms import HAN, fold, listed_terms, terms
from memory.language.traits import own_words

ONE_AT_A_TIME = frozenset({"name", "home", "work", "diet"})
MAX_SUBJECTS = 8  # a sentence with more is about much else
TAKES_BACK = any_of(r"""
    (?:any ?more|no longer|these days|instead|switched|changed my mind|gave up|quit|stopped|scratch that)\b
    (?:(?:fine|ok|okay|allowed) now|from now on|actually|i now|now i|after all|go back to)\b
    不用|不再|不必|戒了|改[成为喝用吃回]|换[成到回]|现在[^。]{0,10}(?:了|喜欢|可以)
""")
# Words that any request or change of mind may have.
GENERAL_WORDS = """
    always never use using please stop need want like love hate prefer rather ask give make get go keep
    run put say fine ok okay allowed anymore longer day instead switch change mind actually back thing
    time last week new user include provide call
"""


@lru_cache(4096)
def subjects_of(text: str) -> frozenset[str]:
    """Returns the words that say what a text is about: in Chinese, its nouns."""
    found = {term for term in terms(text) if not HAN.match(term)} - listed_terms(GENERAL_WORDS)
    if HAN.search(text):
        import rjieba  # imported late, since it loads a 40 MB dictionary

        # A verb and its object, such as 喝咖啡, are often one word to the tagger.
        nouns = (word for word, tag in rjieba.tag(fold(text)) if len(word) > (1 if tag[0] == "n" else 2))
        found |= {term for word in nouns if HAN.match(word) for term in terms(word)}
    return frozenset(found)


@lru_cache(4096)
def retractions_in(text: str) -> tuple[str, ...]:
    """Returns the sentences in which the speaker says that something of theirs has changed."""
    said = (one for one in sentences(own_words(text)) if TAKES_BACK.search(one) and not questions(one))
    return tuple(one for one in said if len(subjects_of(one)) <= MAX_SUBJECTS)


def takes_back(later: str, earlier: str) -> bool:
    """Returns whether a retraction is about the same thing as an earlier statement."""
    new, old = subjects_of(later), subjects_of(earlier)
    return bool(new & old) and 2 * len(new & old) >= min(len(new), len(old))


def may_be_on_one_matter(one: str, other: str) -> bool:
    shared = ONE_AT_A_TIME.intersection(matters_in(one), matters_in(other))
    return bool(shared or subjects_of(one) & subjects_of(other))
