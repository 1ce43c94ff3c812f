"""F8: a bank moves from the real 384-wide model to a scripted one that is 1024 wide."""

import pytest
from django.conf import settings
from django.core.management import CommandError

from memory.models import Bank, NextEmbedding
from memory.units import vectors
from tests.support.client import work
from tests.support.processes import command
from tests.support.scripted import Raw
from tests.support.tables import rows
from tests.support.texts import sentences

BEES = "Ana keeps bees."


@pytest.fixture
def moving(api, mind, request, configure, monkeypatch):
    monkeypatch.setattr(vectors, "LARGE_BANK", 100)
    api.configure(retain_extraction_mode="chunks")
    api.learn(BEES, *sentences(199), document_id="a")
    assert Bank.objects.get().has_vector_index
    configure(previous_embedding_model=settings.BACKSTORY.embedding_model)
    (endpoint := request.getfixturevalue("endpoint")).width = 1024
    return endpoint


def widths():
    return {width for (width,) in rows("SELECT vector_dims(vector) FROM embeddings")}


def fail_after(endpoint, batches):
    respond = endpoint.respond

    def failing(request):
        done = sum(len(sent["input"]) > 20 for sent in endpoint.requests)
        return Raw(503) if done > batches else respond(request)

    endpoint.respond = failing
    return lambda: setattr(endpoint, "respond", respond)


def test_a_move_resumes_calls_no_llm_and_recall_works_throughout(api, moving, mind):
    recover = fail_after(moving, batches=2)
    with pytest.raises(CommandError, match="503"):
        command("reembed", "--bank", api.bank)
    done = NextEmbedding.objects.count()
    assert 0 < done < 200 and widths() == {384}
    assert api.hits("semantic", "Who makes honey?")[0] == BEES

    api.retain("Ben plays the oboe.")
    api.call("PATCH", f"memories/{api.memory(BEES, 'passage')['id']}", {"text": "Ana keeps wasps."})
    recover()
    moving.requests.clear()
    assert "to remote-model" in command("reembed", "--all")
    work()
    assert sum("room" in text for sent in moving.requests for text in sent["input"]) == 200 - done
    assert widths() == {1024} and not NextEmbedding.objects.exists() and mind.requests == []
    assert Bank.objects.get().has_vector_index
    assert api.hits("semantic", "keeps wasps")[0] == "Ana keeps wasps."
    assert api.hits("semantic", "plays the oboe")[0] == "Ben plays the oboe."
    assert "already" in command("reembed", "--bank", api.bank)


def test_without_the_old_model_recall_uses_the_other_arms_until_the_move_ends(api, moving, configure):
    configure(previous_embedding_model="")
    reply = api.recall("bees")
    assert reply["results"][0]["text"] == BEES and "backstory reembed" in reply["warnings"][0]
    command("reembed", "--bank", api.bank)
    assert api.found("bees")[0] == BEES
