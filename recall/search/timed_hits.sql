-- An arm runs when it is first read, which is here, between two looks at the clock.
'{arm}', json_build_object(
    'began', date_part('epoch', clock_timestamp()),
    'hits', (SELECT json_agg(json_build_array(id, score::real, route) ORDER BY score DESC, id DESC) FROM {arm}),
    'ended', date_part('epoch', clock_timestamp())
)
