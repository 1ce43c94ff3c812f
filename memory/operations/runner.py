"""Runs a claimed operation for one turn, and records how that ended."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import Error, connection
from django.db.models.functions import Now

from memory import tracing
from memory.db.locks import BankBusy, refuse_during_long_write
from memory.db.outages import is_outage
from memory.errors import BackstoryError, NotFound, Unavailable
from memory.models import Bank, Operation, Status
from memory.operations.events import announce, listeners
from memory.operations.heartbeat import heartbeat
from memory.operations.job import LEASE, Failed, Job, LeaseLost, Reschedule

BUSY_SECONDS = 2
RECONNECT_SECONDS = 0.5
BACK_OFF_SECONDS = (5, 20, 60, 180, 600)
MAX_ATTEMPTS = len(BACK_OFF_SECONDS) + 1

Handler = Callable[[Job], None]
handlers: dict[str, Handler] = {}  # by kind; backstory/operation_handlers.py fills it
logger = logging.getLogger(__name__)


def run(operation: Operation, seconds: float | None) -> bool:
    """Runs the operation for about `seconds`, or with None until it ends or has to wait.

    Returns False if it had to stop because another writer kept a bank's lock.
    """
    try:
        job = Job(operation, seconds)
    except Bank.DoesNotExist:
        return True
    try:
        if seconds is not None:
            refuse_during_long_write(job.bank.external_id)
        take_turn(job)
    except BankBusy as busy:
        postpone(job, BUSY_SECONDS, str(busy), operation.attempts - 1)
        return False
    except Error as error:
        if seconds is None or not is_outage(error):  # a request answers at once instead
            raise
        hand_back(job)
    return True


def hand_back(job: Job) -> None:
    """Waits for a database that has gone, so that after a failover the job need not wait out its lease."""
    deadline = time.monotonic() + LEASE.total_seconds()
    while time.monotonic() < deadline:
        connection.close()
        time.sleep(RECONNECT_SECONDS)
        with suppress(Error):
            postpone(job, 0, "The database could not be reached", job.operation.attempts)
            return


def take_turn(job: Job) -> None:
    operation = job.operation
    try:
        if operation.attempts > MAX_ATTEMPTS:
            raise Failed(f"Its worker died or stalled on each of {MAX_ATTEMPTS} attempts")
        known = {"backstory.bank.key": operation.bank_id, "backstory.attempt": operation.attempts}
        # A request that runs its own operation is the parent already.
        parent = "" if job.give_way_at is None else operation.traceparent
        with tracing.span(f"operation {operation.kind}", known, "CONSUMER", parent), heartbeat(job.renew):
            handlers[operation.kind](job)
    except (LeaseLost, NotFound):
        pass
    except BankBusy:
        raise
    except Reschedule as reschedule:
        # A wait neither counts as an attempt nor forgives the ones before it.
        attempts = operation.attempts - 1 if reschedule.seconds else 0
        postpone(job, reschedule.seconds, operation.error if attempts else str(reschedule), attempts)
    except Failed as failure:
        end(job, Status.FAILED, str(failure))
    except Exception as error:
        back_off(job, error)
    else:
        if not end(job, Status.COMPLETED, "", asked_again=False):
            postpone(job, 0, "", attempts=0)


def back_off(job: Job, error: Exception) -> None:
    if isinstance(error, BackstoryError):
        cause = str(error)
    else:
        # An unforeseen error's message may quote users' text, so only its kind is kept.
        cause = f"Unexpected {type(error).__name__}; the log has its traceback"
        logger.exception("Operation %s failed", job.operation.pk)
        connection.close_if_unusable_or_obsolete()
    attempts = job.operation.attempts
    if attempts >= MAX_ATTEMPTS:
        end(job, Status.FAILED, f"{cause}. Gave up after {attempts} attempts")
    else:
        asked = error.retry_after if isinstance(error, Unavailable) else None
        postpone(job, max(BACK_OFF_SECONDS[attempts - 1], asked or 0), cause, attempts)


def postpone(job: Job, seconds: float, reason: str, attempts: int) -> None:
    job.row.update(
        status=Status.PENDING,
        queue=job.operation.queue,
        lease=None,
        due_at=Now() + timedelta(seconds=seconds),
        error=reason,
        attempts=attempts,
        result=job.result,
        updated_at=Now(),
    )


def end(job: Job, status: Status, error: str, **conditions: Any) -> bool:
    """Ends the operation, and tells webhooks in the same transaction, so that each end is announced once."""
    if not listeners(job.operation).exists():
        return mark_ended(job, status, error, **conditions)
    with suppress(NotFound), job.bank.locked():
        if mark_ended(job, status, error, **conditions):
            announce(job, status, error)
            return True
    return False


def mark_ended(job: Job, status: Status, error: str, **conditions: Any) -> bool:
    return bool(
        job.row.filter(**conditions).update(
            status=status, lease=None, error=error, result=job.result, completed_at=Now(), updated_at=Now()
        )
    )
