"""`backstory connect`, and its hooks and MCP server run as the hosts' documentation says that they are."""

import asyncio
import json
import socket
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml
from django.core.management import CommandError
from mcp import Client, StdioServerParameters

from tests.support.processes import command

HOOKS = {"claude-code": ".claude/settings.local.json", "codex": ".codex/hooks.json"}
THEIRS = {
    ".claude/settings.local.json": '{\n\t"hooks": {"Stop": [{"hooks": [{"command": "say 好"}]}]}}',
    ".mcp.json": '{"mcpServers": {"other": {"command": "other"}}}',
    ".codex/config.toml": '# Mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "other"\n',
}
hosts = pytest.mark.parametrize("host", list(HOOKS))


class Project:
    def __init__(self, folder, api):
        self.folder, self.api = folder, api

    def connect(self, host, *flags):
        return command("connect", host, "--project", self.folder, "--url", self.api.url, *flags)

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(text)

    @property
    def files(self):
        found = filter(Path.is_file, self.folder.rglob("*"))
        return {str(path.relative_to(self.folder)): path.read_text() for path in found}

    def fire(self, host, name, session="s", raw=None, **fields):
        event = {
            "hook_event_name": name,
            "session_id": session,
            "cwd": str(self.folder),
            "transcript_path": None,
        }
        event |= {"turn_id": "1", "model": "m", "permission_mode": "default"} if host == "codex" else {}
        line = json.loads(self.files[HOOKS[host]])["hooks"][name][-1]["hooks"][0]["command"]
        given = raw or json.dumps(event | fields)
        ran = subprocess.run(["sh", "-c", line], input=given, cwd=self.folder, capture_output=True, text=True)
        assert (ran.returncode, ran.stderr) == (0, "")
        return json.loads(ran.stdout or "{}")

    def block(self, host, name, **fields):
        output = self.fire(host, name, **fields)["hookSpecificOutput"]
        assert output["hookEventName"] == name
        return output["additionalContext"]


@pytest.fixture
def project(api, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "it's my config"))
    (tmp_path / api.bank).mkdir()
    return Project(tmp_path / api.bank, api)


@hosts
@pytest.mark.parametrize("before", [{}, THEIRS], ids=["empty", "in use"])
def test_it_shows_keeps_what_is_there_and_can_be_undone(api, project, host, before):
    project.write(before)
    assert "UserPromptSubmit" in project.connect(host, "--dry-run") and project.files == before
    project.connect(host, "--yes")
    written = project.files
    assert api.key not in str(written) and str(written).count("other") == str(before).count("other")
    project.connect(host, "--yes")
    assert project.files == written
    project.connect(host, "--undo", "--yes")
    assert project.files == before and "nothing to undo" in project.connect(host, "--undo")


def test_two_projects_of_one_name_do_not_share_a_bank(api, project, tmp_path):
    (other := Project(tmp_path / "other" / api.bank, api)).folder.mkdir(parents=True)
    assert all(f"'{api.bank}'" in project.connect(host, "--yes") for host in HOOKS)
    assert f"'other-{api.bank}'" in other.connect("codex", "--yes")


def test_an_undo_keeps_later_changes_and_a_broken_file_stops_everything(project):
    project.connect("codex", "--yes")
    project.write({".codex/config.toml": 'model = "new"\n' + project.files[".codex/config.toml"]})
    project.connect("codex", "--undo", "--yes")
    assert {name: text.strip() for name, text in project.files.items()} == {
        ".codex/config.toml": 'model = "new"'
    }
    project.write({".mcp.json": "{oops"})
    with pytest.raises(CommandError, match=r"\.mcp\.json cannot be changed"):
        project.connect("claude-code", "--yes")
    assert HOOKS["claude-code"] not in project.files


@hosts
def test_after_ten_sessions_the_agent_knows_the_rule_the_decision_the_cause_and_what_is_left(project, host):
    project.connect(host, "--yes")
    for number, turns in enumerate(
        yaml.safe_load(Path(__file__).with_name("coding-sessions.yaml").read_text())
    ):
        for prompt, answer in turns:
            project.fire(host, "UserPromptSubmit", number, prompt=prompt)
            project.fire(host, "Stop", number, last_assistant_message=answer, stop_hook_active=False)
    start = project.block(host, "SessionStart", source="startup")
    assert "pnpm here" in start and "from Redis to SQLite" in start and "expired codes" in start
    assert start.find("keep the cart in Redis") < start.find("from Redis to SQLite")
    assert "rounded for each line" in project.block(
        host, "UserPromptSubmit", prompt="the total is wrong again"
    )


def test_without_a_server_it_says_so_once_and_a_bad_event_blocks_nothing(project, tmp_path):
    project.connect("codex", "--yes")
    assert "failed" in project.fire("codex", "Stop", raw="not json")["systemMessage"]
    (saved,) = tmp_path.glob("*/backstory/agents/*.json")
    assert saved.stat().st_mode & 0o077 == 0
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        saved.write_text(json.dumps(json.loads(saved.read_text()) | {"url": url}))
        assert "did not answer" in project.fire("codex", "SessionStart")["systemMessage"]
        assert project.fire("codex", "UserPromptSubmit", prompt="Go on.") == {}
        with pytest.raises(CommandError, match="Start the server"):
            project.connect("claude-code", "--yes", "--url", url)


def test_the_mcp_server_that_it_sets_up_reaches_the_bank(api, project):
    async def recall():
        async with Client(StdioServerParameters(**server)) as client:
            return (await client.call_tool("recall", {"query": "deploy"})).content[0].text

    project.connect("codex", "--yes")
    server = tomllib.loads(project.files[".codex/config.toml"])["mcp_servers"]["backstory"]
    api.retain("We deploy on Tuesdays.")
    assert "Tuesdays" in asyncio.run(recall())
