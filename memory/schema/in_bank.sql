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

-- While a bank is deleted, all of its rows go, and there is nothing to count or repair.
CREATE OR REPLACE FUNCTION bank_exists(bank bigint) RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    RETURN EXISTS (SELECT FROM banks WHERE id = bank);
END $$;

-- Citus lets an UPDATE pass a column only to an immutable function, and `convert_to` is not declared as one.
CREATE OR REPLACE FUNCTION text_sha256(content text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN encode(sha256(convert_to(content, 'UTF8')), 'hex');
