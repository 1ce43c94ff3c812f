-- Those of the tables that belong to a bank, whether each cascades, and whether it includes the bank.
SELECT conrelid::regclass::text AS child, attname::text AS key, confrelid::regclass::text AS parent,
       confdeltype = 'c' AS cascades, cardinality(conkey) > 1 AS has_bank
FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]
WHERE contype = 'f' AND conrelid IN (SELECT conrelid FROM pg_constraint WHERE confrelid = 'banks'::regclass)
ORDER BY 1, 2
