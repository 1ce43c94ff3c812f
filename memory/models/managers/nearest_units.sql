-- Each unit's nearest neighbours in its bank. `{vector}` is the indexed expression where there is one.
SET LOCAL hnsw.ef_search = 40;
SELECT own.unit_id, near.unit_id, near.cosine
FROM (SELECT unit_id, {vector} AS own_vector FROM embeddings WHERE unit_id = ANY(%(units)s) AND vector IS NOT NULL) own, LATERAL (
    SELECT unit_id, -({vector} <#> own_vector) AS cosine
    FROM embeddings
    WHERE bank_id = %(bank)s AND vector IS NOT NULL
    ORDER BY {vector} <#> own_vector
    LIMIT %(neighbours)s + 1
) near
WHERE near.unit_id <> own.unit_id AND near.cosine >= %(least)s
