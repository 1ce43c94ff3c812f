"""Everyday jobs of a curator, a developer and an operator, each from an empty start."""

import threading

from django.db import connection
from playwright.sync_api import expect

from backstory.hosting import upkeep
from backstory_client import Backstory
from memory.models import Bank, Chunk, MemoryUnit, Operation
from memory.operations.job import Job
from memory.operations.queue import enqueue_once
from memory.transfer import rows
from tests.browser.steps import follow, press
from tests.support.client import work
from tests.support.documents import pdf
from tests.support.tables import tables_holding

ANA = ["user:ana"]


def test_forgetting_a_person_leaves_nothing_of_them_in_any_table(page, api):
    files = {
        "staff.md": b"## Dana Whitfield\n\nHer salary is 91,000.\n\n## Canteen\n\nLunch is at noon.",
        "memo.pdf": pdf("The bonus of 4,400 goes to Dana\nWhitfield this year."),
    }
    api.upload("files/retain", files)
    api.retain("Performance is below par.", context="Review of Dana Whitfield")
    api.retain("Dee owes the canteen 40 euros.", entities=[{"text": "Dee"}])
    api.chat("2026-01-01", "Dana Whitfield is leaving.", "A pity to lose an auditor.", "she goes to Oslo")
    named = {one["canonical_name"]: one["id"] for one in api.get("entities")["items"]}
    api.call("POST", f"entities/{named['Dana Whitfield']}/merge", {"entity_ids": [named["Dee"]]})
    api.retain("Ask Dee about the audit.")

    page.goto(f"/banks/{api.bank}/forget/")
    page.get_by_label("Entity").fill("Dana Whitfield")
    press(page, "Find it")
    expect(page.locator(".ticked")).to_have_count(8)
    expect(page.locator(".ticked", has_text="91,000")).to_contain_text("In its heading or title")
    expect(page.locator(".ticked", has_text="auditor")).to_contain_text("A reply to one that fits")
    assert "Dana" not in page.url
    for go_back in (page.go_back, lambda: follow(page, "Go back")):
        press(page, "See what would go")
        expect(page.locator("[data-kind=bad] li", has_text="91,000")).to_contain_text("staff.md")
        go_back()
        expect(page.get_by_label("Entity")).to_have_value("Dana Whitfield")
    press(page, "See what would go")
    press(page, "Erase")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    work()
    marks = ("Whitfield", "91,000", "4,400", "below par", "40 euros", "auditor", "Oslo", "Ask Dee")
    assert {mark: held for mark in marks if (held := tables_holding(mark))} == {}
    assert [one["text"] for one in api.memories()] == ["Lunch is at noon."]


def test_a_correction_shows_its_copies_first(page, api):
    api.chat("2026-01-01", "I am allergic to peanuts.", "Got it, you are allergic to peanuts.")
    api.chat("2026-02-01", "I am allergic to peanuts.")
    first = MemoryUnit.objects.earliest("pk")
    page.goto(f"/admin/memory/memoryunit/do/correct/?ids={first.pk}")
    page.get_by_label("Text", exact=True).fill("user: I am allergic to cashews.")
    press(page, "Preview")
    expect(page.locator(".effects li")).to_have_count(3)
    press(page, "Correct")
    expect(page.get_by_text("done for 1")).to_be_visible()
    work()
    assert api.found("What is the allergy?") == ["user: I am allergic to cashews."]


def test_a_developer_replays_a_clients_block_asks_why_and_saves_a_check(page, api):
    api.configure(keep_recalls_days=1)
    api.chat("2026-01-01", "I'm vegetarian.", "Noted.", "We had curry at Saffron House last night.", tags=ANA)
    api.retain("The canteen serves curry on Fridays.")
    said = [{"role": "user", "content": "Where did we have curry?"}]
    block = Backstory(api.bank, url=api.url, api_key=api.key, tags=ANA).context(said).text

    page.goto(f"/banks/{api.bank}/recalls/")
    expect(page.locator("tbody tr")).to_contain_text("user:ana")
    follow(page, said[0]["content"])
    assert page.locator("#block").text_content() == block
    page.goto(f"/banks/{api.bank}/context/")
    page.get_by_label("Or the latest messages").fill(f"user: {said[0]['content']}")
    page.get_by_label("Tags", exact=True).fill("user:ana")
    press(page, "Show the block")
    expect(page.locator("#profile li")).to_contain_text("read as lasting")
    line = page.locator("#relevant li", has_text="Saffron")
    expect(line).to_contain_text("It matches the message.")
    line.get_by_role("link", name="Open in the explorer").click()
    expect(page.locator("#inspector")).to_contain_text("Saffron")
    page.go_back()
    assert page.locator("#block").text_content() == block
    page.get_by_label("Why not this one?").fill("canteen")
    page.keyboard.press("Enter")
    follow(page, "The canteen serves curry on Fridays.")
    expect(page.locator("#why-not")).to_contain_text("Its tags do not match")
    line.get_by_role("button", name="Must be given").click()
    expect(page.locator("tbody tr")).to_contain_text("Passed")
    page.locator("tbody th a").click()
    expect(page.locator("#why-not")).to_contain_text("It is in the block")


def test_a_profile_shows_what_each_line_replaced_and_can_be_edited(page, api):
    api.chat("2026-01-01", "I live in Leeds. I love jazz. I'm allergic to shellfish.", tags=ANA)
    api.chat("2026-03-01", "I moved to Glasgow last week, so I live there now.", tags=ANA)
    page.goto(f"/banks/{api.bank}/profile/")
    follow(page, "user:ana")
    expect(page.locator("#identity li", has_text="Glasgow").locator("del")).to_have_text("I live in Leeds.")
    page.locator("li", has_text="jazz").get_by_role("button", name="Take out of the profile").click()
    page.get_by_label("Line", exact=True).fill("Give prices in euros.")
    page.get_by_label("Section").select_option("instruction")
    page.get_by_label("Line", exact=True).press("Enter")
    expect(page.locator("#instruction")).to_contain_text("euros")
    block = api.context(tags=ANA)["text"]
    assert "euros" in block and "shellfish" in block and "jazz" not in block
    press(page, "Put it back")
    expect(page.locator("#preference")).to_contain_text("jazz")


def cancelling_at(page, api, monkeypatch, owner, name, call):
    """Runs the queued work, and cancels it in the browser once a function has been called so often."""
    reached, cancelled, real, calls = threading.Event(), threading.Event(), getattr(owner, name), []

    def pausing(*arguments, **options):
        calls.append(result := real(*arguments, **options))
        if len(calls) == call:
            reached.set()
            cancelled.wait(60)
        return result

    monkeypatch.setattr(owner, name, pausing)
    page.goto(f"/banks/{api.bank}/operations/{Operation.objects.latest('pk').pk}/")
    (worker := threading.Thread(target=lambda: (work(), connection.close()))).start()
    assert reached.wait(60)
    press(page, "Cancel")
    expect(page.get_by_text("Cancelled:")).to_be_visible()
    cancelled.set()
    worker.join()


def test_a_merge_import_that_is_cancelled_brings_nothing(page, api, monkeypatch):
    (source := api.but(bank="source")).retain("The heron came back.")
    archive = source.exported()
    api.retain("Otters play.")
    api.upload("transfer/import?mode=merge", {"bank.zip": archive}, "file")
    cancelling_at(page, api, monkeypatch, rows.Loader, "load", 1)
    expect(page.get_by_text("Nothing was imported.")).to_be_visible()
    assert [one["text"] for one in api.memories()] == ["Otters play."]


def test_indexing_that_is_cancelled_waits_for_a_retry(page, api, monkeypatch):
    monkeypatch.setattr("memory.retain.passages.CHUNKS_PER_COMMIT", 1)
    api.configure(retain_chunk_size=500)
    api.retain_later("\n\n".join(f"Pump number {n} was serviced, and needs a new valve." for n in range(60)))
    cancelling_at(page, api, monkeypatch, Job, "give_way_if_due", 4)
    stored = len(api.memories())
    upkeep.run()
    enqueue_once(Bank.objects.named(api.bank), "index")
    work()
    page.reload()
    expect(page.locator("main")).to_contain_text(f"Memories: {stored}")
    expect(page.locator("main")).to_contain_text("until it is retried")
    assert 0 < stored == len(api.memories()) < 60 and not api.hits("semantic", "pump")
    press(page, "Retry")
    expect(page.get_by_text("Queued again")).to_be_visible()
    work()
    assert len(api.memories()) == 60 and not Chunk.objects.filter(is_paused=True)
