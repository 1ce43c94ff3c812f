-- One hop from each seed: by shared entities, by shared rare words, and by semantic and causal links.
-- The more units share an entity or a word, the less it counts, and a hub is read only in part.
WITH seeds AS (
    SELECT * FROM unnest(%(seeds)s::bigint[], %(seed_weights)s::float[]) AS given(seed, weight)
), rare_words AS MATERIALIZED (
    SELECT seed, array_agg(term) AS words, array_agg(idf) AS idfs,
           greatest(sqrt(sum(idf ^ 2)), ln(%(bank_size)s + 20)) AS norm,
           string_agg(quote_literal(term), ' | ') FILTER (WHERE postings <= %(hub)s)::tsquery AS any_word
    FROM seeds, LATERAL (
        SELECT term, unit_count, ln(1 + (%(bank_size)s - unit_count + 0.5::float) / (unit_count + 0.5)) AS idf,
               sum(unit_count) OVER (ORDER BY unit_count, term) AS postings
        FROM terms
        WHERE bank_id = %(bank)s
          AND term = ANY((SELECT tsvector_to_array(search_vector) FROM matched WHERE id = seed)::text[])
          AND unit_count > 1 AND length(term) > 1 AND term !~ '^[@~]' AND term <> ALL(%(terms)s::text[])
        ORDER BY unit_count, term
        LIMIT %(seed_words)s
    ) rarest
    GROUP BY seed
), edges AS (
    SELECT seed, id, 'words' AS kind, shared.names, shared.idf / norm / sqrt(ln(%(bank_size)s + 20)) AS strength
    FROM rare_words, LATERAL (
        SELECT id, search_vector, term_count FROM allowed
        WHERE bank_id * -1 = -%(bank)s::bigint AND search_vector @@ any_word
        OFFSET 0
    ) unit, LATERAL (
        SELECT string_agg(lexeme, ', ') AS names, sum(
            idfs[array_position(words, lexeme COLLATE "C")] * cardinality(positions)
            / (cardinality(positions) + %(k1)s::float * (1 - %(b)s::float + %(b)s::float * term_count / %(mean_length)s::float))
        ) AS idf
        FROM unnest(ts_filter(setweight(search_vector, 'A', words), '{a}'))
    ) shared

    UNION ALL
    -- Under a tag filter the entity is named as the seed spells it, since its own name may be another scope's.
    SELECT seed, other.unit_id, 'entity', CASE WHEN %(unfiltered)s OR renamed THEN entities.name ELSE own.name END,
           %(entity_strength)s::float / sqrt(greatest(mention_count - 1, 1))
    FROM seeds
    JOIN unit_entities own ON same_bank(own.bank_id, %(bank)s) AND own.unit_id = seed
    JOIN entities ON same_bank(entities.bank_id, %(bank)s) AND entities.id = own.entity_id, LATERAL (
        SELECT unit_id FROM unit_entities WHERE same_bank(bank_id, %(bank)s) AND entity_id = own.entity_id
        ORDER BY unit_id DESC LIMIT %(per_entity)s
    ) other

    UNION ALL
    SELECT seed, link.other, link_type, NULL,
           link.weight * CASE link_type WHEN 'semantic' THEN %(semantic_strength)s::float ELSE %(causal_strength)s::float END
    FROM seeds, LATERAL (
        (SELECT to_unit_id AS other, link_type, weight FROM memory_links
         WHERE same_bank(bank_id, %(bank)s) AND from_unit_id = seed AND link_type IN ('semantic', 'caused_by'))
        UNION ALL
        (SELECT from_unit_id, link_type, weight FROM memory_links
         WHERE same_bank(bank_id, %(bank)s) AND to_unit_id = seed AND link_type IN ('semantic', 'caused_by') LIMIT %(hub)s)
    ) link
), strongest AS (
    SELECT DISTINCT ON (id) id, strength * weight AS score, seed, kind, names
    FROM edges JOIN seeds USING (seed)
    WHERE id <> seed
    ORDER BY id, score DESC
)
SELECT id, score, json_build_object('from', seed, 'by', kind, 'shared', names) AS route
FROM (SELECT * FROM strongest ORDER BY score DESC, id DESC OFFSET 0) in_order
-- A copy of a seed is no new find.
WHERE (SELECT fingerprint <> ALL(%(seed_fingerprints)s::bigint[]) FROM allowed WHERE allowed.id = in_order.id)
   OR id = ANY(%(seeds)s::bigint[])
ORDER BY score DESC, id DESC
LIMIT %(graph_limit)s
