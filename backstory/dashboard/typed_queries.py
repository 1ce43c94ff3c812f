"""Lets the explorer take a query that is too long for an address. It is posted, and then named by a key."""

from functools import cached_property

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _

from backstory.dashboard.base import BankPage, whole_number
from backstory.dashboard.options import is_long
from backstory.models import Role
from memory import limits
from memory.errors import NotFound
from memory.models import KeptRecall, SavedCheck
from recall.recall_log import keep_typed


class QueryPage(BankPage):
    section = "explorer"
    role_to_post = Role.VIEWER

    def kept_recall(self, key: str) -> KeptRecall:
        if not (kept := KeptRecall.objects.filter(bank=self.bank, pk=whole_number(key)).first()):
            raise NotFound(_("That recall is no longer kept."))
        return kept

    @cached_property
    def given(self) -> QueryDict:
        """Returns the address's options, with the query that it names."""
        data = self.request.GET.copy()
        if "asked" in data:
            data["query"] = self.kept_recall(str(data["asked"])).request["query"]
        elif "check" in data:
            check = SavedCheck.objects.filter(bank=self.bank, pk=whole_number(data.get("check"))).first()
            data["query"] = check.request.get("query", "") if check else ""
        return data

    def post(self, request: HttpRequest) -> HttpResponse:
        data = request.POST.copy()
        data.pop("csrfmiddlewaretoken", None)
        if len(query := data.get("query", "").replace("\r\n", "\n")) > limits.QUERY:
            raise BadRequest(_("A query has at most %(most)d characters.") % {"most": limits.QUERY})
        if is_long(query):
            data["asked"] = str(keep_typed(self.bank, query).pk)
            del data["query"]
        return self.go_to(f"{request.get_full_path().partition('?')[0]}?{data.urlencode()}")
