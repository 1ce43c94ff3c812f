from uuid import uuid4

from django.db import models
from django.utils import timezone

from memory.models.banks import BankRow
from memory.models.documents import Chunk
from memory.models.routing import BankForeignKey
from memory.models.units import MemoryUnit


class LlmRequest(BankRow):
    """One call to the LLM. When a source is deleted, a trigger blanks the texts and keeps the counts."""

    class Status(models.TextChoices):
        STARTED = "started"  # stays so if the process died during the call
        SUCCESS = "success"
        ERROR = "error"

    uuid = models.UUIDField(default=uuid4)
    purpose = models.CharField(max_length=32)
    operation_id = models.TextField(blank=True)
    provider = models.TextField()
    model = models.TextField()
    status = models.CharField(max_length=10, choices=Status, default=Status.STARTED)
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)
    input_tokens = models.IntegerField(default=0)
    output_tokens = models.IntegerField(default=0)
    cached_tokens = models.IntegerField(default=0)
    thoughts_tokens = models.IntegerField(default=0)
    # The facts or decisions in its reply that passed the checks, and those that did not.
    kept = models.IntegerField(null=True, blank=True)
    dropped = models.IntegerField(null=True, blank=True)
    finish_reason = models.TextField(blank=True)
    error = models.TextField(blank=True)  # in Backstory's words; the server's are in `output`
    retry_at = models.DateTimeField(null=True, blank=True)  # from Retry-After
    input = models.JSONField(null=True, blank=True)  # None when it was erased, or never kept
    output = models.TextField(blank=True)

    class Meta:
        db_table = "llm_requests"
        verbose_name = "LLM request"
        constraints = [models.UniqueConstraint(fields=["bank", "uuid"], name="llm_requests_unique")]
        indexes = [
            models.Index(fields=["bank", "started_at"], name="llm_requests_newest"),
            models.Index(fields=["bank", "operation_id"], name="llm_requests_of_operation"),
        ]

    def __str__(self) -> str:
        return f"{self.purpose} {self.status}"


class LlmRequestSource(BankRow):
    request = BankForeignKey(LlmRequest, related_name="sources")
    chunk = BankForeignKey(Chunk, null=True, blank=True, related_name="+")
    unit = BankForeignKey(MemoryUnit, null=True, blank=True, related_name="+")

    class Meta:
        db_table = "llm_request_sources"
        verbose_name = "LLM request source"

    def __str__(self) -> str:
        return f"Source of {self.request_id}"


class LlmPause(models.Model):
    """How long a provider has asked to be left alone. Every process obeys it, for every bank."""

    provider = models.TextField(primary_key=True)
    until = models.DateTimeField()

    class Meta:
        db_table = "llm_pauses"
        verbose_name = "LLM pause"

    def __str__(self) -> str:
        return self.provider


class LlmRecord(models.Model):
    """How a model's latest replies have fared in the checks, in every bank. Older ones count for less."""

    model = models.TextField(primary_key=True)
    facts_kept = models.FloatField(db_default=0)
    facts_dropped = models.FloatField(db_default=0)
    decisions_kept = models.FloatField(db_default=0)
    decisions_dropped = models.FloatField(db_default=0)

    class Meta:
        db_table = "llm_records"
        verbose_name = "LLM record"

    def __str__(self) -> str:
        return self.model

    @property
    def shares_dropped(self) -> tuple[float, float]:
        """Returns that of the facts, and that of the consolidations."""
        facts, decisions = self.facts_kept + self.facts_dropped, self.decisions_kept + self.decisions_dropped
        return self.facts_dropped / (facts or 1), self.decisions_dropped / (decisions or 1)

    @property
    def is_poor(self) -> bool:
        facts, decisions = self.shares_dropped
        return (self.facts_dropped > 1.5 and facts >= 0.2) or (
            self.decisions_dropped > 0.5 and decisions >= 0.5
        )


class TokenDay(models.Model):
    """The sums of one bank's LLM calls on one UTC day. They outlive the LLM log, and the bank."""

    bank_key = models.BigIntegerField()
    day = models.DateField()
    calls = models.IntegerField()
    errors = models.IntegerField()
    input_tokens = models.BigIntegerField()
    output_tokens = models.BigIntegerField()

    class Meta:
        db_table = "token_days"
        constraints = [models.UniqueConstraint(fields=["day", "bank_key"], name="token_days_unique")]

    def __str__(self) -> str:
        return self.day.isoformat()
