-- The entities that were first or last seen in one of these memories.
SELECT DISTINCT entity.id FROM unit_entities mention, LATERAL (
    SELECT id, first_seen, last_seen FROM entities WHERE same_bank(bank_id, %(bank)s) AND id = mention.entity_id OFFSET 0
) entity
WHERE same_bank(mention.bank_id, %(bank)s) AND mention.unit_id = ANY(%(units)s::bigint[])
  AND (SELECT mentioned_at FROM memory_units WHERE same_bank(bank_id, %(bank)s) AND id = mention.unit_id) IN (first_seen, last_seen)
