"""An action on one row or many: a page that asks first and shows what will go, then one transaction."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from backstory import admin_log
from backstory.auth.roles import RoleNeeded
from backstory.models import Role
from memory.errors import BackstoryError
from memory.forgetting.preview import Preview, preview
from memory.forgetting.targets import Targets
from memory.models import Bank

if TYPE_CHECKING:
    from backstory.admin.base import ScopedAdmin

MAX_ROWS = 500
ROWS_SHOWN = 20

Given = dict[str, Any]


class ActionForm(forms.Form):
    """It is told the rows, for its choices and its first values."""

    def __init__(self, rows: Sequence[Any], data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.rows = rows
        self.prepare()

    def prepare(self) -> None:
        pass


@dataclass(frozen=True, kw_only=True)
class Action:
    name: str
    label: Any
    explanation: Any
    run: Callable[[Any, Given], object]  # on one row
    form: type[ActionForm] = ActionForm
    role: Role = Role.CURATOR
    in_bulk: bool = True
    suits: Callable[[Any], bool] = lambda row: True
    deletes: bool = False
    takes: Callable[[Any], Targets] | None = None  # from one row; the page shows it first


def carry_out(
    owner: "ScopedAdmin", request: HttpRequest, action: Action, chosen: QuerySet, first: bool
) -> HttpResponse:
    rows, model = list(chosen[: MAX_ROWS + 1]), f"admin:{owner.opts.app_label}_{owner.opts.model_name}"
    if not all(owner.allows(request, action.role, row) for row in rows or [None]):
        raise RoleNeeded(action.role)
    most = MAX_ROWS if action.in_bulk else 1
    if not 0 < len(rows) <= most:
        messages.warning(
            request, _("Choose from 1 to %(most)d that still exist. Nothing was changed.") % {"most": most}
        )
        return redirect(f"{model}_changelist")
    form = action.form(rows, None if first else request.POST)
    if form.is_valid():
        try:
            apply(owner, request, action, rows, form)
        except BackstoryError as error:
            form.add_error(None, _("%(cause)s (nothing was changed)") % {"cause": error})
        else:
            messages.success(
                request, _("%(action)s: done for %(count)d.") % {"action": action.label, "count": len(rows)}
            )
            stays = len(rows) == 1 and still_there(rows[0])
            return redirect(f"{model}_change", rows[0].pk) if stays else redirect(f"{model}_changelist")
    context = owner.admin_site.each_context(request) | {
        "title": action.label,
        "opts": owner.opts,
        "action": action,
        "form": form,
        "rows": rows[:ROWS_SHOWN],
        "more": len(rows[ROWS_SHOWN:]),
        "ids": ",".join(str(row.pk) for row in rows),
        "previews": previews(owner, action, rows),
    }
    return TemplateResponse(request, "admin/action.html", context)


def still_there(row: Any) -> bool:
    return bool(type(row)._base_manager.filter(pk=row.pk).exists())


def by_bank(owner: "ScopedAdmin", rows: Sequence[Any]) -> list[tuple[Bank, list[Any]]]:
    """Groups rows by bank. The order is the same for everyone, since each bank's lock is held to the end."""
    found = defaultdict(list)
    for row in rows:
        found[owner.bank_of(row)].append(row)
    return sorted(found.items(), key=lambda pair: pair[0].pk)


@transaction.atomic
def apply(
    owner: "ScopedAdmin", request: HttpRequest, action: Action, rows: Sequence[Any], form: ActionForm
) -> None:
    fields = f" ({', '.join(form.changed_data)})" if form.changed_data else ""
    flag = admin_log.DELETION if action.deletes else admin_log.CHANGE
    for _bank, own in by_bank(owner, rows):
        for row in own:
            admin_log.record(request, row, f"{action.name.capitalize()}{fields}.", flag)
            if still_there(row):  # an earlier row may have taken it along
                action.run(row, form.cleaned_data)


def previews(owner: "ScopedAdmin", action: Action, rows: Sequence[Any]) -> list[tuple[Bank, Preview]]:
    if not (takes := action.takes):
        return []
    return [(bank, preview(bank, reduce(or_, map(takes, own)))) for bank, own in by_bank(owner, rows)]
