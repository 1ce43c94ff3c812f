import re
import subprocess
from pathlib import Path
from shutil import copytree

import pytest
from django.contrib import admin

from backstory.admin.tables import TableAdmin
from memory.models import Entity, MemoryUnit
from tests.support.people import MARKUP, admin_pages, bank_pages, other_pages

# What a page says in its own words. Users' text and names in code are in other elements, or marked.
LABELS = """() => {
  const own = `h1, h2, h3, label, legend, thead th, tfoot th, button, summary, option, dt,
    nav a, .btn, .badge, .notice`;
  const texts = [...document.querySelectorAll(own)].map((element) => {
    const copy = element.cloneNode(true);
    const others = "[translate=no], [lang=en], code, .said, .tag, select";
    copy.querySelectorAll(others).forEach((inner) => inner.remove());
    return element.closest("[translate=no], [lang=en], datalist") ? "" : copy.textContent;
  });
  const hints = "[aria-label]:not(.action-select), input[type=submit]";
  const hinted = [...document.querySelectorAll(hints)];
  return [...texts, ...hinted.map((element) => element.ariaLabel ?? element.value)];
}"""
NAMES = re.compile(
    r"Backstory|Webhook|English|[Tt]oken|API|JSON|LLM|MCP|UTC|SHA|BM25"
    r"|BACKSTORY_\w*|backstory \w+|bank-\w+|person-\w+"
)


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    folder = copytree(Path(__file__).parents[1] / "axe", tmp_path_factory.mktemp("npm") / "axe")
    subprocess.run(["npm", "ci", "--no-audit", "--no-fund", "--ignore-scripts"], cwd=folder, check=True)
    return (folder / "node_modules/axe-core/axe.min.js").read_text()


def every_page(bank):
    fact, entity = MemoryUnit.objects.filter(origin="fact").first(), Entity.objects.first()
    actions = [f"memoryunit/do/{task}/?ids={fact.pk}" for task in ("correct", "invalidate", "erase")]
    actions += [f"entity/do/split/?ids={entity.pk}", "entity/duplicates/", f"bank/{bank.pk}/history/"]
    return [
        *other_pages(),
        *bank_pages(bank),
        *admin_pages(bank),
        *(f"/admin/memory/{one}" for one in actions),
    ]


def is_like_other_tables(path):
    """The tables that are only shown share two templates, which the pages of chunks stand for."""
    plain = (
        model._meta.model_name for model, own in admin.site._registry.items() if isinstance(own, TableAdmin)
    )
    return any(f"/memory/{name}/" in path for name in plain if name != "chunk")


def serious_violations(page, axe):
    page.evaluate(axe)
    found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
    return {
        (one["id"], one["nodes"][0]["html"][:150], one["nodes"][0]["failureSummary"][:200])
        for one in found
        if one["impact"] in ("serious", "critical")
    }


def test_every_page_is_accessible_and_in_chinese_has_no_english_label_and_fits_a_phone(page, url, bank, axe):
    page.context.add_cookies([{"name": "django_language", "value": "zh-hans", "url": url}])
    users_words = re.compile(rf"{re.escape(MARKUP)}|\b(User|Ana|Ben|Ghent|Porto|porto|ghent)\b.*")
    english, violations, too_wide = {}, {}, []
    for number, path in enumerate(every_page(bank)):
        page.set_viewport_size({"width": 1400, "height": 900})
        page.emulate_media(color_scheme=("light", "dark")[number % 2])
        page.goto(path)
        page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        for text in page.evaluate(LABELS):
            if re.search("[A-Za-z]{3}", NAMES.sub("", users_words.sub("", text))):
                english[" ".join(text.split())[:80]] = path
        if not is_like_other_tables(path):
            violations |= dict.fromkeys(serious_violations(page, axe), path)
        page.set_viewport_size({"width": 375, "height": 700})
        too_wide += [path] if page.evaluate("document.documentElement.scrollWidth") > 375 else []
    faults = [*english.items(), *violations.items(), *too_wide]
    assert not faults, "\n".join(map(str, faults))
