"""Finds where the words of one cutting's passages lie in another cutting of the same text."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import regex
from patiencediff import PatienceSequenceMatcher

from memory.reading.cutting.blocks import FENCE, open_fence
from memory.reading.passages import HEADING_SEPARATOR, Passage

WORD = regex.compile(r"\p{Han}|[[\p{L}\p{N}\p{M}]--\p{Han}]++|\p{Extended_Pictographic}", regex.V1)
ESCAPE = regex.compile(r"\\[nrt]")
TRAILING_MARKS = regex.compile(r"[^\s\p{L}\p{N}]*+")


class Overlap(NamedTuple):
    """A stretch of a new passage's body that an old passage also had."""

    index: int  # type: ignore[assignment]
    start: int
    end: int


def words_in(passage: Passage) -> list[regex.Match[str]]:
    return list(WORD.finditer(ESCAPE.sub("  ", passage.body), len(passage.table_header)))


def overlaps(
    old: Sequence[Passage], new: Sequence[Passage], wanted: Collection[int]
) -> dict[int, list[Overlap]]:
    """Returns, for each of the `wanted` old passages, its stretches in the new ones, in order."""
    old_words = [[word[0] for word in words_in(passage)] for passage in old]
    places = [Overlap(index, *word.span()) for index, passage in enumerate(new) for word in words_in(passage)]
    before = [word for words in old_words for word in words]
    after = [new[place.index].body[place.start : place.end] for place in places]
    blocks = PatienceSequenceMatcher(None, before, after).get_matching_blocks()
    matched = {a + step: b + step for a, b, size in blocks for step in range(size)}
    # Words that moved, as a tool's arguments may, are known by being in no other old passage.
    unmatched, taken, uses = defaultdict(list), set(matched.values()), Counter(before)
    for at, word in enumerate(after):
        if at not in taken:
            unmatched[word].append(at)
    starts, found = [0, *accumulate(map(len, old_words))], {}
    for index in wanted:
        own = [matched[at] for at in range(starts[index], starts[index + 1]) if at in matched]
        own += [
            at
            for word, count in Counter(old_words[index]).items()
            if count == uses[word]
            for at in unmatched[word]
        ]
        stretches: dict[int, Overlap] = {}
        for place in (places[at] for at in sorted(own)):
            stretches[place.index] = stretches.get(place.index, place)._replace(end=place.end)
        found[index] = list(stretches.values())
    return found


def with_old_passages(
    old: Sequence[Passage], new: Sequence[Passage], wanted: Collection[int]
) -> list[Passage]:
    """Returns the new passages, in which the `wanted` old ones stand again with their old edges."""
    cuts: dict[int, list[tuple[Overlap, Passage | None]]] = defaultdict(list)
    unplaced = []
    for index, stretches in sorted(overlaps(old, new, wanted).items()):
        unplaced += [] if stretches else [replace(old[index], continues=False)]
        for stretch in stretches:
            cuts[stretch.index].append((stretch, old[index] if stretch is stretches[0] else None))
    result: list[Passage] = []
    for index, passage in enumerate(new):
        if index - 1 in cuts:
            passage = replace(passage, continues=False)
        result += cut_around(passage, cuts[index]) if index in cuts else [passage]
    return [*result, *unplaced]


def cut_around(passage: Passage, cuts: list[tuple[Overlap, Passage | None]]) -> list[Passage]:
    parts, at = [], len(passage.table_header)
    whole = replace(passage, continues=False, markup=(), gap="\n")
    for stretch, old in sorted(cuts, key=lambda cut: cut[0]):
        parts += remainder(whole, at, stretch.start)
        if old:
            parts.append(replace(whole, body=old.body, label=old.label, speaker=old.speaker, table_header=""))
        marks = TRAILING_MARKS.match(passage.body, stretch.end)
        at = max(at, marks.end() if marks else stretch.end)
    parts += remainder(whole, at, len(passage.body))
    parts[:1] = [replace(first, markup=passage.markup) for first in parts[:1]]
    return parts


def remainder(passage: Passage, start: int, end: int) -> list[Passage]:
    """Returns a stretch of a passage as a passage with whole fences, if it has any words."""
    text = passage.body[start:end].strip("\n")
    if not any(WORD.search(line) for line in text.split("\n") if not FENCE.match(line)):
        return []
    opened = open_fence(passage.body[:start])
    text = f"{opened}\n{text.rstrip()}" if opened else text.strip()
    text += f"\n{fence}" if (fence := open_fence(text)) else ""
    return [replace(passage, body=passage.table_header + text)]


def without_headings(passages: Sequence[Passage], erased: Collection[str]) -> list[Passage]:
    """Takes out the headings that these old passages held, since a heading was then part of a passage."""
    lines = {tuple(WORD.findall(line)) for text in erased for line in text.split("\n")}
    markups = {
        one for passage in passages for one in passage.markup if one.title or one.text.startswith("---\n")
    }
    gone = {one for one in markups if any(words and words in lines for words in lines_of(one.text))}
    titles = {one.title for one in gone} | {" ".join(line[1:]) for line in lines if line[:1] == ("title",)}

    def cleaned(passage: Passage) -> Passage:
        path = [part for part in passage.heading.split(HEADING_SEPARATOR) if not is_among(part, titles)]
        markup = tuple(one for one in passage.markup if one not in gone)
        return replace(passage, heading=HEADING_SEPARATOR.join(path), markup=markup)

    return list(map(cleaned, passages)) if gone else list(passages)


def lines_of(text: str) -> list[tuple[str, ...]]:
    return [tuple(WORD.findall(line)) for line in text.split("\n")]


def is_among(title: str, titles: Collection[str]) -> bool:
    return title in titles or " ".join(WORD.findall(title)) in titles
