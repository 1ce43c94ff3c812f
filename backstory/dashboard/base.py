"""What every page has: a login, a role, its bank, fragments for htmx, and errors as pages."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import BadRequest, PermissionDenied
from django.core.paginator import Page as PageOfRows
from django.core.paginator import Paginator
from django.db import Error
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.shortcuts import render, resolve_url
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views import View
from django_htmx.http import HTMX_STOP_POLLING, HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from backstory.auth.roles import Rights, RoleNeeded, rights_of
from backstory.calls.outages import retry_seconds
from backstory.dashboard.once import once
from backstory.models import Role
from memory.db.outages import is_outage
from memory.errors import BackstoryError, NotFound, Unavailable
from memory.forgetting.expiry import ready_to_read
from memory.models import Bank

ROWS_PER_PAGE = 50

Context = dict[str, Any]


class Page(View):
    """`context` gives the page. A request that htmx aims at a name in `fragments` gets only that part."""

    template = ""
    fragments: dict[str, str] = {}
    section = ""  # of the sidebar
    role = Role.VIEWER
    role_to_post = Role.CURATOR

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            response = self.admit() or once(request, partial(super().dispatch, request))
        except (PermissionDenied, BadRequest) as error:
            response = problem(request, 400 if isinstance(error, BadRequest) else 403, str(error))
        except BackstoryError as error:
            status = 404 if isinstance(error, NotFound) else 503 if isinstance(error, Unavailable) else 409
            is_untranslated = (
                status == 404 and not str(get_language()).startswith("en") and str(error).isascii()
            )
            response = problem(
                request, status, _("There is no such page.") if is_untranslated else str(error)
            )
            if isinstance(error, Unavailable):
                response["Retry-After"] = retry_seconds(error)
        except Error as error:
            if not is_outage(error):
                raise
            advice = _("The database cannot be reached. Start PostgreSQL, or correct BACKSTORY_DATABASE_URL.")
            response = problem(request, 503, advice)
        add_never_cache_headers(response)
        return response

    def admit(self) -> HttpResponse | None:
        if not self.request.user.is_authenticated:
            if self.htmx:
                return HttpResponseClientRedirect(
                    redirect_to_login(self.htmx.current_url_abs_path or "/").url
                )
            return redirect_to_login(self.request.get_full_path())
        if not self.rights.can_look:
            raise PermissionDenied(_("Your account has no role yet. Ask an administrator to give you one."))
        role = self.role_to_post if self.request.method == "POST" else self.role
        if not self.allows(role):
            raise RoleNeeded(role)
        return None

    def allows(self, role: Role) -> bool:
        return self.rights.anywhere(role)

    @property
    def rights(self) -> Rights:
        return rights_of(self.request)

    @property
    def htmx(self) -> HtmxDetails:
        return HtmxDetails(self.request)

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show(self.context())

    def context(self) -> Context:
        return {}

    def show(self, context: Context) -> HttpResponse:
        template = self.fragments.get(self.htmx.target or "", self.template)
        is_last_poll = template != self.template and context.get("busy") is False
        status = HTMX_STOP_POLLING if is_last_poll else 200
        return render(self.request, f"dashboard/{template}.html", {"view": self} | context, status=status)

    def page_of(self, rows: QuerySet | Sequence[Any], size: int = ROWS_PER_PAGE) -> PageOfRows:
        return Paginator(rows, size).get_page(self.request.GET.get("page"))

    def go_to(self, url: str) -> HttpResponse:
        return HttpResponseClientRedirect(url) if self.htmx else HttpResponseRedirect(resolve_url(url))


class BankPage(Page):
    @cached_property
    def bank(self) -> Bank:
        """Returns the page's bank.

        One that the person may not see is as absent as one that does not exist.
        """
        name = self.kwargs["bank_id"]
        banks = Bank.objects.all() if self.rights.allow(Role.VIEWER, name) else Bank.objects.none()
        return ready_to_read(banks.named(name))

    def allows(self, role: Role) -> bool:
        return self.rights.allow(role, self.bank.external_id)

    def url(self, name: str, *more: object, **query: Any) -> str:
        return reverse(name, args=[self.bank.external_id, *more], query=query)

    def show(self, context: Context) -> HttpResponse:
        may = {"can_curate": self.allows(Role.CURATOR), "can_operate": self.allows(Role.OPERATOR)}
        return super().show({"bank": self.bank, "bank_id": self.bank.external_id} | may | context)


def problem(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """Returns an error page that needs no database.

    For htmx it is plain text, which the page shows in its banner.
    """
    if HtmxDetails(request):
        return HttpResponse(message, "text/plain; charset=utf-8", status)
    context = {
        "status": status,
        "message": message,
        "csrf_token": get_token(request) if status == 403 else "",
    }
    return HttpResponse(render_to_string("dashboard/problem.html", context), status=status)


def whole_number(text: str | None) -> int:
    """Returns the text as an integer, or else 0, which is no row's key."""
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 19 else 0
