"""Writes the reference pages that are made from the code. `make generated` runs it."""

import json
import os
from argparse import SUPPRESS, Action, ArgumentParser, _SubParsersAction
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import django
from django.core.management import BaseCommand, get_commands, load_command_class
from pydantic.fields import FieldInfo

FOLDER = Path(__file__).parent
NOTICE = "<!-- `make generated` writes this page from the code. -->"
BANK = "/v1/default/banks/{bank_id}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


def code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def routes() -> Iterator[str]:
    from drf_spectacular.generators import SchemaGenerator

    yield "# Routes"
    yield (
        f"A path with no leading slash is under `{BANK}/`. [The REST API](../api.md) has keys and errors."
        " The server's `/openapi.json` has every body and reply, and `/docs` shows them after you log in."
    )
    groups = defaultdict(list)
    for path, methods in SchemaGenerator().get_schema(public=True)["paths"].items():
        for method, call in methods.items():
            what = call.get("description") or call["operationId"].replace("_", " ").capitalize() + "."
            asked = (one["name"] for one in call.get("parameters", ()) if one["in"] == "query")
            route = f"`{method.upper()} {path.removeprefix(BANK + '/')}`"
            groups[call["tags"][0]].append((route, what, code(asked)))
    for name, rows in sorted(groups.items()):
        yield f"## {name.capitalize().replace('Llm', 'LLM')}"
        yield table(("Route", "What it does", "Query parameters"), rows)


def commands() -> Iterator[str]:
    yield "# Commands"
    yield "Run each as `backstory NAME`. Django's own, such as `changepassword` and `dbshell`, work too."
    for name in sorted(name for name, app in get_commands().items() if app == "backstory"):
        yield from command(name, load_command_class("backstory", name).create_parser("backstory", name))


def command(name: str, parser: ArgumentParser, summary: str = "") -> Iterator[str]:
    usual = {action.dest for action in BaseCommand().create_parser("", "")._actions}
    own = [one for one in parser._actions if one.dest not in usual and one.help != SUPPRESS]
    yield f"## `{name}`"
    if about := parser.description or summary:
        yield cell(about)
    if rows := [argument(one) for one in own if not isinstance(one, _SubParsersAction)]:
        yield table(("Argument", "Meaning"), rows)
    for group in (one for one in own if isinstance(one, _SubParsersAction)):
        summaries = {one.dest: one.help or "" for one in group._choices_actions}
        for word, inner in group.choices.items():
            yield from command(f"{name} {word}", inner, sentence(summaries.get(word, "")))


def argument(action: Action) -> tuple[str, str]:
    parts = [sentence((action.help or "") % vars(action))]
    if action.choices:
        parts.append(f"One of {code(map(str, action.choices))}.")
    if type(action.default) in (str, int) and action.default and "default" not in parts[0]:
        parts.append(f"By default `{action.default}`.")
    return code(action.option_strings or [str(action.metavar or action.dest).upper()]), " ".join(parts)


def sentence(text: str) -> str:
    return text and f"{text[0].upper()}{text[1:].rstrip('.')}."


def settings() -> Iterator[str]:
    from backstory.environment import Environment
    from memory.config import BankConfig

    yield "# Settings"
    yield "## The server"
    yield "Set these in the environment, or in a `.env` file in the working folder. The environment wins."
    fields = Environment.model_fields.items()
    yield table(("Variable", "Default", "Meaning"), (setting(f"BACKSTORY_{n.upper()}", f) for n, f in fields))
    yield "## Bank settings"
    yield (
        '`PATCH config` with `{"updates": {"keep_recalls_days": 7}}` changes them, and null resets one.'
        " A setting of Hindsight's that is not here is named in the reply's `ignored_settings`."
    )
    yield table(
        ("Setting", "Default", "Meaning"), (setting(*pair) for pair in BankConfig.model_fields.items())
    )


def setting(name: str, field: FieldInfo) -> tuple[str, str, str]:
    is_shown = not field.default_factory and field.default not in (None, "", {})
    default = json.dumps(field.default).strip('"') if is_shown else ""
    return f"`{name}`", default and f"`{default}`", field.description or ""


def tools() -> Iterator[str]:
    from backstory.mcp.server import LEAN_TOOLS, TOOLS

    def row(name: str, tool: Any) -> tuple[str, str, str]:
        inputs = (f"**`{n}`**" if field.is_required() else f"`{n}`" for n, field in tool.model_fields.items())
        return f"`{name}`", tool.__doc__, ", ".join(inputs)

    yield "# MCP tools"
    yield "[MCP](../mcp.md) says how to connect. Inputs in bold are required."
    for title, offered in (("The lean tools", LEAN_TOOLS), ("The full set", TOOLS)):
        yield f"## {title}"
        yield table(("Tool", "What it does", "Inputs"), (row(*pair) for pair in offered.items()))


def pages() -> dict[Path, str]:
    parts = {f"{page.__name__}.md": [NOTICE, *page()] for page in (routes, commands, settings, tools)}
    return {FOLDER / name: "\n\n".join(own) + "\n" for name, own in parts.items()}


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "backstory.settings"
    django.setup()
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
