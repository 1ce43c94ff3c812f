"""Writes the audit log, which says who called what and how it ended."""

import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import Error
from django.utils import timezone

from memory.db import sql
from memory.db.bulk_insert import insert_selected
from memory.language.storable import storable
from memory.models import AuditEntry, Bank, bank_names

# These are logged even for a bank that has turned its log off, or turning it off would leave no trace.
CHANGE_SETTINGS = {"create_bank", "update_bank", "update_bank_config", "import_bank_template"}
# A recall should not wait for the disk, so a crash of PostgreSQL can lose the last moment's entries.
ENTRIES = "audit_log (bank_id, uuid, action, transport, started_at, ended_at, metadata)"
NEW_ENTRY = """
SELECT id, gen_random_uuid(), %(action)s, %(transport)s, %(started)s, %(ended)s, %(metadata)s::jsonb
FROM banks
WHERE {bank} AND (%(always)s OR overrides ->> 'audit_log_enabled' IS DISTINCT FROM 'false')
FOR KEY SHARE SKIP LOCKED
"""

logger = logging.getLogger(__name__)


def is_on() -> bool:
    return bool(settings.BACKSTORY.audit_log_days)


def record(
    bank_ids: Sequence[str], action: str, transport: str, started: datetime, metadata: Mapping[str, Any]
) -> None:
    """Adds an entry for each bank. The call has been done by now, so a failure here is only logged."""
    if not is_on() or not bank_ids:
        return
    values: dict[str, Any] = {
        "action": action,
        "transport": transport,
        "started": started,
        "ended": timezone.now(),
    }
    values |= {"metadata": json.dumps(metadata), "always": action in CHANGE_SETTINGS}
    try:
        for name in dict.fromkeys(map(storable, bank_ids)):
            bank, named = bank_names.condition_for(name)
            insert_selected(ENTRIES, NEW_ENTRY.format(bank=bank), values | named, sql.UNFLUSHED)
    except Error as error:
        logger.warning("A call to %s was not audited: %s", action, type(error).__name__)


def concealed(ids: Mapping[str, str]) -> dict[str, str]:
    """Returns the ids with each name hashed, since one that a caller chose may say something.

    A UUID says nothing, and is kept.
    """
    kept = {}
    for name, value in ids.items():
        try:
            kept[name] = str(UUID(value))
        except ValueError:
            kept[f"{name}_sha256"] = hashlib.sha256(storable(value).encode()).hexdigest()
    return kept


def drop_expired() -> None:
    if is_on():
        oldest = timezone.now() - timedelta(days=settings.BACKSTORY.audit_log_days)
        AuditEntry.objects.filter(bank__in=Bank.objects.all(), started_at__lt=oldest).delete()
