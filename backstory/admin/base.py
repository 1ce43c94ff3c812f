"""What every model's admin shares: rows only of the person's banks, roles, and actions that ask first."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import URLPattern, path
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from backstory import admin_log
from backstory.admin.actions import Action, carry_out
from backstory.auth.roles import rights_of
from backstory.dashboard.base import whole_number
from backstory.models import Role
from memory.models import Bank

MAX_BANKS_OFFERED = 25


def column(name: str, title: Any, order: str | None = None, show: Callable[[Any], Any] | None = None) -> Any:
    """Returns a column or read-only field with a translated title.

    It sorts by its field unless `order` is empty.
    """

    def value(row: Any) -> Any:
        return show(getattr(row, name)) if show else getattr(row, name)

    value.__name__ = name
    return admin.display(description=title, ordering=(name if order is None else order) or None)(value)


def commas(values: Sequence[str]) -> str:
    return ", ".join(values)


def choice_filter(field: str, name: Any, choices: Mapping[str, Any]) -> type[admin.SimpleListFilter]:
    class Filter(admin.SimpleListFilter):
        title, parameter_name = name, field

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
            return list(choices.items())

        def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
            return queryset.filter(**{field: self.value()}) if self.value() else queryset

    return Filter


class TypedFilter(admin.SimpleListFilter):
    """A box to type in, for values too many to list."""

    template = "admin/typed_filter.html"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return []

    def has_output(self) -> bool:
        return True

    def others(self) -> list[tuple[str, Any]]:
        return [
            (name, value)
            for name, value in self.request.GET.items()
            if name not in (self.parameter_name, "p")
        ]


class BankFilter(TypedFilter):
    title, parameter_name = _("bank"), "in_bank"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        recent = rights_of(request).banks().order_by("-updated_at")[:MAX_BANKS_OFFERED]
        return sorted((name, name) for name in recent.values_list("external_id", flat=True))

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if not self.value():
            return queryset
        return queryset.filter(bank=Bank.objects.filter(external_id=self.value()).first())


class TagFilter(TypedFilter):
    title, parameter_name = _("tag"), "tag"

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(tags__contains=[self.value()]) if self.value() else queryset


class ScopedAdmin(admin.ModelAdmin):
    """Its forms change nothing unless `role_to_edit` is set."""

    role_to_view = Role.VIEWER
    role_to_edit: Role | None = None
    tasks: Sequence[Action] = ()
    empty_advice: Any = ""
    change_form_template = "admin/record.html"
    change_list_template = "admin/records.html"
    panel_template = ""  # shown under a record's fields
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    ordering = ["-pk"]

    def bank_of(self, row: Any) -> Any:
        return getattr(row, "bank", None)

    def describe(self, row: Any) -> str:
        """Returns what a page calls the row."""
        return str(row)

    def filters_of(self, request: HttpRequest, rows: Sequence[Any]) -> str:
        """Returns the query string of the list that the person came from, or else of these rows' bank."""
        if kept := QueryDict(self.get_preserved_filters(request)).get("_changelist_filters"):
            return kept
        banks = {str(self.bank_of(row)) for row in rows}
        return (
            urlencode({"in_bank": banks.pop()}) if len(banks) == 1 and BankFilter in self.list_filter else ""
        )

    def allows(self, request: HttpRequest, role: Role | None, row: Any = None) -> bool:
        rights = rights_of(request)
        if role is None:
            return False
        return rights.anywhere(role) if row is None else rights.allow(role, self.bank_of(row).external_id)

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return (
            rights_of(request)
            .within(super().get_queryset(request), self.role_to_view)
            .prefetch_related("bank")
        )

    def get_list_select_related(self, request: HttpRequest) -> Any:
        return self.list_select_related or ()

    def lookup_allowed(self, lookup: str, value: Any, request: Any = None) -> bool:
        """Refuses a lookup by a hidden column, or through a relation that could lead to other banks."""
        is_hidden = lookup.split("__")[0] in (self.exclude or ())
        return lookup.count("__") < 2 and not is_hidden and super().lookup_allowed(lookup, value, request)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.allows(request, self.role_to_view)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.allows(request, self.role_to_edit)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.allows(request, self.role_to_edit, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # a task does it, and shows what will go

    def log_addition(self, request: HttpRequest, obj: Model, message: Any) -> Any:
        return admin_log.record(request, obj, "Added.", admin_log.ADDITION)

    def log_change(self, request: HttpRequest, obj: Model, message: Any) -> Any:
        return admin_log.record(request, obj, message)

    def construct_change_message(
        self, request: HttpRequest, form: Any, formsets: Any, add: bool = False
    ) -> Any:
        return f"Changed {commas(form.changed_data) or 'nothing'}.{admin_log.values_changed(form)}"

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        def opening(task: Action) -> Callable[..., HttpResponse]:
            return lambda _admin, request, rows: carry_out(self, request, task, rows, first=True)

        offered = (task for task in self.tasks if task.in_bulk and self.allows(request, task.role))
        return {task.name: (opening(task), task.name, task.label) for task in offered}

    def get_urls(self) -> list[URLPattern]:
        def opening(task: Action) -> Callable[..., HttpResponse]:
            def view(request: HttpRequest) -> HttpResponse:
                keys = (request.POST or request.GET).get("ids", "").split(",")
                rows = self.get_queryset(request).filter(pk__in=filter(None, map(whole_number, keys)))
                return carry_out(self, request, task, rows, first=request.method != "POST")

            return self.admin_site.admin_view(view)

        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        own = [path(f"do/{task.name}/", opening(task), name=f"{prefix}_{task.name}") for task in self.tasks]
        return [*own, *super().get_urls()]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        if row := context["original"]:
            offered = [
                task
                for task in self.tasks
                if task.alone and task.suits(row) and self.allows(request, task.role, row)
            ]
            context |= {
                "tasks": offered,
                "panel_template": self.panel_template,
                "heading": self.describe(row),
                "list_filters": self.filters_of(request, [row]),
            } | self.panel(row)
        return super().render_change_form(request, context, *args, **kwargs)

    def panel(self, row: Any) -> dict[str, Any]:
        return {}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        own = {"title": self.opts.verbose_name_plural, "empty_advice": self.empty_advice}
        return super().changelist_view(request, own | (extra_context or {}))
