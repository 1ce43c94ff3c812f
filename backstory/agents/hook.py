"""Answers one hook of Claude Code or Codex, which send the same events. It never blocks the agent."""

import json
import os
import re
import sys
from datetime import datetime
from typing import Any

from backstory.agents.connection import Connection, Refused

EVENTS = ("SessionStart", "UserPromptSubmit", "Stop")
BRIEFING_TOKENS, PROMPT_TOKENS = 1800, 1500
LONGEST_BLOCK = 10_000  # characters; both hosts cut a longer one
LONGEST_ASKED = 20_000
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
BARE_COMMAND = re.compile(r"/[\w:-]+")

Event = dict[str, Any]


def answer(connection: Connection, host: str, event: Event) -> dict[str, Any]:
    name, block = event.get("hook_event_name"), ""
    if name == "SessionStart":
        block = context(connection, {"briefing": True}, BRIEFING_TOKENS)
    elif (
        name == "UserPromptSubmit"
        and (prompt := text_in(event, "prompt"))
        and not BARE_COMMAND.fullmatch(prompt)
    ):
        block = context(connection, {"query": prompt[-LONGEST_ASKED:]}, PROMPT_TOKENS)
        # It is stored now, since a turn that is interrupted has no Stop. A timer's prompt is not the user's.
        if event.get("source") in (None, "user", "sdk") and not event.get("agent_id"):
            retain(connection, host, event, "user", prompt)
    elif name == "Stop" and (reply := text_in(event, "last_assistant_message")):
        retain(connection, host, event, "assistant", reply)
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": block}} if block else {}


def text_in(event: Event, field: str) -> str:
    return UNSTORABLE.sub("\ufffd", event.get(field) or "").strip()


def context(connection: Connection, asked: dict[str, Any], tokens: int) -> str:
    text: str = connection.post("context", asked | {"max_tokens": tokens})["text"]
    return text if len(text) <= LONGEST_BLOCK else context(connection, asked, tokens * 3 // 4)


def retain(connection: Connection, host: str, event: Event, role: str, text: str) -> None:
    """The document has the id that the session's file would get, so loading that later adds no copies."""
    item = {
        "content": [{"role": role, "content": text}],
        "document_id": f"{host}/{event['session_id']}",
        "update_mode": "append",
        "timestamp": datetime.now().astimezone().isoformat(),
    }
    connection.post("memories", {"items": [item], "async": True})


def warn_once(path: str, session: str, problem: str) -> dict[str, Any]:
    try:
        with open(f"{path}.warned", "a+", encoding="utf-8") as file:  # noqa: PTH123
            file.seek(0)
            if f"{session} {problem}" in file.read().splitlines():
                return {}
            file.write(f"{session} {problem}\n")
    except OSError:
        pass
    return {"systemMessage": f"{problem}. The agent goes on without memory."}


def main(host: str, path: str) -> None:
    event: Event = {}
    try:
        event = json.load(sys.stdin.buffer)
        output = answer(Connection.read(path), host, event)
        if os.path.exists(warned := f"{path}.warned"):  # noqa: PTH110
            os.remove(warned)  # noqa: PTH107
    except Exception as error:
        problem = (
            str(error) if isinstance(error, Refused) else f"Backstory's hook failed ({type(error).__name__})"
        )
        output = warn_once(path, str(event.get("session_id")) if isinstance(event, dict) else "", problem)
    if output:
        print(json.dumps(output))


if __name__ == "__main__":
    main(*sys.argv[1:])
