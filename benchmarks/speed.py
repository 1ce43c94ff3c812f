#!/usr/bin/env python3
"""Times what an agent does on every turn, over HTTP. With --against, it times another source tree too."""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from typing import Any

import recall_bench
from api import Api
from local import (
    absolute,
    add_source_argument,
    database,
    footprint,
    milliseconds,
    read_set,
    server,
    use_source,
)

BANKS = "/v1/default/banks"
CLIENTS, LOAD_SECONDS = 32, 10
RESENT_TURNS, DOCUMENT_TURNS = 3000, (100, 10_000)
BUSY_TURNS, BUSY_SECONDS = 5000, 12

Json = dict[str, Any]
Figures = Iterator[tuple[str, float]]


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def retain(api: Api, bank: str, *items: Json) -> None:
    api.call("POST", f"{BANKS}/{bank}/memories", {"items": items})


def each_turn(api: Api, chats: list[Json], lines: list[str]) -> Figures:
    """Fills one bank with two conversations, a session to a request, and then recalls and appends."""
    sessions = [
        session | {"id": f"{chat['id']}-{session['id']}"} for chat in chats for session in chat["sessions"]
    ]
    spent = sum(
        seconds(lambda one=one: retain(api, "a", *recall_bench.items(one, "session"))) for one in sessions
    )
    yield "turns retained a second", sum(len(session["turns"]) for session in sessions) / spent

    questions = [question["text"] for chat in chats for question in chat["questions"]][:150]

    def recall(query: str) -> None:
        api.call("POST", f"{BANKS}/a/memories/recall", {"query": query})

    def keep_asking(until: float) -> int:
        for count, query in enumerate(cycle(questions)):
            if time.perf_counter() > until:
                return count
            recall(query)
        return 0

    def append(line: str) -> None:
        retain(api, "a", {"content": line, "document_id": "live", "update_mode": "append"})

    yield "recall p50, ms", milliseconds(recall, questions)["p50"]
    with ThreadPoolExecutor(CLIENTS) as pool:
        started = time.perf_counter()
        answered = sum(pool.map(keep_asking, [started + LOAD_SECONDS] * CLIENTS))
        yield "recalls a second", answered / (time.perf_counter() - started)
    yield "retaining one turn p50, ms", milliseconds(append, lines[-60:])["p50"]


def long_documents(api: Api, lines: list[str]) -> Figures:
    def send(bank: str, turns: int, day: int = 1) -> None:
        numbered = (f"{line} ({n})" for n, line in enumerate(islice(cycle(lines), turns)))
        retain(
            api, bank, {"content": "\n".join(numbered), "document_id": "d", "timestamp": f"2026-03-{day:02}"}
        )

    send("resent", RESENT_TURNS)
    resends = [seconds(lambda more=more: send("resent", RESENT_TURNS + more, 1 + more)) for more in (1, 2, 3)]
    yield "re-sending a transcript, ms", 1000 * statistics.median(resends)
    for turns in DOCUMENT_TURNS:
        send(bank := f"erased-{turns}", turns)
        listed = api.call("GET", f"{BANKS}/{bank}/memories/list?limit=5&offset={turns // 2}")["items"]
        paths = [f"{BANKS}/{bank}/memories/{memory['id']}" for memory in listed]
        yield (
            f"erasing from {turns} turns, ms",
            milliseconds(lambda path: api.call("DELETE", path), paths)["p50"],
        )


def command_line() -> Figures:
    command = [sys.executable, "-m", "backstory", "recall", "--bank", "a", "Who went camping?"]
    runs = [seconds(lambda: subprocess.check_output(command)) for _ in range(3)]
    yield "the recall command, ms", 1000 * statistics.median(runs)


def memory(state: str, samples: list[dict[str, int]]) -> Figures:
    yield f"server {state}, MB", max(sample["server_mb"] for sample in samples)
    yield f"PostgreSQL {state}, MB", max(sample["postgres_mb"] for sample in samples)


def busy_workers(api: Api, process: subprocess.Popen[bytes], lines: list[str]) -> Figures:
    """Gives each worker a long async retain, and watches the memory for a while."""
    item = {"content": "\n".join(islice(cycle(lines), BUSY_TURNS))}
    for bank in ("busy-1", "busy-2"):
        api.call("POST", f"{BANKS}/{bank}/memories", {"items": [item], "async": True})
    samples = []
    for _ in range(BUSY_SECONDS):
        time.sleep(1)
        samples.append(footprint(process))
    yield from memory("with busy workers", samples)


def measure(args: argparse.Namespace) -> Json:
    use_source(args.source)
    chats = read_set(args.data, "locomo")
    turns = (turn for chat in chats for session in chat["sessions"] for turn in session["turns"])
    lines = [" ".join(f"{turn['speaker']}: {turn['text']}".split()) for turn in turns]
    with database(), server() as (api, process):
        figures = dict(memory("idle", [footprint(process)]))
        figures.update(each_turn(api, chats[:2], lines))
        if not args.quick:
            figures.update(command_line())
            figures.update(long_documents(api, lines))
            figures.update(busy_workers(api, process, lines))
    return {name: round(value, 1) for name, value in figures.items()}


def compare(args: argparse.Namespace) -> None:
    """Measures the two trees by turns, since a shared machine's speed drifts, and prints the medians."""
    command = [sys.executable, __file__, args.data, *(["--quick"] if args.quick else []), "--source"]
    ours: list[Json] = []
    theirs: list[Json] = []
    for _ in range(args.rounds):
        for runs, source in (ours, args.source), (theirs, args.against):
            runs.append(json.loads(subprocess.check_output([*command, source])))
            print(source, json.dumps(runs[-1]), file=sys.stderr)
    for name in ours[0]:
        before, now = (statistics.median(run[name] for run in runs) for runs in (theirs, ours))
        print(f"| {name} | {before} | {now} | {now / before:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=absolute, help="the folder that convert.py wrote")
    add_source_argument(parser)
    parser.add_argument("--against", type=absolute, help="a folder with another release")
    parser.add_argument("--quick", action="store_true", help="time only recalls and small retains")
    parser.add_argument("--rounds", type=int, default=3, help="how often --against measures each tree")
    args = parser.parse_args()
    if args.against:
        compare(args)
    else:
        print(json.dumps(measure(args)))


if __name__ == "__main__":
    main()
