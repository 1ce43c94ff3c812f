import json
import re
import subprocess
import sys
from pathlib import Path

from docs.reference import generate

ROOT = Path(__file__).parents[1]


def test_the_reference_is_what_the_code_gives():
    for path, text in generate.pages().items():
        assert path.read_text(encoding="utf-8") == text, "Run `make generated`"


def test_every_setting_and_option_is_described():
    for name in ("settings.md", "commands.md"):
        assert (
            re.findall(
                r"(?m)^\| `(?:--|BACK|[a-z]).*\|  \|$", (generate.FOLDER / name).read_text(encoding="utf-8")
            )
            == []
        )


def test_the_recall_page_shows_every_field_of_a_reply(api):
    shown = json.loads(re.search(r"(?s)```json\n(.*?)```", (ROOT / "docs/recall.md").read_text())[1])
    [expected] = shown["results"]
    api.retain(
        expected["text"], document_id="chat-7", timestamp=expected["mentioned_at"], tags=expected["tags"]
    )
    reply = api.recall("Where did Mira go camping?")
    varying = dict.fromkeys(["id", "chunk_id", "scores"])
    assert reply.keys() == shown.keys() and reply["results"][0] | varying == expected | varying


def test_links_between_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            text = (page.parent / target if target else page).read_text(errors="ignore")
            headings = [
                re.sub(r"[^\w -]", "", line).strip().lower().replace(" ", "-")
                for line in re.findall(r"(?m)^#+ .*", text)
            ]
            assert not anchor or anchor in headings, (page.name, target, anchor)


def test_every_benchmark_that_the_docs_name_still_imports():
    names = set(re.findall(r"[`/](\w+)\.py", (ROOT / "docs/benchmarks.md").read_text()))
    code = f"import sys; sys.path.append('..'); import {', '.join(sorted(names))}"
    ran = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT / "benchmarks", capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
