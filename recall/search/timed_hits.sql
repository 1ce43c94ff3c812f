-- An arm runs when it is first read, which is here, between two looks at the clock.
'{arm}', json_build_object(
    'began', date_part('epoch', clock_timestamp()),
    'hits', (SELECT json_agg(hit ORDER BY score DESC, id DESC) FROM (SELECT id, score, route FROM {arm}) hit),
    'ended', date_part('epoch', clock_timestamp())
)
