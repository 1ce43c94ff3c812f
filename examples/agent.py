"""An agent that remembers from one run to the next: python examples/agent.py "I'm allergic to shellfish"."""

import asyncio
import os
import sys

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from openai import OpenAI

URL = f"{os.getenv('BACKSTORY_URL', 'http://127.0.0.1:8888')}/mcp/{os.getenv('BACKSTORY_BANK', 'agent')}/"
KEY = {"Authorization": f"Bearer {os.environ['BACKSTORY_API_KEY']}"}


async def reply_to(said: str) -> str:
    async with (
        httpx2.AsyncClient(headers=KEY, timeout=120) as http,
        Client(streamable_http_client(URL, http_client=http)) as memory,
    ):
        context = await memory.call_tool("get_context", {"query": said})
        messages = [
            {
                "role": "system",
                "content": f"You are a helpful assistant.\n{context.structured_content['text']}",
            },
            {"role": "user", "content": said},
        ]
        completion = OpenAI().chat.completions.create(model=os.environ["OPENAI_MODEL"], messages=messages)
        answer = completion.choices[0].message.content
        await memory.call_tool("sync_retain", {"content": f"User: {said}\nAssistant: {answer}"})
        return answer


if __name__ == "__main__":
    print(asyncio.run(reply_to(" ".join(sys.argv[1:]))))
