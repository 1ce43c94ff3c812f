-- Either end may have been deleted since the links were worked out.
SELECT %(bank)s, from_id, to_id, %(link_type)s, weight
FROM unnest(%(from)s::bigint[], %(to)s::bigint[], %(weights)s::float[]) AS link(from_id, to_id, weight)
WHERE EXISTS (SELECT FROM memory_units WHERE same_bank(bank_id, %(bank)s) AND id = from_id)
  AND EXISTS (SELECT FROM memory_units WHERE same_bank(bank_id, %(bank)s) AND id = to_id)
