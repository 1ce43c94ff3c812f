"""Stores the pictures and files that come inside items. The caller holds the bank's lock."""

from collections.abc import Sequence

from memory.db.bulk_insert import bulk_insert
from memory.models import Attachment, Bank, DocumentItem
from memory.reading.attachments import Attached


def save_attachments(bank: Bank, given: Sequence[tuple[int, Attached]]) -> None:
    """Saves each attachment under the item with that key, once."""
    rows = {
        (item, one.sha256): Attachment(
            bank_id=bank.pk,
            item_id=item,
            sha256=one.sha256,
            kind=one.kind,
            media_type=one.media_type,
            filename=one.filename,
            data=one.data,
        )
        for item, one in given
    }
    if rows:
        bulk_insert(list(rows.values()), with_keys=False)
        Bank.objects.filter(pk=bank.pk).update(has_attachments=True)


def keep_attachments_named_in(items: Sequence[DocumentItem]) -> None:
    """Hands a document's attachments to the items that replace its text, if they have the placeholders.

    So a text that was read back, edited and retained again keeps its pictures.
    """
    if not items:
        return
    own = Attachment.objects.in_bank_of(items[0]).filter(item__document=items[0].document_id).defer("data")
    resent = set(own.filter(item__in=items).values_list("sha256", flat=True))
    for old in own.filter(item__operation=None).exclude(sha256__in=resent):
        if heir := next((item for item in items if old.placeholder in item.content), None):
            own.filter(pk=old.pk).update(item=heir)
