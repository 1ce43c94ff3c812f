-- An array for each of recall.index.columns.FIELDS, and then the vectors, the mentions and the causes.
WITH unit AS MATERIALIZED (
    SELECT id, document_id, position, fingerprint, heading, speaker, traits, labels, token_count, term_count,
           octet_length(text) AS size, novelty, proof_count, mentioned_at, occurred_start, occurred_end, utc_offset,
           valid_from, valid_until, asking, origin, role, timeline, changes,
           origin = 'passage' AND traits & {lasting:d} = 0 AND pinned_at IS NULL AND profile_choices IS NULL
               AND NOT in_profile AS is_remark, search_vector::text AS terms,
           (SELECT halfvec_send(vector) FROM embeddings WHERE same_bank(bank_id, %(bank)s) AND unit_id = memory_units.id) AS vector
    FROM memory_units
    WHERE same_bank(bank_id, %(bank)s) AND id = ANY(%(units)s::bigint[]) AND ({scope}) IS TRUE
    ORDER BY id
)
SELECT * FROM (
    SELECT
        array_agg(id) AS id, array_agg(coalesce(document_id, 0)) AS document, array_agg(position) AS position,
        array_agg(fingerprint) AS fingerprint,
        array_agg(CASE WHEN heading = '' THEN 0 ELSE hashtext(heading) END) AS heading,
        array_agg(CASE WHEN speaker = '' THEN 0 ELSE hashtextextended(speaker, 0) END) AS voice,
        array_agg(traits) AS traits, array_agg(labels) AS labels, array_agg(token_count) AS tokens, array_agg(size) AS size,
        array_agg(term_count) AS term_count, array_agg(novelty) AS novelty, array_agg(proof_count) AS proof_count,
        array_agg((date_part('epoch', mentioned_at) + utc_offset) / 86400) AS mentioned,
        array_agg((date_part('epoch', occurred_start) + utc_offset) / 86400) AS occurred_start,
        array_agg((date_part('epoch', occurred_end) + utc_offset) / 86400) AS occurred_end,
        array_agg((date_part('epoch', valid_from) + utc_offset) / 86400) AS valid_from,
        array_agg((date_part('epoch', valid_until) + utc_offset) / 86400) AS valid_until,
        array_agg(date_part('epoch', valid_until)) AS ends_at, array_agg(asking) AS asking,
        array_agg(origin = 'passage') AS is_passage, array_agg(origin IN ('fact', 'curated')) AS is_fact,
        array_agg(role = 'user') AS by_user, array_agg(role = 'assistant') AS by_assistant,
        array_agg(role = 'tool') AS by_tool, array_agg(vector IS NOT NULL) AS has_vector, array_agg(is_remark) AS is_remark,
        array_agg(speaker) AS speaker, array_agg(timeline::text) AS timeline, json_agg(changes) AS changes,
        array_agg(terms) AS terms, string_agg(vector, '') AS vectors
    FROM unit
) fields, (
    SELECT array_agg(unit_id) AS mentioning, array_agg(entity_id) AS entities, array_agg(name) AS names
    FROM unit_entities WHERE same_bank(bank_id, %(bank)s) AND unit_id = ANY(ARRAY(SELECT id FROM unit))
) mentions, (
    SELECT array_agg(from_unit_id) AS effects, array_agg(to_unit_id) AS causes, array_agg(weight) AS weights
    FROM memory_links
    WHERE same_bank(bank_id, %(bank)s) AND link_type = 'caused_by'
      AND from_unit_id = ANY(ARRAY(SELECT id FROM unit WHERE origin <> 'passage'))
) causes
