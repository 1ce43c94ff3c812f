from datetime import timedelta

from django.utils import timezone

from backstory.dashboard.alerts import llm_lately
from memory.models import Bank, Document, LlmRequest, Operation
from tests.support.client import work
from tests.support.scripted import Raw, copy_passages

REFUSED = Raw(status=401, body={"error": {"message": "The key has expired"}})


def page_of(owner, api, kind):
    return owner.get(f"/banks/{api.bank}/operations/{Operation.objects.get(kind=kind).pk}/")


def test_a_cancelled_retain_says_what_is_stored(api, mind, owner):
    operation = api.retain_later(*({"content": f"Note {n}.", "document_id": str(n)} for n in range(3)))
    api.call("DELETE", f"operations/{operation}")
    document = owner.get(f"/banks/{api.bank}/documents/{Document.objects.earliest('pk').pk}/")
    assert "Not applied: 3." in document.text and not document.context["busy"]

    def cancel_meanwhile(data):
        api.send("DELETE", f"operations/{operation}")
        return copy_passages(data)

    mind.script = cancel_meanwhile
    api.call("POST", f"operations/{operation}/retry")
    work()
    page = page_of(owner, api, "batch_retain")
    assert page.context["outcome"].summary == "Documents stored: 3. Chunks that have no facts yet: 3."
    spent = 120 * len(mind.requests)
    assert page.context["tokens"] == api.operation(operation)["result_metadata"]["total_tokens"] == spent


def test_a_failure_shows_its_cause_wherever_the_work_was_awaited(api, mind, owner):
    api.learn("User: Ana lives in Porto.")
    mind.script = mind.answer = lambda data: REFUSED
    api.create("knowledge-base/pages", name="Home", source_query="Where does Ana live?")
    api.upload("files/retain", {"a.txt": b"Ben keeps bees."})
    work()
    node = owner.get(f"/banks/{api.bank}/knowledge/").context["roots"][0].node
    for path in (
        f"/banks/{api.bank}/documents/{Document.objects.latest('pk').pk}/",
        f"/banks/{api.bank}/knowledge/{node.pk}/",
        f"/admin/memory/mentalmodel/{node.model.pk}/change/",
    ):
        assert "The key has expired" in owner.get(path).text, path
    assert "Stored, but not finished" in owner.get(f"/banks/{api.bank}/retain/").text


def test_a_damaged_file_keeps_its_cause_and_its_alert_can_be_dismissed(api, owner):
    failed = api.finished(api.upload("files/retain", {"a.pdf": b"%PDF-1.4 and no more"}))
    assert api.send("POST", f"operations/{failed['id']}/retry").status == 409
    page = page_of(owner, api, "file_convert_retain")
    assert failed["error_message"][:20] in page.text and not page.context["outcome"].can_retry
    owner.post("/operations/", {"do": "dismiss-all"})
    assert "failures" not in [alert.part for alert in owner.get("/operations/").context["alerts"]]


def test_the_llm_is_ok_only_after_a_recent_answer(api, mind, owner):
    def state():
        found = llm_lately(Bank.objects.all())
        return found.state or ("ok" if found.ok else found.detail)

    def age():
        LlmRequest.objects.update(started_at=timezone.now() - timedelta(hours=2))

    api.configure()
    assert state() == "unknown"
    mind.script = lambda data: REFUSED
    api.send("POST", "health/llm")
    age()
    assert "key" in state()
    mind.script = lambda data: {}
    owner.post("/operations/", {"do": "test-llm"})
    assert state() == "ok"
    api.configure(llm_daily_token_cap=100)
    assert any("spent its tokens" in alert.detail for alert in owner.get("/operations/").context["alerts"])
    api.configure(llm_daily_token_cap=None)
    age()
    assert state() == "unknown"
    LlmRequest.objects.update(ended_at=None)
    assert "no answer" in state()


def test_spending_has_every_bank_and_outlives_a_deleted_one(api, mind, owner):
    mind.script = lambda data: {}
    for n in range(13):
        api.but(bank=f"b{n}").configure()
        api.but(bank=f"b{n}").call("POST", "health/llm")
    api.but(bank="b0").call("DELETE", "")
    dashboard, page = owner.get("/operations/"), owner.get("/operations/tokens/").context
    assert dashboard.context["spent_today"].tokens == page["total"].tokens == 13 * 120
    assert "And 3 more." in dashboard.text and len(page["page"]) == 13 and None in dict(page["page"])
    assert owner.get("/operations/tokens/", {"bank": "b12"}).context["total"].calls == 1
    assert (
        owner.get("/operations/tokens/", {"since": "2020-01-01", "until": "2020-02-01"})
        .context["total"]
        .calls
        == 0
    )


def test_every_kind_of_operation_has_a_page(api, bank, owner):
    api.imported(api.exported("transfer/export?document_id=zh"), "target_bank_id=copy")
    for path in ("clone?target_bank_id=twin", "document-transfer/export?document_id=zh", "reprocess"):
        api.finished(api.send("POST", path))
    operations = Operation.objects.distinct("kind")
    for one in operations:
        assert "It is done." in owner.get(f"/admin/memory/operation/{one.pk}/change/", follow=True).text
    assert len(operations) >= 7 and owner.get("/operations/").status_code == 200
