"""The pages tell the truth and no click does harm, on a bank that has facts and observations."""

import re

from playwright.sync_api import expect

from backstory.models import ApiKey
from memory.models import Document, Entity, MemoryUnit, Operation
from memory.operations.worker import beat
from tests.browser.steps import follow, press
from tests.support.client import work
from tests.support.people import QUERY, by_sentence
from tests.support.scripted import Raw


def test_a_bulk_action_shows_what_it_changes_and_leaves_corrected_text_withheld(page, api, bank):
    api.learn("User: My dentist is Paula Brandt.")
    page.goto(f"/banks/{bank}/memories/?q=dentist&origin=fact")
    follow(page, "Curate")
    follow(page, "My dentist is Paula Brandt.")
    follow(page, "Correct")
    page.get_by_label("Text", exact=True).fill("My dentist is Eva Lind.")
    press(page, "Preview")
    expect(page.locator(".effects li")).to_have_count(3)
    assert "Paula" in str(api.found("dentist"))
    press(page, "Correct")
    page.goto(f"/admin/memory/memoryunit/?in_bank={bank}&q=dentist")
    page.locator("#action-toggle").check()
    page.locator("select[name=action]").select_option("supersede")
    page.locator("button[name=index]").click()
    expect(page.locator("#others")).to_contain_text("Paula Brandt")
    expect(page.locator(".effects li")).to_have_count(1)
    press(page, "Mark as no longer true")
    expect(page).to_have_url(re.compile(f"in_bank={bank}&q=dentist"))
    assert "Paula" not in str(api.found("Who is my dentist? Paula?"))


def test_a_page_gives_the_cause_of_a_failure_and_marks_what_has_ended(page, bank, mind):
    mind.script = lambda data: Raw(status=401, body={"error": {"message": "The key has expired"}})
    page.goto(f"/banks/{bank}/retain/")
    page.get_by_label("Text", exact=True).fill("User: I keep bees.")
    press(page, "Retain text")
    expect(page.locator("#chunks")).to_contain_text("It waits for a worker.")
    work()
    expect(page.locator("#chunks")).to_contain_text("The key has expired")
    follow(page, "Retain: Stored, but not finished")
    expect(page.locator("#operation")).to_contain_text("Documents stored: 1.")
    page.goto(f"/banks/{bank}/reflect/")
    page.get_by_label("Question").fill(QUERY)
    press(page, "Reflect")
    expect(page.locator("#answer li", has_text="Porto").first).to_contain_text("No longer true")


def test_a_check_outlives_an_edit_and_leaves_a_stub_after_a_forget(page, api, bank):
    api.learn("User: I play the cello.\nUser: I row.", document_id="d")
    page.goto(f"/banks/{bank}/explorer/?query=cello&tags=x&all=1")
    page.locator(".result").first.click()
    expect(page).to_have_url(re.compile("all=1&memory="))
    press(page, "Save as a check")
    expect(page.locator("tbody")).to_contain_text("Tags: x")
    api.learn("User: I play the cello.\nUser: I sail.", document_id="d")
    press(page, "Run all")
    expect(page.locator("tbody .badge")).to_have_text("Passed")
    follow(page, "Forget")
    page.get_by_label("Words or a subject").fill("cello")
    press(page, "Find it")
    press(page, "See what would go")
    press(page, "Erase")
    page.goto(f"/banks/{bank}/checks/")
    expect(page.locator("tbody .badge")).to_have_text("Missed")
    expect(page.locator("main")).not_to_contain_text("cello")
    page.get_by_text("Remove", exact=True).click()
    press(page, "Yes, remove it")
    expect(page.get_by_text("Nothing here yet")).to_be_visible()


def test_a_second_click_or_a_reload_does_nothing_more(page, api, bank):
    documents, keys = Document.objects.count(), ApiKey.objects.count()
    page.goto(f"/banks/{bank}/retain/")
    page.get_by_label("Text", exact=True).fill("User: I keep bees.")
    page.get_by_role("button", name="Retain text").dblclick()
    expect(page.locator("#chunks")).to_be_visible()
    assert Document.objects.count() == documents + 1

    api.but(bank="other").retain_later("Two.")
    page.goto("/operations/")
    page.get_by_role("button", name="Cancel").first.dblclick(delay=150)
    expect(page.get_by_text("Cancelled: Retain in “other”")).to_be_visible()
    assert [str(one.bank) for one in Operation.objects.filter(status="cancelled")] == ["other"]

    page.goto("/admin/backstory/apikey/add/")
    page.get_by_label("Name").fill("bot")
    press(page, "Save")
    expect(page.locator(".secret")).to_be_visible()
    page.reload()
    expect(page.get_by_text("had been sent already")).to_be_visible()
    assert ApiKey.objects.count() == keys + 1


def test_a_figure_equals_its_list_and_a_day_is_the_same_on_every_page(page, api, bank, mind):
    mind.script = by_sentence
    api.learn("Mira: I moved to Tokyo.", timestamp="2026-07-01T07:00+08:00")
    api.call("PATCH", f"memories/{api.memory('Ana lives in Ghent.')['id']}", {"state": "invalidated"})
    page.goto(f"/banks/{bank}/")
    bar = page.locator(".bars a", has_text="Ana")
    count = bar.locator("data").inner_text()
    bar.click()
    expect(page.locator(".rows > li")).to_have_count(int(count))
    page.goto(f"/banks/{bank}/memories/?q=Tokyo&since=2026-07-01&before=2026-07-02")
    expect(page.locator(".rows time")).to_have_text(["2026-07-01"] * 3)
    page.goto(f"/banks/{bank}/entities/{Entity.objects.get(name='Tokyo').uuid}/")
    expect(page.locator(".axis span").first).to_have_text("2026-07-01")
    expect(page.locator("main")).not_to_contain_text("2026-06-30")


def test_the_live_dashboard_keeps_focus_and_scroll_and_an_alert_can_be_cleared(page, api, bank):
    beat()
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("/operations/")
    (link := page.locator("#spending tbody a")).focus()
    scrolled = page.evaluate("document.querySelector('#spending').isOld = true, scrollY")
    api.finished(api.upload("files/retain", {"a.pdf": b"%PDF-1.4 and no more"}))
    expect(page.locator("#alerts")).to_contain_text("Failed: 1.")
    expect(link).to_be_focused()
    expect(link).to_be_in_viewport()
    assert scrolled and page.evaluate("document.querySelector('#spending').isOld")
    expect(page.locator("#queue tbody tr").first).to_contain_text(api.bank)
    press(page, "Dismiss all")
    expect(page.locator("#alerts")).not_to_contain_text("Failed")


def test_no_internals_show_in_a_long_query_a_graph_path_or_an_old_tab(page, bank):
    page.goto(f"/banks/{bank}/explorer/")
    page.get_by_label("Query").fill("花生过敏\n" * 1600)
    press(page, "Recall")
    page.locator(".result").first.click()
    expect(page.locator(".drawer")).to_contain_text("花生")
    press(page, "中文")
    expect(page.locator(".drawer")).to_contain_text("花生")
    press(page, "English")

    unit = MemoryUnit.objects.get(origin="passage", text__contains="Porto")
    page.goto(f"/banks/{bank}/explorer/?query=Ghent&memory={unit.uuid}")
    chips = page.locator(".path .tag").all_inner_texts()
    assert chips and all(len(chip) > 1 and chip.casefold() in unit.text.casefold() for chip in chips)

    page.goto("/login/")
    page.context.clear_cookies()
    page.get_by_label("Username").fill("somebody")
    page.get_by_label("Password").fill("anything")
    press(page, "Log in")
    expect(page.get_by_text("That page was out of date.")).to_be_visible()


def test_the_api_pages_example_works_and_it_has_a_way_back(page, api, bank):
    page.emulate_media(color_scheme="dark")
    page.goto("/docs/")
    expect(page.get_by_text("/memories/recall").first).to_be_visible()
    expect(page.locator("html")).to_have_class(re.compile("dark-mode"))
    recall = api.get("/openapi.json")["paths"]["/v1/default/banks/{bank_id}/memories/recall"]["post"]
    [example] = recall["requestBody"]["content"]["application/json"]["examples"].values()
    assert api.call("POST", "memories/recall", example["value"])["results"]
    follow(page, "← All banks")
    expect(page.get_by_role("heading", level=1)).to_have_text("Banks")
