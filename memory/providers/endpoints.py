"""Opens the API client, for both the LLM and a remote embedder."""

from typing import Any


def open_client(base_url: str, api_key: str) -> Any:
    import openai

    # Every argument is given, or the package would take OPENAI_* variables meant for another server.
    client = openai.OpenAI(base_url=base_url, api_key=api_key or "none", max_retries=0)
    client.organization = client.project = None
    return client
