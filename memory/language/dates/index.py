"""Indexes rules by the two tokens each can start with, which rules out nearly all of them at a glance."""

from collections.abc import Iterable, Mapping

from .notation import Number, Phrase, Reading
from .tokens import kind

# Sets of token kinds are bit masks. This bit means that a match can be one token long.
ENDS = 1

Openings = dict[str, int]  # For each kind of first token, the kinds that can come second.


class Index:
    """An index of one language's rules by the first two tokens that each can match.

    A symbol that the language does not define matches nothing.
    """

    def __init__(self, symbols: Mapping[str, list[Reading]]) -> None:
        self.symbols = symbols
        self.bits: dict[str, int] = {}
        self.openings: dict[str, Openings] = {}
        self.readings: dict[tuple[str, str], list[tuple[int, Reading]]] = {}
        for symbol in symbols:
            self._of_symbol(symbol)

    def _of_symbol(self, symbol: str) -> Openings:
        if symbol not in self.openings:
            merged: Openings = {}
            for reading in self.symbols.get(symbol, ()):
                for first, seconds in self._of_reading(reading).items():
                    merged[first] = merged.get(first, 0) | seconds
                    self.readings.setdefault((symbol, first), []).append((seconds, reading))
            self.openings[symbol] = merged
        return self.openings[symbol]

    def _of_reading(self, reading: Reading) -> Openings:
        if isinstance(reading, Number):
            return {kind("0" * size): ENDS for size in range(len(reading.low), len(reading.high) + 1)}
        if isinstance(reading, Phrase):
            first, *rest = map(kind, reading.tokens)
            return {first: self._mask(rest[:1]) or ENDS}
        found: Openings = {}
        at_start = True
        for element in (each for each in reading.elements if not each.guard):
            choices = [self._of_symbol(symbol) for symbol in element.symbols]
            if short := [first for first, seconds in found.items() if seconds & ENDS]:
                following = self._mask(first for choice in choices for first in choice)
                for first in short:
                    found[first] = (found[first] if element.optional else found[first] & ~ENDS) | following
            if at_start:
                for first, seconds in (item for choice in choices for item in choice.items()):
                    found[first] = found.get(first, 0) | seconds
                at_start = element.optional
        return found

    def _mask(self, kinds: Iterable[str]) -> int:
        return sum(self.bits.setdefault(each, 2 << len(self.bits)) for each in set(kinds))
