"""The tasks on django-q2's schedule. Each runs beside the worker's operations, so it cannot hold them up."""

import zlib

from django.conf import settings
from django_q.models import OrmQ, Schedule

from backstory.hosting import retention, upkeep
from consolidation.pipeline import sweep
from memory.operations.worker import drain


def run_upkeep() -> None:
    drain(alongside=upkeep.run)


def run_retention() -> None:
    drain(alongside=retention.run)


def run_sweep() -> None:
    drain(alongside=sweep)


def install() -> None:
    """Writes today's schedules, and removes those that an earlier release wrote. Others' rows stay."""
    for schedule in Schedule.objects.exclude(func__in=settings.SCHEDULES):
        if schedule.pk == key_of(schedule.func):
            retire(schedule)
    for func, minutes in settings.SCHEDULES.items():
        fields = {"name": func, "func": func, "schedule_type": Schedule.MINUTES, "minutes": minutes}
        Schedule.objects.update_or_create(pk=key_of(func), defaults=fields)


def retire(schedule: Schedule) -> None:
    """Deletes a schedule with the tasks that it left in the queue, since their function may be gone."""
    queued = OrmQ.objects.all()
    own = [task.pk for task in queued if (task.func(), task.group()) == (schedule.func, schedule.name)]
    OrmQ.objects.filter(pk__in=own).delete()
    schedule.delete()


def key_of(func: str) -> int:
    """Returns a fixed key for the task's row, so that hosts that start together cannot make it twice."""
    return zlib.crc32(func.encode()) >> 1
