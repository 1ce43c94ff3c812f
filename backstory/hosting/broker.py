"""django-q2's queue in the database, with a second queue for each cluster alone."""

import os
import time
from typing import Any

from django.db import Error, connection
from django_q.brokers.orm import ORM

from memory.operations.worker import cluster_name


class Broker(ORM):
    """Without its own queue, a cluster that others beat to every task would look stalled."""

    def dequeue(self) -> Any:
        try:
            return ORM(cluster_name(os.getpgrp())).dequeue() or super().dequeue()
        except Error:  # django-q2 would sleep for ten seconds; the supervisor reports it
            connection.close()
            time.sleep(1)
            return None

    def delete(self, task_id: int) -> None:
        """Deletes a task, ignoring failure: one that is left behind only wakes a worker for nothing."""
        try:
            super().delete(task_id)
        except Error:
            connection.close()
