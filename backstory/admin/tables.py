"""Every other table, only to look at."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django_q import admin as django_q_admin  # noqa: F401  (it registers what is taken out below)
from django_q.models import Failure, OrmQ, Schedule, Success

from backstory.admin.base import BankFilter, ScopedAdmin
from backstory.admin.table_names import name_in_words
from backstory.auth.roles import rights_of
from backstory.models import Role
from memory import models

# A Schedule runs any function that it names, and the others only say that a worker was woken.
admin.site.unregister([Failure, OrmQ, Schedule, Success])


class TableAdmin(ScopedAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet:
        related = [f.name for f in self.opts.fields if f.is_relation and f.name in self.list_display]
        return super().get_queryset(request).prefetch_related(*related)


def show(model: Any, columns: str, search: str = "", filters: str = "", **options: Any) -> None:
    name_in_words(model)
    admin.site.register(
        model,
        TableAdmin,
        list_display=[*columns.split(), "bank"],
        search_fields=search.split(),
        list_filter=[BankFilter, *filters.split()],
        **options,
    )


@admin.register(models.Worker, models.TokenDay, models.LlmPause, models.LlmRecord)
class ServerTableAdmin(ScopedAdmin):
    """For the tables that belong to no bank."""

    def allows(self, request: HttpRequest, role: Role | None, row: Any = None) -> bool:
        return role is not None and rights_of(request).everywhere(Role.OPERATOR)

    def get_list_display(self, request: HttpRequest) -> Any:
        return [field.name for field in self.opts.fields if not field.primary_key]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return QuerySet(self.model).order_by("-pk")


name_in_words(
    models.Worker,
    models.TokenDay,
    models.LlmPause,
    models.LlmRecord,
    models.Operation,
    models.LlmRequest,
    models.Directive,
    models.MentalModel,
)
show(models.DocumentItem, "__str__ document timestamp tags", "content")
show(models.Chunk, "__str__ document extraction extraction_error", "text", "extraction")
show(models.Embedding, "unit")
show(models.UnitEntity, "name entity unit", "name")
show(models.EntityCooccurrence, "first second count", "first__name second__name")
show(models.MemoryLink, "link_type from_unit to_unit weight", filters="link_type")
show(models.UnitSource, "id unit source role")
show(models.BorrowedWord, "word unit")
show(models.ObservationHistory, "action text reason changed_at", "text")
show(models.EntityAlias, "name entity", "name")
show(models.Erasure, "digest document erased_at")
show(models.Repair, "id unit timeline")
show(models.MentalModelVersion, "__str__ model is_current created_at", "content")
show(models.MentalModelSource, "id version unit")
show(models.IndexChange, "number noted_at")
show(models.Term, "term unit_count", "=term")
show(models.LlmRequestSource, "id request chunk unit")
show(models.KeptRecall, "id milliseconds created_at")
show(models.RecallTiming, "id created_at")
show(models.SavedCheck, "id passage rank ran_at")
show(models.AuditEntry, "action transport metadata started_at", "=action")
show(models.Webhook, "uuid event_types enabled", exclude=["url", "secret", "http_config"])
show(models.WebhookDelivery, "event_type webhook attempts last_response_status last_attempt_at")
show(models.StoredFile, "name purpose size created_at", "name", "purpose", exclude=["uuid"])
show(models.StoredFilePart, "id file")
show(models.NextEmbedding, "unit")
show(models.BankAlias, "alias is_primary", "alias")
show(models.Attachment, "__str__ filename media_type item", "filename", exclude=["data"])
show(models.DocumentEvent, "kind document memories_added memories_removed created_at", filters="kind")
show(models.KnowledgeNode, "external_id folder folder_name model", "=external_id")
