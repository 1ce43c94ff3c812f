"""Gives the facts that a retain would store. Only the calls' counts are kept."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from uuid import uuid4

from memory.banks import without_secrets
from memory.config import BankConfig
from memory.errors import Unavailable
from memory.extraction.facts import find_facts
from memory.extraction.said import Background, Said, said_in
from memory.models import Bank
from memory.providers.metering import Call, Usage, total_usage
from memory.providers.sentence_model import sentence_model
from memory.reading.chunking import Chunker
from memory.reading.content import as_stored, read_content
from memory.reading.messages import Hints
from memory.understanding.reading import read_conversation
from memory.understanding.windows import Speaker, Turn
from memory.units.saving import Draft

SPEAKERS: dict[str, Speaker] = {"user": "user", "other": "person"}


def dry_run(
    bank: Bank, config: BankConfig, content: str, context: str, time: datetime | None
) -> tuple[list[tuple[str, list[Draft]]], Usage]:
    """Returns each chunk's text with its facts."""
    call, chunks, earlier = Call(bank, "dry_run_extract", str(uuid4())), [], ""
    content, context = (without_secrets(bank, text) for text in (content, context))
    reading = read_content(as_stored(content), Hints(time=time), config.retain_roles)
    for piece in Chunker(config.retain_chunk_size).chunk(reading.passages):
        passages = said_in(piece.text, [span._replace(time=span.time or time) for span in piece.spans])
        if config.retain_extraction_mode == "chunks":
            drafts = [Draft(text=said.text, index=said.index) for said in passages]
        else:
            found = find_facts(call, config, with_sentences(passages), Background(context, earlier))
            drafts = [one.draft for one in found]
        chunks.append((piece.text, drafts))
        earlier = piece.text
    return chunks, total_usage(call.requests())


def with_sentences(passages: Sequence[Said]) -> Sequence[Said]:
    turns = [
        Turn(SPEAKERS.get(said.role, "assistant") if said.speaker else "assistant", said.body)
        for said in passages
    ]
    with suppress(Unavailable):
        return [
            replace(
                said, sentences=[replace(one, start=one.start + label, end=one.end + label) for one in read]
            )
            for said, read in zip(passages, read_conversation(sentence_model(), turns), strict=True)
            for label in [len(said.text) - len(said.body)]
        ]
    return passages
