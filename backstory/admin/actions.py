"""An action on one row or many: a page that shows what will change, then one transaction that does that."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import or_
from typing import Any, Protocol
from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.utils.translation import gettext as _

from backstory import admin_log
from backstory.admin.previews import Previews, preview_deletes
from backstory.auth.roles import RoleNeeded
from backstory.dashboard.stale_forms import EditForm
from backstory.models import Role
from memory.curation.effects import watch
from memory.errors import BackstoryError, Invalid
from memory.forgetting.targets import Targets
from memory.models import Bank, MemoryUnit

MAX_ROWS = 500
ROWS_SHOWN = 20

Given = dict[str, Any]


class ActionForm(EditForm, forms.Form):
    """It is told the rows, for its choices and its first values."""

    def __init__(self, rows: Sequence[Any], data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.rows = rows
        self.prepare()

    def prepare(self) -> None:
        pass

    def refuse(self, error: BackstoryError) -> None:
        named = error.field[0] if isinstance(error, Invalid) and error.field else None
        message = _("%(cause)s (nothing was changed)") % {"cause": error}
        self.add_error(str(named) if named in self.fields else None, message)


@dataclass(frozen=True, kw_only=True)
class Action:
    name: str
    label: Any
    explanation: Any
    run: Callable[[Any, Given], object]  # on one row
    form: type[ActionForm] = ActionForm
    role: Role = Role.CURATOR
    in_bulk: bool = True
    alone: bool = True  # whether it makes sense for one row
    suits: Callable[[Any], bool] = lambda row: True  # any other row is left as it is
    deletes: bool = False
    # What the page shows first: what a delete takes from one row, or the changes to these rows' memories.
    takes: Callable[[Any], Targets] | None = None
    touches: Callable[[Sequence[Any], Given], QuerySet[MemoryUnit]] | None = None
    needs_input: bool = False  # there is nothing to show until its form is filled in


class Owner(Protocol):
    """What an action needs of the admin that offers it."""

    opts: Any
    admin_site: Any

    def bank_of(self, row: Any) -> Any: ...
    def describe(self, row: Any) -> Any: ...
    def allows(self, request: HttpRequest, role: Any, row: Any) -> bool: ...
    def filters_of(self, request: HttpRequest, rows: Any) -> Any: ...


class Attempt:
    """One request's try at an action."""

    def __init__(self, owner: Owner, request: HttpRequest, action: Action, rows: Sequence[Any]) -> None:
        self.owner, self.request, self.action, self.rows = owner, request, action, rows

    def by_bank(self) -> list[tuple[Any, list[Any]]]:
        """Groups rows by bank. The order is the same for all, since each bank's lock is held to the end."""
        found = defaultdict(list)
        for row in self.rows:
            found[self.owner.bank_of(row)].append(row)
        return sorted(found.items(), key=lambda pair: pair[0].pk if pair[0] else 0)

    def going(self) -> Previews:
        if not (takes := self.action.takes):
            return Previews()
        return preview_deletes([(bank, reduce(or_, map(takes, own))) for bank, own in self.by_bank()])

    @transaction.atomic
    def apply(self, form: ActionForm, seen: str | None) -> Previews | None:
        """Makes the change and returns None, if it is the one that was seen. Otherwise it previews it."""
        # A bank that is in use never holds still, and typing its id has confirmed that all of it goes.
        if self.action.takes and seen is not None and not isinstance(self.rows[0], Bank):
            going = self.going()
            if going.mark != seen:
                return going
        effects = []
        for bank, own in self.by_bank():
            change = partial(self.run, own, form)
            if not self.action.touches:
                change()
                continue
            with bank.locked():
                effects.append((bank, watch(bank, self.action.touches(own, form.cleaned_data), change)))
        if effects and seen not in (None, Previews(effects=effects).mark):
            transaction.set_rollback(True)
            return Previews(effects=effects)
        return None

    def run(self, rows: Sequence[Any], form: ActionForm) -> None:
        fields = f" ({', '.join(form.changed_data)})" if form.changed_data else ""
        values = admin_log.values_changed(form) if "tags" in form.changed_data and len(rows) == 1 else ""
        flag = admin_log.DELETION if self.action.deletes else admin_log.CHANGE
        for row in rows:
            admin_log.record(self.request, row, f"{self.action.name.capitalize()}{fields}.{values}", flag)
            if (now := as_it_is(row)) and self.action.suits(now):  # an earlier row may have taken it along
                self.action.run(row, form.cleaned_data)

    def first_preview(self) -> Previews | None:
        """Returns what the action would do with its form left empty, if that can be said."""
        action = self.action
        if not action.touches:
            return self.going()
        if action.needs_input or not (form := action.form(self.rows, {})).is_valid():
            return None
        try:
            return self.apply(form, seen="")
        except BackstoryError:  # sending the form gives the cause
            return None

    def address(self, name: str, *arguments: object) -> str:
        """Returns a page of this admin, with the filters of the list that the person came from."""
        opts, filters = self.owner.opts, self.owner.filters_of(self.request, self.rows)
        url = reverse(f"admin:{opts.app_label}_{opts.model_name}_{name}", args=arguments)
        query = filters if name == "changelist" else filters and urlencode({"_changelist_filters": filters})
        return f"{url}?{query}" if query else url

    def way_back(self) -> str:
        """Returns the page that the person came from, or the list if their row has gone."""
        request, listed = self.request, self.address("changelist")
        own = self.address("change", self.rows[0].pk) if self.rows else listed
        # A request with `action` comes from the list, where the rows were ticked.
        usual = (
            request.get_full_path() if "action" in request.POST else own if len(self.rows) == 1 else listed
        )
        asked = request.POST.get("next") or request.GET.get("next") or ""
        chosen = asked if url_has_allowed_host_and_scheme(asked, None) else usual
        has_gone = self.rows and urlsplit(chosen).path == urlsplit(own).path and not as_it_is(self.rows[0])
        return listed if has_gone else chosen


def as_it_is(row: Any) -> Any:
    return type(row)._base_manager.filter(pk=row.pk).first()


def carry_out(
    owner: Owner, request: HttpRequest, action: Action, chosen: QuerySet, first: bool
) -> HttpResponse:
    ticked = list(chosen[: MAX_ROWS + 1])
    if not all(owner.allows(request, action.role, row) for row in ticked or [None]):
        raise RoleNeeded(action.role)
    rows = [row for row in ticked if action.suits(row)]
    others = [row for row in ticked if row not in rows]
    attempt = Attempt(owner, request, action, rows or ticked)
    if refusal := why_not(action, ticked, rows):
        messages.warning(request, refusal)
        return redirect(attempt.way_back())
    form, shown = action.form(rows, None if first else request.POST), None
    if form.is_valid():
        try:
            if not (shown := attempt.apply(form, request.POST.get("seen"))):
                done = _("%(action)s: done for %(count)d.") % {"action": action.label, "count": len(rows)}
                messages.success(request, done)
                return redirect(attempt.way_back())
        except BackstoryError as error:
            form.refuse(error)
    if not shown and (first or not action.touches):
        shown = attempt.first_preview()
    context = owner.admin_site.each_context(request) | {
        "title": action.label,
        "opts": owner.opts,
        "action": action,
        "form": form,
        "rows": [owner.describe(row) for row in rows[:ROWS_SHOWN]],
        "more": len(rows[ROWS_SHOWN:]),
        "others": [owner.describe(row) for row in others[:ROWS_SHOWN]],
        "more_others": len(others[ROWS_SHOWN:]),
        "ids": ",".join(str(row.pk) for row in rows),
        "shown": shown,
        "previews": shown.deletes if shown else [],
        "is_other_than_seen": form.is_valid() and request.POST.get("seen"),
        "address": attempt.address(action.name),
        "way_back": attempt.way_back(),
    }
    return TemplateResponse(request, "admin/action.html", context)


def why_not(action: Action, ticked: Sequence[Any], suited: Sequence[Any]) -> str:
    most = MAX_ROWS if action.in_bulk else 1
    if not 0 < len(ticked) <= most:
        return _("Choose from 1 to %(most)d that still exist. Nothing was changed.") % {"most": most}
    if not suited:
        return _("“%(action)s” does not apply to what you chose. Nothing was changed.") % {
            "action": action.label
        }
    return ""
