"""Bounded queues in front of the views, so that a server past its capacity says so at once."""

import asyncio

from memory import limits
from memory.errors import Unavailable
from memory.providers.onnx_model import usable_cores

LONGEST_WAIT = 20  # seconds


class Lane:
    """So many requests run, so many more wait in order, and the rest are refused."""

    def __init__(self, running: int, waiting: int) -> None:
        self.turns = asyncio.Semaphore(running)
        self.room = waiting

    async def enter(self) -> None:
        if self.turns.locked() and not self.room:
            raise full()
        self.room -= 1
        try:
            async with asyncio.timeout(LONGEST_WAIT):
                await self.turns.acquire()
        except TimeoutError:
            raise full() from None
        finally:
            self.room += 1

    def leave(self) -> None:
        self.turns.release()


def full() -> Unavailable:
    return Unavailable("The server is at its capacity", retry_after=2)


# A recall only computes. More of them at once would each be slower, until they passed their deadlines.
RECALLS = Lane(running=min(2 * usable_cores(), 12), waiting=100)
LARGE = Lane(running=2, waiting=20)  # a parsed body takes several times its size in memory
OTHERS = Lane(running=48, waiting=100)  # many of them only wait for the LLM


def lane_for(path: str, size: int) -> Lane | None:
    if path.startswith(("/health", "/metrics", "/static/")):
        return None
    return LARGE if size > limits.SMALL_BODY_BYTES else RECALLS if path.endswith("/recall") else OTHERS
