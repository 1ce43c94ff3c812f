-- Only rows that still wait: another process may have embedded the same units meanwhile.
UPDATE embeddings SET vector = given.vector::halfvec
FROM unnest(%(units)s::bigint[], %(vectors)s::text[]) AS given(unit_id, vector)
WHERE same_bank(bank_id, %(bank)s) AND embeddings.unit_id = given.unit_id AND embeddings.vector IS NULL
RETURNING embeddings.unit_id
