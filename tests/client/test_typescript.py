"""The TypeScript client, packed and installed outside the checkout, against the real server."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.chats import Chatbot
from tests.support.processes import environment

ROOT = Path(__file__).parents[2]
CLIENT = ROOT / "client/typescript"


def run(folder, *command, **options):
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """An app with the packed client, and the versions of the other packages that the client has locked."""
    folder = shutil.copytree(Path(__file__).with_name("typescript"), tmp_path_factory.mktemp("app") / "app")
    for name in ("package.json", "package-lock.json"):
        described = json.loads((CLIENT / name).read_text()) | {"name": "app", "exports": None}
        (folder / name).write_text(json.dumps(described))
    packed = run(CLIENT, "npm", "pack", "--silent", "--pack-destination", folder).strip()
    run(folder, "npm", "install", "--prefer-offline", "--no-audit", "--ignore-scripts", f"./{packed}")
    return folder


def test_its_types_are_those_of_the_openapi_file(api):
    generated = run(CLIENT, "node", "scripts/generate.js", input=api.send("GET", "/openapi.json").text)
    assert generated == (CLIENT / "src/openapi.ts").read_text(), "Run `make generated`"


@pytest.mark.parametrize("file", ["client.test.mjs", "ai.test.mjs"])
def test_it_keeps_its_promises(api, worker, app, file):
    assert "# fail 0" in run(app, "node", "--test-reporter=tap", file, env=environment({"url": api.url}))


@pytest.mark.parametrize("page", ["docs/quickstart.md", "docs/typescript.md", "client/typescript/README.md"])
def test_the_code_in_the_docs_has_the_right_types_and_runs(api, worker, app, page):
    examples = re.findall(r"```ts\n(.*?)```", (ROOT / page).read_text(), re.S)
    names = [f"example{number}.mts" for number in range(len(examples))]
    for name, code in zip(names, examples, strict=True):
        (app / name).write_text(code)
    run(app, "npx", "tsc", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022", *names)
    with Chatbot() as model:
        variables = environment({"url": api.url}) | {"OPENAI_BASE_URL": model.url, "OPENAI_MODEL": "m"}
        printed = [
            run(
                app, "node", name.replace(".mts", ".mjs"), env=variables, input="I'm allergic to shellfish.\n"
            )
            for name in names * 2
        ]
    assert "shellfish" in str([printed, model.requests[-1:] and model.prompt[0]])
