"""Errors that no view handled: a page for a browser, and JSON for everything else."""

import sys

from django.contrib import messages
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from backstory.dashboard.base import problem
from backstory.dashboard.middleware import is_a_page
from memory.db.outages import is_outage


def is_for_a_person(request: HttpRequest) -> bool:
    return is_a_page(request) and (
        "text/html" in request.headers.get("Accept", "") or "HX-Request" in request.headers
    )


def refuse(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    return (
        problem(request, status, detail)
        if is_for_a_person(request)
        else JsonResponse({"detail": detail}, status=status)
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    foreign = isinstance(exception, DisallowedHost)
    return refuse(
        request,
        400,
        "This Host is not served. Add it to BACKSTORY_ALLOWED_HOSTS" if foreign else str(exception),
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 403, str(exception) or _("Your role does not allow this."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Answers a form whose CSRF token is missing or old, as in a tab from before the last login."""
    advice = _("That page was out of date, so nothing was done. Load it again, and try once more.")
    if request.path not in map(reverse, ("login", "logout", "language")):
        return refuse(request, 403, advice)
    messages.warning(request, _("That page was out of date. Please try again."))
    onwards = request.POST.get("next", "")
    onwards = onwards if url_has_allowed_host_and_scheme(onwards, None) else reverse("home")
    return redirect(
        reverse("login", query={"next": onwards}) if request.path == reverse("login") else onwards
    )


def no_route(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = (
        _("There is no such page.") if is_for_a_person(request) else "No such route. /openapi.json lists them"
    )
    return refuse(request, 404, detail)


def server_error(request: HttpRequest) -> HttpResponse:
    if is_outage(sys.exception()):
        advice = _("The database cannot be reached. Start PostgreSQL, or correct BACKSTORY_DATABASE_URL.")
        return refuse(request, 503, advice)
    return refuse(request, 500, _("Internal error. The server's log has the cause"))
