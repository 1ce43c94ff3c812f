-- Every unit with a rare term is scored. Common terms count in each score, but bring only a bounded
-- number of units of their own: those that hold several, those that hold any, and for terms so common
-- that reading their index entries would be slow, those among the newest units.
-- `bank_id * -1` is indexed only beside the terms, which keeps the planner from walking the whole bank.
SELECT id, {bm25} AS score, NULL::json AS route
FROM memory_units unit
WHERE id = ANY(ARRAY(
    (SELECT id FROM scoped WHERE bank_id * -1 = -%(bank)s::bigint AND search_vector @@ %(rare)s::tsquery)
    UNION ALL
    (SELECT id FROM scoped WHERE bank_id * -1 = -%(bank)s::bigint AND search_vector @@ %(several_common)s::tsquery
     LIMIT 2 * %(keyword_limit)s)
    UNION ALL
    (SELECT id FROM scoped WHERE bank_id * -1 = -%(bank)s::bigint AND search_vector @@ %(any_common)s::tsquery
     LIMIT %(keyword_limit)s)
    UNION ALL
    (SELECT id FROM (
        SELECT id, search_vector FROM scoped WHERE bank_id = %(bank)s ORDER BY id DESC LIMIT 10 * %(keyword_limit)s
     ) newest
     WHERE search_vector @@ %(ubiquitous)s::tsquery
     LIMIT %(keyword_limit)s)
))
ORDER BY score DESC, id DESC
LIMIT %(keyword_limit)s
