"""One recall in several banks."""

from functools import partial

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from backstory.api import examples
from backstory.api.recall import as_sent
from backstory.calls.fields import OPTIONAL, Strings, Text
from backstory.calls.recall import RecallInput, RecallResult, recall_request, result_fields
from backstory.http.base import View
from memory import limits
from recall import recall_log
from recall.multi_bank import recall_in_banks


class AcrossInput(RecallInput):
    bank_ids = serializers.ListField(
        child=Text(max_length=limits.BANK_ID),
        allow_empty=False,
        max_length=limits.RECALLED_BANKS,
        help_text="By default, every bank that the key may read.",
        **OPTIONAL,
    )
    include = None  # type: ignore[assignment]
    trace = None  # type: ignore[assignment]


class AcrossResult(RecallResult):
    bank_id = serializers.CharField()


class AcrossReply(serializers.Serializer):
    results = AcrossResult(many=True)
    bank_ids = Strings(help_text="The banks that were searched.")
    warnings = Strings()


class AcrossView(View):
    only_reads = True
    keeps_to_tags = ("POST",)

    @extend_schema(
        operation_id="recall_across_banks",
        examples=examples.QUESTION,
        request=AcrossInput,
        responses=AcrossReply,
    )
    def post(self, request: Request) -> Response:
        """Recalls in several banks, and merges the results by score within one token budget."""
        given = self.body(AcrossInput)
        banks = self.access.banks_to_search(given.get("bank_ids"))
        self.audited_banks = [str(bank) for bank in banks]
        note = partial(recall_log.note, body=as_sent(request, given), caller=self.access)
        found, warnings = recall_in_banks(
            [recall_request(one, given, self.access.tags) for one in banks], note
        )
        results = [
            result_fields(bank, memory, scored, given.get("as_of")) | {"bank_id": str(bank)}
            for bank, memory, scored in found
        ]
        return Response({"results": results, "bank_ids": self.audited_banks, "warnings": warnings})
