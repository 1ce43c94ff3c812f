"""The tags that a client keeps to. They can be added to, and never taken away."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

OWNER = "user:"


@dataclass(frozen=True)
class Scope:
    tags: tuple[str, ...] = ()
    owners: frozenset[str] = frozenset()  # those that it was first given

    def narrowed(self, tags: Iterable[str]) -> "Scope":
        """Refuses a missing tag or id, which would mean everybody, or all the users who lack one."""
        if isinstance(tags, str) or not isinstance(tags, Iterable):
            raise TypeError(f"tags is a list of strings, and not {tags!r}")
        added = tuple(tags)
        for tag in added:
            if not isinstance(tag, str) or not tag.removeprefix(OWNER).strip():
                raise ValueError(f"A tag is a string that is not empty, such as 'user:ana', and not {tag!r}")
        return Scope(tuple(dict.fromkeys(self.tags + added)), self.owners or owners_in(added))

    def for_reading(self) -> dict[str, Any]:
        return {"tags": self.tags, "tags_match": "all_strict"} if self.tags else {}

    def for_writing(self) -> dict[str, Any]:
        """A tag narrows a read, but another user's tag on a write would show the text to that user."""
        if others := owners_in(self.tags) - self.owners:
            raise ValueError(f"A client for {min(self.owners)} cannot write for {min(others)}")
        return {"tags": self.tags}


def owners_in(tags: Iterable[str]) -> frozenset[str]:
    return frozenset(tag for tag in tags if tag.startswith(OWNER))
