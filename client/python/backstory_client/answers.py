"""Finds the model's answer in a reply, or in a response's bytes as the caller reads them."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from backstory_client.messages import field


class Answer:
    def __init__(self, is_streamed: bool, hearing: Callable[["Answer", Any], None]) -> None:
        self.is_streamed, self.hearing, self.id = is_streamed, hearing, ""
        self.parts: list[str] = []
        self.unread = bytearray()
        self.has_ended = False
        self.is_final = True  # it is not if it failed, or if it calls a tool and so will go on

    @property
    def text(self) -> str:
        return "".join(self.parts)

    def hear(self, reply: Any) -> None:
        """Takes in a reply, or one event of a streamed one."""
        if field(reply, "error") or field(reply, "type") == "error":
            self.is_final = False
        self.hearing(self, reply)

    def feed(self, data: bytes) -> None:
        """Takes in the next bytes of the body."""
        self.unread += data
        if self.is_streamed and (b"\n" in data or b"\r" in data):
            lines = self.unread.splitlines(keepends=True)
            self.unread = bytearray() if lines[-1].endswith((b"\n", b"\r")) else lines.pop()
            for line in lines:
                self.read_event(line)

    def read_event(self, line: bytearray) -> None:
        name, _, value = line.partition(b":")
        if name == b"data":
            self.has_ended |= value.strip() == b"[DONE]"
            with suppress(ValueError):
                self.hear(json.loads(value))

    def end(self) -> None:
        if self.unread and self.is_streamed:
            self.read_event(self.unread)
        elif self.unread:
            self.hear(json.loads(self.unread))
        self.has_ended = True
