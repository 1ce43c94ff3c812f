"""Makes a retain's first commit: the caller's items, whole and in order, and an operation to apply them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any
from uuid import uuid4

from django.utils import timezone

from memory.db.bulk_insert import bulk_insert
from memory.errors import Conflict, Invalid
from memory.forgetting.expiry import note_next_expiry
from memory.language.secrets import redact
from memory.language.times import offset_of
from memory.models import Bank, DocumentItem, Operation, OperationKind
from memory.models.operations import ACTIVE, new_operation_id
from memory.operations import capacity
from memory.operations.queue import enqueue
from memory.reading.attachments import Attached
from memory.reading.chunking import digest
from memory.retain.addressing import SPLIT_BY_TAGS, Address, documents_for, is_split_by_tags
from memory.retain.attachments import save_attachments
from memory.tag_rules import TagRule
from memory.tracing import traced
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
    expires_at: datetime | None = None  # by default, after the bank's default lifetime
    never_expires: bool = False
    key_tags: Sequence[str] = ()  # those that the caller's key is bound to
    strategy: str = ""  # one of the bank's retain_strategies; by default, its retain_default_strategy
    attachments: Sequence[Attached] = ()  # the content has a placeholder for each


@traced("retain.stage")
def stage(bank_id: str, items: Sequence[Item], operation_id: str | None, claimed: bool) -> Operation:
    with Bank.objects.locked(bank_id) as bank:
        items = tagged(bank, items)
        digests = digests_of(items) if operation_id else {}
        earlier = operation_id and Operation.objects.filter(bank=bank, external_id=operation_id).first()
        if earlier:
            require_same_retain(earlier, digests)
            return earlier

        capacity.require_disk()
        if not claimed:
            capacity.require_room_in_queue(bank)
        items, secrets = screened(bank, items)
        documents = documents_of(bank, items)
        operation = enqueue(
            bank,
            OperationKind.RETAIN,
            claimed,
            external_id=operation_id or new_operation_id(),
            payload={"documents": sorted(set(documents)), **digests},
            result={"items_count": len(items), "unit_ids_count": 0, "extraction_errors_count": 0, **secrets}
            | ({"warning": SPLIT_BY_TAGS} if is_split_by_tags(bank, documents) else {}),
        )
        add_items(bank, operation, documents, items)
        return operation


def tagged(bank: Bank, items: Sequence[Item]) -> Sequence[Item]:
    """Returns the items with their key's tags, and refuses any that the bank or the key does not allow."""
    if not bank.config.require_tags and not any(item.key_tags for item in items):
        return items
    allowed = []
    for index, item in enumerate(items):
        rule = TagRule.of(bank, item.key_tags)
        rule.check_scopes(item.observation_scopes)
        allowed.append(replace(item, tags=rule.for_writing(item.tags, "items", index)))
    return allowed


def documents_of(bank: Bank, items: Sequence[Item]) -> list[int]:
    """Returns the primary key of each item's document. Items with no id share a new one."""
    shared_id = str(uuid4())
    return documents_for(
        bank, [Address(one.document_id or shared_id, one.tags, one.key_tags) for one in items]
    )


def screened(bank: Bank, items: Sequence[Item]) -> tuple[Sequence[Item], dict[str, Any]]:
    """Returns the items as the bank's memory defense lets them in, and what to report of their secrets."""
    if (action := bank.config.on_secrets) == "allow":
        return items, {}
    if any(item.attachments for item in items):
        raise Invalid(
            "The bank screens what it stores for secrets, and cannot screen an attachment.", "items"
        )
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


def add_items(bank: Bank, operation: Operation, documents: Sequence[int], items: Sequence[Item]) -> None:
    """Stages items, each in the document whose primary key has the same place."""
    now, begun, rows = timezone.now(), set(), []
    for document, item in zip(documents, items, strict=True):
        row = item_row(bank, item, now)
        row.operation, row.document_id = operation, document
        row.replaces = document not in begun and not item.append
        rows.append(row)
        begun.add(document)
    bulk_insert(rows)
    save_attachments(
        bank, [(row.pk, one) for row, item in zip(rows, items, strict=True) for one in item.attachments]
    )
    if any(row.expires_at for row in rows):
        note_next_expiry(bank)


def expiry_of(item: Item, bank: Bank, now: datetime) -> datetime | None:
    lifetime = bank.config.default_lifetime_seconds
    if item.expires_at or item.never_expires or not lifetime:
        return item.expires_at
    return now + timedelta(seconds=lifetime)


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
            *filter(None, [item.strategy]),  # so that one with none has the digest that it always had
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
        problem = "exists, with other tags, metadata, context, entities, scopes, strategy or update_mode"
    elif earlier.status not in ACTIVE and earlier.staged_items.exists():
        problem = f"is {earlier.status}, and did not store its items. Retry it, or use another operation_id"
    else:
        return
    raise Conflict(f"Operation '{earlier}' {problem}. Nothing was stored")


def item_row(bank: Bank, item: Item, now: datetime) -> DocumentItem:
    """Returns the item as a row, which has no document yet."""
    return DocumentItem(
        bank_id=bank.pk,
        expires_at=expiry_of(item, bank, now),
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
        strategy=item.strategy,
    )
