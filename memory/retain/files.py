"""Turns a file into the items of a retain, less those that the bank already has."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from pathlib import PurePosixPath

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from pydantic import BaseModel

from memory import limits
from memory.language.storable import storable
from memory.models import Bank, Chunk, Document, DocumentItem, MemoryUnit
from memory.reading.content import LONGEST_TITLE
from memory.reading.files import read_file, title_from_name
from memory.reading.left_out import LeftOut, warnings_of
from memory.reading.messages import DateOrder
from memory.reading.text import Section
from memory.retain.addressing import documents_of_owner
from memory.retain.items import Item
from memory.retain.similar_chats import kept_apart

LONGEST_NAME = 255
LATER_OPTIONS = ("date_order", "expires_at", "never_expires", "key_tags", "strategy", "update_mode")


class FileOptions(BaseModel):
    document_id: str = ""
    context: str = ""
    tags: list[str] = []
    metadata: dict[str, str] = {}
    timestamp: datetime | None = None
    timeless: bool = False
    encoding: str = ""  # of a text file; by default it is detected
    date_order: DateOrder = ""
    expires_at: datetime | None = None
    never_expires: bool = False
    key_tags: list[str] = []
    strategy: str = ""
    update_mode: str = ""  # `replace` lets a chat's export remove turns


def digest_of(parts: Iterable[bytes], options: FileOptions) -> str:
    # A later option counts only when it is set, so that a file keeps its digest over an upgrade.
    unset = {name for name in LATER_OPTIONS if not getattr(options, name)}
    digest = hashlib.sha256(options.model_dump_json(exclude=unset).encode())
    for part in parts:
        digest.update(part)
    return digest.hexdigest()


def changed_items(
    bank_id: str,
    name: str,
    data: bytes,
    document_id: str,
    options: FileOptions,
    append: bool = False,
    own_ids: bool = False,
) -> tuple[list[Item], list[str]]:
    """Returns a file's new or changed items, and any warnings. A file that has not changed is not read.

    With `own_ids`, nobody chose `document_id`, so a conversation takes its own id instead.
    """
    digest = digest_of([data], options)
    bank = Bank.objects.find(bank_id) or Bank.empty(bank_id)
    own = documents_of_owner(bank, options.tags, options.key_tags)
    if not append and unchanged(own, {document_id: digest}):
        return [], []
    # A file that is a document already stays one, so that its erasures and its curators' decisions hold.
    exists = own.written().filter(external_id=document_id).exists()
    sections = read_file(name, data, options.encoding, options.date_order, whole=exists)
    if exists or options.document_id or not own_ids:
        sections = [replace(one, conversation="") if one.is_whole_file else one for one in sections]
    last = {section.conversation: section for section in sections}  # of one that an export has twice
    items = [
        item_of(section, name, document_id, digest, options, append)
        for section in sections
        if not section.conversation or last[section.conversation] is section
    ]
    items = kept_apart(bank, items)
    same = () if append else unchanged(own, {str(item.document_id): item.file_digest for item in items})
    warnings = dict.fromkeys(section.warning for section in sections if section.warning)
    if "system" in bank.config.for_strategy(options.strategy).retain_roles:
        del sections[0].left_out[LeftOut.SYSTEM]
    changed = [item for item in items if item.document_id not in same]
    return changed, [*warnings, *(warnings_of(sections[0].left_out) if changed else ())]


def item_of(
    section: Section, name: str, document_id: str, digest: str, options: FileOptions, append: bool
) -> Item:
    """Makes an item of a file's section.

    A conversation has an id of its own, so that a later export under another name updates it.
    """
    if section.conversation:
        document_id = "/".join(filter(None, [options.document_id, section.conversation]))
        digest = digest_of([storable(f"{section.title}\n{section.text}").encode()], options)
    title = section.title or ("" if options.context else title_from_name(name, section))
    return Item(
        content=section.text,
        document_id=document_id[-limits.DOCUMENT_ID :],
        append=append,
        merges=section.is_chat and options.update_mode != "replace",
        context="\n".join(filter(None, [options.context, section.title]))[: limits.CONTEXT],
        timestamp=section.time or options.timestamp,
        timeless=options.timeless and not section.time,
        tags=options.tags,
        metadata={"file_name": short_name(name), **section.metadata, **options.metadata},
        file_digest="" if append else digest,
        title=" ".join(title.split())[:LONGEST_TITLE],
        date_order=options.date_order,
        expires_at=options.expires_at,
        never_expires=options.never_expires,
        key_tags=options.key_tags,
        strategy=options.strategy,
    )


def batches(items: Sequence[Item], documents: int) -> Iterator[list[Item]]:
    """Groups items into retains. The items of one document, such as a workbook's sheets, stay together."""
    whole = [list(own) for _, own in groupby(items, lambda item: item.document_id)]
    for start in range(0, len(whole), documents):
        yield [item for own in whole[start : start + documents] for item in own]


def short_name(name: str) -> str:
    return storable(PurePosixPath(name).name)[-LONGEST_NAME:]


def unchanged(documents: QuerySet[Document], digests: dict[str, str]) -> Collection[str]:
    """Returns the ids of the documents that are wholly from these files, and wholly stored."""
    finished = documents.filter(
        ~Exists(DocumentItem.objects.filter(document=OuterRef("pk"), operation__isnull=False)),
        ~Exists(Chunk.objects.filter(document=OuterRef("pk"), has_passages=False)),
        ~Exists(MemoryUnit.objects.filter(document=OuterRef("pk"), embedding__vector__isnull=True)),
        ~Exists(DocumentItem.objects.filter(document=OuterRef("pk"), expires_at__lte=timezone.now())),
        external_id__in=digests,
    )
    found = set(finished.values_list("external_id", "items__file_digest"))
    return {name for name, _ in found} - {name for name, digest in found if digest != digests[name]}
