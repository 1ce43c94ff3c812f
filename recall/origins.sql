-- The passages behind each memory, the newest last. Their words come only if a later statement changed some.
WITH RECURSIVE family(root, id) AS (
    SELECT id, id FROM unnest(%(units)s::bigint[]) AS given(id)
    UNION
    SELECT root, unnest(ARRAY(
        SELECT source_id FROM unit_sources WHERE same_bank(bank_id, %(bank)s) AND unit_id = family.id AND role = 'source'
        ORDER BY source_id DESC LIMIT 20
    )) FROM family
)
SELECT root, passage.* FROM family, LATERAL (
    SELECT id AS pk, changes::json, CASE WHEN changes IS NOT NULL THEN text END AS text,
           CASE WHEN changes IS NOT NULL THEN sentences::json END AS sentences
    FROM memory_units WHERE same_bank(bank_id, %(bank)s) AND id = family.id AND origin = 'passage' OFFSET 0
) passage
ORDER BY root, pk
