-- What the profile may be made of. A selective scope is read once, through its own indexes. Otherwise each
-- condition here is that of a partial index, and each part stops at a limit.
WITH scoped AS {scoped}, lasting AS MATERIALIZED (
    (SELECT id FROM scoped WHERE (traits & {lasting:d}) > 0 AND role IN ('user', 'other') ORDER BY id DESC LIMIT 2000)
    UNION (SELECT id FROM scoped WHERE (traits & {name:d}) > 0 ORDER BY id DESC LIMIT 20)
    UNION (
        SELECT id FROM (SELECT id, traits FROM scoped WHERE role = 'user' ORDER BY id DESC LIMIT 500) latest
        WHERE (traits & {change:d}) > 0
    )
), stated AS MATERIALIZED (
    SELECT id, traits FROM memory_units unit
    WHERE same_bank(bank_id, %(bank)s) AND id = ANY(ARRAY(SELECT id FROM lasting)) AND origin = 'passage' AND CASE
        -- The user's passage is somebody else's words if it follows a hand-over in the same message.
        WHEN role = 'user' THEN (
            SELECT role = 'user' FROM memory_units
            WHERE same_bank(bank_id, %(bank)s) AND document_id = unit.document_id
              AND position BETWEEN unit.position - 12 AND unit.position - 1
              AND origin = 'passage' AND (role <> 'user' OR (traits & {hands_over:d}) > 0 AND mentioned_at = unit.mentioned_at)
            ORDER BY position DESC LIMIT 1
        ) IS NOT TRUE
        WHEN role <> 'other' THEN false
        WHEN speaker <> '' THEN NOT EXISTS (
            SELECT FROM memory_units
            WHERE same_bank(bank_id, %(bank)s) AND document_id = unit.document_id
              AND position BETWEEN unit.position - 20 AND unit.position + 20
              AND speaker NOT IN ('', unit.speaker) AND role IN ('user', 'other')
        )
        ELSE heading = '' AND (SELECT length(text) <= %(longest_note)s FROM chunks WHERE same_bank(bank_id, %(bank)s) AND id = chunk_id)
    END
), newest AS (
    SELECT id FROM unnest(%(traits)s::int[]) trait, LATERAL (
        SELECT id FROM stated WHERE (traits & trait) > 0 ORDER BY id DESC LIMIT 60
    ) of_a_trait
)
SELECT id AS pk, uuid::text, text, origin, role, speaker, mentioned_at, utc_offset, matter, in_profile,
       pinned_at IS NOT NULL AS pinned, id IN (SELECT id FROM newest) AS is_stated,
       origin = 'passage' AND EXISTS (
           SELECT FROM unit_sources
           WHERE same_bank(bank_id, %(bank)s) AND source_id = unit.id
             AND (SELECT in_profile FROM memory_units WHERE same_bank(bank_id, %(bank)s) AND id = unit_id)
       ) AS was_judged
FROM memory_units unit
WHERE same_bank(bank_id, %(bank)s) AND id = ANY(ARRAY(
    SELECT id FROM newest
    UNION (SELECT id FROM scoped WHERE pinned_at IS NOT NULL ORDER BY id DESC LIMIT 300)
    UNION (SELECT id FROM scoped WHERE in_profile AND coalesce(valid_until > %(time)s, true) ORDER BY id DESC LIMIT 200)
    UNION (SELECT id FROM scoped WHERE in_profile AND matter <> '' AND matter = 'name' ORDER BY id DESC LIMIT 10)
    UNION (SELECT id FROM scoped WHERE in_profile AND matter <> '' AND matter = 'health' ORDER BY id DESC LIMIT 50)
))
ORDER BY mentioned_at NULLS FIRST, position, id
