"""Judges the LLM by how many of its latest facts and decisions failed Backstory's checks."""

from typing import NamedTuple

from django.conf import settings

from memory.db import sql
from memory.models import LlmRecord

FACTS_FADE, DECISIONS_FADE = 0.98, 0.9  # what is left of the record after each further call
COUNT = """
INSERT INTO llm_records AS record (model, {kind}_kept, {kind}_dropped)
VALUES (%(model)s, %(kept)s, %(dropped)s)
ON CONFLICT (model) DO UPDATE
SET {kind}_kept = %(fade)s * record.{kind}_kept + %(kept)s,
    {kind}_dropped = %(fade)s * record.{kind}_dropped + %(dropped)s
"""


class Checked(NamedTuple):
    kept: int
    dropped: int


def note_checked(purpose: str, checked: Checked) -> None:
    """A consolidation counts once, as dropped if any of its answers was."""
    kind, values = "facts", checked._asdict() | {"fade": FACTS_FADE}
    if purpose == "consolidation":
        kind, values = (
            "decisions",
            {"kept": int(not checked.dropped), "dropped": min(checked.dropped, 1), "fade": DECISIONS_FADE},
        )
    sql.run(COUNT.format(kind=kind), values | {"model": settings.BACKSTORY.llm_model})


def record_of_the_model() -> LlmRecord:
    return LlmRecord.objects.filter(model=settings.BACKSTORY.llm_model).first() or LlmRecord(
        facts_kept=0, facts_dropped=0, decisions_kept=0, decisions_dropped=0
    )


def is_unreliable() -> bool:
    return record_of_the_model().is_poor
