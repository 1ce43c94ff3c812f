"""Splits a text into speakers' turns at its `Speaker: text` lines."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

import regex

from memory.language.lexicon import FIELD_LABELS, ROLES, STOP_WORDS, SURNAMES, is_common_word
from memory.language.terms import HAN
from memory.language.times import read_time

LABEL = regex.compile(
    r"^[ \t]{0,8}(?:\[(?P<time>\d[^\]\n]{2,38})\][ \t]?)?(?:\*\*)?"
    r"(?P<speaker>[\p{L}@][\p{L}\p{M}\d_.'’@·-]{0,39}(?: [\p{L}\d(][\p{L}\p{M}\d_.'’()-]{0,39}){0,3})"
    r"(?:\*\*)? ?(?::(?![/\\:]|(?<=\d:)\d)|：)(?:\*\*)?[ \t]*",
    regex.MULTILINE,
)
LONE_LABEL_PARAGRAPHS = 4


@dataclass(frozen=True, slots=True)
class Turn:
    body: str
    label: str = ""  # as written before the body: "Ana: "
    speaker: str = ""
    time: datetime | None = None


def transcript_turns(text: str) -> Iterator[Turn]:
    """Yields the turns of a transcript. Text that is not a conversation is one turn with no speaker."""
    labels = speaker_labels(text)
    edges = [*(label.start() for label in labels), len(text)]
    if (
        len(labels) == 1
        and not is_role(labels[0])
        and text.count("\n\n", labels[0].end()) >= LONE_LABEL_PARAGRAPHS
    ):
        edges[1] = text.index("\n\n", labels[0].end())  # the label heads an article, not a speech
    if preamble := text[: edges[0]].strip():
        yield Turn(preamble)
    for label, end in zip(labels, edges[1:], strict=True):
        body = text[label.end() : end].rstrip()
        yield Turn(body, label[0].lstrip(), label["speaker"], read_time(label["time"]))
    if rest := text[edges[-1] :].strip():
        yield Turn(rest)


def speaker_labels(text: str) -> list[regex.Match[str]]:
    """Returns the labels in the text that name a speaker.

    Where most lines have a label, every label is a speaker's. Elsewhere a label must open the text, recur or
    be a role, or else be a name in a text that has such a label. An assistant's answers have labelled lines
    of their own, so in a chat between roles only a role, or a name that recurs, counts.
    """
    labels = [label for label in LABEL.finditer(text) if could_be_speaker(label["speaker"])]
    uses = Counter(label["speaker"] for label in labels)
    if len({label["speaker"] for label in labels if is_role(label)}) > 1:
        return [
            label for label in labels if is_role(label) or (uses[label["speaker"]] > 1 and is_name(label))
        ]
    if 2 * len(labels) > sum(1 for _ in regex.finditer(r"(?m)^[ \t]*\S", text)):
        return labels
    sure = {
        label["speaker"]
        for label in labels
        if label.start() == 0 or uses[label["speaker"]] > 1 or is_role(label)
    }
    return [label for label in labels if label["speaker"] in sure or (sure and is_name(label))]


def is_role(label: regex.Match[str]) -> bool:
    return label["speaker"].casefold() in ROLES


def is_name(label: regex.Match[str]) -> bool:
    speaker = label["speaker"]
    if HAN.search(speaker):
        return speaker[0] in SURNAMES and len(speaker) <= 3
    return speaker.istitle() and not any(map(is_common_word, speaker.split()))


def could_be_speaker(label: str) -> bool:
    words = label.split()
    if HAN.search(label):  # a clause in Chinese has no spaces to count
        return len(label) <= 8 and label not in FIELD_LABELS and not label.endswith(("说", "是", "如下"))
    clause = len(words) > 1 and any(word in STOP_WORDS for word in words)
    return not clause and words[0].casefold() not in FIELD_LABELS
