-- Says which bank a statement is for, where the row is found by another key. The planner inlines it.
-- Citus needs the plain comparison to route the statement. On plain PostgreSQL the comparison is hidden:
-- statistics take a new bank to have one row, so its index would be chosen and the whole bank read.
DO $$
BEGIN
    EXECUTE 'CREATE OR REPLACE FUNCTION in_bank(row_bank bigint, bank bigint) RETURNS boolean LANGUAGE sql IMMUTABLE RETURN '
        || CASE WHEN EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') THEN 'row_bank = bank'
                ELSE 'CASE WHEN row_bank = bank THEN true ELSE false END' END;
END $$;

-- While a bank is deleted, all of its rows go, and there is nothing to count or repair.
CREATE OR REPLACE FUNCTION bank_exists(bank bigint) RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    RETURN EXISTS (SELECT FROM banks WHERE id = bank);
END $$;

-- Counts are kept by the database, so they stay right however a row goes, by cascade too.
-- Writers hold their bank's lock, so these updates cannot deadlock.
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
        RETURNING id, unit_count INTO counted;
        IF counted.unit_count <= 0 THEN
            DELETE FROM terms WHERE in_bank(bank_id, bank) AND id = counted.id;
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
            RETURNING id, count INTO counted;
            IF counted.count <= 0 THEN
                DELETE FROM entity_cooccurrences WHERE in_bank(bank_id, batch.bank) AND id = counted.id;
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
CREATE OR REPLACE TRIGGER changed AFTER UPDATE OF search_vector ON memory_units
    FOR EACH ROW WHEN (old.search_vector <> new.search_vector) EXECUTE FUNCTION count_changed_unit();
CREATE OR REPLACE TRIGGER added AFTER INSERT ON unit_entities REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION count_added_mentions();
CREATE OR REPLACE TRIGGER removed AFTER DELETE ON unit_entities REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION count_removed_mentions();

-- What was derived from a row goes with it, however the row goes.

CREATE OR REPLACE FUNCTION erase_llm_texts() RETURNS trigger
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    batch record;
BEGIN
    FOR batch IN SELECT bank_id AS bank, array_agg(DISTINCT request_id) AS requests FROM removed GROUP BY bank_id LOOP
        CONTINUE WHEN NOT bank_exists(batch.bank);
        UPDATE llm_requests SET input = NULL, output = '' WHERE in_bank(bank_id, batch.bank) AND id = ANY(batch.requests);
        UPDATE observation_history SET reason = '' WHERE in_bank(bank_id, batch.bank) AND request_id = ANY(batch.requests);
    END LOOP;
    RETURN NULL;
END $$;

-- A unit that lost any source goes. Its other sources, and theirs, are consolidated again.
CREATE OR REPLACE FUNCTION drop_derived_units() RETURNS trigger
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    batch record;
    freed bigint[];
BEGIN
    FOR batch IN
        SELECT bank_id AS bank, array_agg(unit_id) AS units, array_agg(source_id) AS sources FROM removed GROUP BY bank_id
    LOOP
        CONTINUE WHEN NOT bank_exists(batch.bank);
        DELETE FROM memory_units WHERE in_bank(bank_id, batch.bank) AND id = ANY(batch.units);
        freed := ARRAY(
            SELECT id FROM memory_units
            WHERE in_bank(bank_id, batch.bank) AND id = ANY(batch.sources) AND consolidated_at IS NOT NULL
        );
        freed := freed || ARRAY(SELECT source_id FROM unit_sources WHERE in_bank(bank_id, batch.bank) AND unit_id = ANY(freed));
        UPDATE memory_units SET consolidated_at = NULL
        WHERE in_bank(bank_id, batch.bank) AND id = ANY(freed) AND consolidated_at IS NOT NULL;
    END LOOP;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION drop_mental_model_versions() RETURNS trigger
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    batch record;
BEGIN
    FOR batch IN SELECT bank_id AS bank, array_agg(DISTINCT version_id) AS versions FROM removed GROUP BY bank_id LOOP
        DELETE FROM mental_model_versions WHERE in_bank(bank_id, batch.bank) AND id = ANY(batch.versions);
    END LOOP;
    RETURN NULL;
END $$;

-- A spelling stays on an entity, or as an alias made by a merge, only while some memory uses it.
CREATE OR REPLACE FUNCTION drop_unused_spellings() RETURNS trigger
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    batch record;
    spelling record;
    used record;
BEGIN
    FOR batch IN
        SELECT bank_id AS bank, array_agg(DISTINCT entity_id) AS entities FROM removed GROUP BY bank_id
    LOOP
        CONTINUE WHEN NOT bank_exists(batch.bank);
        FOR spelling IN
            SELECT id, entity_id AS entity, key FROM entity_aliases
            WHERE in_bank(bank_id, batch.bank) AND entity_id = ANY(batch.entities) AND from_text
        LOOP
            CONTINUE WHEN EXISTS (
                SELECT FROM unit_entities
                WHERE in_bank(bank_id, batch.bank) AND entity_id = spelling.entity AND key = spelling.key
            );
            DELETE FROM entity_aliases WHERE in_bank(bank_id, batch.bank) AND id = spelling.id;
        END LOOP;
        FOR spelling IN
            SELECT id AS entity, name, key FROM entities
            WHERE in_bank(bank_id, batch.bank) AND id = ANY(batch.entities) AND NOT renamed
        LOOP
            CONTINUE WHEN EXISTS (
                SELECT FROM unit_entities
                WHERE in_bank(bank_id, batch.bank) AND entity_id = spelling.entity
                  AND (name = spelling.name OR key = spelling.key)
            );
            SELECT name, key INTO used FROM unit_entities
            WHERE in_bank(bank_id, batch.bank) AND entity_id = spelling.entity LIMIT 1;
            CONTINUE WHEN NOT FOUND;
            IF EXISTS (SELECT FROM entities WHERE bank_id = batch.bank AND key = used.key) THEN
                used.key := used.key || ' #' || spelling.entity;
            END IF;
            UPDATE entities SET name = used.name, key = used.key WHERE in_bank(bank_id, batch.bank) AND id = spelling.entity;
        END LOOP;
    END LOOP;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION queue_relinks() RETURNS trigger
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    batch record;
    unit bigint;
BEGIN
    FOR batch IN
        SELECT bank_id AS bank, array_agg(DISTINCT from_unit_id) AS units FROM removed
        WHERE link_type <> 'caused_by' GROUP BY bank_id
    LOOP
        CONTINUE WHEN NOT bank_exists(batch.bank);
        FOR unit IN SELECT id FROM memory_units WHERE in_bank(bank_id, batch.bank) AND id = ANY(batch.units) LOOP
            INSERT INTO repairs (bank_id, unit_id) VALUES (batch.bank, unit) ON CONFLICT DO NOTHING;
        END LOOP;
    END LOOP;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION queue_timelines() RETURNS trigger
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    broken record;
BEGIN
    FOR broken IN SELECT DISTINCT bank_id AS bank, timeline FROM removed WHERE timeline IS NOT NULL LOOP
        CONTINUE WHEN NOT bank_exists(broken.bank);
        INSERT INTO repairs (bank_id, timeline) VALUES (broken.bank, broken.timeline);
    END LOOP;
    RETURN NULL;
END $$;

-- An agent often recalls with a user's very words, and then retains them. So a kept recall goes with a passage
-- when half of either's terms are the other's, or when they share a term that the bank no longer has.
-- The one join here is of the removed passages with arrays, and it is always a hash or a merge.
CREATE OR REPLACE FUNCTION drop_kept_recalls() RETURNS trigger
LANGUAGE plpgsql SET enable_seqscan = off SET enable_nestloop = off SET jit = off AS $$
DECLARE
    bank bigint;
    asked record;
    staying text[];
    resembling bigint[];
BEGIN
    FOR bank IN SELECT DISTINCT bank_id FROM removed WHERE origin = 'passage' LOOP
        CONTINUE WHEN NOT bank_exists(bank);
        SELECT array_agg(id) AS recalls, array_agg(size) AS sizes, array_agg(word) AS words INTO asked
        FROM (SELECT id, cardinality(terms) AS size, unnest(terms) AS word FROM kept_recalls WHERE bank_id = bank) kept;
        CONTINUE WHEN asked.recalls IS NULL;
        staying := ARRAY(SELECT term FROM terms WHERE bank_id = bank AND term = ANY(asked.words));
        resembling := ARRAY(
            SELECT question.recall
            FROM unnest(asked.recalls, asked.sizes, asked.words) AS question(recall, size, word)
            JOIN (
                SELECT id, length(search_vector) AS size, unnest(tsvector_to_array(search_vector)) AS word
                FROM removed WHERE bank_id = bank AND origin = 'passage'
            ) passage USING (word)
            GROUP BY question.recall, passage.id
            HAVING 2 * count(*) >= least(min(question.size), min(passage.size))
                OR bool_or(word NOT IN (SELECT unnest(staying)))
        );
        DELETE FROM kept_recalls WHERE in_bank(bank_id, bank) AND id = ANY(resembling);
    END LOOP;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER erase_llm_texts AFTER DELETE ON llm_request_sources REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION erase_llm_texts();
CREATE OR REPLACE TRIGGER drop_derived_units AFTER DELETE ON unit_sources REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION drop_derived_units();
CREATE OR REPLACE TRIGGER drop_mental_model_versions AFTER DELETE ON mental_model_sources REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION drop_mental_model_versions();
CREATE OR REPLACE TRIGGER drop_unused_spellings AFTER DELETE ON unit_entities REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION drop_unused_spellings();
CREATE OR REPLACE TRIGGER queue_relinks AFTER DELETE ON memory_links REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION queue_relinks();
CREATE OR REPLACE TRIGGER queue_timelines AFTER DELETE ON memory_units REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION queue_timelines();
-- Triggers fire in the order of their names, and this one must follow `removed`, which counts the terms.
CREATE OR REPLACE TRIGGER then_drop_kept_recalls AFTER DELETE ON memory_units REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION drop_kept_recalls();
