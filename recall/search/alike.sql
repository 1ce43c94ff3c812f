-- For each of the best hits, the candidates that are most like it. One of those may have replaced it.
WITH known AS MATERIALIZED (
    SELECT unit_id, vector FROM vectors WHERE unit_id = ANY(%(compared)s::bigint[]) AND vector IS NOT NULL
)
SELECT nearest.id, nearest.score, json_build_object('from', best.unit_id) AS route
FROM known best, LATERAL (
    SELECT unit_id AS id, -(vector <#> best.vector) AS score FROM known
    WHERE unit_id <> best.unit_id
    ORDER BY score DESC LIMIT %(alike_limit)s
) nearest
WHERE best.unit_id = ANY(%(leaders)s::bigint[])
