"""Each provider works from its address, model and key alone, and its failures name their cause."""

import base64
import json
from io import StringIO
from pathlib import Path

import numpy as np
import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from backstory.observability import trials
from memory.models import Bank
from memory.providers.embedding import embedder
from memory.providers.failures import without_quotes
from tests.support.client import work
from tests.support.providers import CHAT_SERVERS, behave_as, error
from tests.support.scripted import Raw, completion

TEXT = "Wilhelmina saw the heron at 4711 Quayside. 她住在杭州。"
FACTS = json.dumps({"facts": [{"text": "A heron was seen."}]})


@pytest.mark.parametrize("name", CHAT_SERVERS)
@pytest.mark.parametrize(
    "tuning", [{}, {"llm_json_mode": "json_schema", "llm_temperature": 0.2, "llm_max_output_tokens": 16000}]
)
def test_the_first_call_works_and_what_was_refused_is_not_sent_again(api, llm, configure, name, tuning):
    configure(**tuning)
    refused = behave_as(llm, CHAT_SERVERS[name])
    assert api.retain("One heron.")["warnings"] == []
    refused.clear()
    assert api.retain("Two otters.")["warnings"] == []
    assert (refused, len(api.memories("origin=fact"))) == ([], 2)
    assert [call["status"] for call in api.get("llm-requests")["items"]] == ["success"] * 2


def test_the_docs_have_a_row_for_each_server():
    page = (Path(__file__).parents[3] / "docs/providers.md").read_text()
    assert [name for name in CHAT_SERVERS if f"\n| {name} |" not in page] == []


def said(**message):
    return Raw(body={"choices": [{"message": message, "finish_reason": "stop"}]})


GEMINI_KEY = [{"error": {"code": 400, "message": "API key not valid.", "status": "INVALID_ARGUMENT"}}]
FLAGGED = {"reasons": ["violence"], "flagged_input": TEXT}
FAILURES = {  # the reply; the calls that it costs; the operation's status; and what it must say
    "OpenAI's quota": (error(429, "You exceeded it.", code="insufficient_quota"), 1, "failed", "no credit"),
    "OpenAI's refusal": (said(content=None, refusal=f"I cannot help: {TEXT}"), 1, "failed", "refused"),
    "OpenAI's filter": (completion("", "content_filter"), 1, "failed", "content filter"),
    "Azure's filter": (error(400, "It was filtered.", code="content_filter"), 1, "failed", "content filter"),
    "Azure's deployment": (
        error(404, "No such one.", code="DeploymentNotFound"),
        1,
        "failed",
        "DeploymentNot",
    ),
    "Anthropic's credit": (error(400, "Your credit balance is too low."), 1, "failed", "no credit"),
    "Anthropic's limit": (
        error(400, "You have reached your specified API usage limits."),
        1,
        "failed",
        "no credit",
    ),
    "Gemini's key": (Raw(400, iter([json.dumps(GEMINI_KEY)])), 1, "failed", "check the API key"),
    "OpenRouter's 200": (error(200, "Provider overloaded", code=502), 2, "pending", "Provider overloaded"),
    "OpenRouter's credit": (error(402, "Add credits.", code=402), 1, "failed", "no credit"),
    "OpenRouter's filter": (error(403, "Input flagged.", metadata=FLAGGED), 1, "failed", "content filter"),
    "DeepSeek's model": (error(400, "Model Not Exist"), 1, "failed", "the model's name"),
    "Qwen's filter": (
        error(400, "Not allowed.", code="data_inspection_failed"),
        1,
        "failed",
        "content filter",
    ),
    "Ollama's model": (error(404, 'model "x" not found, try pulling it first'), 1, "failed", "try pulling"),
    "vLLM's echo": (Raw(400, {"message": f"Field missing: {TEXT!a}"}), 2, "failed", "Field missing"),
    "llama.cpp's start": (error(503, "Loading model", code=503), 2, "pending", "Loading model"),
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_names_its_cause_and_none_of_the_text(api, llm, monkeypatch, name):
    monkeypatch.setattr("memory.providers.llm.SECOND_TRY_SECONDS", 0)
    reply, calls, status, cause = FAILURES[name]
    llm.script = lambda data: reply
    operation = api.retain_later(TEXT)
    work()
    ended = api.operation(operation)
    assert (len(llm.requests), ended["status"]) == (calls, status)
    assert cause in ended["error_message"]
    shown = json.dumps(ended, ensure_ascii=False) + api.get("llm-requests")["items"][0]["error"]
    assert [word for word in ("Wilhelmina", "heron", "Quayside", "杭", "u676d") if word in shown] == []


@given(
    st.lists(st.text("bcdfgñ杭州я", min_size=3), min_size=1),
    st.sampled_from([str, ascii, json.dumps, str.upper]),
)
def test_no_quoted_word_is_shown_however_it_was_escaped_or_cut(words, quote):
    text = "\n".join(words)
    shown = without_quotes(f"Mistake: {quote(text)} {text[:-1]}", text.casefold())
    assert shown.strip("…'\" ") == "Mistake:"


def test_a_reply_in_parts_is_read_without_its_thinking(api, llm):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": '{"facts": []}'}]}
    llm.script = lambda data: said(content=[thinking, {"type": "text", "text": FACTS}])
    api.retain(TEXT)
    assert ([one["text"] for one in api.memories()], len(llm.requests)) == (["A heron was seen."], 1)


def test_the_reply_is_constrained_in_whichever_way_the_server_takes(api, llm):
    api.retain("One heron.")
    assert llm.requests[-1]["response_format"]["type"] == "json_schema"
    refusal = (
        "1 validation error: ('body', 'response_format', 'type') Input should be 'text' or 'json_object'"
    )
    behave_as(
        llm, lambda request: request["response_format"]["type"] == "json_schema" and error(500, refusal)
    )
    assert api.retain("Two otters.")["warnings"] == []
    assert llm.requests[-1]["response_format"].keys() == {"type", "schema"}


def test_a_small_context_gets_a_lower_limit_on_the_reply(api, llm):
    refusal = (
        "This model's maximum context length is 4096 tokens (568 in the messages, {} in the completion)."
    )
    behave_as(
        llm,
        lambda request: request["max_tokens"] > 3500 and error(400, refusal.format(request["max_tokens"])),
    )
    assert api.retain("One heron.")["warnings"] == [] and llm.requests[-1]["max_tokens"] == 2048


def test_thoughts_that_are_only_in_the_total_count_as_output(api, llm):
    reply = completion(FACTS)
    reply.body["usage"] = {"prompt_tokens": 20, "completion_tokens": 424, "total_tokens": 1016}
    llm.script = lambda data: reply
    usage = api.retain(TEXT)["usage"]
    assert (usage["total_tokens"], usage["thoughts_tokens"]) == (1016, 572)


def gemini(endpoint, request):
    rows = [{"embedding": endpoint.vector(text)} for text in request["input"]]
    return Raw(body={"data": [row | ({"index": n} if n else {}) for n, row in enumerate(rows)][::-1]})


def dashscope(endpoint, request):
    too_many = "<400> Value error, batch size is invalid, it should not be larger than 10.: input.contents"
    return error(400, too_many, code="InvalidParameter") if len(request["input"]) > 10 else None


def voyage(endpoint, request):
    if request["encoding_format"] == "float":
        return Raw(400, {"detail": "Value 'float' supplied for argument 'encoding_format' is not valid"})
    packed = [base64.b64encode(np.float32(endpoint.vector(text))).decode() for text in request["input"]]
    return Raw(body={"data": [{"index": n, "embedding": one} for n, one in enumerate(packed)]})


def llama_cpp(endpoint, request):
    too_large = "input is too large to process. increase the physical batch size"
    return error(500, too_large, code=500) if max(map(len, request["input"])) > 200 else None


@pytest.mark.parametrize("server", [gemini, dashscope, voyage, llama_cpp])
def test_each_embedding_server_gives_every_text_its_own_vector(api, endpoint, server):
    behave_as(endpoint, lambda request: server(endpoint, request))
    notes = [f"Note {n} is about thing{n}." for n in range(40)]
    assert api.retain(*notes, "Ana: " + "heron " * 150)["warnings"] == []
    assert api.get("stats")["pending_embeddings"] == 0
    assert [api.hits("semantic", note)[0] for note in notes[:2]] == notes[:2]
    endpoint.requests.clear()
    embedder().passages(notes[:20])
    assert [len(request["input"]) for request in endpoint.requests] == (
        [10, 10] if server is dashscope else [20]
    )


def test_a_bank_keeps_its_prefixes_until_it_is_moved(api, endpoint, configure):
    def sent_for(action):
        endpoint.requests.clear()
        action()
        return {text for request in endpoint.requests for text in request["input"]}

    configure(embedding_query_prefix="query: ", embedding_passage_prefix="passage: ")
    assert "passage: One heron." in sent_for(lambda: api.retain("One heron."))
    assert "query: heron" in sent_for(lambda: api.recall("heron"))

    configure(embedding_query_prefix=None, embedding_passage_prefix="document: ")
    assert "passage: Two otters." in sent_for(lambda: api.retain("Two otters."))
    assert "query: heron" in sent_for(lambda: api.recall("heron"))
    assert "document: One heron." in sent_for(lambda: call_command("reembed", "--all", stdout=StringIO()))
    assert "heron" in sent_for(lambda: api.recall("heron"))


def test_a_local_model_takes_prefixes_too(database, configure):
    [prefixed] = embedder().queries(["query: heron"])
    configure(embedding_query_prefix="query: ")
    assert embedder().queries(["heron"])[0] == pytest.approx(prefixed)


def test_doctor_tries_an_extraction_with_no_bank_and_leaves_none(database, llm):
    llm.says({"text": "The user moved to Lisbon in March."}, {"text": "The user works in Lisbon as a nurse."})
    assert "extracted 2 fact(s)" in trials.try_extraction().detail
    llm.says()
    assert "facts were dropped" in trials.try_extraction().detail
    llm.script = lambda data: "Sure!"
    assert not trials.try_extraction().ok and not Bank.objects.exists()


def test_doctor_tries_a_batch_of_embeddings(database, endpoint):
    assert "32 vectors of 64" in trials.try_embeddings().detail
    behave_as(endpoint, lambda request: error(500, "Out of memory") if len(request["input"]) > 1 else None)
    assert "Out of memory" in trials.try_embeddings().detail
