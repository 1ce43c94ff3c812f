from tests.support.client import work

STRATEGIES = {
    "git": {"retain_mission": "Commits."},
    "chat": {"retain_mission": "Decisions.", "retain_chunk_size": 100},
    "raw": {"retain_extraction_mode": "chunks"},
}


def missions(llm):
    """Returns the mission that each passage was read under."""
    return {
        passage["text"]: next(
            (m for m in ("Commits.", "Decisions.", "All.") if m in request["messages"][0]["content"]), None
        )
        for request, data in zip(llm.requests, llm.data, strict=True)
        for passage in data["passages"]
    }


def test_each_item_is_read_under_its_own_strategy(api, llm):
    api.configure(retain_mission="All.", retain_strategies=STRATEGIES, retain_default_strategy="git")
    named = {"Two.": "chat", "Three.": "raw", "Four.": "mistyped"}
    reply = api.retain("One.", *({"content": text, "strategy": name} for text, name in named.items()))
    assert missions(llm) == {"One.": "Commits.", "Two.": "Decisions.", "Four.": "All."}
    assert len(reply["warnings"]) == 1 and "strategy" in reply["warnings"][0]
    assert api.call("POST", "extract")["chunks_count"] == 0


def test_a_strategy_sets_the_chunks_size_and_holds_when_the_text_is_read_again(api, llm):
    api.configure(
        retain_extraction_mode="chunks",
        retain_strategies=STRATEGIES | {"facts": {"retain_extraction_mode": "concise"}},
    )
    talk = "\n".join(f"Ana: This is the line with the number {n}." for n in range(6))
    api.retain(talk, document_id="small", strategy="chat")
    api.retain(talk, document_id="usual")
    assert [api.get(f"documents/{name}/chunks")["total"] > 1 for name in ("small", "usual")] == [True, False]
    api.retain("One.", document_id="d", strategy="facts")
    api.finished(api.send("POST", "reprocess"))
    assert llm.passages == ["One.", "One."]


def test_the_same_text_under_another_strategy_is_read_again(api, llm):
    api.configure(retain_strategies=STRATEGIES)
    for name in ("git", "git", "chat"):
        api.retain("One.", document_id="d", strategy=name)
    assert (llm.passages, missions(llm)) == (["One."] * 2, {"One.": "Decisions."})


def test_a_file_a_dry_run_and_a_preview_take_a_strategy(api, llm):
    api.configure(retain_strategies=STRATEGIES)
    api.upload("files/retain", {"a.txt": b"One."}, request='{"files_metadata": [{"strategy": "git"}]}')
    work()
    api.call("POST", "memories/dry-run-extract", {"content": "Two.", "strategy": "chat"})
    assert missions(llm) == {"One.": "Commits.", "Two.": "Decisions."}
    preview = api.call("POST", "prompts/preview", {"strategy": "git"})
    assert "Commits." in str(preview["messages"]) and set(preview["strategies"]) == set(STRATEGIES)


def test_a_bad_value_is_refused_and_a_setting_that_a_strategy_cannot_have_is_named(api):
    refused = api.send("PATCH", "config", {"updates": {"retain_strategies": {"a": {"retain_chunk_size": 1}}}})
    assert refused.json["detail"][0]["loc"][-3:] == ["retain_strategies", "a", "retain_chunk_size"]
    changed = api.configure(retain_strategies={"a": {"require_tags": True}})
    assert changed["ignored_settings"] == ["retain_strategies.a.require_tags"]
