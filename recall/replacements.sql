-- For each memory, the claims in it that no longer hold, each with what holds now on its timeline.
-- A claim is the memory itself, a fact drawn from it, or an observation drawn from those.
WITH RECURSIVE family(root, id) AS (
    SELECT id, id FROM unnest(%(units)s::bigint[]) AS given(id)
    UNION
    SELECT root, unnest(ARRAY(
        SELECT unit_id FROM unit_sources WHERE same_bank(bank_id, %(bank)s) AND source_id = family.id AND role IN ('source', 'echo')
    )) FROM family
)
SELECT root, ended.id = root AS is_whole, CASE WHEN ended.origin <> 'passage' THEN ended.text END AS claim,
       coalesce(ended.valid_until, ended.invalidated_at) AS since, ended.utc_offset,
       ended.invalidated_at IS NOT NULL AS was_wrong,
       current.id AS current_pk, current.uuid::text AS current_id, current.text AS current_text
FROM family, LATERAL (
    SELECT * FROM memory_units
    WHERE same_bank(bank_id, %(bank)s) AND id = family.id
      AND (valid_until <= %(time)s OR invalidated_at IS NOT NULL) AND fact_type <> 'opinion'
      AND (id = root OR chunk_id IS NOT NULL OR ({tags}))
    OFFSET 0
) ended LEFT JOIN LATERAL (
    SELECT id, uuid, text FROM memory_units
    WHERE same_bank(bank_id, %(bank)s) AND timeline = ended.timeline
      AND origin IN ('consolidation', 'fact', 'curated') AND id <> root
      AND (valid_until IS NULL OR valid_until > %(time)s) AND ({scope}) IS TRUE
      AND (ended.invalidated_at IS NOT NULL OR valid_from >= ended.valid_until)
    ORDER BY valid_from DESC NULLS LAST, origin = 'consolidation' DESC, id DESC
    LIMIT 1
) current ON true
ORDER BY root, since, ended.id
