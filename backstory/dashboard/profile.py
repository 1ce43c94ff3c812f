"""One user's profile: its lines, what each replaced, and the means to take one out or put one in."""

import json
from itertools import groupby
from typing import Any, get_args
from uuid import uuid4

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _

from backstory import admin_log
from backstory.calls.checking import validated
from backstory.calls.retain import ItemInput, item_from
from backstory.dashboard.base import BankPage, Context
from backstory.dashboard.block_labels import SECTIONS
from memory import limits
from memory.curation.pins import set_pinned
from memory.curation.profile_lines import Section, set_in_profile
from memory.errors import Conflict
from memory.models import MemoryUnit, Origin
from memory.models.managers import by_id
from memory.reports import lists
from memory.retain.pipeline import retain
from memory.scope import Scope
from memory.tag_rules import TagRule
from recall.context.budget import fit_profile
from recall.context.pipeline import FRAME_TOKENS, MAX_TOKENS
from recall.context.profile import read_profile
from recall.context.profile_history import replaced_by, taken_out
from recall.context.profile_rows import read_rows

LONGEST_LINE = 150  # characters, which always make one passage
OWNERS_PER_PAGE = 20


class LineForm(forms.Form):
    line = forms.CharField(
        label=_("Line"),
        max_length=LONGEST_LINE,
        help_text=_("Words that the user has said, or new ones, which are then stored as the user's."),
    )
    section = forms.ChoiceField(
        label=_("Section"), choices=[(name, SECTIONS[name]) for name in get_args(Section)]
    )


class Profile(BankPage):
    template, section = "profile", "profile"

    @property
    def owner(self) -> str:
        return self.request.GET.get("owner", "").strip()[: limits.TAG]

    @property
    def scope(self) -> Scope:
        return Scope(
            self.bank, Q(tags__contains=[self.owner]) if self.owner else TagRule.of(self.bank).ownerless
        )

    def context(self) -> Context:
        entries = read_profile(self.scope, rows := read_rows(self.scope))
        fitting = set(map(id, fit_profile(entries, MAX_TOKENS - FRAME_TOKENS, None)[0]))
        entries.sort(key=lambda one: (list(SECTIONS).index(one.section), one.row.place, one.sentence.start))
        lines = zip(entries, replaced_by(self.scope, rows, entries), strict=True)
        words = self.request.GET.get("q", "").strip()
        owners = lists.tag_counts(self.bank, f"{TagRule.of(self.bank).prefix}*")
        return {
            "owner": self.owner,
            "sections": [
                (name, [(entry, earlier, id(entry) in fitting) for entry, earlier in own])
                for name, own in groupby(lines, lambda line: line[0].section)
            ],
            "taken_out": taken_out(rows),
            "has_owners": bool(owners),
            "page": self.page_of(
                [one for one in owners if words.casefold() in one["tag"].casefold()], OWNERS_PER_PAGE
            ),
            "q": words,
            "form": LineForm(initial={"section": "identity"}, label_suffix=""),
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        action, line = request.POST.get("do"), request.POST.get("line", "").replace("\r\n", "\n")
        section: Any = None
        if action in ("out", "in", "unpin"):
            unit = by_id(MemoryUnit.objects.filter(bank=self.bank), request.POST.get("memory", ""))
        elif (form := LineForm(request.POST, label_suffix="")).is_valid():
            unit, line = self.passage_with(form.cleaned_data["line"])
            section = form.cleaned_data["section"]
        else:
            return self.show(self.context() | {"form": form})
        if action == "unpin":
            set_pinned(self.bank, str(unit.uuid), pinned=False)
        else:
            set_in_profile(self.bank, str(unit.uuid), action != "out", line, section)
        admin_log.record(
            request,
            unit,
            {"unpin": "Unpin.", "out": "Remove_from_profile."}.get(action or "", "Add_to_profile."),
        )
        messages.success(request, _("The profile is changed."))
        back = request.POST.get("next", "")
        return self.go_to(back if url_has_allowed_host_and_scheme(back, None) else request.get_full_path())

    def passage_with(self, line: str) -> tuple[MemoryUnit, str]:
        """Returns the user's newest passage with these words, and the line. A new one is its whole line."""
        passages = MemoryUnit.objects.filter(self.scope.filter(), origin=Origin.PASSAGE).order_by("-pk")
        if said := passages.filter(role__in=("user", "other"), text__contains=line).first():
            return said, line
        document = f"profile/{uuid4()}"
        content = json.dumps([{"role": "user", "content": line}])
        body = {"content": content, "document_id": document, "tags": [self.owner] if self.owner else []}
        retain(self.bank.external_id, [item_from(validated(ItemInput, body), [])])
        if not (new := passages.filter(document__external_id=document).first()):
            raise Conflict(_("Those words gave no memory."))
        return new, ""
