"""Tells a story to a server, and checks the timeline that it ends in. stories/README.md has the format."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path
from typing import Any

import yaml

FOLDER = Path(__file__).with_name("stories")
STATES = ("valid", "superseded", "invalidated")

Json = dict[str, Any]
Call = Callable[..., Any]  # takes a method, a path within the story's bank, and perhaps a body


def load_stories(is_heldout: bool = False) -> list[Json]:
    paths = [path for path in sorted(FOLDER.glob("*.yaml")) if (path.stem == "heldout") == is_heldout]
    return [story for path in paths for story in yaml.safe_load(path.read_text("utf-8"))]


def tell(story: Json, call: Call, wait: Callable[[], object]) -> None:
    """Retains each session, and waits until the server has consolidated it."""
    for number, session in enumerate(story["sessions"], 1):
        messages = [
            {"role": role, "content": text} for one in session["messages"] for role, text in one.items()
        ]
        item = {"content": messages, "timestamp": noon(session["time"]), "document_id": f"session-{number}"}
        call("POST", "memories", {"items": [item], "async": True})
        wait()


def noon(day: date) -> str:
    return f"{day}T12:00:00Z"


def failures(story: Json, call: Call) -> Iterator[str]:
    """Yields each expectation that is not met. An edited passage counts as its own fact."""
    listed = [call("GET", f"memories/list?limit=1000&state={state}")["items"] for state in STATES]
    memories = [one for own in listed for one in own if one["origin"] != "passage" or one["edited_at"]]
    for check in story["expect"]:
        if not is_met(check, memories, call):
            yield json.dumps(check, ensure_ascii=False, default=str)


def is_met(check: Json, memories: list[Json], call: Call) -> bool:
    if "people" in check:
        names = [one["canonical_name"] for one in call("GET", "entities")["items"]]
        return bool(sum(check["people"] in name for name in names) == check["count"])
    [kind] = check.keys() & {"holds", "absent", "once", "ended", "kept"}
    if "as_of" in check:
        asked = {"query": " ".join(re.findall(r"\w+", check[kind][0])), "as_of": noon(check["as_of"])}
        found = call("POST", "memories/recall", asked | {"max_tokens": 100_000})["results"]
        memories = [one for one in found if one["origin"] != "passage"]
    matching = [one for one in memories if all(has(one, pattern) for pattern in check[kind])]
    if "session" in check:
        matching = [one for one in matching if one["document_id"] == f"session-{check['session']}"]
    valid = [one for one in matching if one["state"] == "valid"]
    outcomes = {
        "holds": bool(valid),
        "kept": bool(valid),
        "ended": bool(matching) and not valid,
        "absent": all("unless" in check and has(one, check["unless"]) for one in valid),
        "once": sum(one["origin"] == "consolidation" for one in valid) == 1,
    }
    return outcomes[kind]


def has(memory: Json, pattern: str) -> bool:
    return bool(re.search(pattern, memory["text"], re.IGNORECASE))


def exchanges(call: Call) -> list[Json]:
    """Returns each prompt that the bank's LLM answered, with its reply, in order."""
    calls = reversed(call("GET", "llm-requests?limit=500&status=success")["items"])
    return [described(one["input"]) | {"reply": one["output"]} for one in calls if one["input"]]


def described(messages: list[Json]) -> Json:
    """Returns a prompt's data, and a hash of its instructions."""
    instructions = hashlib.sha256(messages[0]["content"].encode()).hexdigest()[:12]
    return {"instructions": instructions, "data": json.loads(messages[-1]["content"])}
