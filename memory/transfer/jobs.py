"""Queues and runs exports, imports and clones as operations. Their archives are kept in the database."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import IO

from django.db import IntegrityError, transaction

from memory.errors import Conflict, Invalid
from memory.forgetting.expiry import erase_expired
from memory.models import Bank, Operation, OperationKind, StoredFile
from memory.operations import capacity, stored_files
from memory.operations.job import Failed, Job, Reschedule
from memory.operations.queue import enqueue
from memory.transfer.archive import Archive
from memory.transfer.destination import Destination
from memory.transfer.exporting import Selection, left_behind, write_archive
from memory.transfer.importing import import_archive

DOWNLOADS = "/v1/default/files/download/"


def export_later(bank: Bank, chosen: Selection) -> Operation:
    with bank.locked() as bank:
        kind = (
            OperationKind.EXPORT_BANK
            if chosen.whole and chosen.bank_config
            else OperationKind.EXPORT_DOCUMENTS
        )
        return enqueue(bank, kind, payload=asdict(chosen))


@transaction.atomic
def import_later(bank_id: str, file: IO[bytes], to: Destination) -> Operation:
    """Stores an archive and queues its import.

    The operation belongs to `bank_id`, which need not be the bank that the archive goes into.
    """
    to.check()
    capacity.require_disk()
    bank = Bank.objects.ensure_unless_busy(bank_id)
    stored = StoredFile.objects.create(bank=bank, purpose=StoredFile.Purpose.IMPORT, name="import.zip")
    stored_files.write(stored, file)
    kind = OperationKind.IMPORT_DOCUMENTS if to.merge else OperationKind.IMPORT_BANK
    with bank.locked():
        operation = enqueue(bank, kind, payload=asdict(to))
    StoredFile.objects.just(stored).update(operation=operation)
    return operation


def clone_later(bank: Bank, to: Destination) -> Operation:
    with bank.locked() as bank:
        to.check()
        return enqueue(bank, OperationKind.CLONE_BANK, payload=asdict(to))


def run_export(job: Job) -> None:
    """Writes a bank's archive to a stored file.

    The file's row is created first. A delete in the bank removes that row, and the export then starts again.
    """
    erase_expired(job.bank)
    with job.commit() as bank:
        job.operation.files.all().delete()
        name = f"{bank}-{job.operation.kind.removeprefix('export_')}.zip"
        file = StoredFile.objects.create(
            bank=bank, operation=job.operation, purpose=StoredFile.Purpose.EXPORT, name=name
        )
    with tempfile.TemporaryFile() as out:
        manifest = write_archive(bank, out, Selection(**job.operation.payload), job.stop_if_cancelled)
        try:
            stored_files.write(file, out)
        except IntegrityError:
            raise Reschedule from None
    with job.commit():
        if not job.operation.files.exists():
            raise Reschedule
        job.result = {
            "storage_key": str(file.uuid),
            "download_url": f"{DOWNLOADS}{file.uuid}",
            "byte_size": file.size,
            "filename": name,
            "rows": manifest.rows,
            "warnings": left_behind(bank),
        }


def run_import(job: Job) -> None:
    if job.result:  # an earlier attempt was killed just after its commit
        return
    if not (stored := job.operation.files.first()):
        raise Failed("Its archive is no longer stored. Send it again")
    with stored_files.opened(stored) as file, refusals(job):
        finish(job, Archive(file))


def run_clone(job: Job) -> None:
    if job.result:
        return
    to = Destination(**job.operation.payload)
    with tempfile.TemporaryFile() as file, refusals(job):
        write_archive(
            job.bank,
            file,
            Selection(data=to.data, bank_config=to.bank_config, history=to.history),
            job.stop_if_cancelled,
        )
        finish(job, Archive(file))


@transaction.atomic
def finish(job: Job, archive: Archive) -> None:
    """Imports the archive and records the job's result. An import cancelled meanwhile is rolled back."""
    imported = import_archive(archive, Destination(**job.operation.payload), job.stop_if_cancelled)
    with job.commit():
        job.result = imported
        job.operation.files.all().delete()


@contextmanager
def refusals(job: Job) -> Iterator[None]:
    try:
        yield
    except (Invalid, Conflict) as error:
        with job.commit():
            job.operation.files.all().delete()
        raise Failed(str(error)) from None
