"""Parses the words and patterns of a language file. docs/dates.md describes the notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .formulas import Formula, compile_formula
from .tokens import fold, split

CAPITAL, JOINED, START, END = TESTS = ("Capital", "Joined", "Start", "End")

_GROUP = re.compile(r"\(([^()]*)\)")
_ELEMENT = re.compile(r"(?P<guard><?[!&])?(?:\{(?:(?P<slot>\w+):)?(?P<symbols>\S+)\}|(?P<words>\S+?))(\?)?")
_NUMBER = re.compile(r"([0-9]+)\.\.([0-9]+)")


@dataclass(frozen=True)
class Element:
    """One step of a pattern. A guard (`&` is next, `!` is not; `<&`, `<!` look back) takes no token."""

    symbols: tuple[str, ...]
    slot: str
    optional: bool
    guard: str | None


@dataclass(frozen=True)
class Rule:
    elements: tuple[Element, ...]
    formula: Formula


@dataclass(frozen=True)
class Phrase:
    tokens: list[str]
    formula: Formula


@dataclass(frozen=True)
class Number:
    """A pattern for a number from `low` to `high`. `00..99` needs two digits, and `1..31` one or two."""

    low: str
    high: str

    def accepts(self, token: str) -> bool:
        return len(self.low) <= len(token) <= len(self.high) and int(self.low) <= int(token) <= int(self.high)


Reading = Rule | Phrase | Number


def parse_words(entry: str | list[str] | dict[str, str | int]) -> Iterator[Phrase]:
    """Yields a phrase for each spelling in a `words` entry of a language file.

    A string holds words without a value, a list numbers them from 1, and a table gives each a formula.
    """
    if isinstance(entry, str):
        entry = {entry: "None"}
    elif isinstance(entry, list):
        entry = {words: number for number, words in enumerate(entry, 1)}
    for words, formula in entry.items():
        for phrase in filter(str.strip, words.split(",")):
            for spelling in _spellings(phrase):
                yield Phrase(split(fold(spelling)), compile_formula(formula))


def _spellings(phrase: str) -> list[str]:
    """Expands the alternatives in a phrase: `week(s|)` gives "weeks" and "week"."""
    group = _GROUP.search(phrase)
    if not group:
        return [phrase]
    head, tail = phrase[: group.start()], phrase[group.end() :]
    return [spelling for choice in group[1].split("|") for spelling in _spellings(head + choice + tail)]


def parse_element(text: str, symbols: dict[str, list[Reading]]) -> Element:
    """Parses one element of a pattern.

    Literal words and ranges of digits become symbols of their own, which are added to `symbols`.
    """
    match = _ELEMENT.fullmatch(text)
    if not match:
        raise SyntaxError(f"not a pattern element: {text}")
    if words := match["words"]:
        names: tuple[str, ...] = (f"'{words}'",)
        spellings = words.replace("_", " ").split("|")
        symbols[names[0]] = [Phrase(split(fold(spelling)), compile_formula("None")) for spelling in spellings]
    else:
        names = tuple(match["symbols"].split("|"))
        for name in names:
            if bounds := _NUMBER.fullmatch(name):
                symbols[name] = [Number(*bounds.groups())]
    return Element(names, match["slot"] or names[0], optional=bool(match[5]), guard=match["guard"])
