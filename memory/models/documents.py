from datetime import datetime
from typing import Any, cast

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from memory.errors import Conflict, NotFound
from memory.language.times import at_offset
from memory.models.banks import Bank, BankRow
from memory.models.operations import Operation
from memory.models.routing import BankForeignKey, BankRowQuerySet
from memory.reading.chunking import Fingerprint, PassageSpan, passages_of_chunk
from memory.reading.messages import DateOrder, Hints, role_of
from memory.reading.passages import Passage


class DocumentQuerySet(BankRowQuerySet["Document"]):
    def written(self) -> "DocumentQuerySet":
        """Leaves out the documents whose first write still waits in the queue."""
        return self.filter(version__gt=0)

    def with_text(self) -> "DocumentQuerySet":
        """Also leaves out those whose text was all erased, which stay so that it is not stored again."""
        return self.written().filter(text_length__gt=0)

    def named(self, bank: Bank, external_id: str) -> "Document":
        """Returns the one with this id. Of several, that is the one whose owner the others only add to."""
        found = list(self.filter(bank=bank, external_id=external_id).order_by("owner__len")[:2])
        if not found:
            raise NotFound(f"Document '{external_id}' not found")
        if len(found) > 1 and not {*found[0].owner} < {*found[1].owner}:
            raise Conflict(f"Several owners have a document '{external_id}'. Give the tags of one")
        return found[0]


class Document(BankRow):
    external_id = models.TextField("document id")
    # The sorted tags of its owner. Each owner has their own ids.
    owner = ArrayField(models.TextField(), default=list, db_default=[], blank=True)
    version = models.IntegerField(default=0)  # goes up with every change to its items
    tags = ArrayField(models.TextField(), default=list, blank=True)  # of all its items
    content_hash = models.CharField(max_length=64, blank=True)
    text_length = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    objects = DocumentQuerySet.as_manager()  # type: ignore[misc]

    class Meta:
        db_table = "documents"
        verbose_name = _("document")
        verbose_name_plural = _("documents")
        constraints = [
            models.UniqueConstraint(fields=["bank", "external_id", "owner"], name="documents_unique")
        ]
        indexes = [models.Index(fields=["bank", "-created_at"], name="documents_newest")]

    def __str__(self) -> str:
        return self.external_id

    def text(self) -> str:
        applied = self.items.filter(operation=None).order_by("position")
        return "\n".join(applied.values_list("content", flat=True))


class DocumentItem(BankRow):
    """One text as it was retained, with the tags, metadata and time that came with it.

    It is staged while it has an operation, and part of its document once that has applied it.
    """

    document = BankForeignKey(Document, related_name="items")
    operation = BankForeignKey(Operation, null=True, blank=True, related_name="staged_items")
    replaces = models.BooleanField(default=False)  # the items before it
    merges = models.BooleanField(default=False, db_default=False)  # it may repeat the document's turns
    # The checksums of the passages that came right before it in its conversation, if the caller said.
    follows = ArrayField(models.BigIntegerField(), null=True, blank=True)
    position = models.IntegerField(default=0)
    content = models.TextField()
    context = models.TextField(blank=True)
    timestamp = models.DateTimeField(null=True, blank=True)  # None is timeless
    timestamp_given = models.BooleanField(default=False)  # or else it is the time of arrival
    utc_offset = models.IntegerField(default=0)  # seconds
    tags = ArrayField(models.TextField(), default=list, blank=True)
    metadata = models.JSONField(default=dict, blank=True)
    entities = models.JSONField(default=list, blank=True)
    resolve_entities = models.BooleanField(default=True)
    observation_scopes = models.JSONField(null=True, blank=True)
    file_digest = models.CharField(max_length=64, blank=True, db_default="")  # to know its file again
    title = models.TextField(blank=True, db_default="")  # its file's, which heads its passages
    date_order = models.CharField(max_length=3, blank=True, db_default="")  # DMY or MDY, if the caller said
    # None unless it has hidden text, which is in no passage. Then, the pairs of words in its injected blocks.
    hidden_pairs = ArrayField(models.IntegerField(), null=True, blank=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    strategy = models.TextField(blank=True, default="", db_default="")  # one of its bank's retain_strategies

    class Meta:
        db_table = "document_items"
        indexes = [
            GinIndex(
                fields=["bank", "hidden_pairs"],
                condition=Q(hidden_pairs__isnull=False),
                name="document_items_hidden",
            ),
            models.Index(
                fields=["bank", "expires_at"],
                condition=Q(expires_at__isnull=False),
                name="document_items_expiring",
            ),
        ]

    def __str__(self) -> str:
        return f"Item {self.position}"

    @property
    def local_time(self) -> datetime | None:
        return at_offset(self.timestamp, self.utc_offset)

    @property
    def hints(self) -> Hints:
        name = str(self.metadata.get("file_name", ""))
        return Hints(name, self.local_time, self.timestamp_given, cast(DateOrder, self.date_order))


class Extraction(models.TextChoices):
    NONE = "none"
    PENDING = "pending"
    DONE = "done"
    FAILED = "failed"


class Chunk(BankRow):
    document = BankForeignKey(Document, related_name="chunks")
    item = BankForeignKey(DocumentItem, related_name="chunks")
    position = models.IntegerField()
    first_passage = models.IntegerField()  # the position, in the document, of its first passage
    text = models.TextField()
    content_hash = models.CharField(max_length=64)
    opening = models.BigIntegerField()
    spans = models.JSONField()  # a list of PassageSpan's fields, with each passage's time filled in
    has_passages = models.BooleanField(default=False)
    # Its indexing was cancelled, so only a retry or a later write to its document takes that up again.
    is_paused = models.BooleanField(db_default=False, default=False)
    has_facts = models.BooleanField(default=False)
    extraction = models.CharField(max_length=10, choices=Extraction, default=Extraction.NONE)
    extraction_error = models.TextField(blank=True)
    # The one operation that may send it to the LLM, so that no text is paid for twice.
    operation = BankForeignKey(Operation, null=True, blank=True, related_name="chunks")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "chunks"
        indexes = [
            models.Index(fields=["document", "position"], name="chunks_in_order"),
            models.Index(fields=["bank", "id"], condition=Q(has_passages=False), name="chunks_waiting"),
        ]

    def __str__(self) -> str:
        return f"Chunk {self.position}"

    @property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint(self.opening, len(self.spans), self.content_hash)

    def read_spans(self) -> list[PassageSpan]:
        return [
            PassageSpan(
                start,
                end,
                label,
                speaker,
                datetime.fromisoformat(time) if time else None,
                *rest or [role_of(speaker)],
            )
            for start, end, label, speaker, time, *rest in self.spans
        ]

    def read_passages(self) -> list[Passage]:
        return passages_of_chunk(self.text, self.read_spans())

    def passage_texts(self) -> list[str]:
        return [span.text_in(self.text) for span in self.read_spans()]

    @staticmethod
    def write_spans(spans: list[PassageSpan]) -> list[list[Any]]:
        """Returns the spans as rows. The last three fields are left out where they say nothing new."""
        rows = []
        for span in spans:
            row = [span.start, span.end, span.label, span.speaker, span.time and span.time.isoformat()]
            rest = [span.role, span.heading, span.date_order]
            rows.append(row if rest == [role_of(span.speaker), "", ""] else [*row, *rest])
        return rows


class Erasure(BankRow):
    """The hash and place of an erased passage, which keep it out when its document is sent again."""

    document = BankForeignKey(Document, related_name="erasures")
    digest = models.CharField(max_length=64)
    # The document's passages from this position on came after it. None if that is not known.
    position = models.IntegerField(null=True, blank=True)
    erased_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "erasures"

    def __str__(self) -> str:
        return self.digest[:12]
