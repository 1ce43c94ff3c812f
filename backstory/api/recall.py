"""Recall."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from backstory.api import examples
from backstory.api.rendering import PlainJsonRenderer
from backstory.calls.recall import RecallInput, RecallReply, recall_reply, recall_request
from backstory.http.base import View
from recall import recall_log
from recall.pipeline import recall


def as_sent(request: Request, given: dict[str, Any]) -> dict[str, Any]:
    """Returns the options of a recall in one bank, in the caller's own form."""
    return {name: value for name, value in dict(request.data).items() if name in given and name != "bank_ids"}


class RecallView(View):
    only_reads = hides_expired = may_lack_bank = True
    keeps_to_tags = ("POST",)
    renderer_classes = [PlainJsonRenderer]

    @extend_schema(
        operation_id="recall_memories", examples=examples.QUESTION, request=RecallInput, responses=RecallReply
    )
    def post(self, request: Request, bank_id: str) -> Response:
        """The memories that best answer a query, within a token budget. No LLM is called."""
        given = self.body(RecallInput)
        recalled = recall(recall_request(self.bank, given, self.access.tags))
        recall_log.note(recalled, as_sent(request, given), self.access)
        reply = recall_reply(recalled, given.get("include", {}))
        if reply["trace"]:
            reply["trace"]["query"] |= {
                "tags": given.get("tags"),
                "tags_match": given.get("tags_match", "any"),
            }
        return Response(reply)
