-- `items` become part of the document. What they replace goes, with the chunks that were not moved to them.
DELETE FROM document_items
WHERE same_bank(bank_id, %(bank)s) AND %(replaces)s AND document_id = %(document)s AND id <> ALL(%(items)s::bigint[])
  AND (operation_id IS NULL OR id = ANY(%(staged)s::bigint[]));

UPDATE document_items
SET operation_id = NULL, position = place + (
    SELECT coalesce(max(position), 0) FROM document_items
    WHERE same_bank(bank_id, %(bank)s) AND document_id = %(document)s AND operation_id IS NULL
)
FROM unnest(%(items)s::bigint[]) WITH ORDINALITY AS applied(item_id, place)
WHERE same_bank(bank_id, %(bank)s) AND id = item_id;

WITH items AS NOT MATERIALIZED (
    SELECT * FROM document_items WHERE same_bank(bank_id, %(bank)s) AND document_id = %(document)s AND operation_id IS NULL
), whole AS MATERIALIZED (
    SELECT coalesce(string_agg(content, E'\n' ORDER BY position), '') AS text FROM items
)
UPDATE documents
SET version = version + 1, updated_at = now(), text_length = length(whole.text),
    content_hash = text_sha256(whole.text),
    tags = ARRAY(
        SELECT tag FROM items, unnest(items.tags) WITH ORDINALITY AS tagged(tag, place)
        GROUP BY tag ORDER BY min(ARRAY[position, place])
    )
FROM whole
WHERE same_bank(bank_id, %(bank)s) AND id = %(document)s;

UPDATE banks SET last_write_at = now() WHERE id = %(bank)s
