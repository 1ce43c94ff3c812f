-- The passages on either side of the best hits, and whatever stands at the same place: a passage's
-- facts, or a fact's passage. The user's message that a hit answers.
-- And the newest of what shares a hit's timeline, which may have replaced it.
SELECT id, 0 AS score, NULL::json AS route
FROM (
    SELECT id FROM unnest(%(documents)s::bigint[], %(positions)s::int[]) AS hit(document_id, position), LATERAL (
        SELECT id FROM allowed
        WHERE document_id = hit.document_id AND position BETWEEN hit.position - %(reach)s AND hit.position + %(reach)s
          AND (origin = 'passage' OR position = hit.position)
        OFFSET 0
    ) beside
    UNION
    SELECT id FROM unnest(%(asked_in)s::bigint[], %(asked_at)s::int[]) AS hit(document_id, position), LATERAL (
        SELECT id FROM allowed WHERE document_id = hit.document_id AND position = hit.position OFFSET 0
    ) prompt
    UNION
    SELECT id FROM unnest(%(timelines)s::uuid[]) AS hit(timeline), LATERAL (
        SELECT id FROM allowed WHERE timeline = hit.timeline ORDER BY valid_from DESC NULLS LAST LIMIT 20
    ) later
) around
