"""What is noted of clients' recalls: a sample of their times, and the requests if a bank asks."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from statistics import quantiles
from typing import Any, NamedTuple, Protocol

from django.db import DatabaseError
from django.db.models import QuerySet
from django.utils import timezone

from memory.banks import without_secrets
from memory.db import sql
from memory.db.bulk_insert import insert_selected
from memory.errors import Invalid
from memory.language.tokenisers import query_terms
from memory.models import Bank, KeptRecall, RecallTiming
from memory.operations.isolation import for_each_bank
from memory.tag_rules import named_in
from recall.context.pipeline import Context
from recall.pipeline import Recalled

SAMPLE_SECONDS = 1.0  # each process notes one timing in this long, at most
TIMINGS_KEPT_FOR = timedelta(days=1)
TIMINGS_READ = 1000
MAX_KEPT = 10_000  # in each bank
TOTAL = "total"
# A recall must wait neither for the disk nor for a bank that is being deleted.
IN_BANK = "FROM banks WHERE id = %(bank)s FOR KEY SHARE SKIP LOCKED"
TIMINGS = "recall_timings (bank_id, milliseconds, created_at)"
NEW_TIMING = f"SELECT id, %(milliseconds)s::jsonb, now() {IN_BANK}"
RECALLS = "kept_recalls (bank_id, request, tags, terms, results, milliseconds, warnings, created_at)"
NEW_RECALL = f"""
SELECT id, %(request)s::jsonb, %(tags)s::text[], %(terms)s::text[], %(results)s::uuid[],
       %(milliseconds)s, %(warnings)s::text[], now() {IN_BANK}
"""

TEXTS = ("query", "messages", "context_query")

next_sample_at = 0.0


class Caller(Protocol):
    @property
    def key(self) -> str: ...
    @property
    def tags(self) -> Sequence[str]: ...


def note(recalled: Recalled, body: dict[str, Any], caller: Caller) -> None:
    global next_sample_at
    bank, report = recalled.request.scope.bank, recalled.report
    spent = {name: round(1000 * s, 2) for name, s in (report.seconds | {TOTAL: report.elapsed}).items()}
    if bank.config.keep_recalls_days:
        results = [memory.uuid for memory, _ in recalled.results]
        keep(bank, body | {"query": recalled.request.query}, caller, results, spent[TOTAL], report.warnings)
    if time.monotonic() >= next_sample_at:
        next_sample_at = time.monotonic() + SAMPLE_SECONDS
        with suppress(DatabaseError):  # the answer matters more than the note of it
            insert_selected(
                TIMINGS, NEW_TIMING, {"bank": bank.pk, "milliseconds": json.dumps(spent)}, sql.UNFLUSHED
            )


def note_context(block: Context, body: dict[str, Any], caller: Caller, seconds: float) -> None:
    if (bank := block.scope.bank).config.keep_recalls_days:
        results = [
            *(entry.row.uuid for entry in block.profile),
            *(line.memory.uuid for line in block.relevant),
        ]
        body = body | {"context_query": block.query}
        keep(bank, body, caller, list(dict.fromkeys(results)), round(1000 * seconds, 2), block.warnings)


def keep(
    bank: Bank,
    body: dict[str, Any],
    caller: Caller,
    results: list[str],
    milliseconds: float,
    warnings: list[str],
) -> None:
    with suppress(DatabaseError, Invalid):  # the bank may refuse a text that has a secret
        body = (
            redacted(bank, body)
            | {"key": caller.key}
            | ({"key_tags": list(caller.tags)} if caller.tags else {})
        )
        values = {
            "bank": bank.pk,
            "request": json.dumps(body),
            "tags": [*named_in(body.get("tags"), body.get("tag_groups")), *caller.tags],
            "terms": terms_of(bank, body),
            "results": results,
            "milliseconds": milliseconds,
            "warnings": warnings,
        }
        insert_selected(RECALLS, NEW_RECALL, values)


def redacted(bank: Bank, body: dict[str, Any]) -> dict[str, Any]:
    return body | {name: without_secrets(bank, body[name]) for name in TEXTS if body.get(name)}


def terms_of(bank: Bank, body: dict[str, Any]) -> list[str]:
    return sorted(set(query_terms(KeptRecall.words_in(body), bank.terms_version)))


def keep_typed(bank: Bank, texts: dict[str, str]) -> KeptRecall:
    """Keeps texts that are too long for an address, so that a page's links can name them."""
    with bank.locked() as bank:
        body = redacted(bank, texts)
        return KeptRecall.objects.create(
            bank=bank, is_typed=True, request=body, terms=terms_of(bank, body), results=[], milliseconds=0
        )


def drop_expired() -> None:
    for_each_bank(Bank.objects.filter(pk__in=KeptRecall.objects.values("bank")), drop_old_recalls)
    RecallTiming.objects.filter(created_at__lt=timezone.now() - TIMINGS_KEPT_FOR).delete()


def drop_old_recalls(bank: Bank) -> None:
    with bank.locked():
        kept = KeptRecall.objects.filter(bank=bank)
        for is_typed, days in ((False, bank.config.keep_recalls_days), (True, 1)):
            kept.filter(is_typed=is_typed, created_at__lt=timezone.now() - timedelta(days)).delete()
        kept.filter(pk__in=kept.order_by("-pk").values("pk")[MAX_KEPT:]).delete()


class Latency(NamedTuple):
    stage: str
    samples: int
    p50: float
    p95: float


def latencies(banks: QuerySet[Bank]) -> dict[str, Latency]:
    """Returns each stage's latency in milliseconds, from the newest samples."""
    timings = RecallTiming.objects.filter(bank__in=banks).order_by("-created_at")[:TIMINGS_READ]
    by_stage: dict[str, list[float]] = {}
    for timing in timings.values_list("milliseconds", flat=True):
        for stage, spent in timing.items():
            by_stage.setdefault(stage, []).append(spent)
    return {
        stage: Latency(stage, len(times), cuts[9], cuts[18])
        for stage, times in by_stage.items()
        for cuts in [quantiles(times, n=20, method="inclusive") if len(times) > 1 else times * 19]
    }
