"""Finds the blocks of a Markdown text with markdown-it-py. Plain text is read as paragraphs."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from textwrap import dedent
from typing import Literal

import regex
from markdown_it import MarkdownIt
from markdown_it.token import Token

from memory.reading.cutting.grouping import groups
from memory.reading.cutting.prose import LONGEST_BLOCK, LONGEST_PROSE
from memory.reading.cutting.source_code import PART, split_code

LONGEST_HEADING = 150
LONGEST_OUTLINE, LONGEST_LABEL = 500, 60  # characters
OUTLINE_LEVEL = 6  # below every heading
TOTAL = regex.compile(r"(?i)(?:total|sum|due|balance|合计|总计|小计|\p{Sc}).{0,30}\d[\d.,]*+ ?\S{0,3}$")
MARKS = "-*_=`~#>|:+^ \t\n\u00a0\u3000"  # of which a rule, or an empty heading or item, is made
BlockKind = Literal["heading", "markup", "prose", "item", "code", "row"]

# reStructuredText underlines a title with tildes or carets, and Markdown would take tildes for a fence.
UNDERLINED = regex.compile(r"(?m)(?<=\A|\n\n)(?P<title>\w[^\n]{0,150}+)\n(?P<line>~{4,}+|\^{4,}+)$")
DECORATION = regex.compile(r"</?[a-zA-Z][^<>]{0,500}+>|!?\[\]\([^)\s]*+\)")
LINK = regex.compile(r"!?\[([^\[\]]*+)\](?:\([^)]*+\)|\[[^\]]*+\])?")
EMPHASIS = regex.compile(r"\*\*|`|\s*\{[:#][^}]*\}$|[¶\u200b]")
FENCE = regex.compile(r"(?m)^[ \t>]*+(?:[-*+] +|\d+[.)] +)?(`{3,}+(?![^\n]*`)|~{3,}+)")


@dataclass(frozen=True, slots=True)
class Block:
    kind: BlockKind
    text: str  # with the blank lines after it
    level: int = 0  # a heading's
    title: str = ""  # a heading's words, or the header of a row's table
    caption: str = ""  # the line above a row's table


@cache
def parser() -> MarkdownIt:
    """Returns a parser of blocks alone. HTML and link definitions are left to be paragraphs."""
    return MarkdownIt("commonmark").enable("table").disable(["inline", "html_block", "reference"])


def blocks_of(text: str, outlines: bool = False) -> list[Block]:
    """Returns the blocks in order. They cover the text, but for the headers that their rows carry.

    With `outlines`, a long list item is cut at its own items, and a short first line is their heading.
    """
    lines = regex.findall(r"[^\n]*+\n|[^\n]++", text)
    tokens = parser().parse(UNDERLINED.sub(lambda match: f"### {match['title']}\n", text))
    parents = outline_parents(tokens, lines) if outlines else {}
    starts = list(block_starts(tokens, lines, parents))
    ends = [*(token.map[0] for token, _ in starts[1:] if token.map), len(lines)]
    blocks: list[Block] = []
    start, open_parents = 0, list[int]()
    for (token, following), end in zip(starts, ends, strict=False):
        while open_parents and start >= open_parents[-1]:
            blocks.append(Block("heading", "", OUTLINE_LEVEL + len(open_parents)))  # it ends the last one
            open_parents.pop()
        own = "".join(lines[start:end])
        if start in parents and token.type == "paragraph_open" and is_a_label(following):
            open_parents.append(parents[start])
            blocks.append(Block("heading", own, OUTLINE_LEVEL + len(open_parents), title_of(following)))
        else:
            blocks += read_block(token, following, lines[start:end])
        start = end
    return blocks


def is_a_label(text: str) -> bool:
    return len(text) <= LONGEST_LABEL and not regex.search(r"\n|[.!?。！？]$", text)


def outline_parents(tokens: Sequence[Token], lines: Sequence[str]) -> dict[int, int]:
    """Returns the first line of each long item that holds a list, with the line after it."""
    found, items, sizes = dict[int, int](), list[list[int]](), list(accumulate(map(len, lines), initial=0))
    for token in tokens:
        if token.type == "list_item_open":
            items.append(token.map or [0, 0])
        elif token.type == "list_item_close":
            items.pop()
        elif token.type.endswith("_list_open") and items:
            start, end = items[-1]
            found |= {start: end} if sizes[min(end, len(lines))] - sizes[start] > LONGEST_OUTLINE else {}
    return found


def block_starts(
    tokens: Sequence[Token], lines: Sequence[str], parents: Container[int]
) -> Iterator[tuple[Token, str]]:
    """Yields each outermost block's token with its inline text. A huge item gives its own blocks."""
    done = 0
    for token, following in zip(tokens, [*tokens[1:], *tokens[-1:]], strict=True):
        if not token.map or token.map[0] < done or token.type.endswith("_list_open"):
            continue
        if token.type == "list_item_open" and token.map[0] in parents:
            continue
        is_container = token.type in ("list_item_open", "blockquote_open")
        if not is_container or sum(map(len, lines[slice(*token.map)])) <= LONGEST_BLOCK:
            done = token.map[1]
            yield token, following.content


def read_block(token: Token, inline: str, lines: list[str]) -> list[Block]:
    text = "".join(lines)
    if token.type == "fence":
        return fenced(token, text)
    if token.type == "table_open" and len(rows := [line for line in lines if line.strip()]) > 2:
        header = "".join(rows[:2])
        rows[-1] += text[len(text.rstrip()) :].partition("\n")[2]
        return [Block("row", row, title=header) for row in rows[2:]]
    if not DECORATION.sub("", text).strip(MARKS):
        return [Block("markup", text)]
    if token.type == "heading_open" and token.markup in "=-" and TOTAL.search(inline[-100:]):
        return [Block("prose", text)]  # a receipt's line, above a rule
    if token.type == "heading_open" and len(inline) <= LONGEST_HEADING and "\n" not in inline:
        return [Block("heading", text, int(token.tag[1]), title_of(inline))]
    if token.type == "list_item_open":
        return [Block("item", closed(text))]
    if FENCE.search(text):  # in a quotation, or indented under a directive
        return [Block("code", closed(text))] if len(text) <= LONGEST_BLOCK else blocks_of_indented(text)
    if token.type == "code_block" and (len(text) <= LONGEST_PROSE or "\n\n" not in text.strip()):
        return [Block("code" if len(text) <= LONGEST_BLOCK else "prose", text)]
    return blocks_of_indented(text) if token.type == "code_block" else [Block("prose", text)]


def title_of(markdown: str) -> str:
    return " ".join(EMPHASIS.sub("", LINK.sub(r"\1", DECORATION.sub("", markdown))).split())


def blocks_of_indented(text: str) -> list[Block]:
    """Reads a long indented block, which may be a listing or the indented paragraphs of a plain text."""
    if FENCE.search(text):
        return blocks_of(plain) if (plain := dedent(text)) != text else [Block("prose", text)]
    if 2 * len(regex.findall(r"[.!?。]\n\s*\n", text)) > len(regex.findall(r"\n\s*\n", text)):
        return [Block("prose", part) for part in regex.split(r"(?<=\n\n)(?=[ \t]*+\S)", text)]
    parts = [text] if len(text) <= LONGEST_BLOCK else code_parts(text)
    return [Block("code", part) for part in parts]


def fenced(token: Token, text: str) -> list[Block]:
    """Returns a fenced block whole, or past the limit as parts that each have their own fences."""
    if not token.content.strip():
        return [Block("markup", text)]
    if len(text) <= LONGEST_BLOCK:
        return [Block("code", closed(text))]
    opening = f"{token.markup}{token.info[:LONGEST_HEADING]}\n"
    parts = (part.rstrip().lstrip("\n") for part in code_parts(token.content))
    return [Block("code", f"{opening}{part}\n{token.markup}\n\n") for part in parts if part]


def code_parts(code: str) -> list[str]:
    parts = [definition.text for definition in split_code(code)]
    return ["".join(parts[group]) for group in groups(parts, list(map(len, parts)), PART)]


def open_fence(text: str) -> str:
    """Returns the fence that the text leaves open, or an empty string."""
    opened = ""
    for fence in FENCE.findall(text):
        if not opened:
            opened = fence
        elif fence.startswith(opened):
            opened = ""
    return opened


def closed(text: str) -> str:
    """Returns the text with a closing fence, if its writer left that out."""
    return f"{text.rstrip()}\n{fence}\n\n" if (fence := open_fence(text)) else text
