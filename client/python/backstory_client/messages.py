"""Reads the messages of a call to a model, and adds the context to them. Nothing here is sent."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from backstory_client.options import Message

LATEST = 6  # messages, that the context is asked about and that an exchange is said to follow
LONGEST_ASKED = 20_000  # characters of each, so that all fit in one request for the context
INSTRUCTING = ("system", "developer")


def field(source: Any, name: str) -> Any:
    """Reads a dict and one of OpenAI's objects alike."""
    return source.get(name) if isinstance(source, Mapping) else getattr(source, name, None)


def text_of(content: Any, between: str = "\n") -> str:
    """Returns a string, or the text among content parts, without pictures or reasoning."""
    parts = [content] if isinstance(content, str | Mapping) else content or ()
    texts = (part if isinstance(part, str) else field(part, "text") for part in parts if is_text(part))
    return between.join(filter(None, texts))


def is_text(part: Any) -> bool:
    return isinstance(part, str) or field(part, "type") in ("text", "input_text", "output_text")


def encodable(text: str) -> str:
    """Replaces half a surrogate pair, such as an emoji that was cut, which UTF-8 cannot carry."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def storable(text: str) -> str:
    return encodable(text).replace("\0", "\ufffd")


def sendable(value: Any) -> Any:
    """Returns a copy of messages that can be encoded, and read twice: each generator becomes a list."""
    if isinstance(value, str):
        return encodable(value)
    if isinstance(value, Mapping):
        return {name: sendable(inner) for name, inner in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, bytes | BaseModel):
        return [sendable(inner) for inner in value]
    return value


def with_block(instructions: Any, block: str) -> Any:
    """Adds the block to the end of a text, or of a list of parts."""
    if isinstance(instructions, list):
        return [*instructions, {"type": "text", "text": block}]
    return f"{text_of(instructions)}\n\n{block}" if instructions else block


def with_context(messages: list[Any], block: str) -> list[Any]:
    """Adds the block to the end of the first system message. Some chat templates refuse a second one."""
    for index, message in enumerate(messages):
        if field(message, "role") in INSTRUCTING:
            plain = message if isinstance(message, Mapping) else message.model_dump(exclude_unset=True)
            content = with_block(plain.get("content"), block)
            return [*messages[:index], {**plain, "content": content}, *messages[index + 1 :]]
    return [{"role": "system", "content": block}, *messages]


@dataclass(frozen=True)
class Exchange:
    content: list[Message]
    follows: list[Message]


class Transcript:
    """What the user and the assistant have said. All that the assistant says in a row is one answer."""

    def __init__(self, messages: list[Any]) -> None:
        self.said: list[tuple[str, str]] = []  # roles and texts, up to the user's last message
        self.begun: list[str] = []  # the answer so far: words beside tool calls, or a prefill
        for message in messages:
            role, text = field(message, "role"), text_of(field(message, "content"))
            if role == "assistant":
                self.begun.append(text)
            elif role == "user" and (text or not gives_results(message)):
                if self.begun:
                    self.said.append(("assistant", paragraphs(self.begun)))
                self.said.append((role, text))
                self.begun = []
        self.prefill = self.begun.pop() if messages and field(messages[-1], "role") == "assistant" else ""

    def latest(self) -> list[Message]:
        return [{**one, "content": one["content"][-LONGEST_ASKED:]} for one in latest(self.said)]

    def questions(self) -> Iterator[Exchange]:
        """Yields each of the user's messages since the last answer, of which some may be stored already."""
        start = len(self.said)
        while start and self.said[start - 1][0] == "user":
            start -= 1
        for index in range(start, len(self.said)):
            if asked := latest([self.said[index]]):
                yield Exchange(asked, latest(self.said[:index]))

    def with_answer(self, text: str) -> list[Message]:
        return latest([*self.said, ("assistant", paragraphs([*self.begun, text]))])

    def answered(self, text: str) -> Iterator[Exchange]:
        """Yields the last message with its answer, if that has words. Some providers repeat a prefill."""
        if (answer := paragraphs([*self.begun, self.prefill + text.removeprefix(self.prefill)])).strip():
            yield Exchange(latest([*self.said[-1:], ("assistant", answer)]), latest(self.said[:-1]))


def gives_results(message: Any) -> bool:
    """Anthropic's API has a tool's results in the user's turn."""
    content = field(message, "content")
    return isinstance(content, list) and any(field(part, "type") == "tool_result" for part in content)


def paragraphs(texts: list[str]) -> str:
    return "\n\n".join(filter(None, texts))


def latest(said: list[tuple[str, str]]) -> list[Message]:
    spoken = [(role, text) for role, text in said if text.strip()]
    return [{"role": role, "content": storable(text)} for role, text in spoken[-LATEST:]]
