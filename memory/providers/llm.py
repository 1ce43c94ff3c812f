"""Makes every call to the LLM: limited in time, attempts and concurrency, metered, and validated."""

import json
import re
import threading
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import timedelta
from functools import cache
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.http import parse_http_date_safe
from pydantic import BaseModel

from memory.db.concurrency import release_connection, waiting
from memory.db.locks import BankBusy
from memory.errors import BackstoryError, Unavailable
from memory.language.storable import storable
from memory.language.tokens import count_tokens
from memory.models import Bank
from memory.providers import metering
from memory.providers.endpoints import describe_failure, is_timeout, open_client
from memory.providers.metering import Call, CapReached, Paused, Usage
from memory.providers.replies import (
    BadReply,
    Completion,
    CutOff,
    Reply,
    ReportedUsage,
    TokenDetails,
    read_reply,
)

SECOND_TRY_SECONDS = 0.5
LONGEST_WAIT_IN_PLACE = 3  # seconds; for a longer wait the operation is rescheduled, so no worker sits idle
LONGEST_PAUSE = 3600
PROBE_SECONDS = 20
LARGEST_REPLY = 4 * 2**20
TOO_LONG = re.compile(r"context.{0,20}(length|size|window)|too (long|many tokens)", re.IGNORECASE)

Messages = list[dict[str, str]]


class NotConfigured(BackstoryError):
    def __init__(self) -> None:
        super().__init__("This needs an LLM. Set BACKSTORY_LLM_BASE_URL and BACKSTORY_LLM_MODEL")


class Misconfigured(BackstoryError):
    """The error for a wrong API key, address or model, with which every call would fail."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Prompt:
    """The instructions and data for one LLM call.

    The instructions come from Backstory and the bank's owner. Retained text travels only in `data`, as JSON.
    """

    instructions: str
    data: dict[str, Any]

    def messages(self) -> Messages:
        data = json.dumps(self.data, ensure_ascii=False, separators=(",", ":"))
        return [{"role": "system", "content": self.instructions}, {"role": "user", "content": data}]


def is_configured() -> bool:
    return bool(settings.BACKSTORY.llm_model)


def ask(
    call: Call, prompt: Prompt, schema: type[Reply], check: Callable[[Reply], None] | None = None
) -> Reply:
    """Asks the LLM and returns its validated reply, trying twice at most.

    Raises Unavailable if a later try may work, and Misconfigured or BadReply if it will not.

    `check` may raise BadReply for a reply that fits the schema and is still of no use.
    """
    try:
        return ask_once(call, prompt, schema, check)
    except (CutOff, CapReached, Paused, BankBusy):
        raise
    except BadReply:
        pass
    except Unavailable as error:
        if (wait := error.retry_after or SECOND_TRY_SECONDS) > LONGEST_WAIT_IN_PLACE:
            raise
        with waiting():
            time.sleep(wait)
        try:
            return ask_once(call, prompt, schema, check)
        except Paused as paused:  # a call was made and failed, and that must count as an attempt
            raise Unavailable(str(error), paused.retry_after) from None
    return ask_once(call, prompt, schema, check)


def ask_once(
    call: Call,
    prompt: Prompt,
    schema: type[Reply],
    check: Callable[[Reply], None] | None = None,
    timeout: float | None = None,
) -> Reply:
    if not is_configured():
        raise NotConfigured
    messages = prompt.messages()
    with waiting(), seats(settings.BACKSTORY.llm_concurrency):
        request = metering.begin(call, messages)
        release_connection()
        try:
            completion = complete(messages, schema, timeout or settings.BACKSTORY.llm_timeout)
        except Exception as error:
            failure = classify(error)
            pause = failure.retry_after if isinstance(failure, Unavailable) else None
            retry_at = timezone.now() + timedelta(seconds=pause) if pause else None
            metering.finish(request, storable(str(error))[:2000], str(failure), retry_at=retry_at)
            raise failure from error

    choice = completion.choices[0]
    text = storable(choice.message.content or "")
    columns = asdict(usage_in(completion, messages, text))
    columns["finish_reason"] = storable(choice.finish_reason or "")[:40]
    try:
        if choice.finish_reason == "length":
            raise CutOff("The LLM's reply was cut off at its token limit")
        reply = read_reply(text, schema)
        if check:
            check(reply)
    except BadReply as error:
        metering.finish(request, text, str(error), **columns)
        raise
    metering.finish(request, text, **columns)
    return reply


@cache
def seats(count: int) -> threading.Semaphore:
    return threading.Semaphore(count)


@cache
def client(base_url: str, api_key: str) -> Any:
    return open_client(base_url, api_key)


def complete(messages: Messages, schema: type[BaseModel], timeout: float) -> Completion:
    given = settings.BACKSTORY
    options: dict[str, Any] = {given.llm_token_parameter: given.llm_max_output_tokens}
    if given.llm_temperature is not None:
        options["temperature"] = given.llm_temperature
    if given.llm_json_mode == "json_object":
        options["response_format"] = {"type": "json_object"}
    elif given.llm_json_mode == "json_schema":
        shape = {"name": "reply", "schema": json_schema(schema)}
        options["response_format"] = {"type": "json_schema", "json_schema": shape}
    deadline, body = time.monotonic() + timeout, bytearray()
    # The client's timeout is for each read, which a server that trickles keep-alive bytes never reaches.
    with client(given.llm_base_url, given.llm_api_key).chat.completions.with_streaming_response.create(
        model=given.llm_model, messages=messages, timeout=timeout, extra_body=given.llm_extra_body, **options
    ) as response:
        for data in response.iter_bytes():
            body += data
            if time.monotonic() > deadline:
                raise TimeoutError
            if len(body) > LARGEST_REPLY:
                raise ValueError("The reply is too large")
    return Completion.model_validate(json.loads(body))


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


def classify(error: Exception) -> BackstoryError:
    message = f"The LLM {describe_failure(error)}"
    status: int | None = getattr(error, "status_code", None)
    if status is None or status in (408, 409, 429) or status >= 500:
        headers = getattr(getattr(error, "response", None), "headers", {})
        return Unavailable(message, retry_after(headers.get("Retry-After", "")))
    if status == 413 or TOO_LONG.search(str(error)):
        return CutOff(f"{message}: the text is too long for it")
    return BadReply(message) if status in (400, 422) else Misconfigured(message, status)


def retry_after(header: str) -> float | None:
    if re.fullmatch(r"\d+(\.\d+)?", header):
        return min(float(header), LONGEST_PAUSE)
    date = parse_http_date_safe(header)
    return min(max(date - time.time(), 0), LONGEST_PAUSE) if date else None


def usage_in(completion: Completion, messages: Messages, text: str) -> Usage:
    """Returns a call's token usage, estimated where the server reports none, so that a cap still holds."""
    usage = completion.usage or ReportedUsage()
    return Usage(
        usage.prompt_tokens or sum(count_tokens(message["content"]) for message in messages),
        usage.completion_tokens or count_tokens(text),
        (usage.prompt_tokens_details or TokenDetails()).cached_tokens or 0,
        (usage.completion_tokens_details or TokenDetails()).reasoning_tokens or 0,
    )


class Pong(BaseModel):
    pass


@dataclass(frozen=True)
class State:
    status: str  # one of the status names that Hindsight uses
    error: str = ""
    milliseconds: float | None = None


def probe(bank: Bank) -> State:
    """Makes a tiny real call, metered in the bank."""
    prompt, started = Prompt("Reply with this JSON object and nothing else: {}", {}), time.perf_counter()
    try:
        ask_once(Call(bank, "health"), prompt, Pong, timeout=PROBE_SECONDS)
    except NotConfigured as error:
        return State("not_configured", str(error))
    except Misconfigured as error:
        return State("auth_failed" if error.status in (401, 403) else "unreachable", str(error))
    except Unavailable as error:
        return State("timeout" if is_timeout(error.__cause__) else "unreachable", str(error))
    except BadReply as error:
        if error.__cause__:  # the request itself was refused; a poor answer still shows that it connects
            return State("unreachable", str(error))
    return State("connected", milliseconds=round(1000 * (time.perf_counter() - started), 1))
