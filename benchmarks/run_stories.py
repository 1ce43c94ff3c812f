#!/usr/bin/env python3
"""Runs the stories through the LLM that the BACKSTORY_LLM_* variables name, and says which end right."""

import argparse
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from api import Api
from local import absolute, database, server
from story_checks import Call, exchanges, failures, load_stories, tell

POLL_SECONDS = 0.3


def calls_to(api: Api, bank: str) -> Call:
    return lambda method, path, body=None: api.call(method, f"/v1/default/banks/{bank}/{path}", body)


def wait_for(call: Call) -> None:
    while True:
        operations = call("GET", "operations")["operations"]
        if errors := [one["error_message"] for one in operations if one["error_message"]]:
            raise RuntimeError(errors[0])
        if all(one["status"] == "completed" for one in operations):
            return
        time.sleep(POLL_SECONDS)


def run(story: dict[str, Any], call: Call) -> list[str]:
    try:
        tell(story, call, lambda: wait_for(call))
    except RuntimeError as error:
        return [f"The LLM failed: {error}"]
    return list(failures(story, call))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="STORY", help="only these stories")
    parser.add_argument(
        "--record", type=absolute, help="write the prompts' data and the replies to this file"
    )
    parser.add_argument("--heldout", action="store_true", help="the stories that no prompt was tuned on")
    parser.add_argument("--at-once", type=int, default=1, help="how many stories are told side by side")
    args = parser.parse_args()
    llm = {
        name.removeprefix("BACKSTORY_"): value
        for name, value in os.environ.items()
        if name.startswith("BACKSTORY_LLM_")
    }
    if "LLM_MODEL" not in llm:
        parser.error("Set BACKSTORY_LLM_BASE_URL and BACKSTORY_LLM_MODEL, as docs/llm.md describes.")
    if not (
        stories := [one for one in load_stories(args.heldout) if one["name"] in args.names or not args.names]
    ):
        parser.error("No story has such a name.")
    with database(**llm), server() as (api, _), ThreadPoolExecutor(args.at_once) as pool:

        def outcome(story: dict[str, Any]) -> tuple[bool, list[dict[str, Any]]]:
            missed = run(story, call := calls_to(api, story["name"]))
            print(
                "wrong" if missed else "right", story["name"], *(f"\n    {one}" for one in missed), flush=True
            )
            return not missed, exchanges(call)

        outcomes = dict(zip((story["name"] for story in stories), pool.map(outcome, stories), strict=True))
    if args.record:
        recorded = {name: calls for name, (_, calls) in outcomes.items()}
        args.record.write_text(json.dumps(recorded, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    print(f"{sum(is_right for is_right, _ in outcomes.values())} of {len(stories)} stories ended right.")


if __name__ == "__main__":
    main()
