WITH link(from_id, to_id, weight) AS MATERIALIZED ({nearest})
INSERT INTO memory_links (bank_id, from_unit_id, to_unit_id, link_type, weight)
SELECT %(bank)s, from_id, to_id, 'semantic', weight FROM link
