#!/usr/bin/env python3
"""Score the context block on life-like histories, at its default settings. The cases are model-labelled.

A file has `sessions`, `profile` and `cases`. Substrings are matched without regard to case.
  must           groups; the block needs one substring of each group
  must_not       {text, unless}: wrong if `text` is there and none of `unless` is
  on_topic_days  relevant lines from any other day count as off topic
`profile` has the first two lists, for the block that has no query. A case is right if nothing is missing
or wrong. `--filler` puts other chats between the sessions, so that the history cannot fit in a block.
"""

import argparse
import json
import statistics
import time
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

from api import Api, add_server_arguments


def judge(text, rules):
    def has(words):
        return any(word.lower() in text.lower() for word in words)

    missing = [group[0] for group in rules["must"] if not has(group)]
    wrong = [rule["text"] for rule in rules["must_not"] if has([rule["text"]]) and not has(rule["unless"])]
    return missing, wrong


def with_filler(sessions, filler):
    """Spreads the filler over the free days before the history's last two sessions."""
    used = sorted(date.fromisoformat(one["timestamp"][:10]) for one in sessions)
    free = [day for n in range(-30, (used[-2] - used[0]).days) if (day := used[0] + timedelta(n)) not in used]
    others = [
        {
            "id": f"filler-{n}",
            "timestamp": f"{free[n * len(free) // len(filler)]}T12:00:00+00:00",
            "messages": messages,
        }
        for n, messages in enumerate(filler)
    ]
    return sorted(sessions + others, key=lambda one: one["timestamp"])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    add_server_arguments(parser)
    parser.add_argument("--filler", type=Path, help="JSON Lines, with a list of messages on each")
    parser.add_argument("--verbose", action="store_true", help="print what each case missed or got wrong")
    args = parser.parse_args()

    api, scores = Api(args.url, args.key), defaultdict(list)
    filler = (
        list(map(json.loads, args.filler.read_text(encoding="utf-8").splitlines())) if args.filler else []
    )
    for life in (json.loads(path.read_text(encoding="utf-8")) for path in args.files):
        path, now = f"/v1/default/banks/bench-lives-{life['name']}", {"query_timestamp": life["now"]}
        api.call("DELETE", path, missing_ok=True)
        for session in with_filler(life["sessions"], filler):
            item = {
                "content": session["messages"],
                "document_id": session["id"],
                "timestamp": session["timestamp"],
            }
            api.call("POST", f"{path}/memories", {"items": [item]})
        while api.call("GET", f"{path}/stats")["pending_operations"]:  # with an LLM, its consolidation
            time.sleep(0.5)
        missing, wrong = judge(api.call("POST", f"{path}/context", now)["text"], life["profile"])
        scores["profile has"] += [100 * (group[0] not in missing) for group in life["profile"]["must"]]
        scores["profile wrong"] += [100 * (rule["text"] in wrong) for rule in life["profile"]["must_not"]]
        if args.verbose:
            print(life["name"], "profile: missing", missing, "wrong", wrong)
        for case in life["cases"]:
            reply = api.call("POST", f"{path}/context", now | {"query": case["message"]})
            missing, wrong = judge(reply["text"], case)
            for name in ("right", f"right: {life['name']}", f"right: {case['kind']}"):
                scores[name].append(100 * (not missing and not wrong))
            scores["misleading"].append(100 * bool(wrong))
            scores["tokens"].append(reply["tokens"])
            scores["off topic"] += [
                100 * (one["mentioned_at"][:10] not in case["on_topic_days"]) for one in reply["relevant"]
            ]
            if args.verbose and (missing or wrong):
                print(life["name"], case["message"], "| missing", missing, "wrong", wrong)
    print(
        json.dumps(
            {"cases": len(scores["right"])}
            | {name: round(statistics.mean(scores[name]), 1) for name in sorted(scores)}
        )
    )


if __name__ == "__main__":
    main()
