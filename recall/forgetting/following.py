"""Finds the replies and later turns that go on about something without naming it again.

Nothing shows that surely. A person reads the list first, so a turn is offered unless the subject has changed.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import regex
from django.db.models import Q, QuerySet

from memory.db.sql import among
from memory.language.content import content_of
from memory.language.terms import HAN
from memory.models import Bank, MemoryUnit, Origin
from memory.reading.chunking import without_label
from memory.tag_rules import TagRule
from memory.understanding.sentences import Sentence, sentences_from
from recall.forgetting.naming import Reason, has_any, parts_of

LATER_TURNS, LATER_PASSAGES = 6, 60
PERSON = r"s?he|her|hers|him|his|sie|ihre?|ihm|ihn|elle|lui|ella|él|она|он|её|его"
NAMES_NOBODY = regex.compile(rf"(?i)\b(?:{PERSON})\b|(?<!其)[他她]|彼")
REFERS_BACK = regex.compile(
    rf"(?i)\b(?:{PERSON}|it|its|that|those|they|them|their|again|then|since|afterwards|es|das|ça|eso|это)\b"
    r"|(?<!其)[他她它]|那|这[件事个样]|当时|后来|之后|それ|その"
)
OF_THE_BODY = {"health", "medicine"}  # topics that are one subject
BY_THE_ASSISTANT = ("assistant", "tool")


class Passage(NamedTuple):
    pk: int
    document: int
    speaker: str
    role: str
    heading: str
    text: str
    asking: float
    sentences: list[dict] | None

    @property
    def body(self) -> str:
        return without_label(self.text, self.speaker)

    @property
    def read(self) -> Sequence[Sentence]:
        return sentences_from(self.sentences)


def going_on(
    within: QuerySet[MemoryUnit], matched: Sequence[int], names: Sequence[str]
) -> dict[int, dict[int, Reason]]:
    """Returns, for a matched passage, the others that come with it."""
    passages, wanted = within.filter(origin=Origin.PASSAGE), set(matched)
    documents = set(passages.filter(pk__in=among(matched)).values_list("document", flat=True))
    rows = passages.filter(document__in=among(documents)).order_by("document", "position")
    found: dict[int, dict[int, Reason]] = defaultdict(dict)
    short_names = parts_of(names)
    for _, run in groupby(
        map(Passage._make, rows.values_list(*Passage._fields).iterator(2000)), lambda one: one.document
    ):
        own = list(run)
        first = next((one.pk for one in own if one.pk in wanted), 0)
        for at, passage in enumerate(own):
            if passage.pk in wanted:
                found[passage.pk] |= dict(after(passage, own[at + 1 : at + LATER_PASSAGES], wanted))
            elif short_names and has_any(short_names, passage.text):
                found[first].setdefault(passage.pk, "follows")
                found[first] |= dict(after(passage, own[at + 1 : at + LATER_PASSAGES], wanted))
    return found


def after(start: Passage, later: Sequence[Passage], matched: set[int]) -> Iterator[tuple[int, Reason]]:
    thread, turns = [start], 0
    for passage in later:
        if passage.pk in matched or (passage.heading != start.heading and not passage.speaker):
            return
        if passage.role in BY_THE_ASSISTANT and (turns or start.role not in BY_THE_ASSISTANT):
            yield passage.pk, "reply"
        elif turns < LATER_TURNS and goes_on(passage, thread):
            turns += 1
            yield passage.pk, "follows"
        else:
            return
        thread.append(passage)


def goes_on(passage: Passage, thread: Sequence[Passage]) -> bool:
    if not passage.speaker or passage.role in BY_THE_ASSISTANT:  # a document is all on one subject anyway
        return bool(NAMES_NOBODY.search(passage.body))
    labels = {label for one in passage.read for label in one.labels}
    if "do" in labels and "leans" not in labels:
        return False
    said = [one for one in thread if one.role not in BY_THE_ASSISTANT]
    topics = {topic for one in said for sentence in one.read for topic in sentence.topics}
    topics |= OF_THE_BODY if topics & OF_THE_BODY else set()
    words = {word for one in said for word in content_of(one.body) if len(word) > 3}
    is_an_answer = thread[-1].asking > 0 and "advice" not in labels
    return bool(
        "leans" in labels
        or is_an_answer
        or REFERS_BACK.search(passage.body)
        or labels & topics
        or words & content_of(passage.body)
    )


def by_first_name(
    within: QuerySet[MemoryUnit], bank: Bank, matched: Sequence[int], names: Sequence[str]
) -> Iterator[int]:
    """Yields the same owners' passages that have only somebody's first name, and no other surname."""
    passages, rule = within.filter(origin=Origin.PASSAGE), TagRule.of(bank)
    tags = passages.filter(pk__in=among(matched)).values_list("tags", flat=True).distinct()
    owners = {frozenset(rule.owner_tags(own)) for own in tags}
    for first in parts_of([name for name in names if " " in name or HAN.match(name)])[:1]:
        alone = regex.compile(rf"{regex.escape(first)}(?! \p{{Lu}}|\p{{Ll}})")
        having = passages.filter(Q(text__contains=first) | Q(heading__contains=first)).order_by("pk")
        for key, text, heading, own in having.values_list("pk", "text", "heading", "tags").iterator(2000):
            if frozenset(rule.owner_tags(own)) in owners and alone.search(f"{heading}\n{text}"):
                yield key
