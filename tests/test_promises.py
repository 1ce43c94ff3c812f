"""What users' programs and data depend on. See CONTRIBUTING.md."""

import re
from argparse import _SubParsersAction
from pathlib import Path

import pytest
from django.conf import settings
from django.core.management import BaseCommand, get_commands, load_command_class
from django.db import connection

from backstory.environment import Environment
from backstory.hosting.postgres import MAJOR_VERSION, EmbeddedPostgres
from backstory.mcp.server import TOOLS
from memory.config import BankConfig
from tests.support.client import Client, work
from tests.support.databases import new_database
from tests.support.processes import Serving, command, run
from tests.support.releases import RELEASES, assert_it_is_whole

DATA = Path(__file__).with_name("data")


def flags(prefix, parser):
    yield prefix
    for action in parser._actions:
        yield from (f"{prefix} {flag}" for flag in action.option_strings)
        for name, inner in action.choices.items() if isinstance(action, _SubParsersAction) else ():
            yield from flags(f"{prefix} {name}", inner)


def public(api):
    schema = api.get("/openapi.json")
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            asked = (one["name"] for one in operation.get("parameters", ()) if one["in"] == "query")
            yield from (f"route {method.upper()} {path} {name}".strip() for name in ("", *asked))
    for described in schema["components"]["schemas"].values():
        yield from (f"field {name}" for name in described.get("properties", ()))
    usual = {
        flag for action in BaseCommand().create_parser("", "")._actions for flag in action.option_strings
    }
    for name in (name for name, app in get_commands().items() if app == "backstory"):
        own = flags(f"command {name}", load_command_class("backstory", name).create_parser("backstory", name))
        yield from (line for line in own if line.split()[-1] not in usual)
    yield from (f"setting BACKSTORY_{name.upper()}" for name in Environment.model_fields)
    yield from (f"bank-setting {name}" for name in BankConfig.model_fields)
    for name, tool in TOOLS.items():
        yield from (f"tool {name} {field}".strip() for field in ("", *tool.model_fields))


def documented(names):
    """A name counts if the manual shows it as code, or if it is Hindsight's."""
    pages = [DATA.parents[1] / "README.md", *DATA.parents[1].glob("docs/**/*.md")]
    code = [span for page in pages for span in re.findall(r"(?s)```.*?```|`[^`]+`", page.read_text())]
    code += [(DATA / name).read_text() for name in ("hindsight-operations.txt", "hindsight-mcp-inputs.json")]
    words = set(re.findall(r"[\w-]+", " ".join(code)))
    return {name for name in names if set(re.findall(r"[\w-]+", re.sub(r"^\S+|\{\w+\}", "", name))) <= words}


def test_no_documented_name_is_taken_away_and_each_is_listed(api):
    listed, offered = set((DATA / "public.txt").read_text().splitlines()), set(public(api))
    assert sorted(listed - offered) == [], "Users' programs depend on these"
    assert sorted(documented(offered) - listed) == [], "Add these to tests/data/public.txt"


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_archive_opens_whole(api, release):
    command("import", release / "archive.zip", "--bank", "kept")
    work()  # the command leaves the reading of sentences to a worker, if one seems to be alive
    assert_it_is_whole(api.but(bank="kept"), release)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_backup_opens_whole(database, release, tmp_path):
    if connection.pg_version // 10_000 < MAJOR_VERSION:
        pytest.skip("A backup needs the PostgreSQL that made it, or a later one")
    with new_database(EmbeddedPostgres(settings.BACKSTORY.data_dir)) as conninfo:
        restored = run(tmp_path, "restore", release / "backup.dump", database_url=conninfo)
        assert restored.returncode == 0, restored.stderr
        with Serving(tmp_path, command="web", database_url=conninfo, reranker_model="none") as web:
            web.wait_until("degraded")
            assert_it_is_whole(
                Client(web.api.url, (release / "key.txt").read_text().strip(), "kept"), release
            )
