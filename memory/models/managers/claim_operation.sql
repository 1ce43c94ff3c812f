-- Takes the operation that has been due longest in the bank that was served longest ago, so that one
-- bank's backlog cannot starve another. A processing operation is due when its lease has ended.
WITH heads AS (
    SELECT bank_id,
           (SELECT max(claimed_at) FROM operations served WHERE served.bank_id = due.bank_id) AS served_at
    FROM operations due
    WHERE status IN ('pending', 'processing') AND due_at <= now()
      AND coalesce(queue = ANY(%(queues)s::text[]), true) AND bank_id <> ALL(%(skipped)s::bigint[])
    GROUP BY bank_id
    ORDER BY served_at NULLS FIRST, min(due_at)
), chosen AS (
    SELECT oldest.id
    FROM heads, LATERAL (
        SELECT id FROM operations
        WHERE bank_id = heads.bank_id AND status IN ('pending', 'processing') AND due_at <= now()
          AND coalesce(queue = ANY(%(queues)s::text[]), true)
        ORDER BY due_at
        LIMIT 1
        FOR NO KEY UPDATE SKIP LOCKED
    ) oldest
    LIMIT 1
)
UPDATE operations
SET status = 'processing', lease = gen_random_uuid(), due_at = now() + %(lease)s,
    retry_count = retry_count + (attempts > 0)::int, attempts = attempts + 1,
    asked_again = false, claimed_at = now(), updated_at = now()
WHERE id = (SELECT id FROM chosen)
RETURNING *
