import hashlib
from datetime import timedelta

from django.utils import timezone

from backstory.hosting import retention
from backstory.models import ApiKey
from memory.models import AuditEntry
from tests.support.tables import tables_holding


def entries(api, query=""):
    return api.get(f"audit-logs?{query}")["items"][::-1]


def test_writes_recalls_and_refusals_are_logged_with_their_key(api):
    api.retain("One.")
    reader = api.but(key=ApiKey.issue("reader", read_only=True))
    reader.recall("one")
    reader.send("DELETE", "memories")
    reader.get("stats")
    api.but(key="wrong").send("DELETE", "memories")
    assert [(row["action"], row["metadata"]["key"], row["metadata"]["status"]) for row in entries(api)] == [
        ("retain", "BACKSTORY_API_KEY", 200),
        ("recall", reader.key[:12], 200),
        ("clear_memories", reader.key[:12], 403),
    ]
    assert len(entries(api, "action=recall&transport=http")) == 1
    assert entries(api, "end_date=2020-01-01T00:00:00Z") == []
    assert api.get("audit-logs/stats?action=retain")["buckets"][0]["total"] == 1


def test_the_log_holds_no_text_and_tells_a_dry_run_from_a_delete(api):
    api.retain("Ana went to Zanzibar.", document_id="zanzibar")
    api.recall("Zanzibar")
    for query in ("?dry_run=True", ""):
        api.call("DELETE", f"documents/zanzibar{query}")
    assert tables_holding("zanzibar") == set()
    tried, done = (row["metadata"] for row in entries(api, "action=delete_document"))
    assert tried["dry_run"] and "dry_run" not in done
    assert done["document_id_sha256"] == hashlib.sha256(b"zanzibar").hexdigest()


def test_a_download_is_logged(api):
    api.retain("One.")
    api.exported()
    assert [row["action"] for row in entries(api)] == ["retain", "export_bank_transfer", "download_file"]


def test_the_log_can_be_turned_off_and_expires(api, configure):
    api.retain("One.")
    AuditEntry.objects.update(started_at=timezone.now() - timedelta(days=91))
    retention.run()
    api.configure(audit_log_enabled=False)
    api.retain("Two.")
    configure(audit_log_days=0)
    api.configure(audit_log_enabled=True)
    api.retain("Three.")
    assert [row["action"] for row in entries(api)] == ["update_bank_config"]
