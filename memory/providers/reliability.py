"""Judges the LLM by how many of its latest facts and decisions failed Backstory's checks."""

from typing import NamedTuple

from django.conf import settings

from memory.db import sql
from memory.models import LlmRecord

FADE = 0.98  # what is left of the record after each further call, so that a model is tried in full again
COUNT = """
INSERT INTO llm_records AS record (model, facts_kept, facts_dropped, decisions_kept, decisions_dropped)
VALUES (%(model)s, %(facts_kept)s, %(facts_dropped)s, %(decisions_kept)s, %(decisions_dropped)s)
ON CONFLICT (model) DO UPDATE
SET facts_kept = %(fade)s * record.facts_kept + excluded.facts_kept,
    facts_dropped = %(fade)s * record.facts_dropped + excluded.facts_dropped,
    decisions_kept = %(fade)s * record.decisions_kept + excluded.decisions_kept,
    decisions_dropped = %(fade)s * record.decisions_dropped + excluded.decisions_dropped
"""
COLUMNS = ("facts_kept", "facts_dropped", "decisions_kept", "decisions_dropped")


class Checked(NamedTuple):
    kept: int
    dropped: int


def note_checked(purpose: str, checked: Checked, is_simple: bool = False) -> None:
    """A consolidation counts once, as dropped if any answer was. A simple task earns no credit."""
    counts = (0 if is_simple else checked.kept), checked.dropped, 0, 0
    if purpose == "consolidation":
        counts = 0, 0, int(not (is_simple or checked.dropped)), min(checked.dropped, 1)
    sql.run(
        COUNT, dict(zip(COLUMNS, counts, strict=True)) | {"model": settings.BACKSTORY.llm_model, "fade": FADE}
    )


def record_of_the_model() -> LlmRecord:
    found = LlmRecord.objects.filter(model=settings.BACKSTORY.llm_model).first()
    return found or LlmRecord(**dict.fromkeys(COLUMNS, 0))


def is_unreliable() -> bool:
    return record_of_the_model().is_poor
