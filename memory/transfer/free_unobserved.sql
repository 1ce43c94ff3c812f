-- Of these units, a fact whose observations did not come with it is consolidated again, and so are its kin.
WITH observed AS (
    SELECT source_id AS id FROM unit_sources JOIN memory_units observation ON observation.id = unit_id
    WHERE unit_id = ANY(%(units)s::bigint[]) AND origin = 'consolidation' AND unit_sources.role IN ('source', 'echo')
), covered AS (
    SELECT id FROM observed
    UNION SELECT source_id FROM unit_sources JOIN observed ON observed.id = unit_id
    UNION SELECT unit_id FROM unit_sources JOIN observed ON observed.id = source_id
)
UPDATE memory_units SET consolidated_at = NULL
WHERE consolidated_at IS NOT NULL AND chunk_id IS NOT NULL
  AND id IN (SELECT unnest(%(units)s::bigint[]) EXCEPT SELECT id FROM covered)
