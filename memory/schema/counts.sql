-- Counts are kept by the database, so they stay right however a row goes, by cascade too.
-- Writers hold their bank's lock, so these updates cannot deadlock.
-- Terms and pairs are found by their own keys, never by `id`: on Citus each node numbers them for itself.
-- A mention is never updated in place: it is deleted and inserted.

-- Adds its step to the count of each word, and deletes a term that no unit holds any more.
CREATE OR REPLACE FUNCTION change_term_counts(bank bigint, words text[], steps bigint[]) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    change record;
    counted record;
BEGIN
    FOR change IN SELECT * FROM unnest(words, steps) AS given(word, units) LOOP
        INSERT INTO terms (bank_id, term, unit_count) VALUES (bank, change.word, change.units)
        ON CONFLICT (bank_id, term) DO UPDATE SET unit_count = terms.unit_count + excluded.unit_count
        RETURNING unit_count INTO counted;
        IF counted.unit_count <= 0 THEN
            DELETE FROM terms WHERE bank_id = bank AND term = change.word;
        END IF;
    END LOOP;
END $$;

-- The trigger's argument is 1 for units that were added, and -1 for units that were removed.
CREATE OR REPLACE FUNCTION count_units() RETURNS trigger
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    step int := TG_ARGV[0];
    batch record;
    words text[];
    steps bigint[];
BEGIN
    FOR batch IN
        SELECT bank_id AS bank, count(*) AS units, sum(term_count) AS length FROM changed GROUP BY bank_id
    LOOP
        UPDATE banks SET unit_count = unit_count + step * batch.units, term_count = term_count + step * batch.length
        WHERE id = batch.bank;
        CONTINUE WHEN NOT FOUND;
        -- Counted in the query, since the words of a million units would not fit in one array.
        SELECT array_agg(word), array_agg(step * units) INTO words, steps FROM (
            SELECT word, count(*) AS units FROM changed, unnest(tsvector_to_array(search_vector)) word
            WHERE bank_id = batch.bank GROUP BY word
        ) counted;
        PERFORM change_term_counts(batch.bank, words, steps);
    END LOOP;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION count_changed_unit() RETURNS trigger
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    gained text[] := tsvector_to_array(ts_delete(new.search_vector, tsvector_to_array(old.search_vector)));
    lost text[] := tsvector_to_array(ts_delete(old.search_vector, tsvector_to_array(new.search_vector)));
BEGIN
    PERFORM change_term_counts(
        new.bank_id, gained || lost,
        array_fill(1, ARRAY[cardinality(gained)]) || array_fill(-1, ARRAY[cardinality(lost)])
    );
    IF new.term_count <> old.term_count THEN
        UPDATE banks SET term_count = term_count + new.term_count - old.term_count WHERE id = new.bank_id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION count_added_mentions() RETURNS trigger
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    batch record;
    change record;
    times timestamptz[];
BEGIN
    FOR batch IN
        SELECT bank_id AS bank, array_agg(unit_id) AS units, array_agg(entity_id) AS entities FROM added GROUP BY bank_id
    LOOP
        times := ARRAY(
            SELECT (SELECT mentioned_at FROM memory_units WHERE in_bank(bank_id, batch.bank) AND id = unit)
            FROM unnest(batch.units) unit
        );
        FOR change IN
            SELECT entity, count(*) AS mentions, min(said) AS earliest, max(said) AS latest
            FROM unnest(batch.entities, times) AS mention(entity, said) GROUP BY entity
        LOOP
            UPDATE entities
            SET mention_count = mention_count + change.mentions,
                first_seen = least(first_seen, change.earliest), last_seen = greatest(last_seen, change.latest)
            WHERE in_bank(bank_id, batch.bank) AND id = change.entity;
        END LOOP;
        FOR change IN
            SELECT least(entity, other) AS one, greatest(entity, other) AS two,
                   count(DISTINCT unit) AS units, max(said) AS latest
            FROM unnest(batch.units, batch.entities, times) AS mention(unit, entity, said), unnest(ARRAY(
                SELECT entity_id FROM unit_entities WHERE in_bank(bank_id, batch.bank) AND unit_id = unit
            )) other
            WHERE other <> entity GROUP BY 1, 2
        LOOP
            INSERT INTO entity_cooccurrences (bank_id, first_id, second_id, count, last_seen)
            VALUES (batch.bank, change.one, change.two, change.units, change.latest)
            ON CONFLICT ON CONSTRAINT entity_cooccurrences_unique DO UPDATE
            SET count = entity_cooccurrences.count + excluded.count,
                last_seen = greatest(entity_cooccurrences.last_seen, excluded.last_seen);
        END LOOP;
    END LOOP;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION count_removed_mentions() RETURNS trigger
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    batch record;
    change record;
    counted record;
BEGIN
    FOR batch IN
        SELECT bank_id AS bank, array_agg(unit_id) AS units, array_agg(entity_id) AS entities FROM removed GROUP BY bank_id
    LOOP
        CONTINUE WHEN NOT bank_exists(batch.bank);
        -- Each removed mention made a pair with the unit's other removed ones, and with those that it keeps.
        FOR change IN
            SELECT least(entity, other) AS one, greatest(entity, other) AS two, count(DISTINCT unit) AS units
            FROM (
                SELECT unit, array_agg(entity) AS gone, array_agg(entity) || ARRAY(
                    SELECT entity_id FROM unit_entities WHERE in_bank(bank_id, batch.bank) AND unit_id = unit
                ) AS had
                FROM unnest(batch.units, batch.entities) AS mention(unit, entity) GROUP BY unit
            ) mentions, unnest(gone) entity, unnest(had) other
            WHERE other <> entity GROUP BY 1, 2
        LOOP
            UPDATE entity_cooccurrences SET count = count - change.units
            WHERE in_bank(bank_id, batch.bank) AND first_id = change.one AND second_id = change.two
            RETURNING count INTO counted;
            IF counted.count <= 0 THEN
                DELETE FROM entity_cooccurrences
                WHERE in_bank(bank_id, batch.bank) AND first_id = change.one AND second_id = change.two;
            END IF;
        END LOOP;
        -- An entity goes with its last mention.
        FOR change IN SELECT entity, count(*) AS mentions FROM unnest(batch.entities) entity GROUP BY entity LOOP
            UPDATE entities SET mention_count = mention_count - change.mentions
            WHERE in_bank(bank_id, batch.bank) AND id = change.entity;
        END LOOP;
        DELETE FROM entities WHERE in_bank(bank_id, batch.bank) AND id = ANY(batch.entities) AND mention_count <= 0;
    END LOOP;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER added AFTER INSERT ON memory_units REFERENCING NEW TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION count_units('1');
CREATE OR REPLACE TRIGGER removed AFTER DELETE ON memory_units REFERENCING OLD TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION count_units('-1');
CREATE OR REPLACE TRIGGER changed AFTER UPDATE OF search_vector, term_count ON memory_units
    FOR EACH ROW WHEN (old.search_vector <> new.search_vector OR old.term_count <> new.term_count)
    EXECUTE FUNCTION count_changed_unit();
CREATE OR REPLACE TRIGGER added AFTER INSERT ON unit_entities REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION count_added_mentions();
CREATE OR REPLACE TRIGGER removed AFTER DELETE ON unit_entities REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION count_removed_mentions();
