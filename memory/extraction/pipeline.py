"""Sends an operation's chunks to the LLM, a few at a time, and commits each one's facts as they come."""

from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import copy_context

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from django.db.models.functions import Length

from memory.db.concurrency import waiting
from memory.errors import BackstoryError, Conflict, Unavailable
from memory.extraction.facts import Extracted, find_facts
from memory.extraction.gathering import stop_gathering
from memory.extraction.showing import MOST_CHUNKS, Showing, circumstances, read_together, showing_for
from memory.extraction.storing_facts import store_facts
from memory.extraction.tracing_words import LenderChanged
from memory.models import (
    FACTS,
    Bank,
    Chunk,
    Extraction,
    LlmRequestSource,
    Operation,
    OperationKind,
)
from memory.models.chunk_ids import chunk_id
from memory.models.operations import Queue
from memory.operations.job import Failed, Job, Reschedule
from memory.operations.queue import enqueue
from memory.providers import llm
from memory.providers.metering import Call, CapReached, Paused, SourceDeleted, usage_of
from memory.providers.replies import BadReply
from memory.tracing import traced
from memory.units import events
from memory.units.derived import hand_to, kept_from_llm, wants_any_facts
from memory.units.documents import with_items

MAX_FAILURES_IN_A_ROW = 12  # then it is the model or its settings, and going on only costs tokens
CAP_RECHECK_SECONDS = 60
NAMED_FAILURES = 50


def extract_later(bank: Bank, claimed: bool = False) -> tuple[Operation, int]:
    """Queues every chunk that has no facts yet and that no operation is working on."""
    if not llm.is_configured():
        raise llm.NotConfigured
    if not wants_any_facts(bank):
        raise Conflict("This bank's retain_extraction_mode is chunks, which asks no LLM")
    with bank.locked() as bank:
        operation = enqueue(bank, OperationKind.EXTRACT, claimed)
        stop_gathering(bank)
        return operation, hand_to(
            operation, Chunk.objects.filter(bank=bank).exclude(extraction=Extraction.DONE)
        )


@traced("retain.extract")
def extract_facts(job: Job) -> Exception | None:
    """Returns what the operation should end or wait with, once the facts that did come are embedded."""
    owned = Chunk.objects.filter(operation=job.operation)
    stopped = owned.filter(kept_from_llm(job.bank))  # the bank's settings have changed since
    stopped.update(operation=None, extraction=Extraction.NONE, extraction_error="")
    if not owned.exists():
        return None
    job.move_to(Queue.LLM)
    stop = send_all(
        job,
        with_items(owned.filter(extraction=Extraction.PENDING)).order_by(Length("extraction_error"), "pk"),
    )
    failed = owned.exclude(extraction_error="").order_by("document", "position")
    named = failed.values_list("document__external_id", "position", "extraction_error")[:NAMED_FAILURES]
    errors = {
        chunk_id(job.bank.external_id, document, position): error for document, position, error in named
    }
    job.result |= {
        "extraction_errors_count": failed.count(),
        "failed_chunks": [{"chunk_id": name, "error": error} for name, error in errors.items()],
        "total_tokens": usage_of(job.operation).total_tokens,
    }
    if stop or not errors:
        return stop
    listed = "; ".join(f"{name}: {error}" for name, error in list(errors.items())[:3])
    return Failed(
        f"No facts could be read from {job.result['extraction_errors_count']} chunk(s) ({listed})."
        " All the text is stored and searchable, and a retry redoes only those chunks"
    )


def send_all(job: Job, pending: QuerySet[Chunk]) -> Exception | None:
    stop: Exception | None = None
    sent: dict[Future[list[Extracted]], Showing] = {}
    width = settings.BACKSTORY.llm_concurrency
    job.progressed = False  # so that every turn sends something
    with ThreadPoolExecutor(width) as pool:
        while True:
            if not stop and not job.has_had_its_turn:
                while len(sent) < width and (chunks := next_chunks(job, pending, sent.values())):
                    showing = showing_for(chunks).with_known()
                    sent[pool.submit(copy_context().run, ask_about, job, showing)] = showing
            if not sent:
                return stop or (Reschedule() if pending.exists() else None)
            with waiting():
                answers = wait(sent, return_when=FIRST_COMPLETED).done
            for answer in answers:
                showing = sent.pop(answer)
                try:
                    commit(job, pending, showing, answer.result())
                    job.result["failures_in_a_row"] = 0
                except (SourceDeleted, LenderChanged):
                    pass
                except BadReply as error:
                    commit(job, pending, showing, error)
                    job.count("failures_in_a_row", 1)
                    stop = too_many_failures(job) or stop
                except BackstoryError as error:
                    if type(error) is Unavailable:  # it may be this chunk's fault, so the others go first
                        pending.filter(pk=showing.chunks[0].pk).update(extraction_error=str(error))
                    if stop is None or isinstance(stop, Reschedule):
                        stop = reason_to_stop(error)


def next_chunks(job: Job, pending: QuerySet[Chunk], sent: Iterable[Showing]) -> list[Chunk]:
    unsent = pending.exclude(pk__in=[chunk.pk for showing in sent for chunk in showing.chunks])
    if not (first := unsent.first()):
        return []
    later = unsent.filter(
        document=first.document_id, position__range=(first.position + 1, first.position + MOST_CHUNKS)
    )
    size = job.bank.config.for_strategy(first.item.strategy).retain_chunk_size
    return list(read_together([first, *later.order_by("position")], size))


def too_many_failures(job: Job) -> Failed | None:
    """Returns a failure if too many replies in a row were unusable.

    The count is kept in the operation, since a slow LLM spreads the failures over many turns.
    """
    if (failures := job.result.get("failures_in_a_row", 0)) < MAX_FAILURES_IN_A_ROW:
        return None
    job.result["failures_in_a_row"] = 0
    return Failed(f"The LLM gave no usable reply {failures} times in a row, so the rest was not sent")


def reason_to_stop(error: BackstoryError) -> Exception:
    if isinstance(error, CapReached):
        return Reschedule(CAP_RECHECK_SECONDS, str(error))
    if isinstance(error, Paused):
        return Reschedule(error.retry_after or 0, str(error))
    return Failed(str(error)) if isinstance(error, llm.Misconfigured | llm.NotConfigured) else error


def ask_about(job: Job, showing: Showing) -> list[Extracted]:
    if not showing.passages:
        return []
    try:
        known = [one.pk for one in showing.known]
        call = Call(job.bank, "retain", job.operation.external_id, showing.quoted, known)
        config = job.bank.config.for_strategy(showing.chunks[0].item.strategy)
        return find_facts(call, config, showing.passages, showing.background)
    finally:
        connection.close()


def commit(job: Job, pending: QuerySet[Chunk], sent: Showing, answer: list[Extracted] | BadReply) -> None:
    """Stores a reply, unless what the LLM read has changed meanwhile. The chunks are then sent again."""
    with job.commit() as bank:
        chunks = list(pending.filter(pk__in=[chunk.pk for chunk in sent.chunks]).order_by("position"))
        if len(set(map(circumstances, chunks))) != 1 or showing_for(chunks) != sent:
            LlmRequestSource.objects.filter(
                chunk__in=chunks
            ).delete()  # the log may hold words that have gone
            return
        for chunk in chunks:
            if isinstance(answer, BadReply):
                # Of several, each is sent again by itself, since the fault may lie with one.
                state = Extraction.FAILED if len(chunks) == 1 else Extraction.PENDING
                chunk.extraction, chunk.extraction_error = state, str(answer)
            else:
                facts = [fact for fact in answer if fact.chunk == chunk.pk]
                job.count("unit_ids_count", added := store_facts(bank, chunk, facts, sent))
                events.note_extraction(chunk, job.operation, added)
                job.count("facts_count", len(facts))
                chunk.extraction, chunk.extraction_error, chunk.operation = Extraction.DONE, "", None
                chunk.has_facts = chunk.units.filter(origin__in=FACTS).exists()
            chunk.save(update_fields=["extraction", "extraction_error", "operation", "has_facts"])
            job.count("chunks_read", chunk.extraction != Extraction.PENDING)
        job.report("extracting", job.result["chunks_read"], job.result["chunks_read"] + pending.count())
