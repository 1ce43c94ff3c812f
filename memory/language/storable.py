"""Replaces the characters that PostgreSQL cannot store."""

import regex

UNSTORABLE = regex.compile(r"[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """Replaces NULs and surrogates with U+FFFD, which JSON can carry and PostgreSQL cannot store."""
    return UNSTORABLE.sub("\ufffd", text)
