"""Has a running server do a command that only searches, since it has the models loaded.

This is imported before Django, which alone takes longer to load than the answer takes to come.
"""

import hashlib
import json
import os
import socket
import sys
from contextlib import chdir

from backstory import __version__
from backstory.environment import Environment

SOCKET = "commands.sock"  # in the data folder, and opened from there, since a socket's path must be short
COMMANDS = ("recall", "context")
SECONDS = 60


def fingerprint(environment: Environment) -> str:
    """Returns a digest of all that a command and a server must agree on to give the same answer."""
    deciding = ("database_url", "embedding_", "previous_embedding_", "reranker_model", "model_runtime")
    values = {name: value for name, value in environment if name.startswith(deciding)}
    described = json.dumps([__version__, os.environ.get("DJANGO_SETTINGS_MODULE"), values], sort_keys=True)
    return hashlib.sha256(described.encode()).hexdigest()


def run_in_server(environment: Environment, arguments: list[str]) -> int | None:
    """Prints the command's output and returns its status, or returns None if no server has run it."""
    if arguments[0] not in COMMANDS or {"-h", "--help", "--traceback"} & set(arguments):
        return None
    try:
        with socket.socket(socket.AF_UNIX) as server:
            server.settimeout(SECONDS)
            with chdir(environment.data_dir):
                server.connect(SOCKET)
            server.sendall(json.dumps([fingerprint(environment), arguments]).encode() + b"\n")
            status, output, errors = json.load(server.makefile("rb"))
    except (OSError, ValueError):
        return None
    sys.stderr.write(errors)
    sys.stdout.write(output)
    return int(status)
