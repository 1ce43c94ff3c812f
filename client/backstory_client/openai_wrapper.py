"""Gives an OpenAI client memory: each chat completion gets the context, and its exchange is retained."""

import logging
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager
from inspect import iscoroutinefunction
from typing import Any, TypeVar
from uuid import uuid4

from backstory_client.calls import ItemOptions, Message
from backstory_client.clients import AsyncBackstory, Backstory
from backstory_client.errors import BackstoryError, is_transient
from backstory_client.streams import AsyncStream, Stream

LATEST = 6  # messages, that the context is asked about
INSTRUCTING = ("system", "developer")

OpenAIClient = TypeVar("OpenAIClient")
logger = logging.getLogger("backstory_client")


def with_memory(
    client: OpenAIClient,
    memory: Backstory | AsyncBackstory,
    *,
    conversation: str = "",
    max_tokens: int = 2000,
) -> OpenAIClient:
    """Returns a copy of an `OpenAI` or `AsyncOpenAI` client whose chat completions remember.

    Each exchange is added to the document with the id `conversation`, which is by default a new one.
    """
    plain: Any = client
    if iscoroutinefunction(plain.close) != isinstance(memory, AsyncBackstory):
        raise TypeError("Give OpenAI with Backstory, or AsyncOpenAI with AsyncBackstory")
    kind, document = (
        AsyncChat if isinstance(memory, AsyncBackstory) else Chat,
        conversation or f"chat-{uuid4()}",
    )

    def remembering(**options: Any) -> OpenAIClient:
        wrapped = plain.copy(**options)
        completions = wrapped.chat.completions
        completions.create = kind(completions.create, memory, document, max_tokens).create
        completions.parse = kind(completions.parse, memory, document, max_tokens).create
        wrapped.copy = wrapped.with_options = lambda **more: remembering(**options | more)
        result: OpenAIClient = wrapped
        return result

    return remembering()


@contextmanager
def through_an_outage() -> Iterator[None]:
    """Lets the chat go on without memory while the server is down. A mistake, such as a wrong key, raises."""
    try:
        yield
    except BackstoryError as error:
        if not is_transient(error):
            raise
        logger.warning("This turn goes without memory: %s", error)


class Exchange:
    def __init__(self, messages: Iterable[Any]) -> None:
        self.messages = list(messages)
        plain = (one.model_dump() if hasattr(one, "model_dump") else one for one in self.messages)
        self.said = [{"role": one["role"], "content": text_of(one.get("content"))} for one in plain]
        self.answer, self.is_finished, self.is_retained = "", False, False

    def latest(self) -> list[Message] | str:
        spoken = [one for one in self.said if one["role"] in ("user", "assistant") and one["content"]]
        return [*spoken[-LATEST:]] or ""

    def with_context(self, text: str) -> list[Any]:
        """Returns the messages with the block after the opening instructions, to suit a prompt cache."""
        if not text:
            return self.messages
        first = self.said[0] if self.said else {}
        if first.get("role") in INSTRUCTING and isinstance(self.messages[0]["content"], str):
            return [self.messages[0] | {"content": f"{first['content']}\n\n{text}"}, *self.messages[1:]]
        return [{"role": "system", "content": text}, *self.messages]

    def hear(self, reply: Any) -> None:
        """Takes in a completion, or one chunk of a streamed one."""
        for choice in (choice for choice in reply.choices if not choice.index):
            part = choice.delta if hasattr(choice, "delta") else choice.message
            self.answer += (part and part.content) or ""
            self.is_finished |= bool(getattr(choice, "finish_reason", None))

    def take_new_messages(self) -> list[Message]:
        """Returns the answer, and the user's messages that came after the assistant's last, only once."""
        if self.is_retained:
            return []
        self.is_retained = True
        start = len(self.said)
        while start and self.said[start - 1]["role"] != "assistant":
            start -= 1
        asked = [one for one in self.said[start:] if one["role"] == "user"]
        return [
            one for one in [*asked, {"role": "assistant", "content": self.answer}] if one["content"].strip()
        ]


def text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content or () if part.get("type") == "text")


class BaseChat:
    def __init__(self, complete: Any, memory: Any, conversation: str, max_tokens: int) -> None:
        self.complete, self.memory, self.max_tokens = complete, memory, max_tokens
        self.place: ItemOptions = {"document_id": conversation, "update_mode": "append"}


class Chat(BaseChat):
    def create(self, *, messages: Iterable[Any], **options: Any) -> Any:
        exchange, block = Exchange(messages), ""
        with through_an_outage():
            block = self.memory.context(exchange.latest(), max_tokens=self.max_tokens).text
        reply = self.complete(messages=exchange.with_context(block), **options)
        if options.get("stream"):
            return Stream(reply, self.streamed(reply, exchange))
        exchange.hear(reply)
        self.retain(exchange)
        return reply

    def streamed(self, chunks: Iterator[Any], exchange: Exchange) -> Iterator[Any]:
        for chunk in chunks:
            exchange.hear(chunk)
            if exchange.is_finished:  # the caller may stop reading here
                self.retain(exchange)
            yield chunk
        self.retain(exchange)

    def retain(self, exchange: Exchange) -> None:
        if new := exchange.take_new_messages():
            with through_an_outage():
                self.memory.retain(new, wait=False, **self.place)


class AsyncChat(BaseChat):
    async def create(self, *, messages: Iterable[Any], **options: Any) -> Any:
        exchange, block = Exchange(messages), ""
        with through_an_outage():
            block = (await self.memory.context(exchange.latest(), max_tokens=self.max_tokens)).text
        reply = await self.complete(messages=exchange.with_context(block), **options)
        if options.get("stream"):
            return AsyncStream(reply, self.streamed(reply, exchange))
        exchange.hear(reply)
        await self.retain(exchange)
        return reply

    async def streamed(self, chunks: AsyncIterator[Any], exchange: Exchange) -> AsyncIterator[Any]:
        async for chunk in chunks:
            exchange.hear(chunk)
            if exchange.is_finished:
                await self.retain(exchange)
            yield chunk
        await self.retain(exchange)

    async def retain(self, exchange: Exchange) -> None:
        if new := exchange.take_new_messages():
            with through_an_outage():
                await self.memory.retain(new, wait=False, **self.place)
