-- The nearest units to each of the query's vectors.
SELECT id, max(score) AS score, NULL::json AS route
FROM asked, LATERAL ({nearest}) nearest
GROUP BY id
