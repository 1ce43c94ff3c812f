from urllib.parse import quote

import pytest
from django.test import override_settings

from backstory.auth.keys import revoke
from backstory.models import ApiKey
from tests.support.routes import routes
from tests.support.tables import tables_holding

OPEN = {"/health", "/health/live", "/health/ready", "/version"}
SECRET_GETS = ("webhooks", "deliveries", "download/d")
OUTSIDERS_GET = {"/metrics": 403, "/v1/default/files/download/d": 404, "/v1/default/recall": 422}
READING_POSTS = ("/recall", "/preview", "reflect", "context", "checks/run")


@pytest.fixture
def bank(api):
    api.retain("Zebulon's secret.", document_id="d")
    yield api.bank
    assert api.get("documents/d")["original_text"] == "Zebulon's secret."


@pytest.mark.parametrize("key", [None, "wrong"])
def test_every_route_but_health_and_version_needs_a_key(api, bank, key):
    for method, path in [
        *routes(bank),
        ("GET", "/openapi.json"),
        ("POST", "/mcp/"),
        ("POST", f"/mcp/{bank}/"),
    ]:
        assert api.but(key=key).send(method, path, {}).status == (200 if path in OPEN else 401), (
            method,
            path,
        )


def test_no_route_answers_to_another_banks_key(api, bank):
    outsider = api.but(key=ApiKey.issue("outsider", banks=["other"]), bank="other")
    outsider.retain("Mine.")
    for method, path in routes(bank):
        reply = outsider.send(method, path, {})
        assert (
            reply.status == (403 if bank in path else OUTSIDERS_GET.get(path, 200))
            and "Zebulon" not in reply.text
        ), (method, path)
    assert [row["bank_id"] for row in outsider.get("/v1/default/banks")["banks"]] == ["other"]
    assert outsider.send("GET", f"/v1/default/banks/other%2F..%2F{quote(bank)}/stats").status == 403
    assert outsider.send("GET", f"memories/{api.memories()[0]['id']}").status == 404


def test_a_read_only_key_reads_and_nothing_else(api, bank):
    reader = api.but(key=ApiKey.issue("reader", read_only=True))
    for method, path in routes(bank):
        reads = not path.endswith(SECRET_GETS) if method == "GET" else path.endswith(READING_POSTS)
        assert (reader.send(method, path, {}).status == 403) != reads, (method, path)
    assert reader.found("secret") == ["Zebulon's secret."]


def test_a_key_is_stored_hashed_works_bare_and_can_be_revoked(api, bank):
    secret = ApiKey.issue("temporary")
    assert tables_holding(secret) == set()
    assert api.send("GET", "stats", headers={"Authorization": secret}).status == 200
    revoke(ApiKey.objects.filter(name="temporary"))
    assert api.but(key=secret).send("GET", "stats").status == 401


def test_no_auth_opens_the_api_but_not_the_pages_or_to_other_sites(api, bank):
    anyone = api.but(key=None)
    with override_settings(OPEN_API=True):
        assert anyone.found("secret")
        assert anyone.send("GET", "stats", headers={"Origin": api.url}).status == 200
        for origin in ("https://example.org", "null", "http://127.0.0.1:1"):
            assert anyone.send("DELETE", "", headers={"Origin": origin}).status == 403
        assert anyone.send("DELETE", "", headers={"Host": "example.org"}).status == 400
        assert {anyone.send("GET", page).status for page in ("/admin/", "/admin/memory/bank/", "/docs")} == {
            302
        }
