from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from memory.models.banks import BankRow
from memory.models.documents import Document
from memory.models.routing import BankForeignKey
from memory.models.units import MemoryUnit


class KeptRecall(BankRow):
    """A recall or a context call through the API. A trigger deletes it with any passage that it resembles."""

    request = models.JSONField()  # the body, as it was sent
    tags = ArrayField(models.TextField(), default=list, db_default=[])  # that it named; it is erased by them
    terms = ArrayField(models.TextField())
    results = ArrayField(models.UUIDField())
    milliseconds = models.FloatField()
    warnings = ArrayField(models.TextField(), default=list)
    # A query that was typed in the explorer and is too long for an address. It is kept for a day, unlisted.
    is_typed = models.BooleanField(db_default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "kept_recalls"

    def __str__(self) -> str:
        return f"Recall {self.pk}"

    @property
    def is_of_context(self) -> bool:
        return "context_query" in self.request

    @staticmethod
    def words_in(request: dict[str, Any]) -> str:
        return f"{request.get('query', '')}\n{request.get('messages', '')}"


class RecallTiming(BankRow):
    """The time that each stage of one sampled recall took. It holds no text."""

    milliseconds = models.JSONField()  # by stage
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        db_table = "recall_timings"

    def __str__(self) -> str:
        return f"Timing {self.pk}"


class SavedCheck(BankRow):
    """A saved recall or context call, with the memory that it must give, or must not.

    If a memory that it must give is gone, it fails until it is removed.
    """

    request = models.JSONField()  # empty once its text was erased, since a query repeats what it looks for
    # Reprocessing replaces facts, and then whatever rests on the passage will do.
    unit = BankForeignKey(MemoryUnit, null=True, blank=True, related_name="+")
    passage = BankForeignKey(MemoryUnit, null=True, blank=True, related_name="+")
    # Of the passage. They find its words if those come back, and the check if that document is erased.
    fingerprint = models.BigIntegerField(db_default=0)
    document = BankForeignKey(Document, null=True, blank=True, related_name="+")
    is_of_context = models.BooleanField(db_default=False)
    must_not = models.BooleanField(db_default=False)
    within = models.PositiveIntegerField(null=True, blank=True)  # the first so many results; None is all
    rank = models.PositiveIntegerField(null=True, blank=True)  # in the last run
    problem = models.TextField(blank=True, db_default="", default="")  # why its last run was refused
    ran_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "saved_checks"

    def __str__(self) -> str:
        return f"Check {self.pk}"

    @property
    def passed(self) -> bool:
        is_given = bool(self.passage_id) and self.rank is not None and self.rank <= (self.within or self.rank)
        return is_given != self.must_not and not self.problem
