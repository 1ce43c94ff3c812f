import pytest
import yaml

from backstory.hosting import upkeep
from backstory.models import ApiKey, Role
from memory.models import KnowledgeNode, MentalModel
from tests.support.client import work
from tests.support.people import logged_in, person
from tests.support.tables import tables_holding


def folder(api, name, parent=None):
    return api.create("knowledge-base/folders", name=name, parent_id=parent)["id"]


def page(api, name, parent=None, **fields):
    made = api.create("knowledge-base/pages", **{"source_query": name} | fields, name=name, parent_id=parent)
    work()
    return made["page_id"]


def outline(api):
    def names(nodes):
        return {node["name"]: names(node["children"]) for node in nodes}

    return names(api.get("knowledge-base/tree")["roots"])


def body(api, page_id):
    return api.get(f"knowledge-base/pages/{page_id}")["body"]


def test_a_page_is_written_follows_memory_and_loses_what_is_erased(api, mind):
    api.learn("Zebulon lives in Porto.", document_id="d")
    made = page(api, "People", source_query="Who lives where?")
    assert body(api, made) == "Zebulon lives in Porto."
    api.learn("Ben lives in Ghent.")
    assert "Ghent" in body(api, made)
    api.call("DELETE", "documents/d")
    assert tables_holding("Zebulon") == set()
    work()
    assert body(api, made) == "Ben lives in Ghent."


def test_nodes_are_renamed_moved_and_deleted_with_what_is_in_them(api, mind):
    api.learn("A note.")
    inner = folder(api, "Inner", outer := folder(api, "Outer"))
    moved, _ = page(api, "One", inner), page(api, "Two", inner)
    api.call("PATCH", f"knowledge-base/nodes/{moved}", {"name": "First"})
    assert outline(api) == {"Outer": {"Inner": {"First": {}, "Two": {}}}}
    api.call("PATCH", f"knowledge-base/nodes/{moved}", {"parent_id": None})
    api.call("DELETE", f"knowledge-base/nodes/{outer}")
    assert outline(api) == {"First": {}} and api.memories()
    assert [(m["name"], m["is_knowledge_page"]) for m in api.get("mental-models")["items"]] == [
        ("First", True)
    ]


def test_a_place_that_cannot_be_is_refused_and_nothing_is_left_behind(api, mind, monkeypatch):
    monkeypatch.setattr("memory.limits.FOLDER_DEPTH", 3)
    inner = folder(api, "Inner", outer := folder(api, "Outer"))
    one, other = page(api, "One", inner), folder(api, "Other")
    for node, change, cause in [
        (outer, {"parent_id": inner}, "into itself"),
        (outer, {"parent_id": other}, "at most 3 deep"),
        (other, {"parent_id": one}, "no folder"),
        (other, {"source_query": "Why?"}, "Only a page"),
    ]:
        assert cause in api.send("PATCH", f"knowledge-base/nodes/{node}", change).text
    again = api.send("POST", "knowledge-base/pages", {"name": "one", "source_query": "?", "parent_id": inner})
    assert (again.status, MentalModel.objects.count()) == (409, 1)


def test_search_finds_a_page_by_its_words_or_by_the_meaning_of_its_memories(api, mind):
    api.learn("Ana is allergic to peanuts.", tags=["health"])
    api.learn("The invoice is due on Friday.", tags=["money"])
    page(api, "Health", tags=["health"]), page(api, "Money", tags=["money"])
    for query, name in [
        ("invoice", "Money"),
        ("health", "Health"),
        ("%E8%8A%B1%E7%94%9F%E8%BF%87%E6%95%8F", "Health"),
    ]:
        assert api.get(f"knowledge-base/search?q={query}")["results"][0]["name"] == name
    assert (
        api.get("knowledge-base/search?q=invoice&limit=1")["results"][0]["snippet"]
        == "The invoice is due on Friday."
    )


def test_a_key_bound_to_tags_reads_only_its_own_pages(api, mind):
    api.learn("Zebulon lives in Porto.", tags=["user:ana"])
    api.learn("Ben lives in Ghent.", tags=["user:ben"])
    hers = page(api, "Hers", folder(api, "Private"), tags=["user:ana"])
    page(api, "Who lives where?"), page(api, "His", tags=["user:ben"])
    ben = api.but(key=ApiKey.issue("ben", tags=["user:ben"]))
    assert outline(ben) == {"His": {}} and ben.send("GET", f"knowledge-base/pages/{hers}").status == 404
    assert "Zebulon" not in str(
        [ben.get("knowledge-base/export"), ben.get("knowledge-base/search?q=Zebulon")]
    )
    assert ben.send("DELETE", f"knowledge-base/nodes/{hers}").status == 403


def test_the_export_is_markdown_in_which_names_stay_text(api, mind):
    api.learn("A note.")
    made = page(api, "a]: [b\n---", folder(api, "笔记"), tags=["type:runbook"], trigger={"tags_match": "any"})
    index, file = api.get("knowledge-base/export")["files"]
    assert f"- **笔记**\n  - [a\\]: \\[b ---]({made}.md)" in index["content"]
    assert next(yaml.safe_load_all(file["content"]))["type"] == "runbook" and file["content"].endswith(
        "A note.\n"
    )


def test_an_archive_keeps_the_tree_and_one_with_a_loop_is_refused(api, mind):
    api.learn("A note.")
    inner, outer = folder(api, "Inner"), folder(api, "Outer")
    made = page(api, "One", inner, trigger={"refresh_cron": "0 3 * * *"})
    api.call("PATCH", f"knowledge-base/nodes/{inner}", {"parent_id": outer})
    api.imported(api.exported(), "target_bank_id=copy")
    copy = api.but(bank="copy")
    assert copy.get("knowledge-base/tree") == api.get("knowledge-base/tree") and body(copy, made) == "A note."
    KnowledgeNode.objects.filter(external_id=outer).update(folder=inner)
    assert "no tree" in api.imported(api.exported(), "target_bank_id=loop")["error_message"]


def test_with_no_llm_a_page_is_refused_unless_it_may_quote_memories(api, configure):
    api.retain("Ana is allergic to peanuts.")
    assert api.send("POST", "knowledge-base/pages", {"name": "a", "source_query": "b"}).status == 400
    configure(reflect_without_llm=True)
    made = page(api, "Who is allergic to what?")
    api.retain("Zebulon is allergic to cats.", document_id="d")
    upkeep.run(), work()
    assert "peanuts" in body(api, made) and "cats" in body(api, made)
    api.call("DELETE", "documents/d")
    assert tables_holding("Zebulon") == set()


@pytest.mark.parametrize("role", [Role.VIEWER, Role.CURATOR])
def test_a_curator_edits_it_in_the_pages_and_a_viewer_only_reads(api, mind, role):
    api.learn("**Bold** ![x](https://example.org/x.png) <b>tag</b>")
    page(api, "One")
    pages, node = logged_in(person(role, [api.bank])), KnowledgeNode.objects.get()
    own = f"/banks/{api.bank}/knowledge/{node.pk}/"
    shown = pages.get(own).text
    assert "<strong>Bold</strong>" in shown and "<b>tag" not in shown and 'src="https' not in shown
    replies = [
        pages.post(f"/banks/{api.bank}/knowledge/", {"folder": "", "folder-name": "New"}),
        pages.post(own, {"name": "Two", "source_query": "Why?", "refresh_cron": "0 3 * * *"}),
    ]
    if role == Role.VIEWER:
        assert {reply.status_code for reply in [*replies, pages.post(own, {"delete": ""})]} == {403}
        return
    assert outline(api) == {"New": {}, "Two": {}}
    assert "five fields" in pages.post(own, {"name": "Two", "source_query": "Why?", "refresh_cron": "x"}).text
    pages.post(own, {"delete": ""})
    assert outline(api) == {"New": {}}
