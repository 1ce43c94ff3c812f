"""Documents that the first release cut stay as they are, until they are cut again or retained again."""

import json
from collections import Counter
from pathlib import Path

import pytest

from backstory import saved_checks
from memory.models import Bank, Erasure, SavedCheck
from memory.reading import first_release
from memory.reading.content import Reading
from tests.support.client import work
from tests.support.exports import claude_code_row, lines
from tests.support.processes import command
from tests.support.tables import tables_holding
from tests.support.texts import sentences

RELEASE = Path(__file__).parents[2] / "data" / "release-1"
FILLER = " ".join(sentences(14))
GUIDE = f"""# Guide

## Quokka plan

The vault code is zebu nine.

{FILLER}

## Shipping

Use this:

```python
def ship(parcel):
    weigh(parcel)

    return post(parcel)
```

- The depot is in Oulu.
- The courier is Ottoline.

The old rate was a florin.
"""
CONTENTS = {
    "note": GUIDE,
    "message": json.dumps([{"role": "assistant", "content": GUIDE.replace(FILLER, FILLER * 3)}]),
    "session": lines(*(claude_code_row(n, "user", text) for n, text in enumerate(GUIDE.split("\n\n")))),
}


@pytest.fixture(params=CONTENTS)
def content(api, endpoint, request, monkeypatch):
    """The text is stored as the first release cut it."""
    with monkeypatch.context() as patch:
        patch.setattr(
            "memory.units.item_texts.read_content",
            lambda text, *options: Reading(first_release.passages_in(text), True, False, [], [], Counter()),
        )
        api.retain(CONTENTS[request.param], document_id="d")
    return CONTENTS[request.param]


def recut(api, content):
    assert api.finished(api.send("POST", "documents/d/reprocess?recut=true"))["status"] == "completed"


def retain_again(api, content):
    api.retain(content, document_id="d")


def holding(api, words):
    return [row for row in api.memories("origin=passage") if words in row["text"]]


def test_a_plain_reprocess_keeps_every_chunk_and_id(api, content):
    before = [(row["id"], row["text"], row["chunk_id"]) for row in api.memories()]
    api.finished(api.send("POST", "reprocess"))
    assert [(row["id"], row["text"], row["chunk_id"]) for row in api.memories()] == before


@pytest.mark.parametrize("again", [recut, retain_again])
def test_erased_words_stay_out_although_the_passages_have_other_edges(api, content, again):
    [erased] = holding(api, "zebu")
    api.call("DELETE", f"memories/{erased['id']}")
    Erasure.objects.update(position=None)
    gone = [word for word in ("zebu", "Quokka") if word in erased["text"]]
    for step in (again, retain_again, recut):
        step(api, content)
        assert [tables_holding(word) for word in gone] == [set()] * len(gone)
        assert holding(api, "Ottoline") and holding(api, "florin")


@pytest.mark.parametrize("again", [recut, retain_again])
def test_decisions_and_saved_checks_carry_over(api, content, again):
    [wrong], [checked] = holding(api, "florin"), holding(api, "zebu")
    api.call("PATCH", f"memories/{wrong['id']}", {"state": "invalidated"})
    saved_checks.pin(Bank.objects.named(api.bank), {"query": "vault code"}, checked["id"], 1)
    for step in (again, retain_again, recut):
        step(api, content)
        assert not holding(api, "florin") and api.get(f"memories/{wrong['id']}")["state"] == "invalidated"
        check = SavedCheck.objects.get()
        saved_checks.run(check)
        assert check.passed and "zebu" in check.unit.text
    assert not any(row["text"].lstrip().startswith(("#", "{")) for row in holding(api, "zebu"))


@pytest.fixture
def reading_everything(api):
    api.configure(retain_extraction_mode="verbose")


def test_facts_stay_when_there_is_no_llm_to_make_them_again(
    api, mind, reading_everything, content, configure
):
    facts = {row["id"] for row in api.memories("origin=fact")}
    configure(llm_base_url="", llm_model="")
    recut(api, content)
    kept = {row["id"] for row in api.memories("origin=fact")}
    texts = " ".join(row["text"] for row in api.memories("origin=fact"))
    assert kept <= facts and sentences(14)[6] in texts and "parentUuid" not in texts


def test_the_first_releases_bank_is_the_same_after_it_is_cut_again(api):
    command("import", RELEASE / "archive.zip", "--bank", api.bank)
    work()

    def state():
        rows = [*api.memories(), *api.memories("origin=passage"), *api.memories("state=invalidated")]
        return [(row["id"], row["text"], row["state"], row["mentioned_at"], row["role"]) for row in rows]

    before, erased = state(), Erasure.objects.get().digest
    assert {row[-1] for row in before} == {"user", "other"}
    command("reprocess", "--bank", api.bank, "--recut")
    assert state() == before and Erasure.objects.get().digest == erased
