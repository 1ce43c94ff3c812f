from django.db import models
from django.utils import timezone

from memory.models.banks import BankRow
from memory.models.documents import Document
from memory.models.llm import LlmRequest
from memory.models.routing import BankForeignKey
from memory.models.units import MemoryUnit


class ObservationHistory(BankRow):
    """One change to an observation or an opinion."""

    observation = BankForeignKey(MemoryUnit, related_name="history")
    action = models.CharField(max_length=16)
    previous_text = models.TextField(blank=True)
    text = models.TextField()
    reason = models.TextField(blank=True)
    # The reason may quote anything that this call read, so it is blanked with the call's texts.
    request = BankForeignKey(LlmRequest, null=True, blank=True, related_name="+")
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "observation_history"
        verbose_name_plural = "observation history"

    def __str__(self) -> str:
        return self.action


class DocumentEvent(BankRow):
    """What one change did to a document. It holds ids and counts, and never any text."""

    class Kind(models.TextChoices):
        RETAIN = "retain"
        APPEND = "append"
        REPROCESS = "reprocess"
        RETAG = "retag"
        FACT_EDITED = "fact_edited"
        FACT_INVALIDATED = "fact_invalidated"
        FACT_RESTORED = "fact_restored"
        FACT_DELETED = "fact_deleted"
        OBSERVATIONS_CLEARED = "observations_cleared"
        CONSOLIDATION = "consolidation"

    document = BankForeignKey(Document, related_name="events")
    kind = models.CharField(max_length=20, choices=Kind)
    operation_id = models.TextField(blank=True)
    memory_id = models.UUIDField(null=True, blank=True)  # that a curator changed
    memories_added = models.IntegerField(default=0)
    memories_removed = models.IntegerField(default=0)
    # For each of `created`, `updated` and `removed` that has any: their count, and the first ids.
    observations = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "document_events"

    def __str__(self) -> str:
        return self.kind
