"""Carries out a form once, however often a second click or a reload sends it.

Django masks the CSRF token anew for each page, so that token and the fields identify one submission.
"""

import time
from collections.abc import Callable
from datetime import timedelta
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.translation import gettext as _

from backstory.models import Submission, digest
from memory.db.concurrency import waiting

KEPT_FOR = timedelta(days=1)
PATIENCE_SECONDS, POLL_SECONDS = 30, 0.1
# A reply that has done something, and yet is no redirect, names here the page that a repeat goes to.
OUTCOME = "Content-Location"


def once(request: HttpRequest, view: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    """Runs the view, unless this submission has been carried out. htmx's requests are safe to repeat."""
    if (
        request.method != "POST"
        or "HX-Request" in request.headers
        or "csrfmiddlewaretoken" not in request.POST
    ):
        return view()
    files = [(file.name, file.size) for _name, own in request.FILES.lists() for file in own]
    key, outcome = digest(repr([request.user.pk, request.path, list(request.POST.lists()), files])), None
    if earlier := claim(key):
        messages.info(request, _("That form had been sent already, so nothing was done a second time."))
        return HttpResponseRedirect(earlier.outcome or "/")
    try:
        response = view()
        outcome = response.get("Location") or response.get(OUTCOME)
        return response
    finally:
        own = Submission.objects.filter(digest=key)
        if outcome:
            own.update(outcome=urlsplit(outcome).path or "/")  # a query string may hold users' words
        else:
            own.delete()


def claim(key: str) -> Submission | None:
    """Returns None if this request is the first. Otherwise it waits for the first, and returns its record."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        submission, is_first = Submission.objects.get_or_create(digest=key)
        if is_first:
            return None
        if submission.outcome or time.monotonic() > deadline:
            return submission
        with waiting():
            time.sleep(POLL_SECONDS)


def drop_expired() -> None:
    Submission.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
