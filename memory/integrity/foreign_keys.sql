-- Those of the tables that belong to a bank, and whether each cascades.
SELECT conrelid::regclass::text AS child, attname::text AS key, confrelid::regclass::text AS parent,
       confdeltype = 'c' AS cascades
FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]
WHERE contype = 'f' AND conrelid IN (SELECT conrelid FROM pg_constraint WHERE confrelid = 'banks'::regclass)
ORDER BY 1, 2
