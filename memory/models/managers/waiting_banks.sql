-- The banks that have an operation due, the one that was served longest ago first, so that one bank's
-- backlog cannot starve another. A processing operation is due when its lease has ended.
SELECT bank_id FROM (
    SELECT bank_id, min(due_at) AS due_since FROM operations
    WHERE status IN ('pending', 'processing') AND due_at <= now()
      AND coalesce(queue = ANY(%(queues)s::text[]), true) AND bank_id <> ALL(%(skipped)s::bigint[])
    GROUP BY bank_id
) due
ORDER BY (SELECT max(claimed_at) FROM operations WHERE bank_id = due.bank_id) NULLS FIRST, due_since
LIMIT 100
