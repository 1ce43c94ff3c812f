"""Keeps uploaded files in the database until a worker has read and retained them."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import Q

from memory import limits
from memory.errors import Invalid
from memory.models import Bank, Operation, OperationKind, StoredFile
from memory.models.operations import Queue
from memory.operations import capacity, stored_files
from memory.operations.job import Failed, Job
from memory.operations.queue import enqueue
from memory.reading.text import Unreadable
from memory.retain.files import FileOptions, changed_items, digest_of, short_name
from memory.retain.pipeline import run_retain
from memory.retain.staging import add_items, ensure_documents

DIGEST_IN_ID = 12


@transaction.atomic
def retain_files(
    bank_id: str, files: Sequence[File], tags: Sequence[str] = (), options: Sequence[FileOptions] = ()
) -> list[Operation]:
    """Queues an operation for each file. `tags` go to all of them, and `options`, if given, one to each."""
    if not 0 < len(files) <= limits.FILES:
        raise Invalid(f"Send 1 to {limits.FILES} files.", "files")
    if sum(file.size for file in files) > limits.FILE_BYTES:
        raise Invalid(f"One upload holds at most {limits.FILE_BYTES >> 20} MiB.", "files")
    if len(options) not in (0, len(files)):
        raise Invalid(f"It has {len(options)} entries, for {len(files)} files.", "request", "files_metadata")
    capacity.require_disk()
    bank = Bank.objects.ensure_unless_busy(bank_id)
    capacity.require_room_in_queue(bank)
    stored = [store(bank, file, own or FileOptions(), tags) for file, own in zip_longest(files, options)]

    operations = []
    with bank.locked():
        documents = ensure_documents(bank, {name for _, name in stored})
        for upload, name in stored:
            document = documents[name]
            operations.append(enqueue(bank, OperationKind.RETAIN_FILE, payload={"document": document}))
            StoredFile.objects.filter(pk=upload.pk).update(operation=operations[-1], document=document)
    return operations


def store(bank: Bank, file: Any, options: FileOptions, tags: Sequence[str]) -> tuple[StoredFile, str]:
    """Stores an upload, and returns it with its document's id.

    By default the same file gets the same id, and no other file does.
    """
    options = options.model_copy(update={"tags": [*options.tags, *tags]})
    upload = StoredFile.objects.create(
        bank=bank,
        purpose=StoredFile.Purpose.UPLOAD,
        name=short_name(file.name or "file"),
        tags=options.tags,
        options=options.model_dump(mode="json"),
    )
    stored_files.write(upload, file)
    return upload, options.document_id or f"{upload.name}@{digest_of(file.chunks(), options)[:DIGEST_IN_ID]}"


def run(job: Job) -> None:
    if "documents" not in job.operation.payload:
        stage_file(job)
        job.move_to(Queue.STORAGE)
    run_retain(job)


def stage_file(job: Job) -> None:
    waiting = StoredFile.objects.filter(operation=job.operation).select_related("document")
    gone = Failed("Its file is no longer stored: it was unreadable, deleted or replaced. Upload it again")
    if not (upload := waiting.first()) or not upload.document:
        raise gone
    try:
        data, options = b"".join(stored_files.parts_of(upload)), FileOptions(**upload.options)
        items, warnings = changed_items(str(job.bank), upload.name, data, str(upload.document), options)
    except stored_files.Gone:
        raise gone from None
    except Unreadable as error:
        with job.commit() as bank:
            stored_files.drop_uploads(bank, Q(pk=upload.pk))
        raise Failed(f"{upload.name}: {error}") from None

    with job.commit() as bank:
        if not waiting.exists():
            raise gone
        documents = ensure_documents(bank, {str(item.document_id) for item in items})
        add_items(job.operation, [(documents[str(item.document_id)], item) for item in items])
        # An earlier upload to the same document that is still being read would overwrite this one.
        earlier = Q(document=upload.document_id, pk__lt=upload.pk) & Q(document__in=documents.values())
        stored_files.drop_uploads(bank, Q(pk=upload.pk) | earlier)
        job.operation.payload["documents"] = sorted(documents.values())
        job.row.update(payload=job.operation.payload)
        job.result |= {"items_count": len(items), "unit_ids_count": 0, "extraction_errors_count": 0}
        job.result |= {"warning": "; ".join(warnings)} if warnings else {}
