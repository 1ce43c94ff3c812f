-- An arm runs when it is first read, which is here, between two looks at the clock.
json_build_array(
    date_part('epoch', clock_timestamp()),
    (SELECT json_agg(json_build_array(id, score, route) ORDER BY score DESC, id DESC) FROM {arm}),
    date_part('epoch', clock_timestamp())
)
