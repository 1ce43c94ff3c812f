"""Keeps erased passages from coming back when their document is retained again."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import F

from memory.forgetting.outdated import read_texts
from memory.forgetting.redact import redact_item
from memory.models import Document, DocumentItem, Erasure, Operation
from memory.reading.chunking import digest, passages_in
from memory.reading.erasures import Erased, Screen


@dataclass(frozen=True)
class LeftOut:
    indexes: dict[int, set[int]] = field(default_factory=dict)  # among each item's passages, by its key
    erasures: list[Erased] | None = None  # what the document has afterwards, if that changes


def find_erased(document: Document, items: Sequence[DocumentItem], replaces: bool) -> LeftOut:
    """Returns which passages of one write's items are erased ones that have been sent again."""
    erasures = [
        Erased(*row)
        for row in document.erasures.order_by("pk").values_list("digest", "position", "erased_at")
    ]
    places = [(item.pk, *pair) for item in items for pair in enumerate(passages_in(item.content))]
    incoming = [passage for _, _, passage in places]
    if not replaces and {one.digest for one in erasures}.isdisjoint(digest(p.text) for p in incoming):
        return LeftOut()
    stored = [(at, digest(text)) for chunk in read_texts(document.pk) for at, text in chunk.passages.items()]
    screen = Screen(stored, erasures, incoming)
    screening = screen.replacement() if replaces else screen.append()
    left_out = LeftOut(erasures=screening.erasures)
    for item, index, _ in (places[at] for at in screening.left_out):
        left_out.indexes.setdefault(item, set()).add(index)
    return left_out


def leave_out(document: Document, items: Sequence[DocumentItem], left_out: LeftOut) -> None:
    """Cuts the passages from their staged items, and counts them for their operation's warning."""
    for item in items:
        if indexes := left_out.indexes.get(item.pk):
            redact_item(item, passages_in(item.content), indexes)
            sender = Operation.objects.filter(pk=item.operation_id or 0)
            sender.update(passages_left_out=F("passages_left_out") + len(indexes))
    if left_out.erasures is not None:
        document.erasures.all().delete()
        Erasure.objects.bulk_create(
            Erasure(bank_id=document.bank_id, document=document, **vars(one)) for one in left_out.erasures
        )
