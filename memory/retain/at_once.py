"""Takes a small retain's steps in the caller's own request. It is what an agent sends on every turn.

The commit that stages its items also applies them and stores their passages. The models then run with no
lock held, and a second commit saves what they gave. If that one is lost, upkeep finds the passages.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import DatabaseError

from memory.db import prepared, sql
from memory.errors import BackstoryError
from memory.extraction.gathering import gather
from memory.models import Bank, Chunk, EventType
from memory.providers.embedding import LocalEmbedder, embedder
from memory.reading.passages import with_heading
from memory.retain.items import Item
from memory.retain.passages import passages_of, store
from memory.retain.revisions import apply, plan
from memory.retain.staging import Staged
from memory.retain.understanding import read_now
from memory.tracing import traced
from memory.units.derived import wants_facts
from memory.units.prefetch import EmbeddingPrefetch
from memory.units.vectors import (
    EMBEDDED_LATER,
    embedder_for,
    least_cosine_to_link,
    save_vectors,
    waiting_texts,
)

MAX_CHARACTERS, MAX_ITEMS, MAX_PASSAGES = 32_000, 64, 200
MAX_COMPARED = 200_000  # characters of a document, for a write that has to be compared with all of it


@dataclass
class Progress:
    is_finished: bool = False  # nothing is left for an operation
    documents: list[int] = field(default_factory=list)  # whose passages now wait for the models
    prefetch: EmbeddingPrefetch = field(default_factory=EmbeddingPrefetch)


def is_small(items: Sequence[Item]) -> bool:
    return len(items) <= MAX_ITEMS and sum(len(item.content) for item in items) <= MAX_CHARACTERS


@traced("retain.store")
def store_at_once(bank: Bank, staged: Staged, may_gather: bool) -> Progress:
    """Goes as far as is quick, and does not pass an earlier write. The caller holds the bank's lock."""
    operation, keys = staged.operation, [document.pk for document in staged.documents]
    values = {"bank": bank.pk, "operation": operation.pk, "documents": keys, "event": EventType.RETAIN.value}
    states = {row.id: row for row in prepared.run(sql.load(__file__, "at_once"), values)}
    chunks: list[Chunk] = []
    for document, (first, *_) in staged.documents.items():
        only_adds = not (
            first.replaces or states[document.pk].has_erasures or (first.merges and first.follows is None)
        )
        if states[document.pk].is_busy or (document.text_length > MAX_COMPARED and not only_adds):
            return Progress()
    for document, items in staged.documents.items():
        revision = plan(bank, document, [item.pk for item in items], items, states[document.pk].has_erasures)
        chunks += apply(bank, revision, operation)
    if sum(len(chunk.spans) for chunk in chunks) > MAX_PASSAGES:
        return Progress()
    progress, model, drafts = Progress(), embedder(), {chunk: list(passages_of(chunk)) for chunk in chunks}
    if isinstance(model, LocalEmbedder) and model.is_loaded and bank.embedding_model in ("", model.name):
        progress.prefetch.begin(
            bank, [with_heading(one.heading, one.text) for own in drafts.values() for one in own]
        )
        strategies = {item.strategy for items in staged.documents.values() for item in items}
        needs_llm = any(wants_facts(bank, strategy) for strategy in strategies)
        if needs_llm and may_gather:
            for key in keys:
                gather(bank, operation, key)
            needs_llm = False
        progress.documents, progress.is_finished = keys, not (needs_llm or states[keys[0]].is_watched)
    operation.result["unit_ids_count"] = store(bank, drafts)
    return progress


@traced("embed")
def run_models(bank: Bank, progress: Progress) -> str:
    """Embeds and reads the passages that were stored, and returns any warning."""
    waiting = waiting_texts(bank, progress.documents, limit=2 * MAX_PASSAGES)
    warnings = []

    @contextmanager
    def commit() -> Iterator[Bank]:
        units, texts, model, vectors = list(waiting), list(waiting.values()), embedder(), None
        waiting.clear()
        try:
            vectors = progress.prefetch.passages(model, texts) if texts else None
        except BackstoryError as error:
            warnings.append(f"{error}. {EMBEDDED_LATER}")
        least_cosine = 0.0 if vectors is None else least_cosine_to_link(model)
        with bank.locked() as locked:
            if vectors is not None and embedder_for(locked) is model:
                save_vectors(locked, units, vectors, least_cosine)
            yield locked

    try:
        warnings.append(read_now(bank, progress.documents, commit))
        if waiting:  # there was nothing to read
            with commit():
                pass
    except (BackstoryError, DatabaseError) as error:
        cause = error if isinstance(error, BackstoryError) else "The database failed"
        warnings.append(f"{cause}. {EMBEDDED_LATER}")
    return "; ".join(filter(None, warnings))
