from uuid import uuid4

from django.db import models

from memory.models.banks import BankRow


class AuditEntry(BankRow):
    """A record of who called what, and how it ended. It holds nothing that the caller wrote or was told."""

    uuid = models.UUIDField("entry id", default=uuid4)
    action = models.TextField()
    transport = models.TextField()
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField()
    metadata = models.JSONField(default=dict, blank=True)

    class Meta:
        db_table = "audit_log"
        verbose_name_plural = "audit log"
        indexes = [models.Index(fields=["bank", "started_at"], name="audit_log_newest")]

    def __str__(self) -> str:
        return self.action
