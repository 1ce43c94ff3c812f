"""Form fields that the pages and the admin share."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import regex
from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.core.validators import ProhibitNullCharactersValidator
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from backstory.calls.checking import validated
from backstory.calls.fields import TimeField
from backstory.calls.problems import InvalidInput, problems
from memory import limits

CELL = regex.compile(r'\s*+"(?P<quoted>(?:[^"]|"")++)"\s*+(?=[,，]|$)|(?P<plain>[^,，\r\n]++)')
FORM_NAMES = {"temporal_window": "window", "min_scores": "min"}


class ListField(forms.CharField):
    """Separated by commas. A value that has a comma, or a space at either end, is given in quotes."""

    def __init__(self, longest: int = limits.TAG, required: bool = False, **options: Any) -> None:
        self.longest = longest
        super().__init__(required=required, **options)

    def prepare_value(self, value: Any) -> Any:
        return joined(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        text = super().to_python(value) or ""
        ProhibitNullCharactersValidator()(text)
        if len(text) > 2 * limits.TAGS * self.longest:
            raise forms.ValidationError(self.too_much())
        cells = (
            cell["quoted"].replace('""', '"') if cell["quoted"] else cell["plain"].strip()
            for cell in CELL.finditer(text)
        )
        values = list(dict.fromkeys(filter(None, cells)))
        if len(values) > limits.TAGS or any(len(value) > self.longest for value in values):
            raise forms.ValidationError(self.too_much())
        return values

    def too_much(self) -> str:
        rule = _("Give at most %(count)d, each of at most %(length)d characters.")
        return rule % {"count": limits.TAGS, "length": self.longest}

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(initial or [], data)


def joined(values: Sequence[str]) -> str:
    def cell(value: str) -> str:
        is_plain = value == value.strip() and not set(value) & set(',，"\r\n')
        return value if is_plain else '"{}"'.format(value.replace('"', '""'))

    return ", ".join(map(cell, values))


class IsoTimeField(TimeField):
    """Text, since a browser's own date field has no offset."""

    def __init__(self, **options: Any) -> None:
        hint = forms.TextInput({"placeholder": "2026-03-09T21:30+08:00"})
        super().__init__(required=False, widget=hint, **options)

    def prepare_value(self, value: Any) -> Any:
        return value.isoformat() if hasattr(value, "isoformat") else value


class OptionalJsonField(forms.JSONField):
    """Empty is shown as nothing, rather than as `null`."""

    def prepare_value(self, value: Any) -> Any:
        return "" if value is None else super().prepare_value(value)


def choice(label: Any, choices: Mapping[str, Any] | Iterable[str], blank: Any) -> forms.ChoiceField:
    named = choices if isinstance(choices, Mapping) else {value: value for value in choices}
    return forms.ChoiceField(label=label, required=False, choices=[("", blank), *named.items()])


def several(label: Any, choices: Mapping[str, Any]) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label, required=False, choices=list(choices.items()), widget=forms.CheckboxSelectMultiple
    )


def as_the_api_would(form: forms.BaseForm, shape: type[serializers.Serializer], body: dict[str, Any]) -> Any:
    """Validates the body as the API does, and puts any problem beside the form's own field."""
    try:
        return validated(shape, body)
    except InvalidInput as error:
        errors = defaultdict(list)
        for problem in problems(error.detail, error.location):
            steps = [FORM_NAMES.get(step, step) for step in map(str, problem["loc"])]
            names = (name for at in range(len(steps)) for name in ("_".join(steps[at : at + 2]), steps[at]))
            errors[next((name for name in names if name in form.fields), NON_FIELD_ERRORS)].append(
                problem["msg"]
            )
        raise forms.ValidationError(dict(errors)) from None
