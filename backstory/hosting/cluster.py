"""Runs the django-q2 cluster and watches it from outside, since it can stall without dying."""

import logging
import time
from contextlib import suppress

import psutil
from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django_q.brokers import get_broker

from backstory.hosting.children import Child
from memory.cores import usable_cores
from memory.db import sql
from memory.models import Worker
from memory.operations.queue import wake_a_worker
from memory.operations.worker import SILENT_AFTER, cluster_name, due_operations

ASK_FOR_A_BEAT_AFTER = 5  # seconds
BACKGROUND_NICENESS = 10
GRACE_SECONDS = 8  # for a job to end its turn

logger = logging.getLogger(__name__)


class Cluster:
    def __init__(self) -> None:
        # Background work yields to requests, and the workers share the cores rather than each taking all.
        threads = settings.BACKSTORY.model_threads or max(1, usable_cores() // settings.BACKSTORY.workers)
        self.child = Child(
            "qcluster", grace_seconds=GRACE_SECONDS, environment={"BACKSTORY_MODEL_THREADS": str(threads)}
        )
        self.last_beat: object = None
        self.heard_at = time.monotonic()

    def watch(self) -> None:
        """Keeps the cluster alive and at a low priority. Call it about once a second."""
        self.child.keep_alive()
        with suppress(psutil.Error):
            parent = psutil.Process(self.child.process.pid)
            for process in parent.children(recursive=True):
                process.nice(max(process.nice(), BACKGROUND_NICENESS))
        try:
            self.listen()
        except Error as error:
            logger.warning("The database cannot be reached: %s", type(error).__name__)
            connection.close()
            self.heard_at = time.monotonic()  # the cluster is not to blame

    def listen(self) -> None:
        beat = self.heartbeat().values_list("seen_at", flat=True).first()
        if beat != self.last_beat:
            self.last_beat, self.heard_at = beat, time.monotonic()
        silence = min(time.monotonic() - self.heard_at, self.child.age)
        if silence > SILENT_AFTER.total_seconds():
            stalled = self.heartbeat()
            self.child.restart("has stopped taking tasks")
            stalled.delete()  # only now, since the stalled process may have held this row's lock
        # Leases that ended and back-offs that are over have nobody else to announce them.
        wanted = beat is None or silence > ASK_FOR_A_BEAT_AFTER or due_operations().exists()
        if wanted and not get_broker(self.name).queue_size():
            wake_a_worker(self.name)

    @property
    def name(self) -> str:
        return cluster_name(self.child.process.pid)

    def heartbeat(self) -> QuerySet[Worker]:
        return Worker.objects.filter(name=self.name)

    def stop(self) -> None:
        with suppress(Error), transaction.atomic():
            sql.run(f"SET LOCAL lock_timeout = '{GRACE_SECONDS}s'", {})
            self.heartbeat().update(stop_at=Now())
        self.child.stop()
        with suppress(Error):
            self.heartbeat().delete()
            get_broker(self.name).purge_queue()
