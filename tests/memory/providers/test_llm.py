import json
import threading
import time
from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from memory.extraction.pipeline import MAX_FAILURES_IN_A_ROW
from memory.models import LlmPause
from memory.operations.runner import BACK_OFF_SECONDS, MAX_ATTEMPTS
from tests.support.client import work
from tests.support.scripted import Raw, completion, restate

MARKS = "Use ```json and <think>x</think> as they are."
REPLY = json.dumps({"facts": [{"text": MARKS}]})


def calls(api):
    return api.get("llm-requests?limit=1000")["items"][::-1]


def seconds_until_retry(operation):
    return (datetime.fromisoformat(operation["next_retry_at"]) - timezone.now()) / timedelta(seconds=1)


def test_junk_for_one_chunk_is_named_and_only_it_is_retried(api, llm):
    llm.script = lambda data: "{junk" if "Two" in data["passages"][0]["text"] else restate(data)
    operation = api.retain_later("One heron.", "Two otters.", "Three voles.", document_id="d")
    work()
    failed = api.operation(operation)
    assert failed["status"] == "failed" and f"{api.bank}_d_1" in failed["error_message"]
    assert failed["result_metadata"]["failed_chunks"] == [
        {"chunk_id": f"{api.bank}_d_1", "error": "The LLM's reply is not valid JSON"}
    ]
    assert api.found("otters")[0] == "Two otters."

    llm.script, llm.requests[:] = restate, []
    api.call("POST", f"operations/{operation}/retry")
    work()
    done = api.operation(operation)
    assert (done["status"], done["error_message"], done["result_metadata"]["extraction_errors_count"]) == (
        "completed",
        None,
        0,
    )
    assert llm.passages == ["Two otters."]
    assert len(api.memories("origin=fact")) == 3


def test_a_cut_off_reply_splits_the_input(api, llm):
    llm.script = lambda data: (
        restate(data) if len(data["passages"]) <= 2 else completion('{"facts": [', "length")
    )
    assert api.retain("A: one\nB: two\nA: three\nB: four")["usage"]["total_tokens"] == 3 * 120
    assert [len(data["passages"]) for data in llm.data] == [4, 2, 2]
    assert len(api.memories("origin=fact")) == 4
    assert [call["status"] for call in calls(api)] == ["error", "success", "success"]


def test_an_input_too_long_for_the_model_is_split_too(api, llm):
    too_long = Raw(400, {"error": {"message": "the request exceeds the available context size"}})
    llm.script = lambda data: restate(data) if len(data["passages"]) == 1 else too_long
    assert api.retain("A: one\nB: two")["warnings"] == []
    assert len(api.memories("origin=fact")) == 2


def test_a_reply_that_is_always_cut_off_costs_a_few_calls(api, llm):
    llm.script = lambda data: completion("", "length")
    assert "cut off" in api.retain("\n".join(f"A: line {n}" for n in range(64)))["warnings"][0]
    assert len(llm.requests) == 4


@pytest.mark.parametrize(
    "said", ["", "   \n", "<think>hm</think>", "{}", '{"facts": "none"}', '{"facts": [{}]}', "[]", "No."]
)
def test_a_blank_or_shapeless_reply_is_a_failure_and_not_no_facts(api, llm, said):
    llm.script = lambda data: said
    reply = api.retain("The heron came back.")
    assert reply["warnings"] and api.operation(reply["operation_id"])["status"] == "failed"
    assert [(call["status"], call["total_tokens"]) for call in calls(api)] == [("error", 120)] * 2
    assert api.found("heron") == ["The heron came back."]


@pytest.mark.parametrize(
    "said",
    [
        REPLY,
        f"```json\n{REPLY}\n```",
        f'<think>Maybe {{"facts": []}}?</think>\n{REPLY}',
        f"<think>hm</think>```\n{REPLY}\n```",
        f"Here you are: {REPLY} Anything else?",
    ],
)
def test_wrappings_are_read_past_and_marks_in_strings_stay(api, unchecked, llm, said):
    llm.script = lambda data: said
    api.retain("a note")
    assert [memory["text"] for memory in api.memories()] == [MARKS]


def test_characters_that_cannot_be_stored_do_not_fail_a_reply(api, llm):
    llm.says({"text": "a\x00b\ud800c"})
    api.retain("a note")
    assert [memory["text"] for memory in api.memories()] == ["a\ufffdb\ufffdc"]


@pytest.mark.parametrize("status", [503, 429])
def test_an_llm_that_always_fails_gets_a_bounded_number_of_calls(api, llm, monkeypatch, status):
    monkeypatch.setattr("memory.providers.llm.SECOND_TRY_SECONDS", 0)
    llm.script = lambda data: Raw(status, {"error": {"message": f"no room for {data}"}})
    operation = api.retain_later("The heron came back.")
    work()
    waiting = api.operation(operation)
    assert waiting["status"] == "pending" and str(status) in waiting["error_message"]
    each_time = len(llm.requests)
    attempts_in_a_minute = 1 + sum(sum(BACK_OFF_SECONDS[: n + 1]) <= 60 for n in range(len(BACK_OFF_SECONDS)))
    assert each_time * attempts_in_a_minute <= 10
    for _ in range(MAX_ATTEMPTS + 2):
        work(skip_waits=True)
    failed = api.operation(operation)
    assert (
        failed["status"] == "failed"
        and str(status) in failed["error_message"]
        and "heron" not in json.dumps(failed)
    )
    assert len(calls(api)) == len(llm.requests) == each_time * MAX_ATTEMPTS
    assert api.found("heron") == ["The heron came back."]


def test_retry_after_holds_back_every_bank(api, llm):
    llm.script = lambda data: Raw(429, headers={"Retry-After": "900"})
    first, other = api.retain_later("One."), api.but(bank="other")
    work()
    second = other.retain_later("Two.")
    work()
    assert len(llm.requests) == 1
    assert (
        seconds_until_retry(api.operation(first)) > 800 and seconds_until_retry(other.operation(second)) > 800
    )


def test_a_sync_retain_hands_a_waiting_extraction_to_the_workers(api, llm):
    llm.script = lambda data: Raw(500)
    reply = api.retain("The heron came back.")
    assert "500" in reply["warnings"][0]
    llm.script = restate
    work(skip_waits=True)
    assert api.operation(reply["operation_id"])["status"] == "completed"
    assert [memory["text"] for memory in api.memories()] == ["Fact: The heron came back."]


def test_a_wrong_key_fails_at_once_and_says_so(api, llm):
    llm.script = lambda data: Raw(401)
    reply = api.retain("a note")
    assert (len(llm.requests), api.operation(reply["operation_id"])["status"]) == (1, "failed")
    assert "check the API key" in reply["warnings"][0]
    assert {row["status"] for row in api.call("POST", "health/llm")["operations"]} == {"auth_failed"}


def test_a_model_that_only_talks_nonsense_is_not_sent_the_whole_document(api, llm):
    llm.script = lambda data: "nonsense"
    assert "in a row" in api.retain(*(f"Note {n}." for n in range(60)))["warnings"][0]
    assert len(set(llm.passages)) <= MAX_FAILURES_IN_A_ROW + 4


def test_a_server_that_trickles_bytes_times_out(api, llm, configure):
    def trickle():
        for _ in range(600):
            yield "\n"
            time.sleep(0.05)

    configure(llm_timeout=0.3)
    llm.script = lambda data: Raw(body=trickle())
    assert "did not answer in time" in api.retain("a note")["warnings"][0]


def test_calls_run_together_up_to_the_limit(api, llm, configure):
    configure(llm_concurrency=3)
    together, inside, most = threading.Barrier(3), [], []

    def script(data):
        inside.append(data)
        most.append(len(inside))
        together.wait(30)
        inside.remove(data)
        return restate(data)

    llm.script = script
    assert api.retain(*(f"Note {n}." for n in range(9)))["warnings"] == []
    assert max(most) == 3


def test_past_the_daily_cap_extraction_waits_and_says_why(api, llm):
    api.configure(llm_daily_token_cap=100)
    api.retain("One heron.", document_id="d")
    api.call("DELETE", "documents/d")  # which does not give the tokens back
    reply = api.retain("Two otters.")
    waiting = api.operation(reply["operation_id"])
    assert waiting["status"] == "pending" and "120 of its 100" in waiting["error_message"]
    assert (len(llm.requests), api.found("otters")) == (1, ["Two otters."])
    api.configure(llm_daily_token_cap=None)
    work(skip_waits=True)
    assert api.operation(reply["operation_id"])["status"] == "completed"


def test_calls_are_listed_with_their_documents_and_summed(api, llm):
    operation = api.retain_later(
        {"content": "One.", "document_id": "a"}, {"content": "Two.", "document_id": "b"}
    )
    work()
    [call] = api.get("llm-requests?document_id=b")["items"]
    assert (call["trace_id"], call["model"], call["metadata"]) == (
        operation,
        "scripted",
        {"document_ids": ["b"]},
    )
    assert "Two." in call["input"][1]["content"] and "Fact: Two." in call["output"]
    [bucket] = api.get("llm-requests/stats?period=1d")["buckets"]
    assert (bucket["statuses"], bucket["tokens"]["total"]) == ({"success": 2}, 240)


def test_the_settings_for_each_kind_of_server_reach_the_wire(api, llm, configure, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "not-for-this-server")
    api.retain("One.")
    configure(
        llm_json_mode="json_schema",
        llm_token_parameter="max_completion_tokens",
        llm_temperature=0.2,
        llm_extra_body={"top_k": 5},
    )
    api.retain("Two.")
    plain, tuned = llm.requests
    assert plain.keys() == {"model", "messages", "max_tokens", "response_format"}
    assert (tuned["max_completion_tokens"], tuned["temperature"], tuned["top_k"]) == (4096, 0.2, 5)
    assert tuned["response_format"]["json_schema"]["schema"]["required"] == ["facts"]
    assert (llm.headers[0]["Authorization"], llm.headers[0]["OpenAI-Organization"]) == (
        "Bearer llm-secret",
        None,
    )


def test_health_says_whether_there_is_an_llm(api, request):
    api.configure()
    assert api.call("POST", "health/llm")["operations"][0]["status"] == "not_configured"
    request.getfixturevalue("llm")
    assert api.call("POST", "health/llm")["operations"][0]["status"] == "connected"


def test_failures_in_a_row_are_counted_across_a_workers_turns(api, llm, monkeypatch):
    monkeypatch.setattr("memory.operations.dispatcher.TURN_SECONDS", 0)
    llm.script = lambda data: "nonsense"
    operation = api.retain_later(*(f"Note {n}." for n in range(60)))
    work()
    assert "in a row" in api.operation(operation)["error_message"]
    assert len(set(llm.passages)) <= MAX_FAILURES_IN_A_ROW + 4


def test_a_chunk_that_always_gets_a_500_holds_back_no_other(api, llm, configure):
    configure(llm_concurrency=1)
    llm.script = lambda data: Raw(500) if data["passages"][0]["text"] == "One." else restate(data)
    operation = api.retain_later("One.", "Two.", document_id="d")
    for _ in range(MAX_ATTEMPTS):
        work(skip_waits=True)
    assert [memory["text"] for memory in api.memories()] == ["One.", "Fact: Two."]
    assert api.operation(operation)["result_metadata"]["failed_chunks"][0]["chunk_id"] == f"{api.bank}_d_0"


def test_pauses_asked_of_one_operation_do_not_forgive_anothers_attempts(api, llm):
    llm.script = lambda data: Raw(429, headers={"Retry-After": "900"})
    operations = [api.retain_later(text) for text in ("One.", "Two.")]
    for _ in range(2 * MAX_ATTEMPTS):
        LlmPause.objects.all().delete()
        work(skip_waits=True)
    assert [api.operation(operation)["status"] for operation in operations] == ["failed", "failed"]
    assert len(llm.requests) == 2 * MAX_ATTEMPTS
