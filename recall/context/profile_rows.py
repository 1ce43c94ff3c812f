"""Fetches the memories that a scope's profile may be made of."""

from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from django.utils import timezone

from memory.db import prepared, sql
from memory.language.times import at_offset
from memory.models.managers import BY_INDEX
from memory.reading.chunking import without_label
from memory.scope import Scope
from memory.understanding.traits import LASTING, Trait

COLUMNS = "id, traits, role, pinned_at, in_profile, profile_choices, matter, valid_until"
WHOLE_SCOPE = f"MATERIALIZED (SELECT {COLUMNS} FROM memory_units WHERE same_bank(bank_id, %(bank)s) AND {{}})"
BY_KIND = f"NOT MATERIALIZED (SELECT {COLUMNS} FROM memory_units WHERE bank_id = %(bank)s AND ({{}}) IS TRUE)"
SHORT_ANSWER = 7  # tokens, with the speaker's label


class Row(NamedTuple):
    """One row of profile.sql, and its place in order of time."""

    pk: int
    uuid: str
    text: str
    origin: str
    role: str
    speaker: str
    mentioned_at: datetime | None
    utc_offset: int
    matter: str
    in_profile: bool
    pinned: bool
    choices: list[list[Any]] | None
    changes: list[list[Any]] | None
    sentences: list[dict[str, Any]] | None  # only if they may give the profile anything
    asked: str | None  # the assistant's turn, if this is a short answer to it
    place: int

    @property
    def body(self) -> str:
        return without_label(self.text, self.speaker)

    @property
    def said_at(self) -> datetime | None:
        return at_offset(self.mentioned_at, self.utc_offset)


def read_rows(scope: Scope) -> list[Row]:
    scope = replace(scope, types=(), prefer_observations=False)
    condition, values = scope.sql()
    statement = sql.load(__file__, "profile").format(
        scoped=(WHOLE_SCOPE if scope.is_selective else BY_KIND).format(condition),
        lasting=LASTING,
        core=Trait.CORE,
        name=Trait.NAME,
        short_answer=SHORT_ANSWER,
        rewords=Trait.REWORDS,
    )
    values |= {"bank": scope.bank.pk, "time": scope.as_of or timezone.now()}
    found = prepared.run(statement, values, BY_INDEX | {"jit": "off"}, scope.suits_any_plan)
    return [Row(**row._asdict(), place=place) for place, row in enumerate(found)]
