"""Keeps a form that was opened before a colleague's edit from undoing that edit."""

import json
from contextlib import suppress
from typing import Any

from django import forms
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from backstory.models import digest

SHOWN = "shown"
MARK_LENGTH, QUOTED = 12, 300


class EditForm(forms.BaseForm):
    """The page carries a mark of each value that it showed.

    A field that the person left alone takes the present value. One that both have changed is refused once.
    """

    def full_clean(self) -> None:
        conflicts = self.catch_up() if self.is_bound else {}
        super().full_clean()
        for name, present in conflicts.items():
            warning = _(
                "Somebody changed this to “%(value)s” since you opened it. Send it again to replace that."
            )
            self.add_error(name, warning % {"value": present[:QUOTED]})

    def shown_input(self) -> SafeString:
        marks = {name: mark_of(self.fields[name], value) for name, value in self.present_values().items()}
        return forms.HiddenInput().render(self.add_prefix(SHOWN), json.dumps(marks))

    def present_values(self) -> dict[str, str]:
        editable = {
            name: field for name, field in self.fields.items() if name in self.initial and not field.disabled
        }
        return {
            name: as_sent(field, field.prepare_value(self.initial[name])) for name, field in editable.items()
        }

    def marks_sent(self) -> dict[str, Any]:
        with suppress(ValueError, TypeError, RecursionError):
            return dict(json.loads(self.data.get(self.add_prefix(SHOWN), "")))
        return {}

    def catch_up(self) -> dict[str, str]:
        """Puts the present values in the fields that were left alone, and returns those in conflict."""
        shown, data, conflicts = self.marks_sent(), self.data.copy(), {}  # type: ignore[attr-defined]
        for name, present in self.present_values().items():
            field, key = self.fields[name], self.add_prefix(name)
            sent = mark_of(field, as_sent(field, field.widget.value_from_datadict(data, self.files, key)))
            if sent == shown.get(name):
                data[key] = present
            elif name in shown and mark_of(field, present) not in (shown[name], sent):
                conflicts[name] = present
        self.data = data
        return conflicts


def as_sent(field: forms.Field, value: Any) -> str:
    if isinstance(field, forms.BooleanField):
        return "on" if value else ""
    return "" if value is None else str(value)


def mark_of(field: forms.Field, text: str) -> str:
    """Ignores what a browser does to line breaks: a box of one line drops them."""
    joint = "\n" if isinstance(field.widget, forms.Textarea) else ""
    return digest(joint.join(text.splitlines()).strip())[:MARK_LENGTH]
