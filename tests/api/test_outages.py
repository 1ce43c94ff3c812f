"""What a client is told when the database fails in the middle of its request."""

import pytest
from django.db import connection

from memory.forgetting import delete


@pytest.mark.parametrize(
    ("code", "message", "status"),
    [
        ("admin_shutdown", "terminating connection", 503),
        ("read_only_sql_transaction", "cannot execute DELETE in a read-only transaction", 503),
        ("internal_error", "postmaster was shut down, exiting", 503),
        ("internal_error", "failure on connection marked as essential: 10.0.0.5:5432", 503),
        ("internal_error", "unrecognized node type", 500),
    ],
)
def test_only_an_outage_is_worth_trying_again(api, monkeypatch, code, message, status):
    def fail(bank):
        connection.cursor().execute(f"DO $$ BEGIN RAISE {code} USING MESSAGE = '{message}'; END $$")

    api.retain("The heron came back.", document_id="heron")
    with monkeypatch.context() as patch:
        patch.setattr(delete, "drop_exports", fail)
        reply = api.send("DELETE", "documents/heron")
    assert (reply.status, "Retry-After" in reply.headers) == (status, status == 503)
    assert api.found("heron") == ["The heron came back."]
    assert api.send("DELETE", "documents/heron").status == 200
