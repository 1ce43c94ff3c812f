"""Sends one chat completion request, in the dialect that the server takes."""

import json
import logging
import time
from functools import cache
from typing import Any

from django.conf import settings
from pydantic import BaseModel

from memory.providers.dialects import Dialect
from memory.providers.endpoints import open_client
from memory.providers.failures import ErrorInReply, refusal_in
from memory.providers.replies import Completion

LARGEST_REPLY = 4 * 2**20
MAX_DIALECTS = 8  # that one call tries

Messages = list[dict[str, str]]

logger = logging.getLogger(__name__)
learnt: dict[object, Dialect] = {}  # what worked in this process, by the settings that did not


def complete(messages: Messages, shape: dict[str, Any], timeout: float, is_exact: bool = False) -> Completion:
    """Returns the server's reply. If it refuses an option and says which, another is tried and remembered."""
    given, deadline = settings.BACKSTORY, time.monotonic() + timeout
    key = given.llm_base_url, given.llm_model, Dialect.from_settings()
    tried = [learnt.get(key, key[-1])]
    while True:
        try:
            completion = request(messages, tried[-1].options(shape, is_exact), deadline)
            break
        except Exception as error:
            refusal = refusal_in(error)
            untried = [one for one in tried[-1].alternatives(refusal) if one not in tried] if refusal else []
            if not untried or len(tried) == MAX_DIALECTS:
                raise
            tried.append(untried[0])
    if len(tried) > 1:
        learnt[key] = tried[-1]
        logger.info("The LLM refused an option, and is now asked with %s", tried[-1])
    return completion


@cache
def client(base_url: str, api_key: str) -> Any:
    return open_client(base_url, api_key)


def request(messages: Messages, options: dict[str, Any], deadline: float) -> Completion:
    given, body = settings.BACKSTORY, bytearray()
    # The client's timeout is for each read, which a server that trickles keep-alive bytes never reaches.
    with client(given.llm_base_url, given.llm_api_key).chat.completions.with_streaming_response.create(
        model=given.llm_model, messages=messages, timeout=max(deadline - time.monotonic(), 0.01), **options
    ) as response:
        for data in response.iter_bytes():
            body += data
            if time.monotonic() > deadline:
                raise TimeoutError
            if len(body) > LARGEST_REPLY:
                raise ValueError("The reply is too large")
    reply = json.loads(body)
    if error := (reply.get("choices") or [reply])[0].get("error"):
        raise ErrorInReply(error)
    return Completion.model_validate(reply)


def json_schema(schema: type[BaseModel]) -> dict[str, Any]:
    """Returns a model's JSON Schema without titles, defaults and descriptions.

    They would cost tokens and repeat the instructions.
    """

    def bare(node: Any, names: bool = False) -> Any:
        if isinstance(node, list):
            return [bare(element) for element in node]
        if not isinstance(node, dict):
            return node
        noise = () if names else ("title", "default", "description")
        return {
            k: bare(v, not names and k in ("properties", "$defs")) for k, v in node.items() if k not in noise
        }

    return dict(bare(schema.model_json_schema()))
