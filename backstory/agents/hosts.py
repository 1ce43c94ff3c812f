"""Adds Backstory's entries to a host's settings, or takes them out. All else in those files stays."""

import json
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from backstory.agents.hook import EVENTS

NAME = "backstory"
HOOK, BRIDGE = "backstory.agents.hook", "backstory.agents.mcp_bridge"
HOOK_SECONDS = 10

Settings = dict[str, Any]


class Setup(NamedTuple):
    host: str
    connection: Path

    @property
    def hook(self) -> Settings:
        # With -P, a folder of the project cannot stand in for a module.
        command = shlex.join([sys.executable, "-P", "-m", HOOK, self.host, str(self.connection)])
        return {"type": "command", "command": command, "timeout": HOOK_SECONDS}

    @property
    def server(self) -> Settings:
        return {"command": sys.executable, "args": ["-P", "-m", BRIDGE, str(self.connection)]}


Change = Callable[[Settings, Setup | None], None]  # with None, it takes the entries out


def set_hooks(settings: Settings, setup: Setup | None) -> None:
    hooks = settings.setdefault("hooks", {})
    for event in EVENTS:
        groups = hooks.setdefault(event, [])
        for group in list(groups):
            others = [one for one in group.get("hooks", ()) if HOOK not in str(one.get("command"))]
            if others != group.get("hooks", []):
                group["hooks"] = others
                groups[:] = [one for one in groups if one is not group or others]
        groups += [{"hooks": [setup.hook]}] if setup else []
        drop_if_empty(hooks, event)
    drop_if_empty(settings, "hooks")


def set_server(table: str) -> Change:
    def change(settings: Settings, setup: Setup | None) -> None:
        servers = settings.setdefault(table, {})
        if NAME in servers and BRIDGE not in servers[NAME].get("args", ()):
            if setup:
                raise ValueError(f"it has a server called {NAME} already. Remove or rename that one")
        elif setup:
            servers[NAME] = setup.server
        else:
            servers.pop(NAME, None)
        drop_if_empty(settings, table)

    return change


def set_hooks_and_approval(settings: Settings, setup: Setup | None) -> None:
    set_hooks(settings, setup)
    others = [name for name in settings.get("enabledMcpjsonServers", ()) if name != NAME]
    settings["enabledMcpjsonServers"] = [*others, NAME] if setup else others
    drop_if_empty(settings, "enabledMcpjsonServers")


def drop_if_empty(settings: Settings, name: str) -> None:
    if not settings[name]:
        del settings[name]


FILES: dict[str, dict[str, Change]] = {
    "claude-code": {
        ".claude/settings.local.json": set_hooks_and_approval,
        ".mcp.json": set_server("mcpServers"),
    },
    "codex": {".codex/hooks.json": set_hooks, ".codex/config.toml": set_server("mcp_servers")},
}


def changed(name: str, text: str, change: Change, setup: Setup | None) -> str:
    """Returns a file's new text, which is empty if nothing is left in it."""
    if name.endswith(".toml"):
        change(document := tomlkit.parse(text), setup)
        return tomlkit.dumps(document)
    before, settings = (json.loads(text.strip() or "{}") for _ in range(2))
    change(settings, setup)
    if settings == before:
        return text
    indent = found[0] if (found := re.search(r"(?m)^[ \t]+", text)) else "  "
    return json.dumps(settings, indent=indent, ensure_ascii=False) + "\n" if settings else ""
