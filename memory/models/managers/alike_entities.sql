-- For each key, the entities whose names look like it or contain it, with those of `%(company)s`
-- that they have been mentioned beside. This proposes; memory/units/entities.py decides.
SELECT wanted, alike.id, alike.name, alike.kind, ARRAY(
    SELECT second_id FROM entity_cooccurrences
    WHERE same_bank(bank_id, %(bank)s) AND first_id = alike.id AND second_id = ANY(%(company)s)
    UNION
    SELECT first_id FROM entity_cooccurrences
    WHERE same_bank(bank_id, %(bank)s) AND second_id = alike.id AND first_id = ANY(%(company)s)
) AS company
FROM unnest(%(keys)s::text[]) wanted, LATERAL (
    SELECT id, name, kind FROM entities
    WHERE bank_id = %(bank)s::bigint AND (key %% wanted OR key %%>> wanted)
    ORDER BY similarity(key, wanted) DESC
    LIMIT 20
) alike
