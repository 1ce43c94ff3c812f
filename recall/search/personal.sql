-- The nearest to the query among the newest memories of one kind. The condition is that of a partial index.
SELECT id, coalesce((SELECT max(-(vector <#> probe)) FROM vectors, asked WHERE unit_id = id), 0) AS score,
       NULL::json AS route
FROM (SELECT id FROM scoped WHERE bank_id = %(bank)s AND {kind} ORDER BY id DESC LIMIT {read}) newest
ORDER BY score DESC, id DESC
LIMIT {limit}
