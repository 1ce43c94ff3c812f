from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from memory.models.banks import BankRow
from memory.models.routing import BankForeignKey, BankOneToOneField
from memory.models.units import MemoryUnit


class Directive(BankRow):
    """A rule that reflect follows."""

    uuid = models.UUIDField(default=uuid4)
    name = models.TextField()
    content = models.TextField()
    priority = models.IntegerField(default=0)
    is_active = models.BooleanField(default=True)
    tags = ArrayField(models.TextField(), default=list, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        db_table = "directives"
        verbose_name = _("directive")
        verbose_name_plural = _("directives")
        constraints = [models.UniqueConstraint(fields=["bank", "uuid"], name="directives_unique")]

    def __str__(self) -> str:
        return self.name


def new_mental_model_id() -> str:
    return f"mm-{uuid4().hex}"


class MentalModel(BankRow):
    """A standing question, whose answer is kept and refreshed."""

    external_id = models.TextField("mental model id", default=new_mental_model_id)
    name = models.TextField()
    source_query = models.TextField()
    tags = ArrayField(models.TextField(), default=list, blank=True)
    max_tokens = models.IntegerField(default=2048)
    trigger = models.JSONField(default=dict, blank=True)
    last_refreshed_at = models.DateTimeField(null=True, blank=True)
    scheduled_at = models.DateTimeField(null=True, blank=True)  # when its schedule was last due, or was set
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "mental_models"
        verbose_name = _("mental model")
        verbose_name_plural = _("mental models")
        constraints = [models.UniqueConstraint(fields=["bank", "external_id"], name="mental_models_unique")]

    def __str__(self) -> str:
        return self.name

    @property
    def current(self) -> "MentalModelVersion | None":
        """Returns the version in force, with no query if it was prefetched as `current_versions`."""
        prefetched: list[MentalModelVersion] | None = getattr(self, "current_versions", None)
        if prefetched is not None:
            return next(iter(prefetched), None)
        return self.versions.filter(is_current=True).first()


class MentalModelVersion(BankRow):
    """A trigger deletes it when any memory that it was written from goes."""

    model = BankForeignKey(MentalModel, related_name="versions")
    content = models.TextField()
    is_current = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "mental_model_versions"

    def __str__(self) -> str:
        return self.content[:80]


class MentalModelSource(BankRow):
    version = BankForeignKey(MentalModelVersion, related_name="sources")
    unit = BankForeignKey(MemoryUnit, related_name="+")

    class Meta:
        db_table = "mental_model_sources"

    def __str__(self) -> str:
        return f"Source of {self.version_id}"


class KnowledgeNode(BankRow):
    """A folder of the knowledge base, or a page, which gives a mental model a place among the folders."""

    external_id = models.TextField("node id")
    folder = models.TextField(blank=True)  # the id of the one that it is in; empty at the top
    folder_name = models.TextField(blank=True)  # a page has its mental model's name
    model = BankOneToOneField(MentalModel, null=True, blank=True, related_name="page")
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "knowledge_nodes"
        constraints = [models.UniqueConstraint(fields=["bank", "external_id"], name="knowledge_nodes_unique")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.model.name if self.model else self.folder_name

    @property
    def kind(self) -> str:
        return "page" if self.model_id else "folder"
