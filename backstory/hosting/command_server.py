"""Runs the commands that `command_client` sends, on a socket that only the server's own user can open."""

import io
import json
import os
import socket
import threading
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, load_command_class
from django.db import connections

from backstory.hosting.command_client import COMMANDS, SECONDS, SOCKET, fingerprint


def listen() -> socket.socket | None:
    """Returns the socket, or None if the data folder cannot hold one. The last server to start has it."""
    with suppress(OSError), chdir(settings.BACKSTORY.data_dir):
        Path(SOCKET).unlink(missing_ok=True)
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(SOCKET)
        Path(SOCKET).chmod(0o600)
        listener.listen()
        return listener
    return None


def accept_commands(listener: socket.socket) -> None:
    while True:
        threading.Thread(target=answer, args=[listener.accept()[0]], daemon=True).start()


def answer(client: socket.socket) -> None:
    """Sends the command's status and output. After any failure, the client runs the command by itself."""
    with client, suppress(Exception, SystemExit):
        client.settimeout(SECONDS)
        with client.makefile("rb") as incoming:
            offered, arguments = json.loads(incoming.readline())
        if offered == fingerprint(settings.BACKSTORY) and (reply := run(*arguments)):
            client.sendall(json.dumps(reply).encode())
    connections.close_all()


def run(name: str, *arguments: str) -> tuple[int, str, str] | None:
    if name not in COMMANDS:
        return None
    command: Any = load_command_class("backstory", name)
    options = vars(command.create_parser("backstory", name).parse_args(arguments))
    if options["settings"] or any(isinstance(value, os.PathLike) for value in options.values()):
        return None  # a file is the client's to read
    output, errors, command.needs_migrating = io.StringIO(), io.StringIO(), False
    try:
        command.execute(**options | {"stdout": output, "stderr": errors, "no_color": True})
    except CommandError as error:
        return error.returncode, "", f"CommandError: {error}\n"
    return 0, output.getvalue(), errors.getvalue()
