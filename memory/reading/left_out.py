"""Names the reasons for which a part of a file is no memory, and writes the warning that counts them."""

from collections import Counter
from enum import StrEnum


class LeftOut(StrEnum):
    NOTICE = "notice(s) from the app"
    NO_TEXT = "message(s) with no text, such as pictures"
    BRANCH = "message(s) that were edited, regenerated or rewound"
    TOOL = "tool call(s) or result(s)"
    REASONING = "piece(s) of reasoning"
    INJECTED = "block(s) that a program added"
    SYSTEM = "system prompt(s)"
    COPY = "copies or quotations of what is already there"
    MENU = "menu(s), page header(s) or footer(s)"
    FILE = "file(s) in the ZIP with no conversation"


Counts = Counter[LeftOut]


def warnings_of(counts: Counts) -> list[str]:
    parts = [f"{counts[reason]} {reason}" for reason in LeftOut if counts[reason] > 0]
    return [f"Left out: {', '.join(parts)}"] if parts else []
