"""Stores each chunk's passages. From this commit on, the text is found by keyword, time and entity."""

from collections.abc import Iterator, Sequence

from django.db.models import OuterRef, Subquery

from memory.language.lexicon import ROLES
from memory.language.message_times import with_iso_dates
from memory.language.names import evident_names
from memory.models import Bank, Chunk, MemoryUnit, Origin
from memory.operations.job import Job
from memory.reading.passages import heading_path, with_heading
from memory.tracing import traced
from memory.understanding.sentences import LONGEST_NOTE
from memory.units.documents import with_items
from memory.units.entities import Name
from memory.units.given_names import given_names
from memory.units.prefetch import EmbeddingPrefetch
from memory.units.reindexing import reindex
from memory.units.saving import Draft, add_units, drop_vectors, first_date, relink_in_time, rewrite_units

CHUNKS_PER_COMMIT = 32


@traced("retain.store")
def store_passages(
    job: Job, documents: Sequence[int] | None, prefetch: EmbeddingPrefetch | None = None
) -> None:
    waiting = with_items(Chunk.objects.filter(bank=job.bank, has_passages=False))
    waiting = waiting.filter(is_paused=False) if documents is None else waiting.filter(document__in=documents)
    while batch := list(waiting.order_by("pk")[:CHUNKS_PER_COMMIT]):
        job.give_way_if_due()
        drafts = {(chunk.pk, chunk.item_id): list(passages_of(chunk)) for chunk in batch}
        if prefetch:
            prefetch.begin(
                job.bank, [with_heading(d.heading, d.text) for own in drafts.values() for d in own]
            )
        with job.commit() as bank:
            # One that another process has stored, or that a newer write has moved, is left out.
            fresh = waiting.filter(pk__in=[chunk.pk for chunk in batch]).order_by("pk")
            ready = {chunk: drafts[key] for chunk in fresh if (key := (chunk.pk, chunk.item_id)) in drafts}
            job.count("unit_ids_count", store(bank, ready))
            job.count("chunks_stored", len(ready))
            left = waiting.count() if len(batch) == CHUNKS_PER_COMMIT else 0
            job.report("storing", job.result["chunks_stored"], job.result["chunks_stored"] + left)


def store(bank: Bank, ready: dict[Chunk, list[Draft]]) -> int:
    """Stores the chunks' passages, and returns how many are new.

    A chunk that has passages already was given a new time, heading or entities, and keeps their ids.
    """
    passages = MemoryUnit.objects.filter(chunk__in=ready, origin=Origin.PASSAGE)
    existing = {(unit.chunk_id, unit.position): unit for unit in passages}
    new, changed = [], []
    for chunk, drafts in ready.items():
        for draft in drafts:
            if not (unit := existing.get((chunk.pk, chunk.first_passage + draft.index))):
                new.append((chunk, draft))
            elif not unit.curated_at:
                changed.append((unit, chunk, draft))
            elif (unit.heading, unit.role) != (draft.heading, draft.role):
                passages.filter(pk=unit.pk).update(heading=draft.heading, role=draft.role)
                reindex(bank.pk, [unit.pk])
                drop_vectors(bank.pk, [unit.pk])
    add_units(bank, new)
    if changed:
        rewrite_units(bank, changed)
        source = passages.filter(chunk=OuterRef("chunk"), position=OuterRef("position"))
        drawn = MemoryUnit.objects.filter(chunk__in=ready, curated_at=None).exclude(origin=Origin.PASSAGE)
        drawn.update(**{name: Subquery(source.values(name)[:1]) for name in ("mentioned_at", "utc_offset")})
        relink_in_time(bank.pk, list(drawn.values_list("pk", flat=True)))
    Chunk.objects.in_bank(bank).filter(pk__in=[chunk.pk for chunk in ready]).update(has_passages=True)
    return len(new)


def passages_of(chunk: Chunk) -> Iterator[Draft]:
    for index, span in enumerate(chunk.read_spans()):
        text = span.text_in(chunk.text)
        body = text.partition(span.speaker)[2] if span.speaker else text
        is_somebody = span.role != "tool" and span.speaker.casefold() not in {"", *ROLES}
        speakers = [Name(span.speaker, "person")] if is_somebody else []
        yield Draft(
            text=text,
            index=index,
            speaker=span.speaker,
            role=span.role,
            heading=heading_path(chunk.item.title, span.heading),
            is_of_a_document=not span.speaker and len(chunk.text) > LONGEST_NOTE,
            mentioned_at=span.time,
            occurred=first_date(with_iso_dates(body, span.date_order), span.time),
            names=(*given_names(chunk, text), *speakers, *map(Name, evident_names(body))),
        )
