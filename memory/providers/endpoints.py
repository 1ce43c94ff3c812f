"""Opens the API client and describes its failures, for both the LLM and a remote embedder."""

import re
from typing import Any

ADVICE = {
    401: "check the API key",
    403: "check the API key and what it may use",
    404: "check the base URL and the model's name",
    429: "its rate limit or quota was reached",
}


def open_client(base_url: str, api_key: str) -> Any:
    import openai

    # Every argument is given, or the package would take OPENAI_* variables meant for another server.
    client = openai.OpenAI(base_url=base_url, api_key=api_key or "none", max_retries=0)
    client.organization = client.project = None
    return client


def is_timeout(error: BaseException | None) -> bool:
    """Returns whether an error is a timeout, judging by the name of its class.

    `openai` has its own class, but lets its HTTP library's through while a body is being read.
    """
    return "Timeout" in type(error).__name__


def describe_failure(error: Exception) -> str:
    """Describes why a request failed, without the server's own message, which may quote the text sent."""
    import openai

    if is_timeout(error):
        return "did not answer in time"
    if isinstance(error, openai.APIConnectionError):
        return "cannot be reached"
    if not isinstance(error, openai.APIStatusError):
        return "gave a reply that cannot be read"
    codes = [
        str(code) for code in (error.code, error.param) if re.fullmatch(r"[a-z_]{3,40}", str(code or ""))
    ]
    details = "; ".join(filter(None, [*codes, ADVICE.get(error.status_code)]))
    return f"answered {error.status_code}" + (f" ({details})" if details else "")
