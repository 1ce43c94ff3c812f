"""Finds the time expressions of a text: picks its languages, then matches near telltale tokens."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from itertools import islice, takewhile

from .grammar import Grammar, load_grammars
from .matching import Matcher
from .meanings import Meanings
from .spans import NO_SUCH_DAY, DayRange, Lean
from .tokens import fold, split

REACH = 8  # An expression starts at most this many tokens before its first number or key word.
MAX_FOUND = 500  # Matches for each language of one text, so that a text full of dates takes little time.
DATE_DIGITS = (1, 2, 3, 4, 8)  # How long a number in a date can be.
TENSE_REACH = 20
SENTENCE_ENDS = frozenset(".!?;。")

# Digits that go on past the edge of a match are a version, an address, a price or a code.
_GLUED_BEFORE = re.compile(r"(?:[0-9][.,/:-]|[a-z_#]|[$€£] ?)[0-9]$")
_GLUED_AFTER = re.compile(r"[0-9](?:[./:-][0-9]|,[0-9]{3}\b|[%$€_]|(?!t[0-9])[a-z])")
_SIGILS = ("$", "#", "@")  # Before a word, they make it a ticker, a tag or a handle.
_TITLE = re.compile("《[^《》]{1,40}》")


@dataclass(frozen=True)
class DateMatch:
    """A date expression at `text[start:end]`, with the days that it names."""

    start: int
    end: int
    span: DayRange


def find(text: str, symbol: str, today: date, lean: Lean) -> list[DateMatch]:
    """Returns the matches of `symbol`, in order and without overlaps.

    `lean` applies where the sentence shows no tense.
    """
    found: list[DateMatch] = []
    for grammar, folded, tokens in _languages(text):
        keys = [
            at
            for at, token in enumerate(tokens)
            if token in grammar.keys or (token.isdigit() and len(token) in DATE_DIGITS)
        ]
        if keys:
            matcher = Matcher(grammar.index, text, folded, tokens)
            found += islice(_scan(matcher, keys, symbol, today, lean), MAX_FOUND)
    kept: list[DateMatch] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end)):
        if not kept or each.start >= kept[-1].end:
            kept.append(each)
        elif each.end - each.start > kept[-1].end - kept[-1].start:
            kept[-1] = each
    return kept


def _languages(text: str) -> Iterator[tuple[Grammar, str, list[str]]]:
    """Yields the grammar, folded text and tokens for each language that the text seems to be in.

    In each script, only the languages that know the most words are used, so that German "hier" is not read as
    French for yesterday.
    """
    folded = fold(text)
    tokens = split(folded)
    distinct = set(tokens)
    scores = [(grammar, len(grammar.vocabulary & distinct)) for grammar in load_grammars()]
    if not any(score for _, score in scores):
        yield scores[0][0], folded, tokens
    for grammar, score in scores:
        if score and all(score >= best for other, best in scores if other.script == grammar.script):
            unified = folded.translate(grammar.variants) if grammar.variants else folded
            yield grammar, unified, tokens if unified == folded else split(unified)


def _scan(matcher: Matcher, keys: list[int], symbol: str, today: date, lean: Lean) -> Iterator[DateMatch]:
    starts = sorted({at for key in keys for at in range(max(0, key - REACH), key + 1)})
    is_query = symbol == "query"
    probe = Meanings(today, "ahead", is_query)  # The lean under which the most rules apply.
    hidden = _hidden(matcher, starts, probe)
    covered = 0
    for at in matcher.openings(symbol, starts):
        if at in hidden or _starts_inside_code(matcher, at) or not matcher.longest_first(symbol, at, probe):
            continue
        meanings = Meanings(today, _tense(matcher, at, probe) or lean, is_query)
        found = _best(matcher, symbol, at, meanings, hidden)
        if found and found.end > covered:
            covered = found.end
            yield found


def _hidden(matcher: Matcher, starts: list[int], meanings: Meanings) -> set[int]:
    """Returns the indexes of the tokens in idioms and in 《》 titles, where time words name no time."""
    hidden = {
        inside
        for at in matcher.openings("idiom", starts)
        for after, _ in matcher.longest_first("idiom", at, meanings)
        for inside in range(at, after)
    }
    for title in _TITLE.finditer(matcher.folded):
        hidden.update(range(*(bisect_left(matcher.offsets, (edge, 0)) for edge in title.span())))
    return hidden


def _starts_inside_code(matcher: Matcher, at: int) -> bool:
    start = matcher.offsets[at][0]
    if matcher.tokens[at].isdigit():
        return bool(_GLUED_BEFORE.search(matcher.folded, max(0, start - 2), start + 1))
    return matcher.tokens[at].isascii() and matcher.folded.endswith(_SIGILS, 0, start)


def _best(matcher: Matcher, symbol: str, at: int, meanings: Meanings, hidden: set[int]) -> DateMatch | None:
    for after, time in matcher.longest_first(symbol, at, meanings):
        start, end = matcher.offsets[at][0], matcher.offsets[after - 1][1]
        if after - 1 not in hidden and not _GLUED_AFTER.match(matcher.folded, end - 1):
            with suppress(*NO_SUCH_DAY):
                return DateMatch(start, end, time.choose(meanings.today, meanings.lean))
    return None


def _tense(matcher: Matcher, start: int, meanings: Meanings) -> Lean | None:
    """Returns whether the sentence around a token looks back or ahead, or None if both or neither."""

    def inside(at: int) -> bool:
        return 0 <= at < len(matcher.tokens) and matcher.tokens[at] not in SENTENCE_ENDS

    sentence = [
        *takewhile(inside, range(start - 1, start - TENSE_REACH, -1)),
        *takewhile(inside, range(start, start + TENSE_REACH)),
    ]
    past, future = (
        any(matcher.longest_first(symbol, at, meanings) for at in matcher.openings(symbol, sentence))
        for symbol in ("past_tense", "future_tense")
    )
    if past == future:
        return None
    return "back" if past else "ahead"
