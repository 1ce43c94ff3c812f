"""Keeps apart the users who share a bank, where the bank requires tags or a key is bound to some."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from django.db.models import Exists, OuterRef, Q

from memory.errors import Forbidden, Invalid
from memory.models import Bank, DocumentItem
from memory.scope import EVERYTHING, TagsMatch, tag_scope

Owner = tuple[str, ...]  # sorted tags


@dataclass(frozen=True)
class TagRule:
    is_required: bool = False
    prefix: str = ""  # of the tags that say whose a memory is
    key_tags: tuple[str, ...] = ()

    @classmethod
    def of(cls, bank: Bank, key_tags: Iterable[str] = ()) -> Self:
        return cls(bank.config.require_tags, bank.config.owner_tag_prefix or "", tuple(key_tags))

    @property
    def is_strict(self) -> bool:
        return self.is_required or bool(self.key_tags)

    def for_reading(self, tags: list[str] | None, match: TagsMatch, groups: Any = None) -> Q:
        """Returns the request's own tag filter, narrowed to what the rule lets it see."""
        if match == "exact" and tags:
            tags = [*tags, *self.key_tags]
        condition = tag_scope(tags, match, groups)
        if self.key_tags:
            condition &= Q(tags__contains=list(self.key_tags))
        if self.is_required and not self.owner_tags(self.key_tags):
            if not (named := self.owner_tags([*(tags or ()), *wanted_in(groups or [])])):
                raise Invalid(f"This bank requires {self.wanted_tag} on every read.", "tags")
            condition &= Q(tags__overlap=named)
        return condition

    def for_writing(self, tags: Iterable[str], *path: str | int) -> list[str]:
        """Returns the tags to store: those given, and the key's."""
        stored = list(dict.fromkeys([*tags, *self.key_tags]))
        self.refuse_other_owners(stored)
        if self.is_required and not self.owner_tags(stored):
            raise Invalid(f"This bank requires {self.wanted_tag} on every write.", *path, "tags")
        return stored

    def check_scopes(self, observation_scopes: object) -> None:
        if isinstance(observation_scopes, list):
            self.refuse_other_owners(tag for scope in observation_scopes for tag in scope)

    def refuse_other_owners(self, tags: Iterable[str]) -> None:
        """Stops a key that is bound to `user:ana` from putting anything into the memory of `user:ben`."""
        bound = set(map(kind_of, self.key_tags))
        for tag in tags:
            if tag not in self.key_tags and kind_of(tag) in bound:
                raise Forbidden(f"This key is bound to {', '.join(self.key_tags)}, and may not write '{tag}'")

    def owner_of(self, tags: Iterable[str]) -> Owner:
        """Returns whose document a text with these tags goes to."""
        names_owner = self.is_required and (self.prefix or not self.key_tags)
        return tuple(sorted({*self.key_tags, *(self.owner_tags(tags) if names_owner else ())}))

    def owner_tags(self, tags: Iterable[str]) -> list[str]:
        return [tag for tag in tags if tag and tag.startswith(self.prefix)]

    @property
    def wanted_tag(self) -> str:
        return f"a tag that begins with '{self.prefix}'" if self.prefix else "a tag"


def kind_of(tag: str) -> str:
    return tag.partition(":")[0].strip().casefold() if ":" in tag else ""


def wanted_in(groups: Sequence[dict[str, Any]]) -> Iterator[str]:
    """Yields the tags that valid tag groups ask for, which are those that are not under a `not`."""
    for group in groups:
        yield from group.get("tags") or wanted_in(group.get("and") or group.get("or") or ())


def wholly_within(tags: Q) -> Q:
    """Returns a filter for the documents that hold nothing outside a tag filter."""
    if tags == EVERYTHING:
        return Q()
    items = DocumentItem.objects.filter(document=OuterRef("pk"))
    return Q(Exists(items), ~Exists(items.exclude(tags)))
