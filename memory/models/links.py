from typing import ClassVar

from django.db import models

from memory.models.banks import Bank, BankRow
from memory.models.managers import LinkManager
from memory.models.routing import BankForeignKey, BankOneToOneField
from memory.models.units import MemoryUnit


class LinkType(models.TextChoices):
    TEMPORAL = "temporal"
    SEMANTIC = "semantic"
    CAUSED_BY = "caused_by"


class MemoryLink(BankRow):
    """A link in time, meaning or cause between two memories.

    Links by a shared entity are not stored here: they are read through `unit_entities`.
    """

    bank = models.ForeignKey(Bank, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    from_unit = BankForeignKey(MemoryUnit, db_index=False, related_name="links_out")
    to_unit = BankForeignKey(MemoryUnit, db_index=False, related_name="links_in")
    link_type = models.CharField(max_length=10, choices=LinkType)
    weight = models.FloatField()

    objects: ClassVar[LinkManager] = LinkManager()

    class Meta:
        db_table = "memory_links"
        verbose_name = "link"
        # Repeated keys are stored once in a B-tree, which makes these a third of the size of unique ones.
        indexes = [
            models.Index(fields=["bank", "link_type"], name="memory_links_type"),
            models.Index(fields=["from_unit", "link_type"], name="memory_links_out"),
            models.Index(fields=["to_unit", "link_type"], name="memory_links_in"),
        ]

    def __str__(self) -> str:
        return f"{self.link_type} link"


class SourceRole(models.TextChoices):
    SOURCE = "source"
    ECHO = "echo"  # a copy of what the bank already held, which proves nothing
    AGAINST = "against"  # evidence that weakens an opinion
    READ = "read"  # the LLM had read it, so the unit's words may owe something to it


class UnitSource(BankRow):
    """A record that one memory was derived from another.

    When the row goes, a trigger deletes the derived memory.
    """

    unit = BankForeignKey(MemoryUnit, db_index=False, related_name="sources")
    source = BankForeignKey(MemoryUnit, related_name="derived")
    role = models.CharField(max_length=8, choices=SourceRole, db_default=SourceRole.SOURCE)

    class Meta:
        db_table = "unit_sources"
        verbose_name = "memory source"
        constraints = [models.UniqueConstraint(fields=["unit", "source"], name="unit_sources_unique")]

    def __str__(self) -> str:
        return f"Source of {self.unit_id}"


class BorrowedWord(BankRow):
    """A word that a fact took from an earlier memory which the LLM was shown, and not from its own text."""

    bank = models.ForeignKey(Bank, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    unit = BankForeignKey(MemoryUnit, related_name="borrowed")
    word = models.TextField()
    source = models.BigIntegerField()  # a checksum of the retained text that has the word, and of its tags

    class Meta:
        db_table = "borrowed_words"
        indexes = [models.Index(fields=["bank", "source"], name="borrowed_words_source")]

    def __str__(self) -> str:
        return f"A word of {self.unit_id}"


class Repair(BankRow):
    """A note from a trigger that a memory has lost links, or that a timeline has lost a member."""

    unit = BankOneToOneField(MemoryUnit, null=True, blank=True, related_name="+")
    timeline = models.UUIDField(null=True, blank=True)

    class Meta:
        db_table = "repairs"

    def __str__(self) -> str:
        return "Links" if self.unit_id else "Timeline"
