"""Writes and reads a chunk's public id, `bank_document_position`, which needs no bank in the route."""

import re

from memory.errors import NotFound

CHUNK_ID = re.compile(r"([^_]+)_([^_]+)_([0-9]{1,9})")


def escaped(name: str) -> str:
    return name.replace("~", "~7E").replace("_", "~5F")


def chunk_id(bank_id: str, document_id: str, position: int) -> str:
    return f"{escaped(bank_id)}_{escaped(document_id)}_{position}"


def read_chunk_id(text: str) -> tuple[str, str, int]:
    if not (match := CHUNK_ID.fullmatch(text)):
        raise NotFound(f"Chunk '{text}' not found")
    bank, document = (part.replace("~5F", "_").replace("~7E", "~") for part in match.group(1, 2))
    return bank, document, int(match[3])
