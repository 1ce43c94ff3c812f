-- The primary, unique and foreign keys of some tables, and the foreign keys that refer to those.
SELECT conrelid::regclass::text AS table, conname::text AS name, contype::text AS kind,
       ARRAY(
           SELECT attname::text FROM unnest(conkey) WITH ORDINALITY AS key(number, place)
           JOIN pg_attribute ON attrelid = conrelid AND attnum = number ORDER BY place
       ) AS columns,
       confrelid::regclass::text AS parent, confdeltype = 'c' AS cascades
FROM pg_constraint
WHERE contype IN ('p', 'u', 'f')
  AND (conrelid = ANY(%(tables)s::regclass[]) OR confrelid = ANY(%(tables)s::regclass[]))
ORDER BY 1, 2
