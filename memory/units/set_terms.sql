UPDATE memory_units unit
SET search_vector = given.vector::tsvector, term_count = given.count, traits = given.traits,
    fingerprint = given.fingerprint
FROM unnest(
    %(units)s::bigint[], %(vectors)s::text[], %(counts)s::int[], %(traits)s::smallint[], %(fingerprints)s::bigint[]
) AS given(id, vector, count, traits, fingerprint)
WHERE same_bank(unit.bank_id, %(bank)s) AND unit.id = given.id AND unit.id = ANY(%(units)s::bigint[])
  AND (unit.search_vector, unit.term_count, unit.traits, unit.fingerprint)
   <> (given.vector::tsvector, given.count, given.traits, given.fingerprint)
