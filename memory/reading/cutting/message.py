"""Cuts one message into passages, in the way that suits its kind."""

from collections.abc import Iterator

from memory.language.tokens import count_tokens
from memory.reading.cutting.blocks import closed
from memory.reading.cutting.markdown import Piece, split_markdown
from memory.reading.cutting.prose import PROSE_TOKENS, TURN_TOKENS, fits
from memory.reading.cutting.source_code import split_code
from memory.reading.cutting.tool_output import split_output
from memory.reading.messages import Kind, Message
from memory.reading.passages import Markup, Passage, heading_path

LEAST_ROOM = 48  # tokens, beside a long label
NEEDS_OWN_LINE = ("```", "~~~", "|")  # after a label on the same line, these would not be Markdown


def split_message(message: Message, file_name: str = "") -> Iterator[Passage]:
    label = message.label or (f"{message.speaker}: " if message.speaker else "")
    front_matter = [Markup(message.front_matter)] if message.front_matter else []
    gap, continues = "\n", False
    for piece in pieces_of(message, label, file_name):
        if not (body := piece.text.rstrip().lstrip("\n")):
            continue
        yield Passage(
            body=body,
            label=label.rstrip() + "\n" if label and body.lstrip().startswith(NEEDS_OWN_LINE) else label,
            speaker=message.speaker,
            time=message.time,
            gap=gap,
            continues=continues,
            role=message.role,
            heading=heading_path(*message.heading, *piece.heading),
            markup=piece.markup if continues else (*front_matter, *piece.markup),
            table_header=piece.table_header,
        )
        gap, continues = piece.text[len(piece.text.rstrip()) :], True


def pieces_of(message: Message, label: str, file_name: str) -> list[Piece]:
    text = message.text
    if message.kind == Kind.CODE:
        return [Piece(*definition) for definition in split_code(text, file_name)]
    if message.kind == Kind.TOOL_OUTPUT:
        return [Piece(closed(part)) for part in split_output(text)]
    if message.kind in (Kind.TOOL_CALL, Kind.RECORD):
        return [Piece(text)]
    if not label:
        return list(split_markdown(text, PROSE_TOKENS, is_speech=False))
    room = max(TURN_TOKENS - count_tokens(label), LEAST_ROOM)
    return [Piece(closed(text))] if fits(text, room) else list(split_markdown(text, room, is_speech=True))
