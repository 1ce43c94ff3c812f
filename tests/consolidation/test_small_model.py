"""A journey with the real replies of SmolLM3-3B, faults and all.

To record them again, set RECORD_FROM to the base URL of a server that runs it, and run this file.
"""

import json
import os
from pathlib import Path

import pytest
import requests

from backstory.observability import health
from tests.support.client import work
from tests.support.scripted import completion
from tests.support.tables import tables_holding

REPLIES = Path(__file__).parents[1] / "data/small-model-replies.json"
SESSIONS = {
    "2026-01-15": "I'm Dana Whitfield, a data engineer at Grubhub. I live in Leeds."
    " I'm allergic to shellfish.",
    "2026-02-20": "我的婚礼定在5月16日。最近一边筹备一边考注册会计师，家里的猫汤圆还老半夜闹。",
    "2026-03-12": "I have an interview at Stripe next week. I play the theremin in my spare time.",
    "2026-06-22": "Last box unpacked! Since Saturday, home is a third-floor flat in Glasgow.",
}


@pytest.fixture
def small_model(mind):
    url = os.environ.get("RECORD_FROM")
    recorded = {} if url else json.loads(REPLIES.read_text(encoding="utf-8"))

    def respond(request):
        data = json.loads(request["messages"][-1]["content"])
        asked = data.get("question") or {name: value for name, value in data.items() if name != "known"}
        key = json.dumps([request["messages"][0]["content"][:30], asked], ensure_ascii=False)
        if url:
            reply = requests.post(f"{url}/chat/completions", json=request, timeout=300).json()
            recorded[key] = reply["choices"][0]["message"]["content"]
        return completion(recorded.get(key, "The prompts have changed"))

    mind.respond = respond
    yield
    if url:
        REPLIES.write_text(json.dumps(recorded, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def test_a_small_model_gives_a_right_timeline_that_can_be_corrected_erased_and_written_up(api, small_model):
    for day, said in SESSIONS.items():
        api.chat(day, said)
    facts = api.memories("origin=fact")
    assert {row["document_id"] for row in facts if "Grubhub" in row["text"]} == {"2026-01-15"}
    assert not [row for row in facts if row["text"].startswith("user:")]
    assert any("5月16日" in row["text"] for row in facts) and "..." not in api.entities()
    states = {town: {row["state"] for row in facts if town in row["text"]} for town in ("Leeds", "Glasgow")}
    assert states == {"Leeds": {"superseded"}, "Glasgow": {"valid"}}
    profile = api.context()["text"]
    assert "shellfish" in profile and "Glasgow" in profile and "Leeds" not in profile
    assert sum(call["dropped"] or 0 for call in api.get("llm-requests")["items"]) > 0
    assert "use a larger model" in health.check_llm_record().remedy

    allergy = next(row for row in facts if "shellfish" in row["text"])
    api.call("PATCH", f"memories/{allergy['id']}", {"text": "Dana is allergic to sesame."})
    hobby = next(row for row in facts if "theremin" in row["text"])
    api.call("DELETE", f"memories/{hobby['id']}")
    work()
    assert "sesame" in api.context()["text"] and tables_holding("theremin") == set()

    page = api.create("knowledge-base/pages", name="Home", source_query="Where does Dana live now?")
    work()
    assert "Glasgow" in api.get(f"mental-models/{page['mental_model_id']}")["content"]
