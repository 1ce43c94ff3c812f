"""Gives units their vectors and semantic links, and gives a bank that has grown large its HNSW index."""

from collections.abc import Sequence

from django.db import connection

from memory.db import prepared, sql
from memory.db.locks import BankBusy
from memory.errors import Unavailable
from memory.models import Bank, Embedding, MemoryLink, OperationKind
from memory.models.managers import BY_INDEX, indexed_vector
from memory.operations.job import Job
from memory.operations.queue import enqueue_once
from memory.providers.embedding import Embedder, embedder, embedder_named, vector_literal
from memory.providers.onnx_model import Floats
from memory.reading.passages import with_heading
from memory.tracing import traced
from memory.units.prefetch import EmbeddingPrefetch

UNITS_PER_COMMIT = 64
LINK_SIMILARITY = 0.5  # where 0 is the model's cosine for unrelated texts, and 1 is the same text
LARGE_BANK = 4000  # units; below this an exact scan is as quick, and thousands of indexes would not be
WIDEST_INDEXED = 4000
HNSW_SHAPE = "m = 24, ef_construction = 96"  # pgvector's 16 and 64 lose whole clusters in a bank of a million
INDEXED_BANKS = """
SELECT bank::bigint FROM pg_indexes, substring(indexname FROM '^embeddings_hnsw_([0-9]+)$') bank
WHERE tablename = 'embeddings' AND bank IS NOT NULL
"""
WAITING = """
SELECT unit_id, heading, text FROM embeddings, LATERAL (
    SELECT heading, text, document_id, chunk_id, curated_at FROM memory_units
    WHERE same_bank(bank_id, %(bank)s) AND id = unit_id OFFSET 0
) unit
WHERE bank_id = %(bank)s AND vector IS NULL AND unit_id > %(after)s
  AND CASE WHEN %(documents)s::bigint[] IS NOT NULL THEN document_id = ANY(%(documents)s::bigint[])
      ELSE curated_at IS NOT NULL OR NOT EXISTS (
          SELECT FROM chunks WHERE same_bank(chunks.bank_id, %(bank)s) AND id = chunk_id AND is_paused
      ) END
ORDER BY unit_id LIMIT %(most)s
"""
EMBEDDED_LATER = "The text is stored and found by keyword, and will be embedded later"


def embedder_for(bank: Bank) -> Embedder:
    if not (model := embedder_named(bank.embedding_model or embedder().name)):
        raise Unavailable(
            f"The bank's vectors are from {bank.embedding_model}, and the model now is {embedder().name}."
            " `backstory reembed` moves the bank to it"
        )
    return model


def check_width(bank: Bank, width: int) -> None:
    if bank.embedding_dimensions not in (0, width):
        raise Unavailable(
            f"This bank's vectors have {bank.embedding_dimensions} dimensions, but the model gave {width}"
        )


def embed_or_defer(
    job: Job, documents: Sequence[int] | None, prefetch: EmbeddingPrefetch | None = None
) -> None:
    try:
        embed_waiting(job, documents, prefetch)
    except BankBusy:
        raise
    except Unavailable as error:
        with job.commit() as bank:
            job.result["warning"] = f"{error}. {EMBEDDED_LATER}"
            enqueue_once(bank, OperationKind.INDEX)


@traced("embed")
def embed_waiting(
    job: Job, documents: Sequence[int] | None, prefetch: EmbeddingPrefetch | None = None
) -> None:
    done = 0
    while texts := waiting_texts(job.bank, documents, UNITS_PER_COMMIT, after=done):
        job.give_way_if_due()
        model = embedder_for(job.bank)
        vectors = (prefetch or EmbeddingPrefetch()).passages(model, list(texts.values()))
        least_cosine = least_cosine_to_link(model)
        with job.commit() as bank:
            if embedder_for(bank) is not model:  # the bank was moved meanwhile
                continue
            job.count("units_embedded", save_vectors(bank, list(texts), vectors, least_cosine))
            job.report("embedding", job.result["units_embedded"])
        if len(texts) < UNITS_PER_COMMIT and documents is not None:  # any later unit has its own retain
            return
        done = max(texts)


def waiting_texts(bank: Bank, documents: Sequence[int] | None, limit: int, after: int = 0) -> dict[int, str]:
    """Returns, by key, what the model is to read of the memories that have no vector."""
    values = {"bank": bank.pk, "documents": documents and list(documents), "most": limit, "after": after}
    return {key: with_heading(*own) for key, *own in prepared.run(WAITING, values, BY_INDEX)}


@traced("save_vectors")
def save_vectors(bank: Bank, units: Sequence[int], vectors: Floats, least_cosine: float) -> int:
    """Gives vectors and semantic links to those of the units that wait for them, and returns how many did."""
    adopt_model(bank, vectors.shape[1])
    filled = Embedding.objects.fill(bank, units, [vector_literal(vector) for vector in vectors])
    MemoryLink.objects.link_in_meaning(bank, filled, least_cosine)
    if needs_vector_index(bank):
        enqueue_once(bank, OperationKind.VECTOR_INDEX)
    return len(filled)


def least_cosine_to_link(model: Embedder) -> float:
    return model.baseline + LINK_SIMILARITY * (1 - model.baseline)


def adopt_model(bank: Bank, width: int) -> None:
    name = embedder_for(bank).name
    check_width(bank, width)
    if not bank.embedding_model:
        bank.embedding_model, bank.embedding_dimensions = name, width
        bank.save(update_fields=["embedding_model", "embedding_dimensions"])


def needs_vector_index(bank: Bank) -> bool:
    fits = 0 < bank.embedding_dimensions <= WIDEST_INDEXED and not bank.next_embedding_model
    return fits and bank.unit_count >= LARGE_BANK and not bank.has_vector_index


def index_name(bank_pk: int) -> str:
    return f"embeddings_hnsw_{bank_pk:d}"


def drop_index(bank_pk: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DROP INDEX CONCURRENTLY IF EXISTS {index_name(bank_pk)}")


def run_vector_index(job: Job) -> None:
    bank = job.bank
    if not needs_vector_index(bank):
        return
    drop_index(bank.pk)  # left by a killed build
    with connection.cursor() as cursor:
        cursor.execute(
            f"CREATE INDEX CONCURRENTLY {index_name(bank.pk)} ON embeddings"
            f" USING hnsw (({indexed_vector(bank)}) halfvec_ip_ops) WITH ({HNSW_SHAPE})"
            f" WHERE bank_id = {bank.pk:d}"
        )
    with job.commit():
        Bank.objects.filter(pk=bank.pk).update(has_vector_index=True)


def drop_orphaned_indexes() -> None:
    """Drops the vector indexes of deleted banks.

    Dropping one waits for running queries, so a delete leaves it to upkeep.
    """
    indexed = {row.bank for row in sql.run(INDEXED_BANKS, {})}
    for bank_pk in indexed.difference(Bank.objects.filter(pk__in=indexed).values_list("pk", flat=True)):
        drop_index(bank_pk)
