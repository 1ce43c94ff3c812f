-- A unit may have been deleted since its text was read.
WITH kept AS MATERIALIZED (
    SELECT given.*
    FROM unnest(%(units)s::bigint[], %(fingerprints)s::bigint[], %(vectors)s::text[]) AS given(unit_id, fingerprint, vector)
    JOIN memory_units unit ON same_bank(unit.bank_id, %(bank)s) AND unit.id = given.unit_id
)
INSERT INTO next_embeddings (bank_id, unit_id, fingerprint, vector)
SELECT %(bank)s, unit_id, fingerprint, vector::halfvec FROM kept
ON CONFLICT ON CONSTRAINT next_embeddings_pkey DO UPDATE SET fingerprint = excluded.fingerprint, vector = excluded.vector
