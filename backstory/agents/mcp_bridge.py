"""Passes MCP between a host's standard streams and the server, so that the host's files need no key."""

import sys
from typing import Any

import anyio
import httpx2
from mcp.client.streamable_http import streamable_http_client
from mcp.server.stdio import stdio_server

from backstory.agents.connection import Connection

SECONDS = 120


async def bridge(connection: Connection) -> None:
    url = f"{connection.url}/mcp-lean/{connection.bank_in_a_path}/"
    async with (
        httpx2.AsyncClient(headers=connection.headers, timeout=SECONDS, trust_env=False) as http,
        streamable_http_client(url, http_client=http) as (from_server, to_server),
        stdio_server() as (from_host, to_host),
        anyio.create_task_group() as tasks,
    ):

        async def forward(incoming: Any, outgoing: Any) -> None:
            async with outgoing:
                async for message in incoming:
                    if not isinstance(message, Exception):
                        await outgoing.send(message)
            tasks.cancel_scope.cancel()

        tasks.start_soon(forward, from_host, to_server)
        tasks.start_soon(forward, from_server, to_host)


if __name__ == "__main__":
    anyio.run(bridge, Connection.read(sys.argv[1]))
