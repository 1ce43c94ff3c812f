import atexit
import os
import threading
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

import anyio

from backstory.auth.keys import Access
from backstory.management.commands.web import warm_up
from backstory.management.terminal import BankCommand
from backstory.mcp.http import DEFAULT_BANK
from memory.operations.worker import stand_in

WARM_SECONDS = 30  # that a call waits for the models. After that it does without them, and says so


class Command(BankCommand):
    help = "Speak MCP on standard input and output. It needs no server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--bank", help="keep to this bank; otherwise a call may name any")
        parser.add_argument("--read-only", action="store_true", help="offer only the tools that read")
        parser.add_argument("--lean", action="store_true", help="offer only recall, retain and forget")

    def handle(self, *args: Any, bank: str | None, read_only: bool, lean: bool, **options: Any) -> None:
        from mcp.server.stdio import stdio_server

        from backstory.mcp.server import Caller, server_for

        # A host gives up on a server that is slow to greet it, and the models may have to be fetched.
        (warming := threading.Thread(target=warm_up, daemon=True)).start()
        threading.Thread(target=stand_in, daemon=True).start()
        access = Access(read_only, (bank,) if bank else (), "stdio")
        caller = Caller(access, bank or DEFAULT_BANK, lean or bool(bank), lean)
        server = server_for(caller, before_call=lambda: warming.join(WARM_SECONDS))

        async def serve() -> None:
            async with stdio_server() as (incoming, outgoing):
                await server.run(incoming, outgoing, server.create_initialization_options())

        # Apart, since a read of standard input cannot be interrupted.
        (serving := threading.Thread(target=anyio.run, args=[serve], daemon=True)).start()
        with suppress(KeyboardInterrupt):
            serving.join()
        # Python would end those threads by unwinding them, which aborts the process if one is inside a model.
        atexit.register(os._exit, 0)
