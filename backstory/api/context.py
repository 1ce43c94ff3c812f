"""The context call."""

import time

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from backstory.api import examples
from backstory.api.recall import as_sent
from backstory.api.rendering import PlainJsonRenderer
from backstory.calls.context import ContextInput, ContextReply, context_reply, context_request
from backstory.http.base import View
from memory.errors import NotFound
from recall.context.pipeline import build_context
from recall.recall_log import note_context


class ContextView(View):
    only_reads = hides_expired = may_lack_bank = True
    keeps_to_tags = ("POST",)
    renderer_classes = [PlainJsonRenderer]

    @extend_schema(
        operation_id="get_context", examples=examples.QUESTION, request=ContextInput, responses=ContextReply
    )
    def post(self, request: Request, bank_id: str) -> Response:
        """One block for an agent's prompt: the user's profile, and what is relevant. No LLM is called."""
        given = self.body(ContextInput)
        try:
            asked = context_request(self.bank, given, self.access.tags)
        except NotFound as error:  # an agent asks for its context before its first retain
            nothing = {"text": "", "tokens": 0, "query": "", "profile": [], "relevant": []}
            return Response(nothing | {"warnings": [str(error)]})
        started, block = time.perf_counter(), build_context(asked)
        sent = as_sent(request, given) | ({"messages": asked.messages} if asked.messages else {})
        note_context(block, sent, self.access, time.perf_counter() - started)
        return Response(context_reply(asked, block))
