"""Form fields that the pages and the admin share."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django import forms
from django.core.validators import ProhibitNullCharactersValidator
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from backstory.api.filters import TimeField
from backstory.api.parsing import validated
from backstory.api.problems import InvalidInput
from memory import limits


class ListField(forms.CharField):
    """Separated by commas, as in CSV, so that a value with a comma can be given in quotes."""

    def __init__(self, longest: int = limits.TAG, required: bool = False, **options: Any) -> None:
        self.longest = longest
        super().__init__(required=required, **options)

    def prepare_value(self, value: Any) -> Any:
        return joined(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        text = " ".join((super().to_python(value) or "").splitlines())
        ProhibitNullCharactersValidator()(text)
        if len(text) > csv.field_size_limit():
            raise forms.ValidationError(self.too_much())
        cells = next(csv.reader([text if '"' in text else text.replace("，", ",")], skipinitialspace=True))
        values = list(dict.fromkeys(filter(None, map(str.strip, cells))))
        if len(values) > limits.TAGS or any(len(value) > self.longest for value in values):
            raise forms.ValidationError(self.too_much())
        return values

    def too_much(self) -> str:
        rule = _("Give at most %(count)d, each of at most %(length)d characters.")
        return rule % {"count": limits.TAGS, "length": self.longest}

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(initial or [], data)


def joined(values: Sequence[str]) -> str:
    quoting: Any = csv.QUOTE_ALL if "，" in "".join(values) else csv.QUOTE_MINIMAL
    line = io.StringIO()
    csv.writer(line, lineterminator="", quoting=quoting).writerow(values)
    return line.getvalue()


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


def as_the_api_would(shape: type[serializers.Serializer], body: dict[str, Any]) -> dict[str, Any]:
    """Validates the body as the API does, and reports any problem as the form's own."""
    try:
        return validated(shape, body)
    except InvalidInput as error:
        raise forms.ValidationError(error.lines()) from None
