import re

from playwright.sync_api import expect

from backstory.models import Role
from memory.models import Entity
from memory.operations.worker import beat
from tests.browser.steps import follow, press
from tests.support.client import work
from tests.support.people import MARKUP, QUERY, person
from tests.support.scripted import Raw, copy_passages


def test_a_newcomer_logs_in_makes_a_bank_retains_and_recalls(stranger):
    (user := person(Role.OPERATOR)).set_password("a long password")
    user.save()
    stranger.goto("/")
    stranger.get_by_label("Username").fill(user.username)
    stranger.get_by_label("Password").fill("a long password")
    stranger.keyboard.press("Enter")
    follow(stranger, "New bank")
    stranger.get_by_label("Bank id").fill("first")
    press(stranger, "Save")
    follow(stranger, "Banks")
    follow(stranger, "first")
    follow(stranger, "Retain text")
    stranger.get_by_label("Text", exact=True).fill("Mira: I am allergic to shellfish.\nBen: I play chess.")
    press(stranger, "Retain text")
    expect(stranger.locator(".passage")).to_have_count(2)
    follow(stranger, "Explorer")
    stranger.get_by_label("Query").fill("What can Mira not eat?")
    stranger.keyboard.press("Enter")
    expect(stranger.locator(".result").first).to_contain_text("shellfish")
    press(stranger, "Log out")
    expect(stranger).to_have_url(re.compile("/login/"))


def test_a_tuner_opens_a_result_asks_why_not_and_saves_a_check(page, bank):
    page.goto(f"/banks/{bank}/explorer/?query={QUERY}")
    page.get_by_text("Options").click()
    page.get_by_label("Token budget", exact=True).fill("15")
    press(page, "Recall")
    expect(page).to_have_url(re.compile(r"\?query=[^&]+&max_tokens=15$"))
    expect(page.locator(".ranks")).to_contain_text("The token budget cut here")

    expect(page.locator(".htmx-settling")).to_have_count(0)
    (first := page.locator(".result").first).focus()
    page.keyboard.press("Enter")
    expect(page.locator(".drawer")).to_contain_text("Its score, worked out")
    expect(page.locator(".htmx-settling")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(page.locator(".drawer")).to_have_count(0)
    expect(first).to_be_focused()

    page.get_by_label("Why not this one?").fill("花生")
    page.locator("#picks a").first.click()
    expect(page.locator("#verdict")).to_have_text(re.compile("Cut by the token budget|Dropped as a repeat"))
    page.reload()
    expect(page.locator(".drawer")).to_contain_text("花生")
    press(page, "Save as a check")
    press(page, "Run all")
    expect(page.get_by_text("Missed: 1 of 1.")).to_be_visible()


def test_a_tuner_replays_a_kept_recall_and_compares_two_settings(page, bank):
    page.goto(f"/banks/{bank}/recalls/")
    follow(page, "Slowest")
    follow(page, f"Ana {MARKUP}")
    expect(page.get_by_text("A replay of a recall")).to_be_visible()
    follow(page, "Compare")
    second = page.get_by_role("group", name="B", exact=True)
    second.get_by_text("Options").click()
    second.get_by_label("Most results").fill("1")
    press(page, "Compare")
    expect(page.get_by_text(re.compile(r"In both: 1\. Only in A: [1-9]"))).to_be_visible()


def test_a_chart_opens_its_memories_and_the_timeline_goes_back(page, bank):
    page.goto(f"/banks/{bank}/")
    expect(page.locator("#links")).to_contain_text("Close in time")
    page.locator(".bars a", has_text="Observation").click()
    expect(page.locator(".rows > li")).to_have_count(4)
    page.goto(f"/banks/{bank}/entities/{Entity.objects.get(name='Ana').uuid}/")
    holding = page.locator('.periods [data-kind="valid"]', has_text="lives")
    expect(holding).to_contain_text("Ghent")
    page.get_by_label("As of").fill("2025-02-01")
    expect(holding).to_contain_text("Porto")
    expect(page).to_have_url(re.compile("as_of=2025-02-01"))


def test_a_graph_is_searched_and_expanded_by_keyboard(page, bank):
    page.goto(f"/banks/{bank}/graph/?q=onerror&origin=passage")
    nodes = page.locator("#nodes option")
    expect(nodes).to_have_count(1)
    page.locator("#nodes").press("ArrowDown")
    expect(page.locator("#chosen")).to_contain_text(MARKUP)
    page.keyboard.press("Enter")
    expect(nodes).not_to_have_count(1)
    page.get_by_role("navigation", name="Graph").get_by_role("link", name="Entities").click()
    page.locator("#nodes").select_option(label="Ana")
    follow(page, "Open")
    expect(page.get_by_role("heading", level=1)).to_have_text("Ana")


def test_uploads_are_followed_until_each_is_read_or_refused(page, api):
    api.retain("One.")
    page.goto(f"/banks/{api.bank}/")
    follow(page, "Text or files")
    files = {
        "towns.csv": "name;town\r\nAna;Ghent\r\n".encode("utf-16"),
        "broken.pdf": b"%PDF-1.4 and no more",
    }
    page.get_by_label("Files").set_input_files(
        [
            {"name": name, "mimeType": "application/octet-stream", "buffer": data}
            for name, data in files.items()
        ]
    )
    press(page, "Upload")
    expect(page.locator("#uploads .badge")).to_have_text(["Pending", "Pending"])
    work()
    expect(page.locator("#uploads .badge")).to_have_text(["Failed", "Completed"])
    expect(page.locator("#uploads")).to_contain_text("broken.pdf: ")
    page.locator("#uploads th a").click()
    expect(page.locator(".passage")).to_contain_text("town = Ghent")


def test_reflect_answers_with_what_it_rests_on(page, bank):
    page.goto(f"/banks/{bank}/reflect/")
    page.get_by_label("Question").fill(QUERY)
    press(page, "Reflect")
    expect(page.locator("#answer")).to_contain_text("Based on")
    expect(page.locator("#answer")).to_contain_text("Ana lives in Ghent.")


def test_a_curator_corrects_and_erases(page, api, bank):
    page.goto("/admin/memory/memoryunit/?origin=fact&q=Ghent")
    follow(page, "Ana lives in Ghent.")
    follow(page, "Correct")
    page.get_by_label("Text", exact=True).fill("Ana lives in Bruges.")
    press(page, "Preview")
    press(page, "Correct")
    expect(page.locator("ins")).to_have_text("Bruges")
    follow(page, "Documents")
    page.locator("#action-toggle").check()
    page.locator("select[name=action]").select_option("erase")
    page.locator("button[name=index]").click()
    expect(page.get_by_text("What will go from")).to_be_visible()
    press(page, "Erase")
    expect(page.get_by_text("Each text that is retained becomes a document.")).to_be_visible()
    assert api.memories() == []


def test_an_operator_sees_a_failure_arrive_and_retries_it(page, api, mind):
    beat()
    page.goto("/operations/")
    expect(page.get_by_text("Nothing is known to be wrong.")).to_be_visible()
    mind.script = lambda data: Raw(status=401, body={"error": {"message": "The key has expired"}})
    operation = api.retain_later("User: Ana lives in Porto.")
    press(page, "Cancel")
    press(page, "Retry")
    expect(page.locator("td .badge")).to_have_text("Pending")
    while api.operation(operation)["status"] != "failed":
        work(skip_waits=True)
    expect(page.locator("#alerts .notice", has_text="LLM")).to_contain_text("BACKSTORY_LLM")
    mind.script = copy_passages
    press(page, "Retry")
    expect(page.locator("td .badge", has_text="Pending")).to_have_count(1)
    work()
    assert api.operation(operation)["status"] == "completed"


def test_a_phone_has_a_menu_that_switches_the_theme_and_the_language(page, api):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("/")
    press(page, "Menu")
    press(page, "Light, dark or automatic")
    press(page, "中文")
    expect(page.get_by_role("heading", level=1)).to_have_text("记忆库")
    page.goto("/admin/")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
