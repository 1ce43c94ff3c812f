"""Keeps the useful part of a tool's output: how it starts and ends, its errors, and its unusual lines."""

from collections import Counter
from collections.abc import Iterator

import regex

from memory.reading.cutting.prose import LONGEST_PROSE, TURN_TOKENS, split_lines, split_prose

KEPT = 2500  # characters of one output
EDGE_LINES = 3
EDGE_CHARACTERS = 250  # for each end
LONGEST_LINE = 400
OMISSION = "…\n"
TROUBLE = regex.compile(
    r"(?i)error|exception|fail|fatal|panic|traceback|denied|refused|timed? ?out|not found|warn|错误|失败|异常"
)
VARYING = regex.compile(r"[\da-f]*+(?<=\d[a-f]{0,8})|\d++")  # counters, times and hashes
WORD = regex.compile(r"\p{Han}|\p{L}{2,}")
FENCE_LINE = regex.compile(r"(?m)^[ \t]*(?:```|~~~).*\n?")
TERMINAL_COLOUR = regex.compile(r"\x1b\[[\d;?]*[A-Za-z]")


def split_output(text: str) -> list[str]:
    text = TERMINAL_COLOUR.sub("", text)
    if len(text) <= LONGEST_PROSE:
        return [text]
    text = FENCE_LINE.sub("", text)  # a part must not hold half of a pair
    return list(split_lines(text if len(text) <= KEPT else shortened(text), LONGEST_PROSE))


def shortened(text: str) -> str:
    lines = list(short_lines(text))
    chosen = {*edge(lines, range(len(lines))), *edge(lines, range(len(lines) - 1, -1, -1))}
    room = KEPT - sum(len(lines[index]) for index in chosen)
    for index in by_interest(lines):
        if index not in chosen and len(lines[index]) <= room:
            chosen.add(index)
            room -= len(lines[index]) + len(OMISSION)
    return "".join(
        (OMISSION if index and index - 1 not in chosen else "") + lines[index] + "\n"
        for index in sorted(chosen)
    )


def short_lines(text: str) -> Iterator[str]:
    for line in text.split("\n"):
        parts = [line] if len(line) <= LONGEST_LINE else split_prose(line, TURN_TOKENS // 4)
        yield from (part.rstrip()[:LONGEST_LINE] for part in parts if part.strip())


def edge(lines: list[str], inward: range) -> Iterator[int]:
    size = 0
    for index in inward[:EDGE_LINES]:
        if size < EDGE_CHARACTERS:
            size += len(lines[index])
            yield index


def by_interest(lines: list[str]) -> list[int]:
    """Returns one line of each pattern: errors first, and then those with the rarest words."""
    first_of_pattern: dict[str, int] = {}
    for index, line in enumerate(lines):
        first_of_pattern.setdefault(VARYING.sub("", line), index)
    words = [set(WORD.findall(line.lower())) for line in lines]
    uses = Counter(word for own in words for word in own)

    def interest(index: int) -> float:
        rarity = sum(1 / uses[word] for word in words[index])
        return rarity + (10 if TROUBLE.search(lines[index]) else 0)

    return sorted(first_of_pattern.values(), key=interest, reverse=True)
