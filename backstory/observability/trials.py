"""The checks of `backstory doctor` that do real work: a batch of embeddings, an extraction and a recall."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from backstory.observability import health
from backstory.observability.health import Finding
from memory.banks import create_or_configure
from memory.errors import BackstoryError, Unavailable
from memory.extraction.dry_run import dry_run
from memory.models import Bank
from memory.providers import llm
from memory.providers.embedding import embedder
from memory.providers.embedding_endpoint import USUAL_BATCH
from memory.providers.probes import PROBES
from memory.retain.items import Item
from memory.retain.pipeline import retain
from memory.scope import Scope
from recall.pipeline import recall
from recall.request import RecallRequest

NOTES = ("Our beagle sleeps under the stairs.", "The invoice is due on Friday.", "会议室在三楼。")
EXCHANGE = "User: I moved to Lisbon in March, and I work there as a nurse.\nAssistant: How do you like it?"


@contextmanager
def trial_bank(**config: object) -> Iterator[Bank]:
    """Yields a bank that is never committed."""
    with transaction.atomic():
        yield create_or_configure(f"doctor-{uuid4()}", config)
        transaction.set_rollback(True)


def try_embeddings() -> Finding:
    if not (finding := health.check_embeddings(wait=None)).ok:
        return finding
    try:
        count, width = embedder().passages([PROBES[n % len(PROBES)] for n in range(USUAL_BATCH)]).shape
    except Unavailable as error:
        return Finding("embeddings", str(error), "It embeds one text, but not a batch. See the server's log.")
    return Finding("embeddings", f"{embedder().name} gave {count} vectors of {width} dimensions")


def try_extraction() -> Finding:
    if not llm.is_configured():
        return Finding("llm", "none is set, so text is kept as passages and nothing leaves this machine")
    model = settings.BACKSTORY.llm_model
    try:
        with trial_bank() as bank:
            [(_, facts)], usage = dry_run(bank, bank.config, EXCHANGE, "", timezone.now())
            doubt = health.check_llm_record()  # with this trial counted
    except BackstoryError as error:
        return Finding(
            "llm", str(error), "Check BACKSTORY_LLM_*. docs/providers.md has each server's settings."
        )
    if not facts:
        return Finding(
            "llm", f"{model} found no fact in a text that has two", "Try a more capable model.", False
        )
    return doubt or Finding("llm", f"{model} extracted {len(facts)} fact(s), for {usage.total_tokens} tokens")


def try_recall() -> Finding:
    with trial_bank(retain_extraction_mode="chunks") as bank:
        retain(bank.external_id, [Item(content=note) for note in NOTES])
        scope, started = Scope(Bank.objects.named(bank.external_id)), time.perf_counter()
        recalled = recall(RecallRequest(scope=scope, query="Where does the dog sleep?", now=timezone.now()))
        milliseconds = 1000 * (time.perf_counter() - started)
    if [memory.text for memory, _ in recalled.results][:1] != [NOTES[0]]:
        return Finding(
            "recall", "a test recall did not find its answer", "Fix what is named above, and see the log."
        )
    if warnings := recalled.report.warnings:
        return Finding(
            "recall",
            " ".join(warnings),
            "It still found its answer. Fix what is named above.",
            serious=False,
        )
    return Finding("recall", f"found its answer in {milliseconds:.0f} ms")
