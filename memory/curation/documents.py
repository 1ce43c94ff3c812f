"""Gives a document other tags."""

from typing import Any

from memory.forgetting.repair import repair_after_delete
from memory.models import Bank, Document
from memory.units.derived import drop_conclusions
from memory.units.documents import follow_chunks, recount


def retag(bank: Bank, document_id: str, **changes: Any) -> None:
    """Sets `tags` or `observation_scopes` on all of its items, and drops what was derived under the old."""
    with bank.locked() as bank:
        document = Document.objects.written().named(bank, document_id)
        if "tags" in changes:
            changes["tags"] = list(dict.fromkeys(changes["tags"]))
        if not changes or not document.items.exclude(**changes).update(**changes):
            return
        drop_conclusions(document.units.all())
        chunks = list(document.chunks.values_list("pk", flat=True))
        follow_chunks(chunks)
        recount(document.pk)
        repair_after_delete(bank)
