"""Defines a passage: a verbatim piece of a text that makes sense alone, and becomes one memory."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from memory.reading.messages import Role

HEADING_SEPARATOR = " > "


class Markup(NamedTuple):
    """Text between passages that is no memory: a heading, a rule or front matter."""

    text: str
    title: str = ""  # a heading's words


@dataclass(frozen=True, slots=True)
class Passage:
    body: str
    label: str
    speaker: str
    time: datetime | None
    gap: str  # the white space between the passage before and this one
    continues: bool  # whether it is in the same message as the passage before
    role: Role = "other"
    heading: str = ""  # the path of headings that it stands under
    markup: tuple[Markup, ...] = ()  # what stands between the passage before and this one
    table_header: str = ""  # the start of `body`, if that is a copy of its table's header
    date_order: str = ""  # of its dates in digits: DMY, MDY, `unknown`, or empty to go by its language

    @property
    def text(self) -> str:
        return self.label + self.body


def heading_path(*titles: str) -> str:
    """Joins titles or paths into one path, without a title that repeats the one before it."""
    path: list[str] = []
    for title in (part for given in titles if given for part in given.split(HEADING_SEPARATOR)):
        if not path or title.casefold() != path[-1].casefold():
            path.append(title)
    return HEADING_SEPARATOR.join(path)


def with_heading(heading: str, text: str) -> str:
    """Returns a memory as a model reads it, so that its heading counts in search."""
    return f"{heading}\n{text}" if heading else text


def context_with_heading(context: str, heading: str) -> str:
    """Returns the context that a caller is shown. A file's title may be in both, and is given once."""
    before, _, last = context.rpartition("\n")
    if heading and f"{heading}{HEADING_SEPARATOR}".startswith(f"{last}{HEADING_SEPARATOR}"):
        context = before
    return "\n".join(filter(None, [context, heading]))
