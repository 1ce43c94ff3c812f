-- The BM25 score of `unit`. A term's weight is its IDF, and its frequency is its number of positions.
CASE WHEN length(unit.matches) = 0 THEN 0 ELSE (
    SELECT sum(
        (%(weights)s::float[])[array_position(%(terms)s::text[], (term).lexeme)] * cardinality((term).positions)
        / (cardinality((term).positions) + %(k1)s::float * (1 - %(b)s::float + %(b)s::float * unit.term_count / %(mean_length)s::float))
    )
    FROM (SELECT unnest(unit.matches) AS term) terms
) END
