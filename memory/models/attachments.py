from django.db import models

from memory.models.banks import BankRow
from memory.models.documents import DocumentItem
from memory.models.routing import BankForeignKey
from memory.reading.attachments import ID_LENGTH, placeholder_of


class Attachment(BankRow):
    """A picture or a file that came inside an item. It stays while the item's text has its placeholder."""

    class Kind(models.TextChoices):
        IMAGE = "image"
        FILE = "file"

    item = BankForeignKey(DocumentItem, related_name="attachments")
    sha256 = models.CharField(max_length=64)
    kind = models.CharField(max_length=5, choices=Kind)
    media_type = models.TextField()
    filename = models.TextField(blank=True)
    data = models.BinaryField()

    class Meta:
        db_table = "attachments"
        indexes = [models.Index(fields=["bank", "sha256"], name="attachments_by_hash")]

    def __str__(self) -> str:
        return self.sha256[:ID_LENGTH]

    @property
    def placeholder(self) -> str:
        return placeholder_of(self.sha256)
