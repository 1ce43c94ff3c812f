-- Links each unit to those mentioned nearest in time, within a day. Among equal times, nearest in order.
-- Observations and opinions are left out, since their times move.
SELECT unit.bank_id, unit.id, near.id, 'temporal', greatest(0.3, 1 - near.hours / 24)
FROM memory_units unit, LATERAL (
    SELECT id, abs(extract(epoch FROM mentioned_at - unit.mentioned_at))::float / 3600 AS hours
    FROM (
        (SELECT id, mentioned_at FROM memory_units
         WHERE same_bank(bank_id, %(bank)s) AND bank_id = unit.bank_id AND chunk_id IS NOT NULL
           AND (mentioned_at, id) < (unit.mentioned_at, unit.id)
           AND mentioned_at >= unit.mentioned_at - interval '24 hours'
         ORDER BY mentioned_at DESC, id DESC LIMIT %(neighbours)s)
        UNION ALL
        (SELECT id, mentioned_at FROM memory_units
         WHERE same_bank(bank_id, %(bank)s) AND bank_id = unit.bank_id AND chunk_id IS NOT NULL
           AND (mentioned_at, id) > (unit.mentioned_at, unit.id)
           AND mentioned_at <= unit.mentioned_at + interval '24 hours'
         ORDER BY mentioned_at, id LIMIT %(neighbours)s)
    ) both_sides
    ORDER BY hours, abs(id - unit.id)
    LIMIT %(neighbours)s
) near
WHERE same_bank(unit.bank_id, %(bank)s) AND unit.id = ANY(%(units)s::bigint[]) AND unit.chunk_id IS NOT NULL
