-- Takes the operation that has been due longest in a bank.
UPDATE operations
SET status = 'processing', lease = %(token)s, due_at = now() + %(lease)s,
    retry_count = retry_count + (attempts > 0)::int, attempts = attempts + 1,
    asked_again = false, claimed_at = now(), updated_at = now()
WHERE same_bank(bank_id, %(bank)s) AND id = (
    SELECT id FROM operations
    WHERE bank_id = %(bank)s AND status IN ('pending', 'processing') AND due_at <= now()
      AND coalesce(queue = ANY(%(queues)s::text[]), true)
    ORDER BY due_at
    LIMIT 1
    FOR NO KEY UPDATE SKIP LOCKED
)
RETURNING *
