-- The first and last position of the user's latest message, at or before `unit`.
SELECT ARRAY[coalesce((
    SELECT position + 1 FROM memory_units
    WHERE same_bank(bank_id, %(bank)s) AND document_id = unit.document_id
      AND position BETWEEN spoken.position - 12 AND spoken.position
      AND origin = 'passage' AND role <> 'user'
    ORDER BY position DESC LIMIT 1
), greatest(spoken.position - 12, 0)), spoken.position]
FROM memory_units spoken
WHERE same_bank(bank_id, %(bank)s) AND document_id = unit.document_id
  AND position BETWEEN unit.position - 60 AND unit.position AND role = 'user'
ORDER BY position DESC LIMIT 1
