-- Both of these say which bank a statement is for, where the row is found by another key. Citus needs a plain
-- comparison to route the statement, and gets one from distributed.sql. The planner inlines them.
DO $$
BEGIN
    IF to_regclass('bank_names') IS NULL THEN
        -- The comparison is hidden, because statistics take a new bank to have one row. Its index would
        -- be chosen, and the whole bank read.
        CREATE OR REPLACE FUNCTION in_bank(row_bank bigint, bank bigint) RETURNS boolean LANGUAGE sql IMMUTABLE
        RETURN CASE WHEN row_bank = bank THEN true ELSE false END;
        -- This is no filter. It is for a key that came from the same bank, and costs nothing.
        CREATE OR REPLACE FUNCTION same_bank(row_bank bigint, bank bigint) RETURNS boolean LANGUAGE sql IMMUTABLE
        RETURN true;
    END IF;
END $$;

-- Citus lets an UPDATE pass a column only to an immutable function, and `convert_to` is not declared as one.
CREATE OR REPLACE FUNCTION text_sha256(content text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN encode(sha256(convert_to(content, 'UTF8')), 'hex');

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
