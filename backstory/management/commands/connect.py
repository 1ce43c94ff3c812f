import hashlib
import json
import os
import subprocess
import sys
from argparse import ArgumentParser
from difflib import unified_diff
from pathlib import Path
from typing import Any

import platformdirs
from django.core.management import BaseCommand, CommandError

from backstory.agents.connection import Connection, Refused
from backstory.agents.hosts import FILES, Setup, changed
from backstory.hosting.data_dir import open_private
from backstory.models import PREFIX_LENGTH

USUAL_URL = "http://127.0.0.1:8888"
NEXT = {
    "claude-code": "Start a new session of Claude Code there.",
    "codex": "Start Codex there, trust the project, and approve the three hooks under /hooks.",
}

Edits = dict[str, tuple[str, str]]  # each file's text before and after


class Command(BaseCommand):
    help = "Give a project's coding agent memory: the MCP server, and hooks that recall and retain."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("host", choices=list(FILES), help="the coding agent")
        parser.add_argument("--project", type=Path, default=Path(), help="by default, this folder")
        parser.add_argument("--bank", help="by default, the name of the project's folder")
        parser.add_argument(
            "--url",
            default=os.environ.get("BACKSTORY_URL") or USUAL_URL,
            help=f"the server; by default, $BACKSTORY_URL or {USUAL_URL}",
        )
        parser.add_argument("--undo", action="store_true", help="take it out again; the memories stay")
        how = parser.add_mutually_exclusive_group()
        how.add_argument("--yes", action="store_true", help="do not ask before writing")
        how.add_argument("--dry-run", action="store_true", help="only show what would be written")

    def handle(self, *args: Any, host: str, project: Path, undo: bool, **options: Any) -> None:
        if not (project := project.expanduser().resolve()).is_dir():
            raise CommandError(f"{project} is not a folder.")
        mark = hashlib.sha256(os.fsencode(project)).hexdigest()[:12]
        path = platformdirs.user_config_path("backstory") / "agents" / f"{host}-{mark}.json"
        saved = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        edits = plan(project, host, None if undo else Setup(host, path), saved.get("edits", {}))
        bank = options["bank"] or saved.get("bank") or bank_for(project, mark, path.parent)
        self.show(project, edits)
        if not undo:
            self.stdout.write(f"The server's address, a key and the bank '{bank}' go in {path}.")
        elif not (edits or saved):
            self.stdout.write("There is nothing to undo.")
            return
        if options["dry_run"] or not (options["yes"] or agrees()):
            self.stdout.write("Nothing was written.")
            return
        if not undo:
            save(path, saved, options["url"].rstrip("/"), bank, edits)
        for name, (_, text) in edits.items():
            write(project / name, text)
        if undo:
            forget_connection(path, saved)
        self.stdout.write("It is taken out. The memories stay." if undo else f"Done. {NEXT[host]}")

    def show(self, project: Path, edits: Edits) -> None:
        for name, texts in edits.items():
            before, after = (text.splitlines() for text in texts)
            lines = unified_diff(before, after, str(project / name), str(project / name), n=0, lineterm="")
            self.stdout.write("\n".join(lines) + "\n\n")


def bank_for(project: Path, mark: str, folder: Path) -> str:
    """Returns the project's name, unless another folder that was connected has that bank."""
    banks = {path: json.loads(path.read_text(encoding="utf-8"))["bank"] for path in folder.glob("*.json")}
    own = [bank for path, bank in banks.items() if path.stem.endswith(mark)]  # with another host
    names = project.name, f"{project.parent.name}-{project.name}", f"{project.name}-{mark}"
    return str(next(iter(own or [name for name in names if name and name not in banks.values()])))


def plan(project: Path, host: str, setup: Setup | None, earlier: dict[str, list[str]]) -> Edits:
    """An undo puts back the very text that a file had, unless the file has been changed since."""
    edits = {}
    for name, change in FILES[host].items():
        try:
            text = (project / name).read_bytes().decode("utf-8-sig") if (project / name).exists() else ""
            original, written = earlier.get(name, ("", None))
            new = original if not setup and text == written else changed(name, text, change, setup)
        except (OSError, ValueError, TypeError, AttributeError) as error:
            raise CommandError(f"{project / name} cannot be changed: {error}. Nothing was written.") from None
        if new != text:
            edits[name] = text, new
    return edits


def agrees() -> bool:
    if not sys.stdin.isatty():
        raise CommandError("Nothing was written. Add --yes to write this.")
    return input("Write this? [y/N] ").strip().lower() in ("y", "yes")


def save(path: Path, saved: dict[str, Any], url: str, bank: str, edits: Edits) -> None:
    """Saves a connection that has been seen to work. With no key given, it makes one for this bank alone."""
    is_same = (saved.get("url"), saved.get("bank")) == (url, bank)
    given = os.environ.get("BACKSTORY_API_KEY", "").strip() or (saved["key"] if is_same else "")
    key = given or keys("create", f"coding agent: {bank}"[:200], f"--bank={bank}")
    try:
        Connection(url, key, bank).post("context", {})
    except Refused as error:
        if not given:
            keys("revoke", key)
        raise CommandError(
            f"{error}. Start the server, or check --url and BACKSTORY_API_KEY. Nothing was written."
        ) from None
    made = [*saved.get("made_keys", ()), *([] if given else [key])]
    # After a second set-up, what a file had before is no longer known.
    kept = (
        {name: texts for name, texts in saved.get("edits", {}).items() if name not in edits}
        if saved
        else edits
    )
    with open_private(path.parent, path.name) as file:
        file.truncate()
        json.dump({"url": url, "key": key, "bank": bank, "made_keys": made, "edits": kept}, file, indent=2)


def forget_connection(path: Path, saved: dict[str, Any]) -> None:
    for file in (path, Path(f"{path}.warned")):
        file.unlink(missing_ok=True)
    for key in saved.get("made_keys", ()):
        keys("revoke", key, check=False)


def keys(action: str, name: str, *options: str, check: bool = True) -> str:
    """Runs in a process of its own, so that with a key at hand this command needs no database."""
    named = name[:PREFIX_LENGTH] if action == "revoke" else name
    command = [sys.executable, "-P", "-m", "backstory", "keys", action, *options, "--", named]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    if check and ran.returncode:
        raise CommandError(f"No key could be made, so set BACKSTORY_API_KEY. {ran.stderr.strip()}")
    return ran.stdout.strip()


def write(path: Path, text: str) -> None:
    if text.strip():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
    else:
        path.unlink(missing_ok=True)
        if path.parent.name in (".claude", ".codex") and not any(path.parent.iterdir()):
            path.parent.rmdir()
