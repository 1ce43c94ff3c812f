-- Of these units, a fact whose observations did not come with it is consolidated again, and so are its kin.
WITH sources AS NOT MATERIALIZED (
    SELECT * FROM unit_sources WHERE same_bank(bank_id, %(bank)s)
), observed AS (
    SELECT source_id AS id FROM sources JOIN memory_units observation ON observation.id = unit_id
    WHERE same_bank(observation.bank_id, %(bank)s) AND unit_id = ANY(%(units)s::bigint[])
      AND origin = 'consolidation' AND sources.role IN ('source', 'echo')
), covered AS (
    SELECT id FROM observed
    UNION SELECT source_id FROM sources JOIN observed ON observed.id = unit_id
    UNION SELECT unit_id FROM sources JOIN observed ON observed.id = source_id
)
UPDATE memory_units SET consolidated_at = NULL
WHERE same_bank(bank_id, %(bank)s) AND consolidated_at IS NOT NULL AND chunk_id IS NOT NULL
  AND id IN (SELECT unnest(%(units)s::bigint[]) EXCEPT SELECT id FROM covered)
