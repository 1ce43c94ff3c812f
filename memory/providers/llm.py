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

from memory import tracing
from memory.db.concurrency import release_connection, waiting
from memory.db.locks import BankBusy
from memory.errors import BackstoryError, Unavailable
from memory.language.storable import storable
from memory.language.tokens import count_tokens
from memory.models import Bank
from memory.providers import metering
from memory.providers.completions import Messages, complete, json_schema
from memory.providers.failures import Cause, describe_failure, is_timeout, refusal_in, strings_in
from memory.providers.metering import Call, CapReached, Paused, Usage
from memory.providers.reliability import Checked, note_checked
from memory.providers.replies import (
    BadReply,
    Completion,
    CutOff,
    Declined,
    Reply,
    ReportedUsage,
    TokenDetails,
    read_reply,
)
from memory.providers.shapes import Shape

SECOND_TRY_SECONDS = 0.5
LONGEST_WAIT_IN_PLACE = 3  # seconds; for a longer wait the operation is rescheduled, so no worker sits idle
LONGEST_PAUSE = 3600
PROBE_SECONDS = 20


class NotConfigured(BackstoryError):
    def __init__(self) -> None:
        super().__init__("This needs an LLM. Set BACKSTORY_LLM_BASE_URL and BACKSTORY_LLM_MODEL")


class Misconfigured(BackstoryError):
    """The error for a wrong API key, address or model, or no credit, with which every call would fail."""

    def __init__(self, message: str, cause: Cause) -> None:
        super().__init__(message)
        self.cause = cause


@dataclass(frozen=True)
class Prompt:
    """The instructions and data for one LLM call.

    The instructions come from Backstory and the bank's owner. Retained text travels only in `data`, as JSON.
    """

    instructions: str
    data: dict[str, Any]
    shape: Shape | None = None  # of the reply; by default, that of the class that reads it
    is_simple: bool = False  # a task for a small model, which gets temperature 0 unless one is set

    def messages(self) -> Messages:
        data = json.dumps(self.data, ensure_ascii=False, separators=(",", ":"))
        return [{"role": "system", "content": self.instructions}, {"role": "user", "content": data}]


def is_configured() -> bool:
    return bool(settings.BACKSTORY.llm_model)


def can_reflect() -> bool:
    """Returns whether reflect gives an answer: the LLM's, or else the memories themselves."""
    return is_configured() or settings.BACKSTORY.reflect_without_llm


def ask(
    call: Call, prompt: Prompt, schema: type[Reply], check: Callable[[Reply], Checked | None] | None = None
) -> Reply:
    """Asks the LLM and returns its validated reply, trying twice at most.

    Raises Unavailable if a later try may work, and Misconfigured or BadReply if it will not.

    `check` may count what it keeps of a reply, or raise BadReply for one that is of no use.
    """
    try:
        return ask_once(call, prompt, schema, check)
    except (CutOff, Declined, CapReached, Paused, BankBusy):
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


def complete_in_span(call: Call, prompt: Prompt, schema: type[Reply], timeout: float) -> Any:
    model, messages = settings.BACKSTORY.llm_model, prompt.messages()
    known = {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": model,
        "backstory.purpose": call.purpose,
    }
    with tracing.span(f"chat {model}", known, "CLIENT") as span:
        completion = complete(messages, prompt.shape or json_schema(schema), timeout, prompt.is_simple)
        if tracing.tracer:
            usage = usage_in(completion, messages, completion.choices[0].message.text)
            span.set_attributes(
                {
                    "gen_ai.usage.input_tokens": usage.input_tokens,
                    "gen_ai.usage.output_tokens": usage.output_tokens,
                }
            )
        return completion


def ask_once(
    call: Call,
    prompt: Prompt,
    schema: type[Reply],
    check: Callable[[Reply], Checked | None] | None = None,
    timeout: float | None = None,
) -> Reply:
    if not is_configured():
        raise NotConfigured
    messages = prompt.messages()
    with waiting(), seats(settings.BACKSTORY.llm_concurrency):
        request = metering.begin(call, messages)
        release_connection()
        try:
            completion = complete_in_span(call, prompt, schema, timeout or settings.BACKSTORY.llm_timeout)
        except Exception as error:
            failure = classify(error, prompt)
            pause = failure.retry_after if isinstance(failure, Unavailable) else None
            retry_at = timezone.now() + timedelta(seconds=pause) if pause else None
            metering.finish(request, storable(str(error))[:2000], str(failure), retry_at=retry_at)
            raise failure from error

    choice = completion.choices[0]
    text = storable(choice.message.text)
    columns = asdict(usage_in(completion, messages, text))
    columns["finish_reason"] = storable(choice.finish_reason or "")[:40]
    try:
        if choice.finish_reason == "length":
            raise CutOff("The LLM's reply was cut off at its token limit")
        if choice.finish_reason == "content_filter":
            raise Declined("The LLM's content filter stopped its reply")
        if choice.message.refusal or choice.finish_reason == "refusal":
            raise Declined("The LLM refused to answer")
        reply = read_reply(text, schema)
        if checked := check and check(reply):
            columns |= checked._asdict()
            note_checked(call.purpose, checked, prompt.is_simple)
    except BadReply as error:
        metering.finish(request, text, str(error), **columns)
        raise
    metering.finish(request, text, **columns)
    return reply


@cache
def seats(count: int) -> threading.Semaphore:
    return threading.Semaphore(count)


def classify(error: Exception, prompt: Prompt) -> BackstoryError:
    message = f"The LLM {describe_failure(error, [*strings_in(prompt.data), settings.BACKSTORY.llm_api_key])}"
    if not (refusal := refusal_in(error)) or refusal.cause == "busy":
        headers = getattr(getattr(error, "response", None), "headers", {})
        return Unavailable(message, retry_after(headers.get("Retry-After", "")))
    if refusal.cause == "too long":
        return CutOff(message)
    if refusal.cause == "filter":
        return Declined(message)
    if refusal.cause == "request" and refusal.status in (400, 422):
        return BadReply(message)
    return Misconfigured(message, refusal.cause)


def retry_after(header: str) -> float | None:
    if re.fullmatch(r"\d+(\.\d+)?", header):
        return min(float(header), LONGEST_PAUSE)
    date = parse_http_date_safe(header)
    return min(max(date - time.time(), 0), LONGEST_PAUSE) if date else None


def usage_in(completion: Completion, messages: Messages, text: str) -> Usage:
    """Returns a call's token usage, estimated where the server reports none, so that a cap still holds."""
    usage = completion.usage or ReportedUsage()
    read = usage.prompt_tokens or sum(count_tokens(message["content"]) for message in messages)
    written = usage.completion_tokens or count_tokens(text)
    # Gemini and xAI count thoughts in the total, and not in the completion.
    unseen = max((usage.total_tokens or 0) - read - written, 0) if usage.prompt_tokens else 0
    cached = (usage.prompt_tokens_details or TokenDetails()).cached_tokens or usage.prompt_cache_hit_tokens
    thoughts = (usage.completion_tokens_details or TokenDetails()).reasoning_tokens
    return Usage(read, written + unseen, cached or 0, thoughts or unseen)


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
        return State("auth_failed" if error.cause == "key" else "unreachable", str(error))
    except Unavailable as error:
        return State("timeout" if is_timeout(error.__cause__) else "unreachable", str(error))
    except BadReply as error:
        if error.__cause__:  # the request itself was refused; a poor answer still shows that it connects
            return State("unreachable", str(error))
    return State("connected", milliseconds=round(1000 * (time.perf_counter() - started), 1))
