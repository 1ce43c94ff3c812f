-- The subquery in ARRAY leaves the planner one way: an index lookup for each unit.
WITH RECURSIVE derived(id) AS (
    SELECT unnest(%(units)s::bigint[])
    UNION
    SELECT unnest(ARRAY(SELECT unit_id FROM unit_sources WHERE same_bank(bank_id, %(bank)s) AND source_id = derived.id)) FROM derived
)
SELECT id FROM derived
