"""The two settings that let an integration's first turn work with no bank and no LLM."""

from memory.models import Bank

ASKED = {"query": "What does Ana eat?"}


def test_an_unknown_bank_is_404_unless_it_is_to_be_read_as_empty(api, mind, configure):
    assert [api.send("POST", path, ASKED).status for path in ("memories/recall", "reflect")] == [404, 404]
    configure(unknown_bank_is_empty=True)
    assert api.found(**ASKED, tags=["a"], trace=True, budget="high") == []
    assert "Nothing" in api.call("POST", "reflect", ASKED)["text"]
    assert api.context(**ASKED)["warnings"] == [] and api.get("knowledge-base/tree") == {"roots": []}
    assert api.send("GET", "stats").status == 404
    assert (mind.requests, Bank.objects.count()) == ([], 0)


def test_with_no_llm_reflect_is_400_unless_it_may_quote_the_memories_in_scope(api, configure):
    api.retain("Ana eats no meat.", tags=["ana"])
    api.retain("Ana eats Zebulon's cakes.", tags=["other"])
    assert api.send("POST", "reflect", ASKED).status == 400
    configure(reflect_without_llm=True)
    reply = api.call(
        "POST", "reflect", ASKED | {"tags": ["ana"], "include": {"facts": {}}, "response_schema": {}}
    )
    assert "Ana eats no meat." in reply["text"] and "Zebulon" not in str(reply)
    assert (reply["structured_output_error"], reply["usage"]["total_tokens"]) == ("No LLM was asked", 0)
