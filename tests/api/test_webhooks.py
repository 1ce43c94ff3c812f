"""Names are resolved by a table here, and the only server that is ever called is the test's own."""

import hmac
import socket
import threading
from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from backstory.hosting import retention
from backstory.models import ApiKey
from memory.models import Operation
from memory.webhooks import guard
from tests.support.client import work
from tests.support.receiver import Receiver
from tests.support.tables import tables_holding


@pytest.fixture(autouse=True)
def names(monkeypatch):
    table = {"127.0.0.1": ["127.0.0.1"], "hooks.test": ["127.0.0.1"]}

    def resolve(host, port):
        if host not in table:
            raise socket.gaierror
        return table[host]

    monkeypatch.setattr(guard, "resolve", resolve)
    return table


@pytest.fixture
def receiver(configure):
    configure(webhook_allowed_hosts="127.0.0.1")
    with Receiver() as server:
        yield server


def add(api, url, **fields):
    reply = api.send("POST", "webhooks", {"url": url, "event_types": ["retain.completed"], **fields})
    assert reply.status == 201, reply.text
    return f"webhooks/{reply.json['id']}"


def last(api, webhook):
    return api.get(f"{webhook}/deliveries")["items"][0]


def test_a_retain_is_announced_and_signed_as_hindsight_signs(api, receiver):
    config = {"headers": {"X-Token": "t", "X-Hindsight-Event": "forged"}, "params": {"a": "b c"}}
    add(api, f"{receiver.url}/in?x=1", secret="sécret", http_config=config)
    operation = api.retain_later("Ana keeps bees.", document_id="a", tags=["t"])
    work()
    [call], [event] = receiver.calls, receiver.events
    assert (event["operation_id"], event["status"], event["bank_id"]) == (operation, "completed", api.bank)
    assert event["data"] == {"document_id": "a", "tags": ["t"], "memory_unit_count": 1}
    assert (call.path, call.headers["X-Token"]) == ("/in?x=1&a=b+c", "t")
    assert call.headers.get_all("X-Hindsight-Event") == ["retain.completed"]

    def signed(data):
        return hmac.new("sécret".encode(), data, "sha256").hexdigest()

    assert (
        call.headers["X-Hindsight-Signature"]
        == call.headers["X-Hub-Signature-256"]
        == f"sha256={signed(call.body)}"
    )
    time, signature = call.headers["X-Hindsight-Signature-V2"].removeprefix("t=").split(",v1=")
    assert signature == signed(f"{time}.".encode() + call.body)


def test_only_the_events_asked_for_are_sent(api, receiver, mind):
    api.send("POST", "webhooks", {"url": receiver.url})
    add(api, receiver.url, enabled=False)
    add(api.but(bank="other"), receiver.url)
    api.learn("Ana lives in Porto.")
    [event] = receiver.events
    assert (event["event"], event["data"]["observations_created"]) == ("consolidation.completed", 1)


def test_a_null_secret_turns_signing_off(api, receiver):
    api.call("PATCH", add(api, receiver.url, secret="s"), {"secret": None})
    api.learn("One.")
    assert "X-Hindsight-Signature" not in receiver.calls[0].headers


def test_a_failing_receiver_is_tried_six_times_ever_later_and_can_be_retried(api, receiver):
    webhook, receiver.answer = add(api, receiver.url), lambda call: (500, {}, {})
    api.retain("One.")
    waits = []
    for _ in range(5):
        work(skip_waits=True)
        times = [
            datetime.fromisoformat(last(api, webhook)[name]) for name in ("next_retry_at", "last_attempt_at")
        ]
        waits.append(times[0] - times[1])
    assert waits == sorted(waits) and waits[-1] >= timedelta(hours=5)
    work(skip_waits=True)
    failed = last(api, webhook)
    assert (failed["status"], failed["attempts"], failed["last_response_status"]) == ("failed", 6, 500)
    assert (
        "answered 500" in failed["last_error"] and len({event["event_id"] for event in receiver.events}) == 1
    )

    receiver.answer = lambda call: (204, b"", {})
    api.call("POST", f"operations/{failed['id']}/retry")
    work()
    assert last(api, webhook)["status"] == "completed"


def test_a_receiver_that_hangs_does_not_hold_up_other_work(api, receiver):
    released = threading.Event()
    receiver.answer = lambda call: (released.wait() and 200, b"", {})
    webhook = add(api, receiver.url, http_config={"timeout_seconds": 1})
    api.retain(*({"content": "One.", "document_id": name} for name in "abc"))
    api.call("PATCH", webhook, {"event_types": ["consolidation.completed"]})
    later = api.retain_later("Two.")
    work()
    released.set()
    deliveries = api.get(f"{webhook}/deliveries")["items"]
    assert [row["attempts"] > 0 for row in deliveries] == [False, False, True]
    assert "in time" in deliveries[-1]["last_error"] and api.operation(later)["status"] == "completed"


def test_a_redirect_is_not_followed(api, receiver):
    webhook = add(api, f"{receiver.url}/first")
    receiver.answer = lambda call: (307, {}, {"Location": f"{receiver.url}/second"})
    api.learn("One.")
    assert [call.path for call in receiver.calls] == ["/first"]
    assert "redirect is not followed" in last(api, webhook)["last_error"]


def test_a_name_is_judged_by_the_address_that_it_has_when_it_is_called(api, configure):
    with Receiver() as receiver:
        webhook = add(api, f"http://hooks.test:{receiver.port}")
        api.learn("One.")
        assert receiver.calls == [] and "BACKSTORY_WEBHOOK_ALLOWED_HOSTS" in last(api, webhook)["last_error"]
        for allowed in ("hooks.test", "other.test, 127.0.0.0/8"):
            configure(webhook_allowed_hosts=allowed)
            api.learn("Two.")
    assert [call.headers["Host"] for call in receiver.calls] == [f"hooks.test:{receiver.port}"] * 2


def test_a_name_that_does_not_resolve_is_tried_again(api):
    webhook = add(api, "https://unknown.test/in")
    api.learn("One.")
    assert (
        last(api, webhook)["status"] == "pending" and "cannot be resolved" in last(api, webhook)["last_error"]
    )


@pytest.mark.parametrize(
    "address",
    [
        "10.1.2.3",
        "172.16.0.9",
        "192.168.1.1",
        "100.64.0.1",
        "169.254.0.7",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fd00::1",
        "fe80::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
    ],
)
def test_these_addresses_are_not_public(address):
    assert not guard.is_allowed("hooks.test", address)


def test_a_public_address_is_allowed():
    assert guard.is_allowed("hooks.test", "93.184.215.14")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"url": "http://127.0.0.1/in"}, "private or loopback"),
        ({"url": "http://localhost/in"}, "private or loopback"),
        ({"url": "ftp://hooks.test"}, "http or https"),
        ({"url": "http://hooks.test:99999"}, "port"),
        ({"url": "http://me:pw@hooks.test"}, "credentials"),
        ({"url": "http://hooks.test", "event_types": ["retain.done"]}, "not a valid choice"),
        ({"url": "http://hooks.test", "http_config": {"headers": {"A": "b\r\nC: d"}}}, "headers"),
    ],
)
def test_a_bad_webhook_is_refused(api, fields, cause):
    reply = api.send("POST", "webhooks", fields)
    assert reply.status == 422 and cause in reply.text


def test_a_read_only_key_cannot_see_webhooks(api, receiver):
    webhook = add(api, receiver.url, http_config={"headers": {"Authorization": "theirs"}})
    reader = api.but(key=ApiKey.issue("reader", read_only=True))
    assert [reader.send("GET", path).status for path in ("webhooks", f"{webhook}/deliveries")] == [403, 403]


def test_deliveries_are_paged_and_expire(api, receiver):
    webhook = add(api, receiver.url)
    api.learn(*({"content": "One.", "document_id": name} for name in "abc"))
    first = api.get(f"{webhook}/deliveries?limit=2")
    second = api.get(f"{webhook}/deliveries?limit=2&cursor={first['next_cursor']}")
    assert len({row["id"] for row in first["items"] + second["items"]}) == 3 and second["next_cursor"] is None
    Operation.objects.update(completed_at=timezone.now() - timedelta(days=31))
    retention.run()
    assert api.get(f"{webhook}/deliveries")["items"] == []


def test_a_delivery_goes_with_its_document_or_its_webhook(api, receiver):
    webhook = add(api, receiver.url)
    api.retain("One.", document_id="zanzibar", tags=["zanzibar"])
    api.call("DELETE", "documents/zanzibar")
    assert tables_holding("zanzibar") == set()
    api.retain("Two.")
    api.call("DELETE", webhook)
    work()
    assert receiver.calls == []
