"""What a page gets and the API does not: the reader's language, and a refusal of NUL characters."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponseBase
from django.middleware.locale import LocaleMiddleware
from django.utils.translation import gettext as _

API_PATHS = ("/v1/", "/mcp", "/health", "/version", "/metrics", "/openapi.json")


def is_a_page(request: HttpRequest) -> bool:
    return not request.path.startswith(API_PATHS)


class PageMiddleware(LocaleMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        if is_a_page(request):
            super().process_request(request)
            sent = (
                (request.GET, request.POST)
                if request.content_type != "multipart/form-data"
                else [request.GET]
            )
            if "\0" in request.path or any(
                "\0" in text for data in sent for _n, own in data.lists() for text in own
            ):
                raise BadRequest(_("The request has a NUL character, which cannot be stored."))

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        return super().process_response(request, response) if is_a_page(request) else response
