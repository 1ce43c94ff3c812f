"""Says which project a coding agent's session was about, by the working folder that its file records."""

import io
from contextlib import suppress
from itertools import islice
from pathlib import PurePath

from pydantic_core import from_json

LINES_READ = 200


def is_session_in(data: bytes, project: PurePath) -> bool:
    """Returns whether this is a Claude Code or Codex session that began in that folder, or under it."""
    for line in islice(io.BytesIO(data), LINES_READ):
        with suppress(ValueError, TypeError, KeyError):
            row = from_json(line)
            return PurePath(row["cwd"] if "cwd" in row else row["payload"]["cwd"]).is_relative_to(project)
    return False
