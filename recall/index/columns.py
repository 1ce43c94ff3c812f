"""Holds memories as arrays, a row for each, in the order of their ids. Nothing changes them once made."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from recall.index.groups import group_numbers, rank_in_group
from recall.index.postings import Column, Postings

# The fields, as columns.sql gives them. A time is in days since 1970 on its writer's clock, or NaN.
FIELDS: dict[str, Any] = {
    **dict.fromkeys(["id", "document", "position", "fingerprint", "heading", "voice"], np.int64),
    **dict.fromkeys(["traits", "labels", "tokens", "size", "term_count", "novelty", "proof_count"], np.int64),
    **dict.fromkeys(["mentioned", "occurred_start", "occurred_end", "valid_from", "valid_until"], float),
    **dict.fromkeys(["ends_at", "asking"], float),  # `ends_at` is `valid_until` as a Unix time
    **dict.fromkeys(["is_passage", "is_fact", "by_user", "by_assistant", "by_tool", "has_vector"], bool),
    "is_remark": bool,  # a passage that cannot be in a profile
    **dict.fromkeys(["speaker", "timeline", "changes", "terms"], object),
}
POSITIONS = 2**24  # more than any document has
LONGEST_EXCHANGE = 60  # passages
OBJECT_BYTES = 120  # for each row, beside its terms

Fields = dict[str, Column]


@dataclass(frozen=True, eq=False)
class Columns:
    fields: Fields
    vectors: Column  # zeros where a memory has none yet
    postings: Postings
    mentions: Fields  # `unit`, `entity` and `name`
    causes: Fields  # `unit`, `other` and `weight`
    inherited: Fields = field(default_factory=dict)  # what rows that were left out had a say in

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, name: str) -> Column:
        for known in (self.fields, self.inherited):
            if name in known:
                return known[name]
        derived: Column = getattr(self, name)
        return derived

    @property
    def ids(self) -> Column:
        return self.fields["id"]

    @cached_property
    def bytes(self) -> int:
        tables = self.fields, self.mentions, self.causes, vars(self.postings)
        arrays = sum(one.nbytes for table in tables for one in table.values()) + self.vectors.nbytes
        return arrays + OBJECT_BYTES * len(self) + 16 * len(self.postings.rows)

    def rows_of(self, units: Any) -> Column:
        """Returns the row of each memory, or -1."""
        if not len(self):
            return np.full(len(units), -1)
        rows = np.minimum(self.ids.searchsorted(units), len(self) - 1)
        return np.where(self.ids[rows] == units, rows, -1)

    def take(self, rows: Column) -> "Columns":
        new_rows = np.full(len(self), -1, np.int32)
        new_rows[rows] = np.arange(len(rows))
        mentions, causes = (
            rows_from(table, new_rows[self.rows_of(table["unit"])] >= 0)
            for table in (self.mentions, self.causes)
        )
        postings = self.postings.renumbered(new_rows)
        return Columns(rows_from(self.fields, rows), self.vectors[rows], postings, mentions, causes)

    def narrowed(self, units: Column) -> "Columns":
        """Returns only these memories, which still know their places in their conversations."""
        rows = np.flatnonzero(np.isin(self.ids, units))
        part = self.take(rows)
        part.inherited.update({name: self[name][rows] for name in ("in_dialogue", "prompt")})
        return part

    def without(self, units: Column) -> "Columns":
        gone = np.isin(self.ids, units)
        return self.take(np.flatnonzero(~gone)) if gone.any() else self

    def joined(self, other: "Columns") -> "Columns":
        """Adds memories that are not here yet. Vectors of another width are those of a newer model."""
        if not len(other) or not len(self):
            return other if len(other) else self
        width = other.vectors.shape[1] or self.vectors.shape[1]
        vectors = [
            one if one.shape[1] == width else np.zeros((len(one), width), np.float32)
            for one in (self.vectors, other.vectors)
        ]
        both = Columns(
            stacked(self.fields, other.fields),
            np.concatenate(vectors),
            self.postings.joined(other.postings, len(self)),
            stacked(self.mentions, other.mentions),
            stacked(self.causes, other.causes),
        )
        return both if self.ids[-1] < other.ids[0] else both.take(np.argsort(both.ids))

    @cached_property
    def documents(self) -> Column:
        """Returns a number for each row's document. An observation counts as a document by itself."""
        return group_numbers(np.where(self["document"] > 0, self["document"], -self.ids))

    @cached_property
    def places(self) -> Column:
        """Returns numbers that are in the order of the documents' passages. A fact has its passage's."""
        return np.asarray(self.documents * POSITIONS + self["position"])

    @cached_property
    def by_place(self) -> tuple[Column, Column]:
        """Returns the rows in the order of their places, and those places."""
        order = np.argsort(self.places, kind="stable")
        return order, self.places[order]

    @cached_property
    def in_dialogue(self) -> Column:
        """Returns whether each row is from a document in which two or more people speak."""
        spoken, one_voice = self["voice"] != 0, np.zeros(len(self), np.int64)
        one_voice[self.documents[spoken]] = self["voice"][spoken]
        has_two = np.zeros(len(self), bool)
        has_two[self.documents[spoken & (one_voice[self.documents] != self["voice"])]] = True
        return np.asarray(has_two[self.documents])

    @cached_property
    def prompt(self) -> Column:
        """Returns, in a chat with an assistant, the first and last position of the user's latest message."""
        found, said = np.full((len(self), 2), -1), np.unique(self.places[self["by_user"]])
        if len(said):
            starts = np.maximum.accumulate(np.where(np.diff(said, prepend=-2) == 1, 0, said))
            latest = said.searchsorted(self.places, "right") - 1
            is_near = (latest >= 0) & (self.places - said[latest] <= LONGEST_EXCHANGE)
            is_near &= self["by_user"] | self["by_assistant"] | self["by_tool"]
            found[is_near] = np.column_stack([starts, said])[latest[is_near]] % POSITIONS
        return found

    @cached_property
    def wording(self) -> Column:
        """Returns a number that a memory shares with its copies. describe_units.sql counts by the same rule.

        The same line under two headings of a document says two things. An observation has no copies.
        """
        heading = np.where(self["voice"] != 0, 0, self["heading"])
        kind = self["is_passage"] + 2 * self["is_fact"] + 4 * np.isnan(self["valid_until"])
        has_copies = (self["fingerprint"] != 0) & (self["document"] > 0)
        return group_numbers(np.where(has_copies, self["fingerprint"] ^ (heading << 3) ^ kind, self.ids))

    @cached_property
    def newer_copies(self) -> Column:
        return rank_in_group(np.nan_to_num(self["mentioned"]), self.wording)

    @cached_property
    def speakers(self) -> dict[str, int]:
        """Returns each speaker's name, with its `voice`."""
        voices, rows = np.unique(self["voice"], return_index=True)
        return {
            name: voice for name, voice in zip(self["speaker"][rows], voices.tolist(), strict=True) if name
        }


def rows_from(table: Fields, rows: Column) -> Fields:
    return {name: values[rows] for name, values in table.items()}


def stacked(first: Fields, second: Fields) -> Fields:
    return {name: np.concatenate([values, second[name]]) for name, values in first.items()}
