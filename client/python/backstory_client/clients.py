"""The sync and the async client. Each sends the requests that `calls` yields, and retries them."""

import asyncio
import math
import os
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from functools import wraps
from types import EllipsisType
from typing import Any, Concatenate, ParamSpec, Self, TypeVar
from uuid import UUID

import httpx2
from pydantic_core import to_json
from tenacity import (
    AsyncRetrying,
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    stop_before_delay,
    wait_random_exponential,
)

from backstory_client.calls import Calls, Request, Steps, escaped
from backstory_client.errors import BackstoryError, Unreachable, is_transient, refusal_of, was_not_begun
from backstory_client.scopes import Scope

USUAL_URL = "http://127.0.0.1:8888"
LONGEST_PAUSE = 60  # seconds
BACK_OFF = wait_random_exponential(multiplier=0.5, max=8)

BankId = str | int | UUID
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def pause_before_retry(state: RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "retry_after", 0)
    return min(max(asked, BACK_OFF(state)), LONGEST_PAUSE)


def name_of(bank: BankId) -> str:
    """Refuses a missing id, since all the users who lack one would share a memory."""
    if not isinstance(bank, BankId) or bank == "":
        raise ValueError(f"A bank's id is a string that is not empty, a number or a UUID, and not {bank!r}")
    return str(bank)


class BaseClient:
    def __init__(
        self,
        bank: BankId,
        *,
        tags: Sequence[str] = (),
        url: str | None = None,
        api_key: str | None = None,
        timeout: float = 60,
        retries: int = 3,
    ) -> None:
        """The address and the key are by default those in BACKSTORY_URL and BACKSTORY_API_KEY."""
        self.bank, self.calls = name_of(bank), Calls(Scope().narrowed(tags))
        self.url = (
            (url or os.environ.get("BACKSTORY_URL") or USUAL_URL).strip().rstrip("/").removesuffix("/v1")
        )
        if not self.url.startswith(("http://", "https://")):
            raise ValueError(
                f"Backstory's address begins with http:// or https://, and '{self.url}' does not"
            )
        self.timeout, self.retries = timeout, retries
        key = (api_key or os.environ.get("BACKSTORY_API_KEY") or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise ValueError("The API key has a character that no key has")
        self.headers = {"Content-Type": "application/json"} | (
            {"Authorization": f"Bearer {key}"} if key else {}
        )
        self.connect()

    def connect(self) -> None:
        raise NotImplementedError

    def using(self, bank: BankId | EllipsisType = ..., *, tags: Sequence[str] = ()) -> Self:
        """Returns a client for another bank, or with more tags, which shares this one's connections."""
        other = copy(self)
        other.bank = self.bank if bank is ... else name_of(bank)
        other.calls = Calls(self.calls.scope.narrowed(tags))
        return other

    def retrying(self, request: Request, deadline: float = math.inf) -> dict[str, Any]:
        return {
            "retry": retry_if_exception(is_transient if request.is_repeatable else was_not_begun),
            "stop": stop_after_attempt(self.retries + 1) | stop_before_delay(deadline - time.monotonic()),
            "wait": pause_before_retry,
            "reraise": True,
        }

    def arguments_for(self, request: Request, deadline: float = math.inf) -> dict[str, Any]:
        if (left := deadline - time.monotonic()) <= 0:
            raise BackstoryError(f"Backstory did not answer in time at {self.url}")
        return {
            "method": request.method,
            "url": f"{self.url}/v1/default/banks/{escaped(self.bank)}/{request.path}".removesuffix("/"),
            "headers": self.headers,
            "timeout": self.timeout if left == math.inf else min(self.timeout or left, left),
            "content": None if request.body is None else to_json(request.body),
            "params": request.query,
        }

    @contextmanager
    def reaching_the_server(self) -> Iterator[None]:
        try:
            yield
        except httpx2.RequestError as error:
            raise Unreachable(f"Backstory did not answer at {self.url} ({type(error).__name__})") from error


def reply_in(response: httpx2.Response) -> Any:
    if response.is_success and "json" in response.headers.get("Content-Type", ""):
        with suppress(ValueError):
            return response.json()
    raise refusal_of(response)


def run_blocking(
    client: BaseClient, http: httpx2.Client, steps: Steps[Result], deadline: float = math.inf
) -> Result:
    """Sends a call's requests. It begins no attempt after the deadline, which is in monotonic time."""

    def send(request: Request) -> Any:
        with client.reaching_the_server():
            return reply_in(http.request(**client.arguments_for(request, deadline)))

    try:
        request = next(steps)
        while True:
            time.sleep(request.delay)
            try:
                reply = Retrying(**client.retrying(request, deadline))(send, request)
            except BackstoryError as error:
                request = steps.throw(error)
            else:
                request = steps.send(reply)
    except StopIteration as finished:
        result: Result = finished.value
        return result


def blocking(
    method: Callable[Concatenate[Calls, Arguments], Steps[Result]],
) -> Callable[Concatenate["Backstory", Arguments], Result]:
    @wraps(method)
    def run(client: "Backstory", /, *args: Arguments.args, **options: Arguments.kwargs) -> Result:
        return run_blocking(client, client.http, method(client.calls, *args, **options))

    return run


def awaitable(
    method: Callable[Concatenate[Calls, Arguments], Steps[Result]],
) -> Callable[Concatenate["AsyncBackstory", Arguments], Coroutine[Any, Any, Result]]:
    @wraps(method)
    async def run(client: "AsyncBackstory", /, *args: Arguments.args, **options: Arguments.kwargs) -> Result:
        steps = method(client.calls, *args, **options)
        try:
            request = next(steps)
            while True:
                await asyncio.sleep(request.delay)
                try:
                    reply: Any = await AsyncRetrying(**client.retrying(request))(client.send, request)
                except BackstoryError as error:
                    request = steps.throw(error)
                else:
                    request = steps.send(reply)
        except StopIteration as finished:
            result: Result = finished.value
            return result

    return run


class Backstory(BaseClient):
    """One bank's memory."""

    def connect(self) -> None:
        self.http = httpx2.Client()

    def close(self) -> None:
        self.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    retain = blocking(Calls.retain)
    wait_for = blocking(Calls.wait_for)
    context = blocking(Calls.context)
    recall = blocking(Calls.recall)
    reflect = blocking(Calls.reflect)
    memories = blocking(Calls.memories)
    pin = blocking(Calls.pin)
    set_in_profile = blocking(Calls.set_in_profile)
    preview_forget = blocking(Calls.preview_forget)
    forget = blocking(Calls.forget)
    delete_document = blocking(Calls.delete_document)
    forget_everything = blocking(Calls.forget_everything)
    delete_bank = blocking(Calls.delete_bank)
    configure = blocking(Calls.configure)
    check = blocking(Calls.check)
    extract = blocking(Calls.extract)


class AsyncBackstory(BaseClient):
    """The same as `Backstory`, with methods to await."""

    def connect(self) -> None:
        self.http = httpx2.AsyncClient()

    async def send(self, request: Request) -> Any:
        with self.reaching_the_server():
            return reply_in(await self.http.request(**self.arguments_for(request)))

    async def close(self) -> None:
        await self.http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    retain = awaitable(Calls.retain)
    wait_for = awaitable(Calls.wait_for)
    context = awaitable(Calls.context)
    recall = awaitable(Calls.recall)
    reflect = awaitable(Calls.reflect)
    memories = awaitable(Calls.memories)
    pin = awaitable(Calls.pin)
    set_in_profile = awaitable(Calls.set_in_profile)
    preview_forget = awaitable(Calls.preview_forget)
    forget = awaitable(Calls.forget)
    delete_document = awaitable(Calls.delete_document)
    forget_everything = awaitable(Calls.forget_everything)
    delete_bank = awaitable(Calls.delete_bank)
    configure = awaitable(Calls.configure)
    check = awaitable(Calls.check)
    extract = awaitable(Calls.extract)
