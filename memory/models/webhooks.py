from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from memory.models.banks import BankRow
from memory.models.documents import Document
from memory.models.operations import Operation
from memory.models.routing import BankForeignKey, BankOneToOneField


class EventType(models.TextChoices):
    RETAIN = "retain.completed"
    CONSOLIDATION = "consolidation.completed"


class Webhook(BankRow):
    uuid = models.UUIDField("webhook id", default=uuid4)
    url = models.TextField()
    secret = models.TextField(blank=True)
    event_types = ArrayField(models.TextField())
    enabled = models.BooleanField(default=True)
    http_config = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        db_table = "webhooks"
        constraints = [models.UniqueConstraint(fields=["bank", "uuid"], name="webhooks_unique")]

    def __str__(self) -> str:
        return str(self.uuid)


class WebhookDelivery(BankRow):
    """One event for one webhook. Its body names a document and that one's tags, so it goes with it."""

    webhook = BankForeignKey(Webhook, related_name="deliveries")
    operation = BankOneToOneField(Operation, related_name="+")
    document = BankForeignKey(Document, null=True, blank=True, related_name="+")
    event_id = models.UUIDField()
    event_type = models.CharField(max_length=32, choices=EventType)
    body = models.TextField()
    attempts = models.IntegerField(default=0)
    last_attempt_at = models.DateTimeField(null=True, blank=True)
    last_response_status = models.IntegerField(null=True, blank=True)

    class Meta:
        db_table = "webhook_deliveries"
        verbose_name_plural = "webhook deliveries"

    def __str__(self) -> str:
        return self.event_type
