"""Runs a retain: stage (commit) → chunks → passages (commit) → vectors → sentences → facts → vectors.

Each step reads what is left to do from the database and commits in batches. So a job that was killed
resumes where it stopped, and no later failure can lose what an earlier step stored. A small retain takes
the first steps at once (at_once.py), and only what is left over stays an operation.
"""

import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings

from memory.db.concurrency import limit_for_cores, waiting
from memory.errors import NotFound
from memory.extraction.gathering import stop_gathering
from memory.extraction.pipeline import extract_facts
from memory.models import Bank, Operation, Status
from memory.models.operations import ACTIVE
from memory.operations import capacity, pausing, runner
from memory.operations.job import Job
from memory.operations.queue import add_to_result, claim_if_overdue, finish, hand_over
from memory.operations.worker import live_workers
from memory.providers import llm
from memory.providers.metering import Usage, usage_of
from memory.retain import at_once
from memory.retain.items import Item
from memory.retain.passages import store_passages
from memory.retain.reprocessing import recut_documents
from memory.retain.revisions import apply_staged
from memory.retain.staging import stage
from memory.retain.understanding import read_in_job
from memory.units.prefetch import EmbeddingPrefetch
from memory.units.vectors import embed_or_defer, embed_waiting

RETAINS = limit_for_cores(settings.BACKSTORY.cores_per_web_process)
WORKER_DELAY = timedelta(seconds=10)  # after which a caller that waits runs its retain itself
POLL_SECONDS = 0.02, 0.25  # the least and the most; between them, a tenth of the time waited so far


def run_retain(job: Job) -> None:
    """Runs a retain's steps. An `extract` operation runs them too, with no items of its own."""
    documents = job.operation.payload.get("documents")
    if pausing.paused_chunks_of(job.operation).exists():
        with job.commit():
            pausing.resume(job.operation)
    apply_staged(job)
    if job.operation.payload.get("recut"):
        recut_documents(job)
    prefetch = EmbeddingPrefetch()
    store_passages(job, documents, prefetch)
    embed_or_defer(job, documents, prefetch)
    read_in_job(job, documents)
    failure = extract_facts(job)
    embed_or_defer(job, documents)
    if failure:
        raise failure


def run_index(job: Job) -> None:
    store_passages(job, documents=None)
    read_in_job(job, documents=None)
    embed_waiting(job, documents=None)


@dataclass(frozen=True)
class Retained:
    usage: Usage
    warnings: list[str]
    unfinished: str | None  # the id of an operation to poll or retry, when something is left to do
    redacted: Sequence[str] = ()  # the kinds of secret that were found
    memories_removed: int = 0


def retain_later(bank_id: str, items: Sequence[Item], operation_id: str | None = None) -> Operation:
    """Does what is quick, and leaves the rest to a worker. The text is safe when this returns."""
    with RETAINS.slot_in_request(bank_id) if at_once.is_small(items) else nullcontext():
        return begin(bank_id, items, operation_id, for_a_worker=True)


def retain(bank_id: str, items: Sequence[Item]) -> Retained:
    """Stores the items here. If this process dies or has to wait, a worker goes on."""
    with RETAINS.slot_in_request(bank_id):
        operation = begin(bank_id, items, None, for_a_worker=False)
        if operation.status == Status.COMPLETED:
            return outcome(operation, Usage())
        runner.run(operation, seconds=None)
    return outcome_of(operation, bank_id)


def begin(bank_id: str, items: Sequence[Item], operation_id: str | None, for_a_worker: bool) -> Operation:
    """Returns the operation for what is left over. A finished one is kept only if it may be polled."""
    with Bank.objects.locked(bank_id) as bank:
        operation, documents = staged = stage(bank, items, operation_id)
        if not documents:
            return operation
        is_live = for_a_worker and all(item.follows is not None for item in items)
        progress = (
            at_once.store_at_once(bank, staged, is_live) if at_once.is_small(items) else at_once.Progress()
        )
        if llm.is_configured() and not (is_live or progress.is_finished):
            stop_gathering(bank, [document.pk for document in documents], heir=operation)
        if progress.is_finished:
            finish(operation, is_kept=for_a_worker)
        elif for_a_worker:
            capacity.require_room_in_queue(bank, beside=1)
            hand_over(operation)
    if progress.documents and (warning := at_once.run_models(bank, progress)):
        operation.result["warning"] = "; ".join(filter(None, [operation.result.get("warning"), warning]))
        if for_a_worker:
            add_to_result(operation, {"warning": operation.result["warning"]})
    return operation


def wait_for_retain(operation: Operation, bank_id: str) -> Retained:
    """Waits until a worker has finished the operation or has to wait. With no worker, it runs here."""
    unfinished = Operation.objects.just(operation).filter(status__in=ACTIVE, error="")
    started, (least, most) = time.monotonic(), POLL_SECONDS
    while unfinished.exists():
        if claimed := claim_if_overdue(operation, WORKER_DELAY if live_workers().exists() else timedelta()):
            runner.run(claimed, seconds=None)
        else:
            with waiting():
                time.sleep(min(max(least, (time.monotonic() - started) / 10), most))
    return outcome_of(operation, bank_id)


def outcome_of(operation: Operation, bank_id: str) -> Retained:
    try:
        operation.refresh_from_db()
    except Operation.DoesNotExist:
        raise NotFound(f"Bank '{bank_id}' was deleted during the retain") from None
    done = outcome(operation, usage_of(operation) if llm.is_configured() else Usage())
    if not done.unfinished:
        operation.delete()  # the caller has its answer, so there is nothing to poll
    return done


def outcome(operation: Operation, usage: Usage) -> Retained:
    warnings = list(filter(None, [*operation.warnings, operation.error]))
    unfinished = None if operation.status == Status.COMPLETED else operation.external_id
    return Retained(
        usage, warnings, unfinished, operation.result.get("redacted", ()), operation.memories_removed
    )
