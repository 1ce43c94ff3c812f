"""Writes a text again from some of its passages, so that it holds no words but theirs and their headings."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from memory.reading.formats.speakers import LABEL
from memory.reading.messages import Message, json_lines, role_of
from memory.reading.passages import Markup, Passage


def without(passages: Sequence[Passage], left_out: Collection[int]) -> list[Passage]:
    """Returns the passages except those at the `left_out` indexes.

    A passage that follows a removed one names its speaker again, and takes over the headings above it. A
    heading with nothing left under it goes.
    """
    kept: list[Passage] = []
    carried: list[Markup] = []
    for index, passage in enumerate(passages):
        if index in left_out:
            carried += passage.markup
            continue
        if index - 1 in left_out:
            above = [
                one
                for one in carried
                if one.text.startswith(("---\n", "+++\n")) or stands_under(passage, one)
            ]
            is_row = passage.table_header and not passage.markup
            gap = "\n" if passage.speaker or is_row or not kept else "\n\n"
            passage, carried = (
                replace(passage, continues=False, gap=gap, markup=(*above, *passage.markup)),
                [],
            )
        kept.append(passage)
    return kept


def without_turns(content: str, nearby: Sequence[Passage], texts: Collection[str]) -> str | None:
    """Cuts whole turns out of a plain transcript, without reading the rest of it.

    `nearby` has every passage with one of the texts, and some others. It returns None unless each of those
    stands in the content by itself, from the start of a line to the next turn.
    """
    leaving = Counter(passage.text for passage in nearby if passage.text in texts)
    labels = tuple({passage.label for passage in nearby if passage.speaker and passage.label})
    is_plain = LABEL.match(content) and not any(one.heading for one in nearby)
    if not is_plain or not all(text.startswith(labels) for text in leaving):
        return None
    content = f"\n{content.rstrip()}\n{labels[0]}"
    for text, count in leaving.items():
        before, *others = content.split(f"\n{text}")
        if len(others) != count or not all(
            other[:1] == "\n" and other.lstrip("\n").startswith(labels) for other in others
        ):
            return None
        content = before + "".join(others)
    return content.removesuffix(labels[0]).strip()


def stands_under(passage: Passage, markup: Markup) -> bool:
    return bool(markup.title) and f" > {markup.title} > " in f" > {passage.heading} > "


def written(passages: Sequence[Passage], is_plain: bool) -> str:
    """Returns the passages as plain text or, where that would lose times, roles or edges, as JSON Lines."""
    messages = list(messages_of(passages))
    if not is_plain and any(
        one.time or one.role != role_of(one.speaker) or "\n" in one.text for one in messages if one.speaker
    ):
        return json_lines(messages)
    parts = [("\n" if one.speaker else "\n\n") + one.label + one.text for one in messages]
    return "".join(parts).strip()


def messages_of(passages: Sequence[Passage]) -> Iterator[Message]:
    starts = [
        n for n, one in enumerate(passages) if not n or not (one.continues or shares_a_table(passages, n))
    ]
    for start, end in zip(starts, [*starts[1:], len(passages)], strict=False):
        first, parts = passages[start], []
        for index in range(start, end):
            passage = passages[index]
            body = (
                passage.body.removeprefix(passage.table_header)
                if shares_a_table(passages, index)
                else passage.body
            )
            parts += [passage.gap if index > start else "", *(one.text for one in passage.markup), body]
        yield Message("".join(parts), first.speaker, first.role, first.time, label=first.label)


def shares_a_table(passages: Sequence[Passage], index: int) -> bool:
    passage, before = passages[index], passages[index - 1]
    same = (
        passage.table_header and passage.table_header == before.table_header and passage.label == before.label
    )
    return bool(index and same and not passage.markup and passage.gap.count("\n") == 1)
