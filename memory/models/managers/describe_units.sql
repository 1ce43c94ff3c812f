-- The columns are the fields of recall.memories.Memory. Sources and names come from `allowed`, the units
-- that the request's tags match. With no tag filter, the planner drops every part that reads it.
WITH allowed AS NOT MATERIALIZED (
    SELECT id FROM memory_units WHERE ({tags}) IS TRUE
), described AS NOT MATERIALIZED (
    -- An observation or an opinion has no chunk, and its entities are those of its sources.
    SELECT *, CASE WHEN chunk_id IS NOT NULL THEN ARRAY[id] ELSE ARRAY(
        SELECT source_id FROM unit_sources
        WHERE unit_id = memory_units.id AND role = 'source'
          AND (%(unfiltered)s OR (SELECT true FROM allowed WHERE allowed.id = source_id))
        LIMIT 20
    ) END AS mentioned_by
    FROM memory_units
    WHERE id = ANY(%(units)s::bigint[])
), spellings AS NOT MATERIALIZED (
    -- How the scope spells each entity that these units spell in another way than its canonical name.
    -- An entity can have any number of mentions, so of the others only its first hundred are read.
    SELECT entity_id, canonical, array_agg(name) || ARRAY(
        SELECT name FROM (
            SELECT name, unit_id FROM unit_entities WHERE entity_id = mention.entity_id ORDER BY unit_id LIMIT 100
        ) earliest
        WHERE (SELECT true FROM allowed WHERE allowed.id = unit_id)
    ) AS names
    FROM described, LATERAL (
        SELECT entity_id, name, (SELECT name FROM entities WHERE id = entity_id) AS canonical
        FROM unit_entities WHERE unit_id = ANY(mentioned_by) OFFSET 0
    ) mention
    GROUP BY entity_id, canonical
    HAVING bool_or(name <> canonical)
), names_in_scope AS NOT MATERIALIZED (
    -- This is worked out at most once, and only if some mention needs it.
    SELECT jsonb_object_agg(entity_id, (SELECT name FROM unnest(names) name ORDER BY name <> canonical, name LIMIT 1)) AS by_entity
    FROM spellings
)
SELECT unit.id AS pk, unit.uuid::text, unit.text, fact_type, origin, speaker, context, unit.tags, metadata::json,
       mentioned_at, occurred_start, occurred_end, utc_offset, valid_from, valid_until, proof_count, confidence,
       (SELECT external_id FROM documents WHERE id = unit.document_id) AS document_name,
       chunk_id AS chunk_pk,
       (SELECT position FROM chunks WHERE id = chunk_id) AS chunk_position,
       (SELECT coalesce(json_object_agg(name, uuid ORDER BY name), '{{}}') FROM (
           SELECT entities.uuid, CASE
               WHEN %(unfiltered)s OR renamed OR mention.name = entities.name THEN entities.name
               ELSE (SELECT by_entity FROM names_in_scope) ->> entity_id::text
           END AS name
           FROM unit_entities mention JOIN entities ON entities.id = entity_id
           WHERE unit_id = ANY(mentioned_by)
           OFFSET 0
       ) named) AS entities,
       -- A fact's sources are its own item's passages, which lack the tags that its labels gave it.
       CASE WHEN origin = 'passage' THEN '[]' ELSE (
           SELECT coalesce(json_agg(json_build_array(source.id, source.uuid) ORDER BY source.id), '[]')
           FROM unit_sources JOIN memory_units source ON source.id = source_id
           WHERE unit_id = unit.id AND role = 'source'
             AND (%(unfiltered)s OR unit.chunk_id IS NOT NULL OR (SELECT true FROM allowed WHERE allowed.id = source_id))
       ) END AS sources
FROM described unit
