"""Stands in for an OpenAI stream, and gives its chunks through another iterator."""

from collections.abc import AsyncIterator, Iterator
from typing import Any, Self


class BaseStream:
    def __init__(self, original: Any, chunks: Any) -> None:
        self.original, self.chunks = original, chunks

    def __getattr__(self, name: str) -> Any:
        return getattr(self.original, name)


class Stream(BaseStream, Iterator[Any]):
    def __next__(self) -> Any:
        return next(self.chunks)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.original.close()


class AsyncStream(BaseStream, AsyncIterator[Any]):
    async def __anext__(self) -> Any:
        return await anext(self.chunks)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.original.close()
