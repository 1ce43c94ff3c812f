SELECT nextval(sequence) AS key FROM pg_get_serial_sequence(%(table)s, 'id') sequence, generate_series(1, %(count)s) ORDER BY 1
