"""What the LLM is shown: passages, and what helps to understand them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from memory.reading.chunking import PassageSpan, without_label
from memory.reading.passages import heading_path
from memory.understanding.sentences import Sentence


@dataclass(frozen=True)
class Said:
    index: int  # in its chunk
    text: str
    speaker: str
    time: datetime | None
    role: str = ""
    heading: str = ""
    chunk: int = 0
    sentences: Sequence[Sentence] = field(default=(), compare=False)  # none if nobody's own words were read
    excerpt: str = field(default="", compare=False)  # what is sent of it, if not all

    @property
    def body(self) -> str:
        return without_label(self.text, self.speaker)

    @property
    def is_machines(self) -> bool:
        return self.role in ("assistant", "tool", "system")


@dataclass(frozen=True)
class Known:
    """An earlier memory."""

    pk: int
    text: str
    time: datetime | None
    people: tuple[str, ...] = ()  # the names of its entities that its text does not spell out
    own_name: str = ""  # the user's, if it gives that


@dataclass(frozen=True)
class Background:
    context: str = ""
    earlier: str = ""  # the end of the text before the passages
    known: Sequence[Known] = ()


def said_in(chunk_text: str, spans: Sequence[PassageSpan], title: str = "", chunk: int = 0) -> list[Said]:
    return [
        Said(
            index,
            span.text_in(chunk_text),
            span.speaker,
            span.time,
            span.role,
            heading_path(title, span.heading),
            chunk,
        )
        for index, span in enumerate(spans)
    ]


def name_of_the_user(passages: Sequence[Said], background: Background) -> str:
    given = (one.own_name for said in reversed(passages) if said.role == "user" for one in said.sentences)
    return next(filter(None, [*given, *(one.own_name for one in background.known)]), "")
