"""Cuts running text at sentence ends, and never inside a URL, an identifier or inline code."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import regex

from memory.language.sentences import SENTENCE_END
from memory.language.tokens import count_tokens
from memory.reading.cutting.grouping import groups

TURN_TOKENS = 200  # well inside the default model's window of 512, and cheap to return whole
PROSE_TOKENS = 60  # few enough sentences that one on another subject still shows in the vector
LONGEST_PROSE = 1000  # characters, for text that is mostly spaces
LONGEST_BLOCK = 6000  # characters of a code block, a list item or a URL that stay whole

# Where text may be cut, best first. A cut falls after the match.
BREAKS = (
    SENTENCE_END,
    regex.compile(r"\n\s*+"),
    regex.compile(r"[,;:]\s++|[，；、：]"),
    regex.compile(r"\s++"),
    regex.compile(r"[^\p{L}\p{N}\p{M}_-]"),
    regex.compile(r"(?s).{48}"),
)
UNBROKEN = regex.compile(
    r"`[^`\n]{1,300}+`|\[[^\[\]]{1,300}+\]\([^\s)]{1,2000}+\)|https?://[^\s，。；）]++|[!-~]{2,}+"
)


def fits(text: str, room: int) -> bool:
    return len(text) <= LONGEST_PROSE and count_tokens(text) <= room


def size_of(text: str, room: int) -> int:
    return max(count_tokens(text), -(-len(text) * room // LONGEST_PROSE))


def split_prose(text: str, room: int, level: int = 0) -> Iterator[str]:
    """Splits text into pieces of about `room` tokens, at the best kind of break that makes them fit.

    A sentence stays whole up to TURN_TOKENS. Joined together, the pieces give the text back.
    """
    if level == len(BREAKS) or fits(text, max(room, TURN_TOKENS) if level and "\n" not in text else room):
        yield text
        return
    parts = cut_between_words(BREAKS[level], text)
    if level == 1 and fits(text, TURN_TOKENS) and is_wrapped(parts):
        yield text
        return
    sizes = [size_of(part, room) for part in parts]
    for group in groups(parts, sizes, room):
        joined = "".join(parts[group])
        yield from split_prose(joined, room, level + 1) if sizes[group.start] > room else [joined]


def is_wrapped(lines: list[str]) -> bool:
    """Returns whether the lines are one sentence that was wrapped, and not a line for each thing."""
    return 2 * sum(line[0].islower() for line in lines[1:]) >= len(lines) - 1


def cut_between_words(pattern: regex.Pattern[str], text: str) -> list[str]:
    whole = [match.span() for match in UNBROKEN.finditer(text) if len(match[0]) <= LONGEST_BLOCK]

    def is_free(place: int) -> bool:
        before = bisect_left(whole, (place, 0))
        return not before or whole[before - 1][1] <= place

    edges = [0, *filter(is_free, (match.end() for match in pattern.finditer(text))), len(text)]
    return [text[start:end] for start, end in pairwise(edges) if start < end]


def split_lines(text: str, characters: int) -> Iterator[str]:
    """Splits text at line ends into pieces of at most so many characters. Only a huge line is cut inside."""
    lines = regex.findall(r"[^\n]*+\n\s*\n|[^\n]*+\n|[^\n]++", text)
    for group in groups(lines, list(map(len, lines)), characters):
        joined = "".join(lines[group])
        yield from split_prose(joined, TURN_TOKENS) if len(joined) > LONGEST_BLOCK else [joined]
