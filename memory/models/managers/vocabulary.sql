SELECT term, unit_count FROM terms WHERE bank_id = %(bank)s AND term = ANY(%(terms)s::text[])
UNION ALL
(SELECT term, unit_count FROM terms WHERE bank_id = %(bank)s AND term >= '@' AND term < 'A'
 ORDER BY unit_count DESC LIMIT %(most)s)
