"""Matches one language's rules against a text."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from .index import ENDS, Index
from .meanings import Meanings
from .notation import CAPITAL, END, JOINED, START, TESTS, Element, Number, Phrase, Reading, Rule
from .spans import NO_SUCH_DAY
from .tokens import kind, offsets

LOOK_BEHIND = 3  # Tokens that a guard can look back over.
REMEMBERED = 2000  # The most matches cached for reuse, so that a long text needs little memory.

Match = tuple[int, Any]  # The token after the match, and its value.
Slots = dict[str, Any]


class Matcher:
    """A matcher of one language's rules against the tokens of one text.

    No symbol may refer to itself, so a match has a bounded length and a text takes linear time.
    """

    def __init__(self, index: Index, text: str, folded: str, tokens: list[str]) -> None:
        self.index = index
        self.text = text
        self.tokens = tokens
        self.kinds = [*(kind(token) if token.isdigit() else token for token in tokens), ""]
        self.seconds = [*(index.bits.get(each, 0) | ENDS for each in self.kinds[1:]), ENDS]
        self.folded = folded
        self._memory: dict[Meanings, dict[tuple[str, int], list[Match]]] = {}
        self._found: dict[tuple[str, int], list[Match]] = {}

    @cached_property
    def offsets(self) -> list[tuple[int, int]]:
        return offsets(self.folded)

    def openings(self, symbol: str, among: Iterable[int]) -> list[int]:
        """Returns the token indexes in `among` at which the symbol may start."""
        openings = self.index.openings.get(symbol, {})
        return [at for at in among if openings.get(self.kinds[at], 0) & self.seconds[at]]

    def longest_first(self, symbol: str, at: int, meanings: Meanings) -> list[Match]:
        """Returns every match of the symbol from token `at`, longest first. Ties go to the earlier rule."""
        self._found = self._memory.setdefault(meanings, {})
        if len(self._found) > REMEMBERED:
            self._found.clear()
        return sorted(self._match(symbol, at, meanings), key=lambda match: -match[0])

    def _match(self, symbol: str, at: int, meanings: Meanings) -> list[Match]:
        readings = self.index.readings.get((symbol, self.kinds[at]))
        if not readings:
            return []
        if (symbol, at) not in self._found:
            self._found[symbol, at] = [
                match
                for seconds, reading in readings
                if seconds & self.seconds[at]
                for match in self._read(reading, at, meanings)
            ]
        return self._found[symbol, at]

    def _read(self, reading: Reading, at: int, meanings: Meanings) -> Iterator[Match]:
        if isinstance(reading, Number):
            if reading.accepts(self.tokens[at]):
                yield at + 1, int(self.tokens[at])
            return
        if isinstance(reading, Phrase):
            end = at + len(reading.tokens)
            ways: list[tuple[int, Slots]] = [(end, {})] if self.tokens[at:end] == reading.tokens else []
        else:
            ways = self._follow(reading, at, meanings)
        for end, slots in ways:
            try:
                value = reading.formula(meanings, slots)
            except NO_SUCH_DAY:
                continue
            yield end, value

    def _follow(self, rule: Rule, start: int, meanings: Meanings) -> list[tuple[int, Slots]]:
        ways: list[tuple[int, Slots]] = [(start, {})]
        for element in rule.elements:
            if element.guard:
                ways = [way for way in ways if self._allows(element, way[0], meanings)]
            else:
                ways = [
                    (end, {**slots, element.slot: value})
                    for at, slots in ways
                    for symbol in element.symbols
                    for end, value in self._match(symbol, at, meanings)
                ] + (ways if element.optional else [])
            if not ways:
                break
        return ways

    def _allows(self, element: Element, at: int, meanings: Meanings) -> bool:
        guard = element.guard or ""
        if guard.startswith("<"):
            holds = any(
                end == at
                for symbol in element.symbols
                for start in range(max(0, at - LOOK_BEHIND), at)
                for end, _ in self._match(symbol, start, meanings)
            )
        else:
            holds = any(
                self._test(symbol, at) if symbol in TESTS else self._match(symbol, at, meanings)
                for symbol in element.symbols
            )
        return holds == guard.endswith("&")

    def _test(self, name: str, at: int) -> bool:
        if at == len(self.tokens):
            return name == END
        start = self.offsets[at][0]
        if name == CAPITAL:
            return self.text[start].isupper()
        if name == START:
            return at == 0
        if name == JOINED:
            return at > 0 and self.offsets[at - 1][1] == start
        return self.tokens[at] in ".,;:!?)。"
