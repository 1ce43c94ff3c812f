"""Records LLM calls, and enforces the limits that are read from that record."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Case, QuerySet, Sum, TextField, Value, When
from django.utils import timezone

from memory.db import sql
from memory.errors import Conflict, Unavailable
from memory.models import Bank, Chunk, LlmPause, LlmRequest, LlmRequestSource, MemoryUnit, Operation

ADD_TO_DAY = """
INSERT INTO token_days AS sums (bank_key, day, calls, errors, input_tokens, output_tokens)
VALUES (%(bank)s, %(day)s, 1, %(errors)s, %(input_tokens)s, %(output_tokens)s)
ON CONFLICT (day, bank_key) DO UPDATE
SET calls = sums.calls + 1, errors = sums.errors + excluded.errors,
    input_tokens = sums.input_tokens + excluded.input_tokens,
    output_tokens = sums.output_tokens + excluded.output_tokens
"""
PAUSE = """
INSERT INTO llm_pauses AS pause (provider, until) VALUES (%(provider)s, %(until)s)
ON CONFLICT (provider) DO UPDATE SET until = greatest(pause.until, excluded.until)
"""


class CapReached(Unavailable):
    pass


class Paused(Unavailable):
    """The error for a call that is attempted before the server's Retry-After has passed."""


class SourceDeleted(Conflict):
    pass


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    thoughts_tokens: int = 0

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.output_tokens


@dataclass(frozen=True)
class Call:
    """The bank, purpose and sources of an LLM call.

    Its prompt and reply are stored only if it has sources (`chunks` or `units`) to be erased with.
    """

    bank: Bank
    purpose: str
    operation_id: str = ""
    chunks: Collection[int] = ()
    units: Collection[int] = ()

    def requests(self) -> QuerySet[LlmRequest]:
        return LlmRequest.objects.filter(bank=self.bank, operation_id=self.operation_id)


def total_usage(requests: QuerySet[LlmRequest]) -> Usage:
    return Usage(**requests.aggregate(**{field.name: Sum(field.name, default=0) for field in fields(Usage)}))


def usage_of(operation: Operation) -> Usage:
    return total_usage(LlmRequest.objects.filter(bank=operation.bank_id, operation_id=operation.external_id))


def provider_name() -> str:
    return urlsplit(settings.BACKSTORY.llm_base_url).netloc.rpartition("@")[2]


def begin(call: Call, messages: list[dict[str, str]]) -> LlmRequest:
    """Checks the limits and records a call before it is made, so that one whose process dies is on record."""
    with call.bank.locked() as bank:
        check_pause()
        check_cap(bank)
        chunks, units = set(call.chunks), set(call.units)
        left = Chunk.objects.in_bank(bank).filter(pk__in=chunks).count()
        left += MemoryUnit.objects.in_bank(bank).filter(pk__in=units).count()
        if left < len(chunks) + len(units):
            raise SourceDeleted("A memory was deleted while it was being read. Try again")
        request = LlmRequest.objects.create(
            bank=bank,
            purpose=call.purpose,
            operation_id=call.operation_id,
            provider=provider_name(),
            model=settings.BACKSTORY.llm_model,
            input=messages if chunks or units else None,
        )
        LlmRequestSource.objects.bulk_create(
            [
                *(LlmRequestSource(bank=bank, request=request, chunk_id=chunk) for chunk in chunks),
                *(LlmRequestSource(bank=bank, request=request, unit_id=unit) for unit in units),
            ]
        )
        return request


def finish(request: LlmRequest, output: str, error: str = "", **columns: Any) -> None:
    LlmRequest.objects.just(request).update(
        status=LlmRequest.Status.ERROR if error else LlmRequest.Status.SUCCESS,
        ended_at=timezone.now(),
        error=error,
        # A source may have been deleted during the call.
        output=Case(
            When(input__isnull=False, then=Value(output)), default=Value(""), output_field=TextField()
        ),
        **columns,
    )
    tokens = {name: columns.get(name, 0) for name in ("input_tokens", "output_tokens")}
    call = {"bank": request.bank_id, "day": request.started_at.date(), "errors": int(bool(error))}
    sql.run(ADD_TO_DAY, call | tokens)
    if until := columns.get("retry_at"):
        sql.run(PAUSE, {"provider": request.provider, "until": until})


def check_pause() -> None:
    now = timezone.now()
    if pause := LlmPause.objects.filter(provider=provider_name(), until__gt=now).first():
        raise Paused("The LLM asked for a pause (Retry-After)", (pause.until - now).total_seconds())


def check_cap(bank: Bank) -> None:
    if (cap := bank.config.llm_daily_token_cap) is None:
        return
    now = timezone.now()
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    if (
        used := total_usage(LlmRequest.objects.filter(bank=bank, started_at__gte=midnight)).total_tokens
    ) >= cap:
        raise CapReached(
            f"The bank has used {used} of its {cap} LLM tokens for today (llm_daily_token_cap)."
            " The LLM is asked again at midnight UTC, or when the cap is raised",
            (midnight + timedelta(days=1) - now).total_seconds(),
        )
