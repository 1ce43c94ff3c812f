import pytest
from django.contrib.admin.models import LogEntry

from backstory.models import Role
from memory.models import Bank, Directive, Document, Entity, MemoryUnit, MentalModel
from tests.support.client import work
from tests.support.people import logged_in, person
from tests.support.tables import tables_holding

GHENT = "Ana lives in Ghent."


@pytest.fixture
def curator(bank):
    return logged_in(person(Role.CURATOR, [bank.external_id]))


def do(client, task, *rows, **fields):
    ids = ",".join(str(row.pk) for row in rows)
    return client.post(f"/admin/memory/{rows[0]._meta.model_name}/do/{task}/", {"ids": ids} | fields)


def fact(text):
    return MemoryUnit.objects.get(text=text, origin="fact")


@pytest.mark.parametrize(("model", "words"), [("memoryunit", "花生"), ("document", "过敏"), ("entity", "雷")])
def test_search_reads_chinese(curator, model, words):
    found = curator.get(f"/admin/memory/{model}/", {"q": words}).context["cl"].result_list
    assert found and all("雷" in str(row) or str(row) == "zh" for row in found)


def test_a_correction_reaches_vectors_and_observations(api, curator):
    unit = fact(GHENT)
    shown = curator.get(f"/admin/memory/memoryunit/do/correct/?ids={unit.pk}").context["form"]
    sent = {field.name: field.value() or "" for field in shown} | {"text": "Ana lives in Bruges."}
    assert do(curator, "correct", unit, **sent).status_code == 302
    work()
    assert "Ana lives in Bruges." in api.observations() and GHENT not in api.observations()
    assert "Bruges" in api.hits("semantic", "Ana lives in Bruges.")[0]
    assert (
        "<del>Ghent</del><ins>Bruges</ins>" in curator.get(f"/admin/memory/memoryunit/{unit.pk}/change/").text
    )


def test_invalidating_and_restoring_in_bulk(api, curator):
    units = fact(GHENT), fact("Ana lives in Porto.")
    do(curator, "invalidate", *units, reason="Wrong Ana")
    assert not [text for text in api.found("Where does Ana live?") if "lives" in text]
    do(curator, "restore", *units)
    assert GHENT in api.found("Where does Ana live?", types=["world"])


def test_an_erasure_is_shown_first_and_logged_without_its_text(bank, curator):
    chosen = {"action": "erase", "_selected_action": Document.objects.named(bank, "zh").pk}
    asking = curator.post("/admin/memory/document/", chosen)
    [(_, preview)] = asking.context["previews"]
    assert preview.memories_by_origin == {"passage": 1, "fact": 1, "consolidation": 1}
    assert "memory_units" in tables_holding("花生")
    do(curator, "erase", MemoryUnit.objects.get(origin="fact", text__contains="花生"))
    assert tables_holding("花生") == set()
    entry = LogEntry.objects.latest("pk")
    assert entry.change_message == "Erase." and str(entry.user_id) == curator.session["_auth_user_id"]


def test_retagging_reaches_every_memory(api, bank, curator):
    do(curator, "retag", *(Document.objects.named(bank, name) for name in ("porto", "ghent")), tags="a， b")
    work()
    assert {tuple(row["tags"]) for row in api.memories() if "lives" in row["text"]} == {("a", "b")}


def test_merging_a_likely_duplicate_and_splitting_it_again(api, bank, curator):
    for name in ("Marius Petrescu", "Marius Petresku"):
        api.learn(f"He wrote as {name.lower()}.", entities=[{"text": name}], resolve_entities=False)
    [(one, other, _)] = curator.get("/admin/memory/entity/duplicates/").context["pairs"]
    mentions = one.mention_count + other.mention_count
    do(curator, "merge", one, other, keep=one.uuid)
    assert api.entities()[one.name] == mentions and other.name not in api.entities()
    do(curator, "split", one, name="Another Marius", memory_ids=one.mentions.first().unit.uuid)
    assert "Another Marius" in api.entities()


def test_a_refused_action_changes_no_row(bank, curator):
    ana, entries = Entity.objects.get(bank=bank, name="Ana"), LogEntry.objects.count()
    assert "nothing was changed" in do(curator, "rename", ana, name="Ben").text
    assert Entity.objects.get(pk=ana.pk).name == "Ana" and LogEntry.objects.count() == entries


def test_a_bank_stores_only_the_settings_that_were_changed(bank, curator):
    page = f"/admin/memory/bank/{bank.pk}/change/"
    form = curator.get(page).context["adminform"].form
    sent = {field.name: field.value() for field in form if field.value() not in (None, False, "null")}
    sent["keep_recalls_days"] = 7
    assert "less than or equal to 5" in curator.post(page, sent | {"disposition_empathy": 9}).text
    assert curator.post(page, sent | {"disposition_empathy": 5}).status_code == 302
    assert Bank.objects.get(pk=bank.pk).overrides == {"keep_recalls_days": 7, "disposition_empathy": 5}


def test_deleting_a_bank_needs_an_operator_who_types_its_id(bank, curator, owner):
    assert do(curator, "delete", bank, bank_id=bank.external_id).status_code == 403
    assert "not this bank" in do(owner, "delete", bank, bank_id="other").text
    do(owner, "delete", bank, bank_id=bank.external_id)
    assert not Bank.objects.exists() and tables_holding("Ana lives") == set()


def test_directives_and_mental_models_are_managed(bank, curator):
    rule = {"bank": bank.pk, "name": "Brief", "content": "Be brief.", "priority": 1, "is_active": "on"}
    curator.post("/admin/memory/directive/add/", rule)
    question = {"bank": bank.pk, "name": "Home", "source_query": "Where does Ana live?", "max_tokens": 500}
    curator.post("/admin/memory/mentalmodel/add/", question)
    work()
    model = MentalModel.objects.get(name="Home")
    assert GHENT in curator.get(f"/admin/memory/mentalmodel/{model.pk}/change/").text
    do(curator, "delete", model)
    do(curator, "delete", Directive.objects.get(name="Brief"))
    assert MentalModel.objects.filter(page=None).count() == Directive.objects.count() == 1
