"""Log lines, as text or JSON, with the id of their request and nothing that a user wrote."""

import json
import logging
import re
import time
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from django.http import HttpRequest, HttpResponseBase

USABLE_ID = re.compile(r"[\w.:=-]{1,100}", re.ASCII)
QUIET = ("/health", "/static/", "/metrics", "/operations/")  # they are polled

logger = logging.getLogger("backstory.requests")


@dataclass
class Visit:
    id: str
    route: str = ""  # the pattern, since a path has ids that users chose
    status: int = 499  # stays so when the client leaves first
    started: float = field(default_factory=time.perf_counter)

    @classmethod
    def begin(cls, offered_id: str) -> "Visit":
        visit = cls(offered_id if USABLE_ID.fullmatch(offered_id) else uuid4().hex)
        current.set(visit)
        return visit

    def end(self, method: str, path: str) -> None:
        milliseconds = round(1000 * (time.perf_counter() - self.started))
        facts = {"method": method, "route": self.route, "status": self.status, "ms": milliseconds}
        level = logging.DEBUG if path.startswith(QUIET) and self.status < 400 else logging.INFO
        logger.log(level, "%(method)s %(route)s %(status)d %(ms)d ms", facts, extra={"facts": facts})


current: ContextVar[Visit | None] = ContextVar("visit", default=None)


def noting_the_route(inner: Callable[[HttpRequest], HttpResponseBase]) -> Any:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = inner(request)
        if (visit := current.get()) and request.resolver_match:
            visit.route = f"/{request.resolver_match.route}"
        return response

    return middleware


class Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self.as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        visit, error = current.get(), record.exc_info and record.exc_info[1]
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": "A request failed" if record.name == "django.request" else record.getMessage(),
            **({"request_id": visit.id} if visit else {}),
            **({"traceback": without_messages(error)} if error else {}),
        }
        if self.as_json:
            return json.dumps(line | getattr(record, "facts", {}), ensure_ascii=False)
        ending = (f" [{visit.id}]" if visit else "") + (f"\n{line['traceback']}" if error else "")
        return "{time} {level} {logger}: {message}".format_map(line) + ending


def without_messages(error: BaseException) -> str:
    """Returns an error's kind and place, without its message, which may quote users' text."""
    own = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
    return f"{without_messages(error.__cause__)}, which caused\n{own}" if error.__cause__ else own
