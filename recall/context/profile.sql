-- What the profile may be made of: the newest that are pinned, that the LLM chose, or that have each trait.
-- The conditions are those of partial indexes.
WITH chosen AS NOT MATERIALIZED (
    SELECT id, pinned_at, matter, valid_until FROM memory_units
    WHERE bank_id = %(bank)s AND (in_profile OR pinned_at IS NOT NULL) AND ({scope}) IS TRUE
), lasting AS NOT MATERIALIZED (
    SELECT id, traits FROM memory_units
    WHERE bank_id = %(bank)s AND (traits & {lasting}) > 0 AND role IN ('user', 'other') AND origin = 'passage'
      AND ({scope}) IS TRUE
      AND (role = 'user' OR speaker <> '' OR heading = '' AND (
          SELECT length(text) <= %(longest_note)s FROM chunks WHERE id = chunk_id
      ))
)
SELECT id AS pk, uuid::text, text, origin, role, speaker, mentioned_at, utc_offset, position, matter, in_profile,
       pinned_at IS NOT NULL AS pinned,
       origin = 'passage' AND EXISTS (
           SELECT FROM unit_sources
           WHERE source_id = unit.id AND (SELECT in_profile FROM memory_units WHERE id = unit_id)
       ) AS was_judged
FROM memory_units unit
WHERE id = ANY(ARRAY(
    (SELECT id FROM chosen WHERE pinned_at IS NOT NULL ORDER BY id DESC LIMIT {pins})
    UNION (SELECT id FROM chosen WHERE valid_until IS NULL OR valid_until > %(time)s ORDER BY id DESC LIMIT {facts})
    UNION (SELECT id FROM chosen WHERE matter IN ('name', 'health') ORDER BY id DESC LIMIT {each})
    {by_trait}
))
ORDER BY mentioned_at NULLS FIRST, position, id
