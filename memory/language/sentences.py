"""Splits text into sentences, and finds the questions among them."""

from itertools import pairwise

import regex

SENTENCE_END = regex.compile(
    r"(?<![.!?…]|\b(?:Dr|Mr|Mrs|Ms|Prof|St|vs|\p{L}))[.!?…]++[\"'”’)\]]*+\s++|[。！？]++[”’」』）]*+\s*+"
)


def sentences(text: str) -> list[str]:
    return [
        found
        for line in text.splitlines()
        for part in cut_after(SENTENCE_END, line)
        if (found := part.strip())
    ]


def questions(text: str) -> list[str]:
    return [sentence for sentence in sentences(text) if sentence.endswith(("?", "？"))]


def cut_after(pattern: regex.Pattern[str], text: str) -> list[str]:
    edges = [0, *(match.end() for match in pattern.finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(edges) if start < end]
