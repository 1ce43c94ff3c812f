-- Whether anything rules out a direct retain to documents with these ids, whoever owns them.
SELECT EXISTS (
    SELECT FROM webhooks WHERE bank_id = %(bank)s AND enabled AND %(event)s = ANY(event_types)
) OR EXISTS (
    SELECT FROM documents
    WHERE bank_id = %(bank)s AND external_id = ANY(%(documents)s::text[]) AND (
        version > 0 AND external_id = ANY(%(replaced)s::text[])
        OR EXISTS (
            SELECT FROM document_items
            WHERE same_bank(bank_id, %(bank)s) AND document_id = documents.id AND operation_id IS NOT NULL
        )
        OR EXISTS (SELECT FROM erasures WHERE same_bank(bank_id, %(bank)s) AND document_id = documents.id)
    )
) AS needs_operation
