import pytest

from backstory.hosting import upkeep
from tests.support.client import work
from tests.support.scripted import Raw


def test_a_remote_endpoint_gives_the_vectors(api, endpoint):
    api.retain("The heron came back.", "Invoices are due.")
    assert api.hits("semantic", "the heron came")[0] == "The heron came back."
    assert {(request["model"], request["encoding_format"]) for request in endpoint.requests} == {
        ("remote-model", "float")
    }


@pytest.mark.parametrize(
    "failure",
    [
        Raw(503),
        Raw(body={"data": []}),
        Raw(body=iter(["<html>"])),
        Raw(body={"data": [{"index": 0, "embedding": [0, 0]}]}),
    ],
)
def test_without_embeddings_text_is_kept_found_and_embedded_later(api, endpoint, failure):
    api.retain("Invoices are due.")
    endpoint.failure = failure
    assert "embedded later" in api.retain("The heron came back.")["warnings"][0]
    reply = api.recall("heron")
    assert (
        reply["results"][0]["text"] == "The heron came back."
        and "semantic stage was skipped" in reply["warnings"][0]
    )
    health = api.get("/health")
    assert health["status"] == "degraded" and "embeddings" in health["degraded"]

    endpoint.failure = None
    work()
    assert api.hits("semantic", "the heron came")[0] == "The heron came back."
    assert "embeddings" not in api.get("/health")["degraded"]


def test_an_outage_longer_than_every_retry_is_caught_up_by_upkeep(api, endpoint):
    endpoint.failure = Raw(503)
    api.retain("The heron came back.")
    for _ in range(8):
        work(skip_waits=True)
        upkeep.run()
    assert api.get("stats")["operations_by_status"] == {"failed": 1}
    endpoint.failure = None
    upkeep.run()
    work()
    assert api.get("stats")["pending_embeddings"] == 0


def test_vectors_of_two_models_are_never_mixed(api, endpoint, configure):
    api.retain("The heron came back.")
    endpoint.width = 32
    assert "64 dimensions" in api.recall("heron")["warnings"][0]
    endpoint.width = 64
    configure(embedding_model="another-model")
    assert "remote-model" in api.retain("The otter left.")["warnings"][0]
    assert "remote-model" in api.recall("heron")["warnings"][0]


def test_a_text_too_long_for_the_endpoint_holds_back_no_other(api, endpoint):
    answer = endpoint.respond
    endpoint.respond = lambda request: Raw(400) if max(map(len, request["input"])) > 200 else answer(request)
    assert api.retain("Ana: " + "heron " * 150, "Short.")["warnings"] == []
    assert api.get("stats")["pending_embeddings"] == 0
