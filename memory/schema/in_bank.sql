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
