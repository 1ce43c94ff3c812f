-- What the profile may be made of. A selective scope is read once, through its own indexes. Otherwise each
-- condition here is that of a partial index, and each part stops at a limit.
WITH scoped AS {scoped}, lasting AS MATERIALIZED (
    SELECT id, traits FROM scoped WHERE (traits & {lasting:d}) > 0 AND role IN ('user', 'other') ORDER BY id DESC LIMIT 5000
), newest AS MATERIALIZED (
    (SELECT id FROM lasting WHERE (traits & {core:d}) > 0 ORDER BY id DESC LIMIT 300)
    UNION (SELECT id FROM lasting WHERE (traits & {core:d}) = 0 ORDER BY id DESC LIMIT 150)
    UNION (SELECT id FROM scoped WHERE (traits & {name:d}) > 0 ORDER BY id DESC LIMIT 20)
), found AS MATERIALIZED (
    SELECT document_id, position, id AS pk, uuid::text, text, origin, role, speaker, mentioned_at, utc_offset, matter,
           in_profile AND (traits & {rewords:d}) = 0 AS in_profile, pinned_at IS NOT NULL AS pinned, profile_choices::json AS choices, changes::json,
           CASE WHEN origin = 'passage' AND id IN (SELECT id FROM newest)
               -- A named speaker is the user only where nobody else speaks.
               AND (role = 'user' OR speaker = '' OR NOT EXISTS (
                   SELECT FROM memory_units
                   WHERE same_bank(bank_id, %(bank)s) AND document_id = unit.document_id
                     AND position BETWEEN unit.position - 20 AND unit.position + 20
                     AND speaker NOT IN ('', unit.speaker) AND role IN ('user', 'other')
               ))
           THEN sentences::json END AS sentences,
           CASE WHEN role = 'user' AND token_count <= {short_answer:d} THEN (
               SELECT text FROM memory_units
               WHERE same_bank(bank_id, %(bank)s) AND document_id = unit.document_id AND position = unit.position - 1
                 AND origin = 'passage' AND role = 'assistant' AND asking > 0 AND invalidated_at IS NULL
               LIMIT 1
           ) END AS asked
    FROM memory_units unit
    WHERE same_bank(bank_id, %(bank)s) AND id = ANY(ARRAY(
        SELECT id FROM newest
        UNION (SELECT id FROM scoped WHERE pinned_at IS NOT NULL ORDER BY id DESC LIMIT 300)
        UNION (SELECT id FROM scoped WHERE profile_choices IS NOT NULL ORDER BY id DESC LIMIT 1000)
        UNION (SELECT id FROM scoped WHERE in_profile AND coalesce(valid_until > %(time)s, true) ORDER BY id DESC LIMIT 200)
        UNION (SELECT id FROM scoped WHERE in_profile AND matter <> '' AND matter = 'name' ORDER BY id DESC LIMIT 10)
        UNION (SELECT id FROM scoped WHERE in_profile AND matter <> '' AND matter IN ('health', 'diet') ORDER BY id DESC LIMIT 50)
    ))
)
SELECT pk, uuid, text, origin, role, speaker, mentioned_at, utc_offset, matter, in_profile, pinned, choices, changes, sentences, asked
FROM found WHERE sentences IS NOT NULL OR in_profile OR pinned OR choices IS NOT NULL
ORDER BY mentioned_at NULLS FIRST, document_id, position, pk
