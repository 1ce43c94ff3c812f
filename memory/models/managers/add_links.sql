-- Either end may have been deleted since the links were worked out.
WITH link AS MATERIALIZED (
    SELECT * FROM unnest(%(from)s::bigint[], %(to)s::bigint[], %(weights)s::float[]) AS given(from_id, to_id, weight)
    WHERE EXISTS (SELECT FROM memory_units WHERE same_bank(bank_id, %(bank)s) AND id = from_id)
      AND EXISTS (SELECT FROM memory_units WHERE same_bank(bank_id, %(bank)s) AND id = to_id)
)
INSERT INTO memory_links (bank_id, from_unit_id, to_unit_id, link_type, weight)
SELECT %(bank)s, from_id, to_id, %(link_type)s, weight FROM link
