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
