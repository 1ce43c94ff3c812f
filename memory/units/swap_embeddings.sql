-- A unit that came, or was reworded, after its turn is left to wait for a vector like any new one.
UPDATE embeddings SET vector = (
    SELECT next.vector FROM next_embeddings next JOIN memory_units unit ON unit.id = next.unit_id
    WHERE same_bank(next.bank_id, %(bank)s) AND same_bank(unit.bank_id, %(bank)s)
      AND next.unit_id = embeddings.unit_id AND next.fingerprint = unit.fingerprint
      AND vector_dims(next.vector) = %(width)s
)
WHERE bank_id = %(bank)s AND vector IS NOT NULL;

DELETE FROM next_embeddings WHERE bank_id = %(bank)s
