-- A fact has ended when all of its observations have, and was never true when all of them were not.
WITH units AS NOT MATERIALIZED (
    SELECT * FROM memory_units WHERE same_bank(bank_id, %(bank)s)
), sources AS NOT MATERIALIZED (
    SELECT * FROM unit_sources WHERE same_bank(bank_id, %(bank)s)
)
UPDATE memory_units fact
SET (timeline, valid_from, valid_until, invalidated_at) = (
    SELECT (array_agg(timeline ORDER BY timeline <> %(timeline)s))[1],
           min(valid_from) FILTER (WHERE timeline IS NOT NULL),
           CASE WHEN bool_and(valid_until IS NOT NULL) THEN max(valid_until) END,
           CASE WHEN bool_and(invalidated_at IS NOT NULL) THEN max(invalidated_at) END
    FROM sources JOIN units observation ON observation.id = unit_id
    WHERE source_id = fact.id AND fact_type = 'observation' AND sources.role <> 'read'
)
WHERE same_bank(bank_id, %(bank)s) AND NOT held AND origin IN ('fact', 'curated') AND id = ANY(ARRAY(
    SELECT source_id FROM sources WHERE unit_id = ANY(%(members)s::bigint[])
    UNION
    SELECT id FROM units WHERE timeline = %(timeline)s
));

-- A translation is as its fact is. A passage is never hidden, and ends only when all that it says has:
-- when each of its facts has ended, and it has no more sentences than facts.
WITH units AS NOT MATERIALIZED (
    SELECT * FROM memory_units WHERE same_bank(bank_id, %(bank)s)
), sources AS NOT MATERIALIZED (
    SELECT * FROM unit_sources WHERE same_bank(bank_id, %(bank)s)
), facts AS (
    SELECT id FROM units WHERE timeline = %(timeline)s AND origin IN ('fact', 'curated')
), kin AS (
    SELECT source_id AS id FROM sources WHERE unit_id = ANY(ARRAY(SELECT id FROM facts))
    UNION SELECT unit_id FROM sources WHERE source_id = ANY(ARRAY(SELECT id FROM facts))
    UNION SELECT id FROM units WHERE timeline = %(timeline)s
)
UPDATE memory_units unit
SET (timeline, valid_from, valid_until, invalidated_at) = (
    SELECT (array_agg(timeline ORDER BY valid_until, timeline))[1],
           CASE WHEN bool_and(valid_from IS NOT NULL) THEN min(valid_from) END,
           CASE WHEN unit.origin = 'translation' THEN min(valid_until)
                WHEN bool_and(coalesce(valid_until, invalidated_at) IS NOT NULL)
                     AND count(*) > regexp_count(unit.text, '\w{3}[.!?]\s+[[:upper:]]|[。！？]\w')
                THEN max(coalesce(valid_until, invalidated_at)) END,
           CASE WHEN unit.origin = 'translation' THEN min(invalidated_at) END
    FROM units
    WHERE origin IN ('fact', 'curated') AND id = ANY(ARRAY(
        SELECT unit_id FROM sources WHERE source_id = unit.id
        UNION SELECT source_id FROM sources WHERE unit_id = unit.id
    ))
)
WHERE same_bank(bank_id, %(bank)s) AND NOT held AND origin IN ('passage', 'translation') AND id = ANY(ARRAY(SELECT id FROM kin))
