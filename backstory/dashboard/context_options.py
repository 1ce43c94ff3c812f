"""A context call's options as a form: those of a recall, and its own."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from backstory.calls.context import ContextInput, context_request
from backstory.dashboard import labels
from backstory.dashboard.forms import choice
from backstory.dashboard.options import GROUPS, RecallForm
from memory import limits
from memory.models import Bank
from recall.context.pipeline import MAX_TOKENS, ContextRequest

OWN = ("messages", "profile_tokens", "briefing")
ABOVE = ("tags", "tags_match")  # they are shown beside the message


class ContextForm(RecallForm):
    query = forms.CharField(
        label=_("The user's message"),
        required=False,
        max_length=limits.QUERY,
        widget=forms.Textarea({"rows": 2}),
        help_text=_("Leave it empty to see only the profile."),
    )
    messages = forms.CharField(
        label=_("Or the latest messages"),
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text=_("As JSON, or as lines that each begin with a speaker and a colon."),
    )
    tags_match = choice(_("Tag match"), labels.TAG_MATCHES, _("All of them, as the clients ask"))
    max_tokens = forms.IntegerField(
        label=_("Most tokens"),
        required=False,
        min_value=0,
        widget=forms.NumberInput({"placeholder": MAX_TOKENS}),
    )
    profile_tokens = forms.IntegerField(label=_("Tokens for the profile"), required=False, min_value=0)
    briefing = forms.BooleanField(label=_("A briefing, for an agent's start"), required=False)
    include = None  # type: ignore[assignment]

    shape = ContextInput
    field_groups = {
        title: tuple(name for name in names if name not in ABOVE)
        if "budget" not in names
        else ("max_tokens", "profile_tokens", "budget", "limit", "briefing")
        for title, names in GROUPS.items()
    }
    call: ContextRequest

    @property
    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("query", "messages", *ABOVE)]

    @property
    def body(self) -> dict[str, Any]:
        given = self.cleaned_data
        own = {
            name: given[name] for name in OWN if given[name] not in (None, "") and given[name] is not False
        }
        return ({"tags_match": "all_strict"} if given["tags"] else {}) | super().body | own

    def clean_messages(self) -> str:
        return str(self.cleaned_data["messages"]).replace("\r\n", "\n")

    def prepare(self, bank: Bank) -> None:
        self.call = context_request(bank, self.given, self.cleaned_data["key_tags"])

    @classmethod
    def data_for(cls, body: dict[str, Any]) -> QueryDict:
        data = super().data_for(({"tags_match": "any"} if body.get("tags") else {}) | body)
        data.update(
            {name: str(body[name]) for name in OWN if body.get(name) is not None and body[name] is not False}
        )
        return data
