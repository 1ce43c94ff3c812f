-- The BM25 score of `unit`. A term's weight is its IDF, and its frequency is its number of positions.
(
    SELECT coalesce(sum(
        (%(weights)s::float[])[array_position(%(terms)s::text[], lexeme)] * cardinality(positions)
        / (cardinality(positions) + %(k1)s::float * (1 - %(b)s::float + %(b)s::float * unit.term_count / %(mean_length)s::float))
    ), 0)
    FROM unnest(ts_filter(setweight(unit.search_vector, 'A', %(terms)s::text[]), '{a}'))
)
