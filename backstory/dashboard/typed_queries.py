"""What the explorer and the Context page share: a call in the address, or one that is named by its key.

A text that is too long for an address is posted, and kept for a day.
"""

from functools import cached_property

from django.core.exceptions import BadRequest
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _

from backstory.dashboard.base import BankPage, Context, whole_number
from backstory.dashboard.options import TEXTS, RecallForm, is_long
from backstory.models import Role
from memory import limits
from memory.errors import NotFound
from memory.models import KeptRecall, MemoryUnit, SavedCheck
from memory.reports import lists
from recall.recall_log import keep_typed

PICKS = 8


class QueryPage(BankPage):
    section = "explorer"
    role_to_post = Role.VIEWER
    form_class = RecallForm

    def kept_recall(self, key: str) -> KeptRecall:
        if not (kept := KeptRecall.objects.filter(bank=self.bank, pk=whole_number(key)).first()):
            raise NotFound(_("That recall is no longer kept."))
        return kept

    @cached_property
    def kept(self) -> KeptRecall | None:
        return self.kept_recall(self.request.GET["kept"]) if "kept" in self.request.GET else None

    @cached_property
    def given(self) -> QueryDict:
        """Returns the address's options, with the texts that it names."""
        data, named = self.request.GET.copy(), {}
        if "asked" in data:
            named = self.kept_recall(str(data["asked"])).request
        elif "check" in data:
            check = SavedCheck.objects.filter(bank=self.bank, pk=whole_number(data.get("check"))).first()
            named = check.request if check else {}
        for name in filter(named.get, TEXTS):
            data[name] = named[name]
        return data

    @cached_property
    def form(self) -> RecallForm:
        if not self.kept:
            return self.form_class(self.bank, self.given)
        body = self.kept.request
        asked_at = body.get("query_timestamp") or self.kept.created_at.isoformat(timespec="seconds")
        data = self.form_class.data_for(body | {"query_timestamp": asked_at})
        data["asked"] = str(self.kept.pk)
        return self.form_class(self.bank, data)

    @cached_property
    def query_string(self) -> str:
        """Returns the query string of this call, to which a link adds its own part."""
        own = f"kept={self.kept.pk}" if self.kept else self.form.address_of(self.form.options())
        return f"{own}&all=1" if "all" in self.request.GET else own

    def picks(self) -> Context:
        """Returns the memories with the words in `pick`. One that is half typed may not begin any stem."""
        if not (words := self.request.GET.get("pick", "").strip()):
            return {}
        units = MemoryUnit.objects.filter(bank=self.bank).order_by("-pk")
        if not (found := lists.containing(units, words)).exists():
            found = units.filter(*(Q(text__icontains=word) for word in words.split()[: lists.MAX_WORDS]))
        return {"pick": words, "picks": found[:PICKS], "more_picks": max(found.count() - PICKS, 0)}

    def post(self, request: HttpRequest) -> HttpResponse:
        data = request.POST.copy()
        data.pop("csrfmiddlewaretoken", None)
        texts = {name: str(data[name]).replace("\r\n", "\n") for name in TEXTS if data.get(name)}
        if len(texts.get("query", "")) > limits.QUERY:
            raise BadRequest(_("A query has at most %(most)d characters.") % {"most": limits.QUERY})
        if is_long("".join(texts.values())):
            data["asked"] = str(keep_typed(self.bank, texts).pk)
            for name in texts:
                del data[name]
        return self.go_to(f"{request.get_full_path().partition('?')[0]}?{data.urlencode()}")
