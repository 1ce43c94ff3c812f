-- Units take their chunk's new place, and its item's tags, context and metadata.
UPDATE memory_units unit
SET position = unit.position + shift, context = item.context, metadata = item.metadata, updated_at = now(),
    tags = item.tags || ARRAY(SELECT tag FROM unnest(unit.label_tags) tag WHERE tag <> ALL(item.tags))
FROM unnest(%(chunks)s::bigint[], %(shifts)s::int[]) AS moved(chunk_id, shift)
JOIN chunks ON same_bank(chunks.bank_id, %(bank)s) AND chunks.id = moved.chunk_id
JOIN document_items item ON same_bank(item.bank_id, %(bank)s) AND item.id = chunks.item_id
WHERE same_bank(unit.bank_id, %(bank)s) AND unit.chunk_id = moved.chunk_id AND (
    shift <> 0 OR unit.context <> item.context OR unit.metadata <> item.metadata
    OR NOT (unit.tags @> item.tags AND unit.tags <@ (item.tags || unit.label_tags))
)
