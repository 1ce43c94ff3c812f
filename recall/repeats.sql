-- Each memory, with all that it was drawn from.
WITH RECURSIVE family(root, id) AS (
    SELECT id, id FROM unnest(%(units)s::bigint[]) AS given(id)
    UNION
    SELECT root, unnest(ARRAY(
        SELECT source_id FROM unit_sources WHERE same_bank(bank_id, %(bank)s) AND unit_id = family.id AND role IN ('source', 'echo')
    )) FROM family
)
SELECT root, array_agg(id) AS sources FROM family WHERE id <> root AND id = ANY(%(units)s::bigint[]) GROUP BY root
