"""The log of what people changed, the LLM's calls, and operations."""

import re
from functools import reduce
from operator import or_
from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from backstory import admin_log
from backstory.admin.actions import Action
from backstory.admin.base import BankFilter, ScopedAdmin, TypedFilter, choice_filter, column
from backstory.admin.memories import BANK
from backstory.auth.roles import rights_of
from backstory.dashboard import labels
from backstory.dashboard.outcomes import title_of
from backstory.dashboard.tags import label, minute, number
from backstory.models import ApiKey, Grant, Role
from memory.models import LlmRequest, Operation, Status
from memory.models.operations import ACTIVE
from memory.operations import queue


class PersonFilter(TypedFilter):
    title, parameter_name = _("who"), "who"

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(user__username__iexact=self.value()) if self.value() else queryset


class ChangedBankFilter(BankFilter):
    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if not (bank := self.value()):
            return queryset
        found = Q(object_repr=bank, content_type__model="bank") | Q(object_repr__endswith=f" ({bank})")
        keys = ApiKey.objects.filter(banks__contains=[bank]).values_list("pk", flat=True)
        people = Grant.objects.filter(banks__contains=[bank]).values_list("user", flat=True)
        for model, own in (("apikey", keys), ("user", people)):
            # An entry also names the banks that a key or a role has lost since.
            named = Q(change_message__regex=rf'[("] ?([^()"]*, )?{re.escape(bank)}[,)"]')
            found |= Q(content_type__model=model) & (Q(object_id__in=list(map(str, own))) | named)
        return queryset.filter(found)


class KindFilter(admin.SimpleListFilter):
    title, parameter_name = _("kind"), "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(kind.model, kind.name) for kind in kinds_logged()]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(content_type__model=self.value()) if self.value() else queryset


def kinds_logged() -> QuerySet[ContentType]:
    return ContentType.objects.filter(pk__in=LogEntry.objects.values("content_type")).order_by("model")


@admin.register(LogEntry)
class ChangeAdmin(ScopedAdmin):
    """Across banks, so only for operators of all of them. Each record has its own history for the rest."""

    list_display = [
        column("action_time", _("Time"), show=minute),
        column("user", _("Who")),
        column("content_type", _("Kind"), show=lambda kind: kind and kind.name),
        column("object_repr", _("Id")),
        column("change_message", _("What"), show=admin_log.in_words),
    ]
    list_display_links = None
    list_select_related = ["user", "content_type"]
    list_filter = [ChangedBankFilter, PersonFilter, KindFilter, "action_flag", "action_time"]
    search_fields = ["object_repr", "user__username", "change_message"]
    search_help_text = _("An id, a key's name or prefix, a person, a kind or an action.")
    empty_advice = _("Changes that people make in these pages are listed here.")

    def allows(self, request: HttpRequest, role: Role | None, row: Any = None) -> bool:
        return role is not None and rights_of(request).everywhere(Role.OPERATOR)

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return LogEntry.objects.order_by("-pk")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> Any:
        """Also finds the actions and kinds by the words that the list shows for them."""
        found, _duplicates = super().get_search_results(request, queryset, search_term)
        if not (words := search_term.strip().casefold()):
            return found, False
        kinds = Q(content_type__in=[kind for kind in kinds_logged() if words in kind.name.casefold()])
        actions = (said for said, shown in admin_log.ACTIONS.items() if words in str(shown).casefold())
        return found | queryset.filter(
            reduce(or_, (Q(change_message__startswith=a) for a in actions), kinds)
        ), False


PURPOSE = column("purpose", _("Purpose"), show=lambda name: label(name, "PURPOSES"))
CALL: Any = [
    PURPOSE,
    column("status", _("Status"), show=lambda name: label(name, "CALL_STATUSES")),
    column("model", _("Model")),
    column("input_tokens", _("Tokens in"), show=number),
    column("output_tokens", _("Tokens out"), show=number),
    column("error", _("Error")),
    column("started_at", _("Started"), show=minute),
    BANK,
]


@admin.register(LlmRequest)
class LlmRequestAdmin(ScopedAdmin):
    list_display = readonly_fields = fields = CALL
    list_filter = [
        BankFilter,
        choice_filter("status", _("status"), labels.CALL_STATUSES),
        choice_filter("purpose", _("purpose"), labels.PURPOSES),
    ]
    search_fields = ["=operation_id"]
    search_help_text = _("An operation's id.")
    empty_advice = _("Each call to the LLM is listed here.")
    panel_template = "admin/llm_request_panel.html"

    def describe(self, call: LlmRequest) -> str:
        return f"{label(call.purpose, 'PURPOSES')} · {minute(call.started_at)}"


@admin.register(Operation)
class OperationAdmin(ScopedAdmin):
    list_display = [
        column("kind", _("Operation"), show=lambda name: label(name, "KINDS")),
        column("status", _("Status"), show=lambda name: label(name, "STATUSES")),
        column("error", _("Error")),
        column("created_at", _("Created"), show=minute),
        BANK,
    ]
    list_filter = [
        BankFilter,
        choice_filter("status", _("status"), labels.STATUSES),
        choice_filter("kind", _("kind"), labels.KINDS),
    ]
    search_fields = ["=external_id"]
    search_help_text = _("An operation's id.")
    empty_advice = _("None. Async retains, extraction and consolidation appear here.")
    tasks = [
        Action(
            name="retry",
            label=_("Retry"),
            explanation=_("What it left undone is queued again."),
            run=lambda operation, given: queue.retry(operation.bank, operation),
            suits=lambda operation: operation.status in (Status.FAILED, Status.CANCELLED),
            role=Role.OPERATOR,
        ),
        Action(
            name="cancel",
            label=_("Cancel the operation"),
            explanation=_("What it has stored stays."),
            run=lambda operation, given: queue.cancel(operation.bank, operation),
            suits=lambda operation: operation.status in ACTIVE,
            role=Role.OPERATOR,
        ),
    ]

    def describe(self, operation: Operation) -> str:
        return title_of(operation)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **options: Any) -> HttpResponse:
        if operation := self.get_object(request, object_id):
            return redirect(reverse("operation", args=[operation.bank.external_id, operation.pk]))
        return super().change_view(request, object_id, *args, **options)
