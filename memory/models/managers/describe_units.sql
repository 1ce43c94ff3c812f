-- The columns are the fields of recall.memories.Memory.
SELECT unit.id AS pk, unit.uuid::text, unit.text, fact_type, origin, speaker, context, unit.tags, metadata::json,
       mentioned_at, occurred_start, occurred_end, utc_offset, valid_from, valid_until, proof_count, confidence,
       (SELECT external_id FROM documents WHERE id = unit.document_id) AS document_name,
       chunk_id AS chunk_pk,
       (SELECT position FROM chunks WHERE id = chunk_id) AS chunk_position,
       (SELECT coalesce(json_object_agg(entities.name, entities.uuid ORDER BY entities.name), '{}')
        FROM unit_entities JOIN entities ON entities.id = entity_id
        WHERE unit_id = ANY(CASE WHEN chunk_id IS NOT NULL THEN ARRAY[unit.id]
                                 ELSE ARRAY(SELECT source_id FROM unit_sources WHERE unit_id = unit.id AND role = 'source' LIMIT 20) END)) AS entities,
       CASE WHEN origin = 'passage' THEN '[]' ELSE (
           SELECT coalesce(json_agg(json_build_array(source.id, source.uuid) ORDER BY source.id), '[]')
           FROM unit_sources JOIN memory_units source ON source.id = source_id
           WHERE unit_id = unit.id AND role = 'source'
       ) END AS sources
FROM memory_units unit
WHERE unit.id = ANY(%(units)s::bigint[])
