-- Aliases come last, so that one wins over an entity with the same key.
SELECT key, id FROM entities WHERE bank_id = %(bank)s AND key = ANY(%(keys)s::text[])
UNION ALL
SELECT key, entity_id FROM entity_aliases WHERE bank_id = %(bank)s AND key = ANY(%(keys)s::text[])
