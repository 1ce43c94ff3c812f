"""Chooses the memories that get room in a block, in order, each with the turns that it needs."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from memory.understanding.label_bits import TOPIC_BITS, bits_of
from memory.understanding.traits import Trait
from recall.index.postings import Column
from recall.pipeline import Ranked
from recall.ranking.selection import first_copies

LEADERS, LEADERS_OF_A_LIST = 6, 2  # the best matches come whole, and of the others only what bears
SHORT_LEADER = 70  # tokens; a longer one comes whole only if it is among the first two
ANSWERED = 3  # best matches that come with the assistant's reply
LEAST_REPLY, SHORT_ANSWER, LONGEST_NEIGHBOUR = 12, 30, 150  # tokens
USUAL_EXCERPT, SPARE = 30, 1.4  # tokens; and how much more is offered than seems to fit
SURE = 0.65  # the similarity at which a memory bears even on a task that is the same for everybody
WORDS_TOO = 0.2  # what having all of its words adds to that
UPDATE_SIMILARITY = 0.35
CHANGE = bits_of(["change"])

Reason = Literal["match", "conversation", "reply", "neighbour", "update", "decision"]


class Pick(NamedTuple):
    unit: int
    reason: Reason
    score: float | None = None
    is_whole: bool = True


class Chooser:
    """Works on the rows of the scope's columns, which the candidates are some of."""

    def __init__(self, ranked: Ranked, room: int) -> None:
        self.ranked, self.room, self.intent = ranked, room, ranked.query.intent
        self.table, self.columns = ranked.table, ranked.table.columns

    def groups(self) -> list[list[Pick]]:
        """Returns the picks that stand or fall together, the most wanted first."""
        table, rows = self.table, self.matches()
        leaders = LEADERS_OF_A_LIST if self.intent.has_parts else LEADERS
        own, sizes = table.in_columns[rows], table["tokens"][rows].tolist()
        beside, updates = self.neighbours(own), self.updates(own)
        scores, groups = self.ranked.ranking.scores["final"][rows].tolist(), []
        for place, (row, unit) in enumerate(zip(rows.tolist(), table.ids[rows].tolist(), strict=True)):
            is_whole = place < (leaders if sizes[place] <= SHORT_LEADER else LEADERS_OF_A_LIST)
            group = [Pick(unit, "match", scores[place], is_whole)]
            group += [Pick(other, "neighbour") for other in beside.get(place, ())]
            group += [Pick(updates[place], "update", None, False)] if place in updates else []
            groups.append(group)
            if place < (ANSWERED if self.intent.recollects else LEADERS_OF_A_LIST):
                groups += [[Pick(reply, "reply")] for reply in self.replies_to(row)]
        return [*groups[:ANSWERED], *self.conversation(), *groups[ANSWERED:]]

    def matches(self) -> Column:
        """Returns the rows of the table that may be given, best first."""
        table, request, rows = self.table, self.ranked.request, self.ranked.passing()
        if not request.scope.types:
            rows = rows[~table.has(Trait.REWORDS)[rows]]
        rows = rows[first_copies(table, rows)]
        if request.min_scores.final is None and not self.intent.needs_memory:
            nearness = np.nan_to_num(table.similarity[rows]) + WORDS_TOO * table.share[rows]
            rows = rows[(nearness > SURE) | (table.identifier_share[rows] > 0)]
        # Other people's words and a game's help only somebody who is looking for them.
        is_foreign = table.has(Trait.QUALIFIED)[rows] & (table["labels"][rows] == 0)
        rows = rows[~is_foreign | (np.arange(len(rows)) < LEADERS_OF_A_LIST)]
        if not self.intent.recollects:  # "Noted."
            rows = rows[~table.by_assistant[rows] | (table["tokens"][rows] >= LEAST_REPLY)]
        sizes = np.minimum(table["tokens"][rows], USUAL_EXCERPT) + 4
        count = int(sizes.cumsum().searchsorted(SPARE * self.room)) + LEADERS
        return np.asarray(rows[:count][: request.limit])

    @cached_property
    def turns(self) -> tuple[Column, Column]:
        """Returns the rows of the passages that somebody said, in order, and their places."""
        order, places = self.columns.by_place
        is_turn = (self.columns["is_passage"] & (self.columns["voice"] != 0))[order]
        return order[is_turn], places[is_turn]

    def neighbours(self, rows: Column) -> dict[int, list[int]]:
        """Returns, by place among the rows, the turns beside each without which it would mislead."""
        columns, (turns, places), found = self.columns, self.turns, dict[int, list[int]]()
        traits, tokens = columns["traits"], columns["tokens"]
        for step in (-1, 1) if len(turns) else ():
            wanted = columns.places[rows] + step
            other = turns[np.minimum(places.searchsorted(wanted), len(turns) - 1)]
            earlier, later = (other, rows) if step < 0 else (rows, other)
            is_short_answer = (columns["asking"][earlier] > 0) & (tokens[later] <= SHORT_ANSWER)
            answers = (traits[later] & int(Trait.LEANS) > 0) | (
                is_short_answer & (columns["labels"][later] == 0)
            )
            if step > 0:
                # What the assistant says to a statement seldom changes its sense, but a "no" to it does.
                only_asks = (traits[rows] & int(Trait.ONLY_ASKS) > 0) & (np.arange(len(rows)) < LEADERS)
                answers = only_asks | (answers & ~columns["by_assistant"][later])
            answers &= (columns.places[other] == wanted) & columns["is_passage"][rows]
            answers &= (columns["voice"][other] != columns["voice"][rows]) & (
                tokens[other] <= LONGEST_NEIGHBOUR
            )
            for place in np.flatnonzero(answers).tolist():
                found.setdefault(place, []).append(columns.ids.item(other[place]))
        return found

    def updates(self, rows: Column) -> dict[int, int]:
        """Returns, by place among the rows, the nearest later memory that tells of a change to it."""
        columns = self.columns
        told = np.flatnonzero(columns["labels"][rows])
        changing = np.flatnonzero(
            (columns["labels"] & CHANGE > 0) & (columns["traits"] & int(Trait.REWORDS) == 0)
        )
        if not (len(told) and len(changing) and columns.vectors.size):
            return {}
        own, baseline = rows[told], self.table.question.baseline
        near = (columns.vectors[own] @ columns.vectors[changing].T - baseline) / (1 - baseline)
        near *= columns["mentioned"][own, None] < columns["mentioned"][changing]
        near *= (columns["voice"][own, None] == columns["voice"][changing]) & (
            columns["labels"][own, None] & columns["labels"][changing] & TOPIC_BITS > 0
        )
        is_near = near.max(axis=1) > UPDATE_SIMILARITY
        return dict(
            zip(
                told[is_near].tolist(),
                columns.ids[changing[near.argmax(axis=1)[is_near]]].tolist(),
                strict=True,
            )
        )

    def replies_to(self, row: int) -> Iterator[int]:
        """Yields the best passage of the reply to a message, and the last of one that used tools.

        "Fix the failing test" is found by the question why it failed, and the reply to it has the answer.
        """
        table = self.table
        if not table.by_user[row]:
            return
        in_exchange = table.exchanges == table.exchanges[row]
        reply = np.flatnonzero(in_exchange & table.by_assistant & (table["tokens"] >= LEAST_REPLY))
        if len(reply):
            yield table.ids.item(reply[self.ranked.ranking.scores["points"][reply].argmax()])
            if (in_exchange & table["by_tool"]).any():
                yield table.ids.item(reply[table["position"][reply].argmax()])

    def conversation(self) -> list[list[Pick]]:
        """Returns the conversation that a question names by its time alone, from its end back."""
        columns, window = self.columns, self.table.question.window
        if not (window and self.intent.wants_session):
            return []
        said = np.flatnonzero((window[0] <= columns["mentioned"]) & (columns["mentioned"] <= window[1]))
        said = said[columns["is_passage"][said] & ~columns["by_tool"][said]]
        # The user's words and the opening of each reply come before the rest of any reply.
        depth = np.where(
            columns["by_assistant"][said], columns["position"][said] - columns["prompt"][said, 1], 1
        )
        said = said[np.lexsort((-columns["position"][said], -columns["mentioned"][said], depth))]
        said = said[: int(SPARE * self.room / USUAL_EXCERPT)]
        is_short = columns["tokens"][said].sum() <= self.room
        return [[Pick(unit, "conversation", None, is_short)] for unit in columns.ids[said].tolist()]


def units_of(groups: Sequence[Sequence[Pick]]) -> list[int]:
    return list(dict.fromkeys(pick.unit for group in groups for pick in group))
