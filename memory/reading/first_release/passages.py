"""Splits turns into passages: verbatim pieces, each small enough to embed whole, each naming its speaker."""

from collections.abc import Iterator

import regex

from memory.language.sentences import SENTENCE_END, cut_after
from memory.language.tokens import count_tokens
from memory.reading.cutting.grouping import groups
from memory.reading.first_release.turns import Turn
from memory.reading.messages import role_of
from memory.reading.passages import Passage

TURN_TOKENS = 200  # well inside the default model's window of 512, and cheap to return whole
PROSE_TOKENS = 60  # few enough sentences that one on another subject still shows in the vector
HEADING_TOKENS = 12
LONGEST_WORD = 48
LONGEST_PASSAGE = 1000  # characters, for text that is mostly spaces

# Where text may be cut, best first. A cut falls after the match.
BREAKS = (
    SENTENCE_END,
    regex.compile(r"\n\s*+"),
    regex.compile(r"[,;:]\s++|[，；、：]"),
    regex.compile(r"\s++"),
    regex.compile(r"[^\p{L}\p{N}\p{M}_-]"),
    regex.compile(rf"(?s).{{{LONGEST_WORD}}}"),
)
PARAGRAPH_BREAK = regex.compile(r"\n[ \t]*+\n\s*+")
ENDS_SENTENCE = regex.compile(r"(?r)[.!?。！？]\W{0,3}\Z")


def split_turn(turn: Turn) -> Iterator[Passage]:
    if turn.speaker:
        room = max(TURN_TOKENS - count_tokens(turn.label), LONGEST_WORD)
        pieces = list(split(turn.body, room))
    else:
        pieces = [piece for paragraph in paragraphs(turn.body) for piece in split(paragraph, PROSE_TOKENS)]
    gap, continues = "\n", False
    for piece in pieces:
        body = piece.rstrip()
        if body or len(pieces) == 1:
            yield Passage(body, turn.label, turn.speaker, turn.time, gap, continues, role_of(turn.speaker))
            gap, continues = piece[len(body) :], True


def paragraphs(text: str) -> Iterator[str]:
    """Yields a text's paragraphs, keeping a heading with the paragraph under it."""
    heading = ""
    for paragraph in cut_after(PARAGRAPH_BREAK, text):
        short = len(paragraph) < LONGEST_PASSAGE and count_tokens(paragraph) <= HEADING_TOKENS
        if short and not heading and not ENDS_SENTENCE.search(paragraph.rstrip()):
            heading = paragraph
        else:
            yield heading + paragraph
            heading = ""
    if heading:
        yield heading


def split(text: str, room: int, level: int = 0) -> Iterator[str]:
    """Splits text into pieces of at most `room` tokens, at the best kind of break that makes them fit.

    Joined together, the pieces give the text back.
    """
    if level == len(BREAKS) or (len(text) <= LONGEST_PASSAGE and count_tokens(text) <= room):
        yield text
        return
    parts = cut_after(BREAKS[level], text)
    sizes = [max(count_tokens(part), -(-len(part) * room // LONGEST_PASSAGE)) for part in parts]
    for group in groups(parts, sizes, room):
        joined = "".join(parts[group])
        yield from split(joined, room, level + 1) if sizes[group.start] > room else [joined]
