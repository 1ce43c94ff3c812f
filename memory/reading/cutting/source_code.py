"""Cuts source and configuration files at their definitions, which it finds by indentation."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

import regex
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, String, is_token_subtype

from memory.language.lexicon import words
from memory.reading.cutting.grouping import groups
from memory.reading.cutting.prose import LONGEST_BLOCK, split_lines

SUFFIXES = words("""
    .py .pyi .js .jsx .mjs .cjs .ts .tsx .vue .svelte .go .rs .java .kt .kts .scala .swift .c .h .cc .cpp .hpp
    .cs .m .rb .php .pl .lua .r .jl .dart .ex .exs .erl .hs .clj .zig .sh .bash .zsh .ps1 .sql .graphql .proto
    .css .scss .less .xml .yaml .yml .toml .ini .cfg .conf .properties .tf .hcl .gradle .cmake .mk .nix
""")
NAMES = frozenset(["dockerfile", "makefile", "gemfile", "rakefile", "justfile", "jenkinsfile"])

SMALL = 80  # characters; shorter neighbours, such as imports and constants, share a passage
SHARED = 600
LARGE_CONTAINER = 1200  # a larger class or mapping is cut at its members
PART = 2000  # of a definition that is longer than LONGEST_BLOCK
MAX_DEPTH = 6
LONGEST_TITLE = 80

CONTINUATION = regex.compile(r"[)\]}{.,?&|]|</|(?:end|else|elif|except|finally|catch|fi|done|esac|where)\b")
PREAMBLE = regex.compile(r"@|#(?!include|define|endif)|//|/\*|\*|--|;|<!--|template\b|\[[A-Z]\w*(?:\(.*)?\]$")
DEFINITION = regex.compile(
    r"(?:\w+ ){0,3}(?:def|fn|func|function|class|struct|enum|interface|impl|trait|type)\b|(?i:create )"
)
CONTAINER = regex.compile(
    r"(?:\w+ ){0,4}(?:class|impl|interface|module|defmodule|namespace|object|trait|extension)\b"
    r"|[\w.\"'-]+:$|<\w"
)
SECTION = regex.compile(r"\[[^\n=,]+\]$")
CODE_LINE = regex.compile(
    r"[{};]$|^[)\]}]|^(?:def|class|if|elif|else|for|while|try|except|finally|with|async)\b.*:$"
    r"|^(?:import|from|return|package|use|let|const|var|export|#include)\b[^.]*[\w.]*[^.]$"
    r"|^[\w.\[\]]+ ?[-+*:]?= ?[^;]*[^.;!?。]$|^[\w.]+\(.*[)(,]$|^(?:- )?[a-z_][\w.-]*:(?: \S+)?$"
)


class Definition(NamedTuple):
    text: str
    inside: tuple[str, ...]  # the first lines of the classes or keys that hold it


def is_source_file(name: str) -> bool:
    path = PurePosixPath(name.lower())
    return path.suffix in SUFFIXES or path.name in NAMES


def looks_like_code(text: str) -> bool:
    """Returns whether most lines of a text with no fence are code or configuration."""
    lines = [line.strip()[:300] for line in text[:20_000].split("\n") if line.strip()]
    lines = [line for line in lines if not line.startswith(("#", "//"))]
    if len(lines) < 3 or "```" in text:
        return False
    return 5 * sum(bool(CODE_LINE.search(line)) for line in lines) >= 3 * len(lines)


def split_code(text: str, file_name: str = "") -> Iterator[Definition]:
    """Yields the definitions in order. Joined together, they give the text back."""
    lines = regex.findall(r"[^\n]*+\n|[^\n]++", text)
    return Source(lines, lines_inside_strings(text, file_name)).definitions(range(len(lines)), ())


def lines_inside_strings(text: str, file_name: str) -> set[int]:
    """Returns the lines that begin inside a string or a comment, whose indentation means nothing."""
    if not file_name or not (lexer := find_lexer_class_for_filename(file_name)):
        return set()
    inside, line, was_open = set(), 0, False
    for _, kind, value in lexer().get_tokens_unprocessed(text):
        is_text = is_token_subtype(kind, String) or is_token_subtype(kind, Comment.Multiline)
        if was_open and is_text:
            inside.add(line)
        if is_text:
            inside.update(range(line + 1, line + 1 + value[:-1].count("\n")))
        line += value.count("\n")
        was_open = is_text and value.endswith("\n") if value else was_open
    return inside


class Source:
    def __init__(self, lines: list[str], quoted: set[int]) -> None:
        self.lines, self.quoted = lines, quoted
        self.bare = [line.strip()[:300] for line in lines]
        self.indents = [len(line) - len(line.lstrip()) for line in lines]

    def definitions(
        self, span: range, inside: tuple[str, ...], body: int | None = None
    ) -> Iterator[Definition]:
        """Yields the definitions among some lines. Those before line `body` go with the first."""
        starts = self.starts(range(span.start if body is None else body, span.stop), body is not None)
        spans = [range(*pair) for pair in pairwise([span.start, *starts, span.stop]) if pair[0] < pair[1]]
        texts = ["".join(self.lines[one.start : one.stop]) for one in spans]
        sizes = [len(text) if len(text) < SMALL else SHARED + 1 for text in texts]
        for group in groups(texts, sizes, SHARED):
            text, own = "".join(texts[group]), spans[group.start]
            first = next(
                (n for n in own if self.is_statement(n) and not PREAMBLE.match(self.bare[n])), own[0]
            )
            title = self.bare[first].rstrip(":{( ")[:LONGEST_TITLE]
            is_large = len(text) > (LARGE_CONTAINER if CONTAINER.match(self.bare[first]) else LONGEST_BLOCK)
            if is_large and len(inside) < MAX_DEPTH and (body is None or first >= body):
                yield from self.definitions(own, (*inside, title), first + 1)
            elif len(text) > LONGEST_BLOCK:
                yield from (Definition(part, inside) for part in split_lines(text, PART))
            else:
                yield Definition(text, inside)

    def is_statement(self, line: int) -> bool:
        return bool(self.bare[line]) and line not in self.quoted and not CONTINUATION.match(self.bare[line])

    def starts(self, span: range, is_body: bool) -> list[int]:
        """Returns the lines where a definition begins, with the comments and decorators above it."""
        statements = [n for n in span if self.is_statement(n)]
        code = [n for n in statements if not PREAMBLE.match(self.bare[n])]
        outermost = min((self.indents[n] for n in code), default=0)
        sections = [n for n in statements if not self.indents[n] and SECTION.match(self.bare[n])]
        if not is_body and len(sections) > 1 and not any(DEFINITION.match(self.bare[n]) for n in code):
            openings = sections
        else:
            openings = [n for n in code if self.indents[n] == outermost]
        found = []
        for opening in openings:
            start = opening
            while start > span.start and self.is_preamble(start - 1, self.indents[opening]):
                start -= 1
            follows_a_block = not self.is_statement(start - 1) or self.indents[start - 1] > outermost
            if start > span.start and (
                follows_a_block or openings is sections or DEFINITION.match(self.bare[opening])
            ):
                found.append(start)
        return sorted(set(found))

    def is_preamble(self, line: int, indent: int) -> bool:
        is_comment = bool(PREAMBLE.match(self.bare[line])) and not (
            not indent and SECTION.match(self.bare[line])
        )
        return is_comment and self.indents[line] <= indent + 1
