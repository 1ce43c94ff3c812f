"""Gathers the blocks of a Markdown text into pieces, each under its headings."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import regex

from memory.language.tokens import count_tokens
from memory.reading.cutting.blocks import Block, blocks_of, title_of
from memory.reading.cutting.grouping import groups
from memory.reading.cutting.prose import LONGEST_BLOCK, PROSE_TOKENS, TURN_TOKENS, fits, size_of, split_prose
from memory.reading.passages import Markup

TITLE_TOKENS = 12  # a shorter line with no full stop is a title for what follows it
ENDS_SENTENCE = regex.compile(r"(?r)[.!?。！？]\W{0,3}\Z")
INTRODUCES = regex.compile(r"(?r)[:：][*_\s]*\Z")
CAPTION = regex.compile(r"(?:[^\n]{1,60}[:：]|\*\*[^\n]{1,60})[*\s]*(?<=[:：*]\s*)")
TABLE_ROW = regex.compile(r"[^=;\n]{1,200}+= [^\n]*; [^=;\n]{1,200}+= [^\n]*+\s*+")  # from a spreadsheet


@dataclass(frozen=True, slots=True)
class Piece:
    text: str  # with the white space after it
    heading: tuple[str, ...] = ()
    markup: tuple[Markup, ...] = ()
    table_header: str = ""


def split_markdown(text: str, room: int, is_speech: bool) -> Iterator[Piece]:
    """Cuts a text along its structure.

    In a document each paragraph and each table row is a piece. In a message, neighbours share a piece.
    """
    path: list[Block] = []
    markup: list[Markup] = []
    for is_markup, run in groupby(
        blocks_of(text, not is_speech), lambda block: block.kind in ("heading", "markup")
    ):
        if is_markup:
            for block in run:
                markup += [Markup(block.text, block.title)] if block.text else []
                if block.kind == "heading":
                    path = [*(above for above in path if above.level < block.level), block]
            continue
        parts = [part for block in with_introductions(list(run)) for part in parts_of(block, room)]
        for piece in gathered(parts, room, is_speech):
            titles = (*(heading.title for heading in path), *piece.heading)
            yield replace(piece, heading=titles, markup=(*markup, *piece.markup))
            markup = []


def with_introductions(blocks: list[Block]) -> Iterator[Block]:
    """Joins a short title, or a line that ends in a colon, with the block that it introduces.

    Above a table, a short one becomes a caption, which heads every row.
    """
    waiting: Block | None = None
    caption = ""
    for block in blocks:
        if waiting and block.kind != "row":
            yield replace(block, text=waiting.text + block.text)
            waiting = None
            continue
        if waiting and CAPTION.fullmatch(waiting.text):
            caption = waiting.text
        elif waiting:
            yield waiting
        caption = caption if block.kind == "row" else ""
        waiting = block if introduces(block) else None
        if not waiting:
            yield replace(block, caption=caption)
    if waiting:
        yield waiting


def introduces(block: Block) -> bool:
    if block.kind != "prose" or not fits(block.text, PROSE_TOKENS):
        return False
    is_title = count_tokens(block.text) <= TITLE_TOKENS and not ENDS_SENTENCE.search(block.text.rstrip())
    return is_title or bool(INTRODUCES.search(block.text))


def parts_of(block: Block, room: int) -> list[Block]:
    if block.kind == "prose" and fits(block.text, TURN_TOKENS) and TABLE_ROW.fullmatch(block.text):
        return [block]
    if block.kind == "prose" or (block.kind == "row" and len(block.text) > LONGEST_BLOCK):
        return [
            replace(block, text=part) for part in without_scraps(split_prose(block.text, room), is_wordless)
        ]
    return [block]


def gathered(parts: list[Block], room: int, is_speech: bool) -> Iterator[Piece]:
    def company(part: Block) -> object:
        """Returns what a part must have in common with its neighbour to share a piece."""
        if is_speech:
            return part.title
        return "list" if part.kind == "item" else id(part)

    for _, run in groupby(parts, company):
        blocks = list(run)
        texts, header = [block.text for block in blocks], blocks[0].title
        title = title_of(blocks[0].caption).strip(":： ")
        markup = (Markup(blocks[0].caption, title),) if title else ()
        joined = [
            "".join(texts[group]) for group in groups(texts, [size_of(text, room) for text in texts], room)
        ]
        for text in joined if header or not is_speech else without_scraps(joined, is_short):
            yield Piece(header + text, (title,) if title else (), markup, header)
            markup = ()


def is_short(text: str) -> bool:
    return fits(text, TITLE_TOKENS)


def is_wordless(text: str) -> bool:
    return not any(map(str.isalnum, text))


def without_scraps(texts: Iterable[str], is_scrap: Callable[[str], bool]) -> list[str]:
    """Joins each text that would make no sense alone to the one before it or, at the start, after it."""
    joined: list[str] = []
    for text in texts:
        if joined and (is_scrap(text) or is_scrap(joined[-1])) and len(joined[-1]) < LONGEST_BLOCK:
            joined[-1] += text
        else:
            joined.append(text)
    return joined
