"""Defines the tasks that django-q2 runs, and the workers' heartbeat."""

import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.db import Error, connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from memory.models import Operation, Worker
from memory.models.operations import ACTIVE
from memory.operations.capacity import lack_of_disk
from memory.operations.dispatcher import Dispatcher
from memory.operations.heartbeat import heartbeat

DRAIN_SECONDS = 60  # then the task returns, so that django-q2's own timeout only ever catches a hang
STAND_IN_POLL_SECONDS = 0.25
SILENT_AFTER = timedelta(seconds=30)


def drain(alongside: Callable[[], None] | None = None) -> None:
    """Runs due operations until there are none, while any scheduled task runs `alongside` them."""
    beat()
    with heartbeat(beat):
        Dispatcher(may_go_on).run(DRAIN_SECONDS, alongside)


def may_go_on() -> bool:
    # The request lapses, since a container that was killed comes back under the same name.
    asked_to_stop = Worker.objects.filter(name=cluster_name(os.getpgrp()), stop_at__gt=Now() - SILENT_AFTER)
    return not lack_of_disk() and not asked_to_stop.exists()


def stand_in() -> None:
    """Does the workers' jobs for as long as this process lives, whenever no cluster is alive."""
    while True:
        with suppress(Error):
            Dispatcher(lambda: not live_workers().exists()).run(DRAIN_SECONDS)
        connection.close_if_unusable_or_obsolete()
        time.sleep(STAND_IN_POLL_SECONDS)


def cluster_name(process_group: int) -> str:
    return f"{socket.gethostname()}:{process_group}"


def beat() -> None:
    worker = Worker(name=cluster_name(os.getpgrp()), seen_at=Now())
    Worker.objects.bulk_create(
        [worker], update_conflicts=True, unique_fields=["name"], update_fields=["seen_at"]
    )


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=Now() - SILENT_AFTER)


def due_operations() -> QuerySet[Operation]:
    return Operation.objects.filter(status__in=ACTIVE, due_at__lte=Now())
