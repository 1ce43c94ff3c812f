"""One chat call's dealings with memory. None of them raises, and all of them share one time limit."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from backstory_client.answers import Answer
from backstory_client.apis import Api, Body, earlier_id
from backstory_client.background import background, logger, logging_failure
from backstory_client.clients import BaseClient
from backstory_client.messages import Exchange, Transcript, sendable
from backstory_client.options import ItemOptions, Message

CONTEXT_SHARE = 0.8  # of the time limit; the rest is kept for the writes
WRITE_SECONDS = 60  # for which a write goes on in the background
MOST_KEPT = 100
NO_CONTEXT, NOT_STORED = "This turn goes without memory", "A message may not have been stored"


@dataclass(frozen=True)
class Conversation:
    memory: BaseClient
    document_id: str
    is_named: bool  # by the caller; if not, the document may hold several chats
    max_tokens: int
    max_delay: float
    # The latest messages of the chats that a provider keeps, by the id that their next call will give.
    kept: OrderedDict[str, list[Message]] = field(default_factory=OrderedDict)

    def messages_before(self, body: Body) -> list[Message]:
        """Of a chat that began in another process, the id stands in, so that this is no first message."""
        key = earlier_id(body)
        return self.kept.get(key, [{"role": "assistant", "content": key}]) if key else []

    def keep(self, key: str, messages: list[Message]) -> None:
        self.kept[key] = messages
        if len(self.kept) > MOST_KEPT:
            self.kept.popitem(last=False)

    def context(self, transcript: Transcript, deadline: float) -> str:
        with logging_failure(NO_CONTEXT):
            steps = self.memory.calls.context(transcript.latest() or "", max_tokens=self.max_tokens)
            return str(background().call(self.memory, steps, deadline).text)
        return ""

    def retain(self, exchanges: list[Exchange], deadline: float) -> None:
        for exchange in exchanges:
            place: ItemOptions = {"document_id": self.document_id}
            if exchange.follows or self.is_named:
                # An older server ignores `follows`, and would otherwise replace the whole conversation.
                place |= {"follows": exchange.follows, "update_mode": "append"}
            with logging_failure(NOT_STORED):
                steps = self.memory.calls.retain(exchange.content, wait=False, **place)
                background().call(self.memory, steps, deadline)

    @property
    def queue(self) -> tuple[object, ...]:
        """A conversation's writes keep their order, or a late one would undo the edit that followed it."""
        return self.memory.url, self.memory.bank, self.memory.calls.scope.tags, self.document_id


class Turn:
    """It starts jobs in the background. `wait` and `wait_async` give the latest the time that is left."""

    def __init__(self, conversation: Conversation, api: Api, body: Body) -> None:
        self.conversation, self.api = conversation, api
        self.body = body | {
            name: sendable(body[name]) for name in ("messages", "input", "system") if body.get(name)
        }
        self.transcript, self.answer = Transcript([]), Answer(bool(body.get("stream")), api.hear)
        self.is_listening = True
        self.job: Future[Any] | None = None
        self.seconds_allowed = self.seconds_waited = 0.0

    @contextmanager
    def getting_context(self) -> Iterator[None]:
        """The caller waits inside this. The user's message is stored even if that wait is cancelled."""
        self.ask_for_context()
        try:
            yield
            self.add_context()
        finally:
            self.job, self.seconds_allowed = None, self.conversation.max_delay
            self.store(self.transcript.questions())

    def ask_for_context(self) -> None:
        self.seconds_allowed = CONTEXT_SHARE * self.conversation.max_delay
        deadline = time.monotonic() + self.seconds_allowed
        with logging_failure(NO_CONTEXT):
            self.transcript = Transcript(
                [*self.conversation.messages_before(self.body), *self.api.messages(self.body)]
            )
            self.job = background().start(
                lambda: self.conversation.context(self.transcript, deadline), deadline, queue=object()
            )

    def add_context(self) -> None:
        with logging_failure(NO_CONTEXT):
            if self.job and not self.job.done():
                logger.warning("%s: Backstory took over %.1f seconds", NO_CONTEXT, self.seconds_allowed)
            elif self.job and (block := self.job.result()):
                self.body = self.api.with_context(self.body, block)

    def store(self, exchanges: Iterable[Exchange]) -> None:
        deadline = time.monotonic() + WRITE_SECONDS
        with logging_failure(NOT_STORED):
            if new := list(exchanges):
                self.job = background().start(
                    lambda: self.conversation.retain(new, deadline), deadline, self.conversation.queue
                )

    def hear(self, reply: Any, *, is_last: bool) -> None:
        """Takes in a completion or some bytes of one, and stores the answer once it is complete."""
        if not self.is_listening:
            return
        self.is_listening = False
        with logging_failure(NOT_STORED):
            self.answer.feed(reply) if isinstance(reply, bytes) else self.answer.hear(reply)
            if is_last:
                self.answer.end()
            self.is_listening = not self.answer.has_ended
            if self.answer.has_ended and self.answer.id:
                key = earlier_id(self.body) if self.body.get("conversation") else self.answer.id
                self.conversation.keep(
                    key, self.transcript.with_answer(self.answer.text * self.answer.is_final)
                )
            if self.answer.has_ended and self.answer.is_final:
                self.store(self.transcript.answered(self.answer.text))

    def wait(self) -> None:
        if self.job and not self.job.done():
            with self.time_left() as seconds:
                wait([self.job], seconds)

    async def wait_async(self) -> None:
        if self.job and not self.job.done():
            with self.time_left() as seconds, suppress(TimeoutError):
                if seconds:
                    await asyncio.wait_for(asyncio.wrap_future(self.job), seconds)

    @contextmanager
    def time_left(self) -> Iterator[float]:
        started = time.monotonic()
        yield max(0, self.seconds_allowed - self.seconds_waited)
        self.seconds_waited += time.monotonic() - started
