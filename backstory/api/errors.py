"""Errors as `{"detail": text}`, or for invalid input as 422 with a list of `{type, loc, msg}`."""

import logging
import math
from typing import Any

from django.db import connection
from psycopg.errors import DiskFull
from rest_framework.exceptions import NotAuthenticated, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from backstory.api.problems import InvalidInput, problems
from memory.db.outages import is_demoted, is_outage
from memory.errors import BackstoryError, Conflict, Forbidden, Invalid, NotFound, TooMany, Unavailable
from memory.operations.capacity import lack_of_disk
from memory.providers.llm import NotConfigured

MAX_PROBLEMS = 50
ROOM_TO_START_MB = 32  # with less, PostgreSQL cannot add a file to its log
STATUSES = {
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    NotConfigured: 400,
    TooMany: 429,
    Unavailable: 503,
    BackstoryError: 502,
}

logger = logging.getLogger(__name__)


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    place = "query" if context["request"].method in ("GET", "DELETE") else "body"
    error = as_unavailable(error)
    if isinstance(error, Invalid):
        error = InvalidInput(str(error), place, *error.field)
    elif isinstance(error, ValidationError):
        error = InvalidInput(error.detail, place)
    elif isinstance(error, NotAuthenticated):
        error.detail = "Authentication failed: send an API key as `Authorization: Bearer KEY`"  # type: ignore[assignment]

    if isinstance(error, InvalidInput):
        return Response({"detail": list(problems(error.detail, error.location))[:MAX_PROBLEMS]}, 422)
    if isinstance(error, BackstoryError):
        status = next(status for kind, status in STATUSES.items() if isinstance(error, kind))
        wait = {"Retry-After": str(retry_seconds(error))} if isinstance(error, Unavailable) else {}
        return Response({"detail": str(error)}, status, headers=wait)
    return exception_handler(error, context)


def as_unavailable(error: Exception) -> Exception:
    """Turns a failure of the database into Unavailable, and returns any other error as it is."""
    if isinstance(error.__cause__, DiskFull):
        logger.error("The database's disk is full")
        return Unavailable("The database's disk is full. What was stored before is safe", retry_after=60)
    if is_demoted(error) and connection.connection and not connection.in_atomic_block:
        connection.connection.close()  # so that the pool looks for the primary again
    if is_outage(error):
        kind = type(error.__cause__ or error).__name__
        logger.error("The database failed a request: %s", kind)
        return Unavailable(
            lack_of_disk(ROOM_TO_START_MB) or f"The database cannot take the request now ({kind})"
        )
    return error


def retry_seconds(error: Unavailable) -> int:
    return math.ceil(error.retry_after or 5)
