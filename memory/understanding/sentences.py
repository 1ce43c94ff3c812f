"""Defines what the model has read in one sentence, and how that is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from memory.language.content import content_of
from memory.understanding.labels import LASTING, RELATIONS, TOPICS

VERSION = 1  # raise it with new weights and make a migration, and stored memories are read again
LONGEST_NOTE = 1000  # characters; a longer text with no speaker is a document, and is not read
LIKING = "liking"  # a label for a sentence of which only some words state a preference
REMEMBERED = frozenset({*LASTING, "decision", "plan", "event"})


@dataclass(frozen=True)
class Sentence:
    """A sentence, or a clause of one that runs on."""

    start: int
    end: int
    voice: str = "own"
    labels: frozenset[str] = frozenset()
    names: tuple[tuple[str, str], ...] = ()  # a relation, and that one's name
    matter: bytes = b""  # a vector of signed bytes, which is stored apart
    certainty: float = 0  # that it is the user's own, and is lasting or asks to forget

    @property
    def is_own(self) -> bool:
        return self.voice == "own"

    @property
    def lasting(self) -> frozenset[str]:
        """Returns the kinds for which it belongs in the user's profile."""
        return self.labels.intersection(LASTING) if self.is_own else frozenset()

    @property
    def tells(self) -> bool:
        """Returns whether the speaker says something of their own that a later sentence could change."""
        return self.is_own and not self.labels.isdisjoint(REMEMBERED)

    @property
    def topics(self) -> frozenset[str]:
        return self.labels.intersection(TOPICS)

    @property
    def relations(self) -> frozenset[str]:
        return self.labels.intersection(RELATIONS) - {"me"}

    @property
    def own_name(self) -> str:
        return next((name for who, name in self.names if who == "me" and "name" in self.lasting), "")

    def text_in(self, text: str) -> str:
        return text[self.start : self.end]

    def as_json(self) -> dict[str, Any]:
        optional = {
            "voice": "" if self.is_own else self.voice,
            "labels": sorted(self.labels),
            "names": list(map(list, self.names)),
            "certainty": round(self.certainty, 2),
        }
        return {"start": self.start, "end": self.end} | {
            name: value for name, value in optional.items() if value
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            stored["start"],
            stored["end"],
            stored.get("voice", "own"),
            frozenset(stored.get("labels", ())),
            tuple((relation, name) for relation, name in stored.get("names", ())),
            certainty=stored.get("certainty", 0),
        )


def sentences_from(stored: Sequence[dict[str, Any]] | None) -> list[Sentence]:
    return list(map(Sentence.from_json, stored or ()))


def own_name_in(stored: Sequence[dict[str, Any]] | None) -> str:
    return next((one.own_name for one in sentences_from(stored) if one.own_name), "")


def nearest_sentence(claim: str, read: Sequence[Sentence], text: str) -> Sentence | None:
    """Returns the sentence of a text that a claim is most nearly made of, if they have a word in common."""
    words, own = content_of(claim), {one: content_of(one.text_in(text)) for one in read}
    shared = {one: len(words & held) ** 2 / len(held) for one, held in own.items() if words & held}
    return max(shared, key=shared.__getitem__, default=None)
