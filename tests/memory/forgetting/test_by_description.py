import pytest

from tests.support.processes import command
from tests.support.scripted import answering
from tests.support.tables import tables_holding

NOTES = {
    "User: I skip runs because of my asthma.": {"timestamp": "2026-05-05", "metadata": {"app": "gym"}},
    "User: I swim with Noor on Sundays.": {"timestamp": "2026-06-05", "metadata": {"app": "gym"}},
    "User: Noor had twins.": {"timestamp": "2026-07-05"},
    "User: 我的哮喘又犯了。": {"timestamp": "2026-08-05"},
}
ASTHMA, SWIM, TWINS, CHINESE = NOTES


@pytest.fixture
def notes(api):
    api.retain(*({"content": text, "document_id": text} | fields for text, fields in NOTES.items()))


def preview(api, **description):
    return api.call("POST", "memories/forget/preview", description)


def test_each_kind_of_description_finds_its_passages_and_erases_nothing(api, notes):
    for description, expected in [
        ({"query": "哮喘", "start_date": "2026-06-01"}, [CHINESE]),
        ({"entity": "noor"}, [SWIM, TWINS]),
        ({"metadata": {"app": "gym"}}, [ASTHMA, SWIM]),
        ({"start_date": "2026-06-01", "end_date": "2026-08-01"}, [SWIM, TWINS]),
        ({"entity": "Noor", "metadata": {"app": "gym"}}, [SWIM]),
        ({"query": "the price of copper"}, []),
    ]:
        assert [one["text"] for one in preview(api, **description)["memories"]] == expected, description
    assert not preview(api, entity="Noor", limit=1)["is_complete"] and len(api.memories()) == 4


def test_the_second_call_erases_exactly_what_the_preview_listed(api, unchecked, mind):
    mind.judge = answering(lambda old, new: "repeats")
    for number, text in enumerate([ASTHMA, SWIM, ASTHMA]):
        api.learn(text, document_id=str(number))
    listed = preview(api, query="asthma")
    assert {one["origin"] for one in listed["memories"]} == {"passage", "fact", "consolidation"}
    before = {one["id"] for one in api.memories("origin=all")}
    api.call("POST", "memories/forget", {"memory_ids": listed["memory_ids"]})
    assert {one["id"] for one in api.memories("origin=all")} == before - set(listed["memory_ids"])
    assert tables_holding("asthma") == set() and api.memory(SWIM, "passage")

    api.retain("User: My asthma is back.")
    again = api.call("POST", "memories/forget", {"memory_ids": listed["memory_ids"]})
    assert (again["deleted_count"], again["not_found"]) == (0, listed["memory_ids"])


@pytest.mark.parametrize("body", [{}, {"query": "asthma", "entiti": "Noor"}, {"metadata": {}}])
def test_a_description_that_would_take_too_much_is_refused(api, notes, body):
    assert api.send("POST", "memories/forget/preview", body).status == 422


def test_the_command_lists_and_then_erases(api, notes):
    [line] = [one for one in command("forget", "--bank", api.bank, "twins").splitlines() if TWINS in one]
    assert "Erased 1" in command("forget", "--bank", api.bank, "--erase", line.split()[0])
    assert [one["text"] for one in api.memories()] == [ASTHMA, SWIM, CHINESE]
