"""Limits on how often something may be done, which every web process shares."""

from datetime import timedelta

from django.db.models.functions import Now

from backstory.models import Rate
from memory.db import sql
from memory.errors import TooMany

# Each use puts `spent_until` off by a step, and it may lie a minute ahead at most.
SPEND = """
INSERT INTO rates (name, spent_until) VALUES (%(name)s, now() + %(step)s)
ON CONFLICT (name) DO UPDATE SET spent_until = greatest(rates.spent_until, now()) + %(step)s
WHERE rates.spent_until + %(step)s <= clock_timestamp() + interval '1 minute'
RETURNING true
"""


def spend(name: str, per_minute: int, refusal: str) -> None:
    step = timedelta(minutes=1) // per_minute
    if not sql.run(SPEND, {"name": name, "step": step}, sql.UNFLUSHED):
        raise TooMany(refusal, retry_after=step.total_seconds())


def drop_expired() -> None:
    Rate.objects.filter(spent_until__lt=Now()).delete()
