from typing import ClassVar
from uuid import uuid4

from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.utils.translation import gettext_lazy as _

from memory.models.banks import BankRow
from memory.models.managers import EntityManager
from memory.models.routing import BankForeignKey
from memory.models.units import MemoryUnit


class Entity(BankRow):
    """A person, place or thing that memories mention.

    Triggers keep its counts and times, and delete it when nothing mentions it any more.
    """

    uuid = models.UUIDField("entity id", default=uuid4)
    name = models.TextField()
    key = models.TextField()
    kind = models.TextField(blank=True)
    renamed = models.BooleanField(db_default=False)  # by a curator; otherwise some mention has its name
    mention_count = models.IntegerField(default=0)
    first_seen = models.DateTimeField(null=True, blank=True)
    last_seen = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[EntityManager] = EntityManager()

    class Meta:
        db_table = "entities"
        verbose_name = _("entity")
        verbose_name_plural = _("entities")
        constraints = [
            models.UniqueConstraint(fields=["bank", "key"], name="entities_unique_key"),
            models.UniqueConstraint(fields=["bank", "uuid"], name="entities_unique"),
        ]
        indexes = [
            GinIndex(
                fields=["bank", "key"],
                opclasses=["int8_ops", "gin_trgm_ops"],
                name="entities_alike",
                fastupdate=False,
            )
        ]

    def __str__(self) -> str:
        return self.name


class UnitEntity(BankRow):
    unit = BankForeignKey(MemoryUnit, db_index=False, related_name="mentions")
    entity = BankForeignKey(Entity, db_index=False, related_name="mentions")
    name = models.TextField()  # as this unit spells it
    key = models.TextField(db_default="")

    class Meta:
        db_table = "unit_entities"
        verbose_name = "entity mention"
        constraints = [models.UniqueConstraint(fields=["unit", "entity"], name="unit_entities_unique")]
        indexes = [models.Index(fields=["entity", "unit"], name="unit_entities_of_entity")]

    def __str__(self) -> str:
        return self.name


class EntityAlias(BankRow):
    """Another name that means an entity."""

    entity = BankForeignKey(Entity, related_name="aliases")
    name = models.TextField()
    key = models.TextField()
    from_text = models.BooleanField(default=False)  # it came from memories, and goes with the last of them

    class Meta:
        db_table = "entity_aliases"
        verbose_name_plural = "entity aliases"
        constraints = [models.UniqueConstraint(fields=["bank", "key"], name="entity_aliases_unique")]

    def __str__(self) -> str:
        return self.name


class EntityCooccurrence(BankRow):
    """A pair of entities, with the number of memories that mention both.

    `first` has the lower id, and triggers keep the count.
    """

    first = BankForeignKey(Entity, db_index=False, related_name="+")
    second = BankForeignKey(Entity, db_index=False, related_name="+")
    count = models.IntegerField()
    last_seen = models.DateTimeField(null=True, blank=True)

    class Meta:
        db_table = "entity_cooccurrences"
        verbose_name = "entity co-occurrence"
        constraints = [
            models.UniqueConstraint(fields=["first", "second"], name="entity_cooccurrences_unique")
        ]
        indexes = [models.Index(fields=["second", "first"], name="entity_cooccurrences_reversed")]

    def __str__(self) -> str:
        return f"{self.first} and {self.second}"
