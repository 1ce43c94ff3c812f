"""The record of LLM calls, and the LLM's health."""

from typing import Any

import django_filters as filters
from django.db.models import Q
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from backstory.api.filters import PeriodFilters
from backstory.api.series import Buckets, LogPaging, PeriodParameters, SeriesView
from backstory.calls.fields import BankId, Time, TokenUsage
from backstory.http.base import View, page_of
from memory.models import LlmRequest, LlmRequestSource
from memory.providers import llm
from memory.reports import counts, lists


class LlmCall(TokenUsage):
    id = serializers.UUIDField(source="uuid")
    bank_id = BankId()
    operation = serializers.CharField(source="purpose")
    scope = serializers.CharField(source="purpose")
    trace_id = serializers.CharField(source="operation_id", help_text="The id of its operation.")
    span_id = serializers.UUIDField(source="uuid")
    parent_span_id = serializers.CharField(allow_null=True)
    provider = serializers.CharField()
    model = serializers.CharField()
    status = serializers.CharField()
    started_at = Time()
    ended_at = Time(allow_null=True)
    duration_ms = serializers.SerializerMethodField()
    input = serializers.JSONField(allow_null=True, help_text="Null once a source was deleted.")
    output = serializers.CharField()
    error = serializers.SerializerMethodField()
    kept = serializers.IntegerField(allow_null=True, help_text="Facts or decisions that passed the checks.")
    dropped = serializers.IntegerField(allow_null=True, help_text="Those that did not.")
    llm_info = serializers.SerializerMethodField()
    metadata = serializers.SerializerMethodField()

    def get_duration_ms(self, call: LlmRequest) -> int | None:
        return round(1000 * (call.ended_at - call.started_at).total_seconds()) if call.ended_at else None

    def get_error(self, call: LlmRequest) -> str | None:
        return call.error or None

    def get_llm_info(self, call: LlmRequest) -> dict[str, str]:
        return {"finish_reason": call.finish_reason}

    def get_metadata(self, call: Any) -> dict[str, list[str]]:
        return {"document_ids": call.document_names}


class LlmHealth(serializers.Serializer):
    bank_id = serializers.CharField()
    operations = serializers.ListField(child=serializers.DictField())


class LlmFilters(PeriodFilters):
    default_time_field = "started_at"

    status = filters.CharFilter(label="started, success or error.")
    operation = filters.CharFilter("purpose", label="What the call was for.")
    scope = filters.CharFilter("purpose", label="The same as `operation`.")
    provider = filters.CharFilter(label="The server's host.")
    trace_id = filters.CharFilter("operation_id", label="The id of its operation.")
    document_id = filters.CharFilter(
        "document_names", method="holds", strip=False, label="Calls that read it."
    )
    memory_id = filters.UUIDFilter(method="read", label="Calls that read it, or its chunk.")

    def read(self, queryset: Any, name: str, uuid: Any) -> Any:
        sources = LlmRequestSource.objects.filter(Q(unit__uuid=uuid) | Q(chunk__units__uuid=uuid))
        return queryset.filter(pk__in=sources.values("request"))

    def holds(self, queryset: Any, name: str, value: str) -> Any:
        return queryset.filter(**{f"{name}__contains": [value]})


class LlmRequestsView(View):
    filterset_class = LlmFilters

    @extend_schema(operation_id="list_llm_requests", parameters=[LogPaging], responses=page_of(LlmCall))
    def get(self, request: Request, bank_id: str) -> Response:
        calls = self.filtered(lists.llm_requests(self.bank))
        page = self.page(calls, LlmCall, paging=LogPaging)
        if self.tag_rule.is_strict:  # the log has no tags, and its prompts have every user's words
            page["items"] = [call | {"input": None, "output": ""} for call in page["items"]]
        return Response({"bank_id": bank_id} | page)


class LlmStatsView(SeriesView):
    filterset_class = LlmFilters

    @extend_schema(operation_id="llm_request_stats", parameters=[PeriodParameters], responses=Buckets)
    def get(self, request: Request, bank_id: str) -> Response:
        calls = self.filtered(lists.llm_requests(self.bank))
        return Response(Buckets(self.series(lambda period: counts.llm_buckets(calls, period))).data)


class LlmHealthView(View):
    @extend_schema(operation_id="test_bank_llm", request=None, responses=LlmHealth)
    def post(self, request: Request, bank_id: str) -> Response:
        """Makes one tiny call. The same LLM serves all three uses."""
        state = llm.probe(self.bank)
        found = {
            "ok": not state.error,
            "status": state.status,
            "latency_ms": state.milliseconds,
            "error": state.error or None,
        }
        uses = [{"operation": use, **found} for use in ("retain", "consolidation", "reflect")]
        return Response({"bank_id": bank_id, "operations": uses})
