"""Answers a POST to the API with one hop to a thread that is already running.

Django's own ASGI handler starts a thread for each request, and goes to and from it four times, which takes
a seventh of a recall's time. A streamed reply needs that, and no POST has one.
"""

from contextlib import suppress
from typing import IO, Any

import anyio
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.http import HttpResponseBase
from django.urls import set_script_prefix

MAX_THREADS = 2000  # more than the concurrency limits admit, since it is for them to refuse


class JsonHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.threads = anyio.CapacityLimiter(MAX_THREADS)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        with suppress(RequestAborted), await self.read_body(receive) as body:
            response = await anyio.to_thread.run_sync(self.respond, scope, body, limiter=self.threads)
            await self.send_response(response, send)

    def respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        set_script_prefix(get_script_prefix(scope))
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else refusal
        assert response
        response.close()  # which gives the thread's connection back
        return response
