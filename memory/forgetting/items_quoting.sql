-- Each of `wanted` is a memory's pairs of words, separated by commas.
SELECT DISTINCT item.id
FROM unnest(%(wanted)s::text[]) wanted, LATERAL (
    SELECT id FROM document_items
    WHERE bank_id = %(bank)s::bigint AND hidden_pairs @> string_to_array(wanted, ',')::int[] OFFSET 0
) item
