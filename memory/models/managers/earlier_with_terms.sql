SELECT id FROM (
    SELECT id FROM memory_units
    WHERE same_bank(bank_id, %(bank)s) AND bank_id * -1 = -%(bank)s::bigint AND search_vector @@ %(terms)s::tsquery LIMIT 2000
) matching
WHERE id < %(unit)s
ORDER BY id
LIMIT 50
