-- What a distributed database has besides its shards. It takes the place of two functions of in_bank.sql.

-- Triggers run on the workers, and Citus must route their statements there too.
CREATE OR REPLACE FUNCTION in_bank(row_bank bigint, bank bigint) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN row_bank = bank;

-- The answer never changes on one node, so the planner may work it out in advance.
CREATE OR REPLACE FUNCTION is_coordinator() RETURNS boolean LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN citus_is_coordinator();
END $$;

-- The coordinator sees a comparison and routes by it. A worker sees nothing, and plans as plain PostgreSQL does.
CREATE OR REPLACE FUNCTION same_bank(row_bank bigint, bank bigint) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN NOT is_coordinator() OR row_bank = bank;

-- Citus refuses ON DELETE SET NULL in a key that includes the bank. The arguments are a table and its column.
CREATE OR REPLACE FUNCTION empty_references() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    batch record;
BEGIN
    FOR batch IN SELECT bank_id AS bank, array_agg(id) AS keys FROM removed GROUP BY bank_id LOOP
        EXECUTE format('UPDATE %I SET %2$I = NULL WHERE bank_id = $1 AND %2$I = ANY($2)', TG_ARGV[0], TG_ARGV[1])
        USING batch.bank, batch.keys;
    END LOOP;
    RETURN NULL;
END $$;
