-- Arms read the scope, never the table, so no arm and no hop can leave it. It comes in two forms, since
-- the planner's statistics know little of a new bank or a new tag:
--   `whole_scope` is found through the scope's own indexes, and then filtered by the arm;
--   `allowed` is found through the arm's indexes, and then filtered by the scope.
-- `scoped` is the first for a selective scope, and otherwise the second.
SET LOCAL statement_timeout = %(milliseconds)s;
SET LOCAL jit = off;
SET LOCAL enable_seqscan = off;
SET LOCAL max_parallel_workers_per_gather = 0;
{setup}
WITH whole_scope AS NOT MATERIALIZED (
    SELECT * FROM memory_units WHERE {scope} OFFSET 0
), allowed AS NOT MATERIALIZED (
    SELECT * FROM memory_units WHERE ({scope}) IS TRUE
), scoped AS NOT MATERIALIZED (
    SELECT * FROM {scoped}
), asked AS MATERIALIZED (
    SELECT place, probe FROM unnest(%(vectors)s::halfvec[]) WITH ORDINALITY AS given(probe, place)
), {arms} found AS (
    {ids}
)
SELECT
    json_build_object({timed_hits}) AS arms,
    (
        -- Each array has the fields of Candidate. Times are the writer's wall clock, in days since 1970.
        SELECT json_agg(json_build_array(
            unit.id, document_id, chunk_id, position, origin, speaker,
            (date_part('epoch', mentioned_at) + utc_offset) / 86400,
            (date_part('epoch', occurred_start) + utc_offset) / 86400,
            (date_part('epoch', occurred_end) + utc_offset) / 86400,
            token_count, octet_length(text), novelty, asking, proof_count,
            ARRAY(
                SELECT -(vector <#> probe) FROM embeddings, asked
                WHERE unit_id = unit.id AND vector IS NOT NULL ORDER BY place
            ),
            {bm25},
            tsvector_to_array(ts_filter(setweight(search_vector, 'A', %(terms)s::text[]), '{{a}}')),
            timeline,
            (date_part('epoch', valid_from) + utc_offset) / 86400,
            (date_part('epoch', valid_until) + utc_offset) / 86400,
            role, traits, fingerprint, CASE WHEN heading = '' THEN 0 ELSE hashtext(heading) END,
            CASE WHEN role IN ('user', 'assistant', 'tool') THEN ({prompt}) END
        ))
        FROM memory_units unit
        WHERE id = ANY(ARRAY(SELECT id FROM found WHERE id <> ALL(%(known)s::bigint[])))
    ) AS candidates,
    (
        -- Ids are random, so the first few in their order are a fair sample.
        SELECT json_agg(json_build_object('mean', mean, 'variance', variance, 'rows', rows) ORDER BY place)
        FROM (
            SELECT place, avg(cosine) AS mean, var_pop(cosine) AS variance, count(*) AS rows
            FROM (
                SELECT place, -(vector <#> probe) AS cosine FROM embeddings, asked
                WHERE vector IS NOT NULL AND unit_id = ANY(ARRAY(
                    SELECT id FROM memory_units WHERE bank_id = %(bank)s ORDER BY uuid LIMIT %(sample)s
                ))
            ) cosines
            GROUP BY place
        ) spread
    ) AS spreads
