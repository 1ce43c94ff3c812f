"""Characters that PostgreSQL cannot store."""

import regex

UNSTORABLE = regex.compile(r"[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """JSON can spell characters that PostgreSQL cannot keep."""
    return UNSTORABLE.sub("\ufffd", text)
