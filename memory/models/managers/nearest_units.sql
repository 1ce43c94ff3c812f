-- Each unit's nearest neighbours in its bank. `{vector}` is the indexed expression where there is one, and
-- then the bank is spelled out, so that a kept plan can use the bank's own index.
SELECT own.unit_id, near.unit_id, near.cosine
FROM (
    SELECT unit_id, {vector} AS own_vector FROM embeddings
    WHERE same_bank(bank_id, %(bank)s) AND unit_id = ANY(%(units)s::bigint[]) AND vector IS NOT NULL
) own, LATERAL (
    SELECT unit_id, -({vector} <#> own_vector) AS cosine
    FROM embeddings
    WHERE bank_id = {bank} AND vector IS NOT NULL
    ORDER BY {vector} <#> own_vector
    LIMIT %(neighbours)s + 1
) near
WHERE near.unit_id <> own.unit_id AND near.cosine >= %(least)s
