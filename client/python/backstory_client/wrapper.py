"""Gives an OpenAI or Anthropic client memory: each call gets the context, and its exchange is retained."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing
from functools import partial, wraps
from inspect import iscoroutinefunction
from typing import Any, TypeVar
from uuid import UUID, uuid4

from backstory_client.apis import api_at
from backstory_client.clients import AsyncBackstory, Backstory
from backstory_client.turns import Conversation, Turn

Client = TypeVar("Client")


def with_memory(
    client: Client,
    memory: Backstory | AsyncBackstory,
    *,
    conversation: str | int | UUID | None = "",
    max_tokens: int = 2000,
    max_delay: float = 2.0,
) -> Client:
    """Returns a copy of an `OpenAI` or `Anthropic` client, sync or async, whose calls to a model remember.

    Each exchange goes in the document with the id `conversation`, which is by default a new one. A call
    waits for memory for at most `max_delay` seconds in all. Any memory that the client had is replaced.
    """
    given: Any = client
    is_async = isinstance(memory, AsyncBackstory)
    if iscoroutinefunction(given.close) != is_async:
        raise TypeError("Give a sync client with Backstory, or an async one with AsyncBackstory")
    name = "" if conversation is None else str(conversation)
    chat = Conversation(memory, name or f"chat-{uuid4()}", bool(name), max_tokens, float(max_delay))
    remembering = remembering_async if is_async else remembering_sync

    def copy_of(source: Any, /, **options: Any) -> Client:
        wrapped = getattr(source, "_copy_without_memory", source.copy)(**options)
        wrapped.post = remembering(wrapped.post, chat)  # every method that calls a model goes through it
        wrapped._copy_without_memory = wrapped.copy
        wrapped.copy = wrapped.with_options = partial(copy_of, wrapped)
        result: Client = wrapped
        return result

    return copy_of(given)


def remembering_sync(send: Callable[..., Any], chat: Conversation) -> Callable[..., Any]:
    @wraps(send)
    def post(path: str, **options: Any) -> Any:
        if not (api := api_at(path, options.get("body"))):
            return send(path, **options)
        turn = Turn(chat, api, options.pop("body"))
        with turn.getting_context():
            turn.wait()
        try:
            return listened_to(send(path, body=turn.body, **options), turn)
        finally:
            turn.wait()

    return post


def remembering_async(send: Callable[..., Any], chat: Conversation) -> Callable[..., Any]:
    @wraps(send)
    async def post(path: str, **options: Any) -> Any:
        if not (api := api_at(path, options.get("body"))):
            return await send(path, **options)
        turn = Turn(chat, api, options.pop("body"))
        with turn.getting_context():
            await turn.wait_async()
        try:
            return listened_to(await send(path, body=turn.body, **options), turn)
        finally:
            await turn.wait_async()

    return post


def listened_to(reply: Any, turn: Turn) -> Any:
    """Returns the library's own object. A body that is still to come is heard as the caller reads it.

    Every way to read a stream or a raw response goes through one of the two methods that are replaced here.
    """
    response: Any = getattr(reply, "http_response", None) or getattr(reply, "response", None)
    if not hasattr(response, "iter_bytes"):
        turn.hear(reply, is_last=True)
    elif response.is_closed and not turn.answer.is_streamed:
        turn.hear(response.content, is_last=True)
    else:
        response.iter_bytes = partial(overheard, response.iter_bytes, turn)
        response.aiter_bytes = partial(overheard_async, response.aiter_bytes, turn)
    return reply


def overheard(read: Callable[..., Any], turn: Turn, chunk_size: int | None = None) -> Iterator[bytes]:
    for data in read(chunk_size):
        for piece in pieces(data, chunk_size):
            turn.hear(piece, is_last=False)
            turn.wait()  # before the last piece is given, since the caller may stop there
            yield piece
    turn.hear(b"", is_last=True)
    turn.wait()


async def overheard_async(
    read: Callable[..., Any], turn: Turn, chunk_size: int | None = None
) -> AsyncIterator[bytes]:
    async with aclosing(read(chunk_size)) as body:
        async for data in body:
            for piece in pieces(data, chunk_size):
                turn.hear(piece, is_last=False)
                await turn.wait_async()
                yield piece
    turn.hear(b"", is_last=True)
    await turn.wait_async()


def pieces(data: bytes, chunk_size: int | None) -> list[bytes]:
    """Cuts at lines, so that an answer's end is not heard before the caller has read that far."""
    return [data] if chunk_size else data.splitlines(keepends=True)
