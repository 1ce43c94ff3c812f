"""Says which project a coding agent's session was about, by the working folder that its file records."""

import hashlib
import io
import os
from contextlib import suppress
from itertools import islice
from pathlib import PurePath

from pydantic_core import from_json

from memory.reading.zips import unpacked

LINES_READ = 200


def is_session_in(data: bytes, project: PurePath) -> bool:
    """Returns whether this is a coding agent's session that began in that folder, or under it."""
    for line in [*islice(io.BytesIO(data := unpacked(data)), LINES_READ), data]:
        with suppress(ValueError, TypeError, KeyError):
            row = from_json(line)
            if "projectHash" in row:
                return bool(row["projectHash"] == hashlib.sha256(os.fsencode(project)).hexdigest())
            return PurePath(row["cwd"] if "cwd" in row else row["payload"]["cwd"]).is_relative_to(project)
    return False
