"""Makes a retain's first commit: the caller's items, whole and in order, and an operation to apply them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any
from uuid import uuid4

from django.utils import timezone

from memory.db.bulk_insert import bulk_insert
from memory.errors import Conflict, Invalid
from memory.language.secrets import redact
from memory.language.times import offset_of
from memory.models import Bank, Document, DocumentItem, Operation, OperationKind
from memory.models.operations import ACTIVE, new_operation_id
from memory.operations import capacity
from memory.operations.queue import enqueue
from memory.reading.chunking import digest
from memory.units.entities import Name


@dataclass(frozen=True, kw_only=True)
class Item:
    content: str
    document_id: str | None = None
    append: bool = False
    context: str = ""
    timestamp: datetime | None = None  # now, unless it is timeless
    timeless: bool = False
    tags: Sequence[str] = ()
    metadata: dict[str, str] = field(default_factory=dict)
    entities: Sequence[Name] = ()
    resolve_entities: bool = True
    observation_scopes: str | list[list[str]] | None = None
    file_digest: str = ""
    title: str = ""
    date_order: str = ""  # DMY or MDY, for dates in digits that could be either


def stage(bank_id: str, items: Sequence[Item], operation_id: str | None, claimed: bool) -> Operation:
    with Bank.objects.locked(bank_id) as bank:
        digests = digests_of(items) if operation_id else {}
        earlier = operation_id and Operation.objects.filter(bank=bank, external_id=operation_id).first()
        if earlier:
            require_same_retain(earlier, digests)
            return earlier

        capacity.require_disk()
        if not claimed:
            capacity.require_room_in_queue(bank)
        items, secrets = screened(bank, items)
        shared_id = str(uuid4())
        documents = ensure_documents(bank, {item.document_id or shared_id for item in items})
        operation = enqueue(
            bank,
            OperationKind.RETAIN,
            claimed,
            external_id=operation_id or new_operation_id(),
            payload={"documents": sorted(documents.values()), **digests},
            result={"items_count": len(items), "unit_ids_count": 0, "extraction_errors_count": 0, **secrets},
        )
        add_items(operation, [(documents[item.document_id or shared_id], item) for item in items])
        return operation


def screened(bank: Bank, items: Sequence[Item]) -> tuple[Sequence[Item], dict[str, Any]]:
    """Returns the items as the bank's memory defense lets them in, and what to report of their secrets."""
    if (action := bank.config.on_secrets) == "allow":
        return items, {}
    kinds: set[str] = set()
    cleaned = [without_secrets(item, kinds) for item in items]
    if not kinds or action == "redact":
        return cleaned, {"redacted": sorted(kinds)} if kinds else {}
    if not (clean := [item for item, own in zip(items, cleaned, strict=True) if item == own]):
        raise Invalid(
            f"The bank refuses secrets, and every item has one: {', '.join(sorted(kinds))}.", "items"
        )
    return clean, {"redacted": sorted(kinds), "items_blocked": len(items) - len(clean)}


def without_secrets(item: Item, kinds: set[str]) -> Item:
    found: set[str] = set()
    cleaned = replace(
        item,
        content=redact(item.content, found),
        context=redact(item.context, found),
        title=redact(item.title, found),
        metadata=json.loads(redact(json.dumps(item.metadata, ensure_ascii=False), found)),
        entities=[replace(name, text=redact(name.text, found)) for name in item.entities],
    )
    kinds |= found
    return cleaned if found else item


def add_items(operation: Operation, items: Sequence[tuple[int, Item]]) -> None:
    """Stages items, each of which is given with its document's primary key."""
    now, begun, rows = timezone.now(), set(), []
    for document, item in items:
        rows.append(
            item_row(item, now, operation, document, replaces=document not in begun and not item.append)
        )
        begun.add(document)
    bulk_insert(rows)


def digests_of(items: Sequence[Item]) -> dict[str, str]:
    """Returns hashes of all that the items say but their times, which a retry may stamp afresh."""
    options = [
        (
            item.append,
            sorted(set(item.tags)),
            item.metadata,
            item.context,
            item.timeless,
            sorted((name.text, name.kind) for name in item.entities),
            item.resolve_entities,
            item.observation_scopes,
        )
        for item in items
    ]
    parts = {"digest": [(item.document_id, item.content) for item in items], "options_digest": options}
    return {name: digest(json.dumps(part, sort_keys=True)) for name, part in parts.items()}


def require_same_retain(earlier: Operation, digests: dict[str, str]) -> None:
    """Raises Conflict unless answering with the earlier operation leaves nothing out."""
    if earlier.payload.get("digest") != digests["digest"]:
        problem = "exists, with other items"
    elif earlier.payload.get("options_digest") not in (None, digests["options_digest"]):
        problem = "exists, with other tags, metadata, context, entities, scopes or update_mode"
    elif earlier.status not in ACTIVE and earlier.staged_items.exists():
        problem = f"is {earlier.status}, and did not store its items. Retry it, or use another operation_id"
    else:
        return
    raise Conflict(f"Operation '{earlier}' {problem}. Nothing was stored")


def ensure_documents(bank: Bank, names: set[str]) -> dict[str, int]:
    found = dict(Document.objects.filter(bank=bank, external_id__in=names).values_list("external_id", "pk"))
    made = Document.objects.bulk_create(
        Document(bank=bank, external_id=name) for name in names - found.keys()
    )
    return found | {document.external_id: document.pk for document in made}


def item_row(item: Item, now: datetime, operation: Operation, document: int, replaces: bool) -> DocumentItem:
    return DocumentItem(
        bank_id=operation.bank_id,
        document_id=document,
        operation=operation,
        replaces=replaces,
        content=item.content,
        context=item.context,
        timestamp=None if item.timeless else item.timestamp or now,
        timestamp_given=item.timeless or item.timestamp is not None,
        utc_offset=offset_of(item.timestamp),
        tags=list(dict.fromkeys(item.tags)),
        metadata=item.metadata,
        entities=[{"text": name.text, "type": name.kind} for name in item.entities],
        resolve_entities=item.resolve_entities,
        observation_scopes=item.observation_scopes,
        file_digest=item.file_digest,
        title=item.title,
        date_order=item.date_order,
    )
