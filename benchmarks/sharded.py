#!/usr/bin/env python3
"""Times a recall and a retain on plain PostgreSQL and on Citus, and shows how the nodes divide the work."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import recall_bench
from api import Api
from local import KEY, absolute, read_set, server, variables
from speed import BANKS, retain, seconds

from backstory.hosting.postgres import EmbeddedPostgres
from tests.support.servers import Citus, OtherPostgres

WORKERS = (1, 2, 4)
TIMED_ON = 2  # workers
QUESTIONS, TURNS = 150, 100
SMALL_BANKS, SESSIONS_EACH, RECALLS_EACH = 48, 2, 10

Json = dict[str, Any]


@dataclass
class Deployment:
    api: Api
    web: psutil.Process
    nodes: dict[str, EmbeddedPostgres]

    def processor_seconds(self) -> dict[str, float]:
        tops = {"Backstory": self.web} | {name: node.postmaster() for name, node in self.nodes.items()}
        return {name: spent_by(top) for name, top in tops.items()}

    def recall(self, bank: str, query: str) -> None:
        assert self.api.call("POST", f"{BANKS}/{bank}/memories/recall", {"query": query})["warnings"] == []


def spent_by(top: psutil.Process) -> float:
    total = 0.0
    for process in (top, *top.children(recursive=True)):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])  # with its children that have ended
    return total


@contextmanager
def deployed(programs: Path, workers: int) -> Iterator[Deployment]:
    """Serves a new database, plain if it has no workers. Each node is tuned as the embedded one is."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        if workers:
            cluster = stack.enter_context(Citus(folder, programs, workers))
            nodes = {"coordinator": cluster.coordinator}
            nodes |= {f"worker {n}": one for n, one in enumerate(cluster.workers, 1)}
        else:
            nodes = {"PostgreSQL": OtherPostgres(folder, programs)}
            stack.enter_context(nodes["PostgreSQL"].running())
        settings = {"data_dir": folder, "api_key": KEY, "reranker_model": "none"}
        if workers:
            command = [sys.executable, "-m", "backstory", "distribute"]
            subprocess.run(
                command, env=os.environ | variables(settings), check=True, stdout=subprocess.DEVNULL
            )
        api, process = stack.enter_context(server(**settings))
        yield Deployment(api, psutil.Process(process.pid), nodes)


def side_by_side(both: dict[str, Deployment], chats: list[Json], large: list[Json]) -> Json:
    """Sends each request to one and then to the other, so that the machine's drift falls on both alike."""
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def measure(name: str, action: Callable[[Deployment], None]) -> None:
        for kind in sorted(both, reverse=len(times[name]["plain"]) % 2 == 1):
            times[name][kind].append(1000 * seconds(partial(action, both[kind])))

    for bank, own in (("two conversations", chats), ("all conversations", large)):
        key = bank.replace(" ", "-")
        for chat in own:
            for session in chat["sessions"]:
                items = recall_bench.items(session | {"id": f"{chat['id']}-{session['id']}"}, "session")
                measure(f"retaining a session, {bank}", lambda one, k=key, i=items: retain(one.api, k, *i))
        for question in [question for chat in own for question in chat["questions"]][:QUESTIONS]:
            measure(f"recall, {bank}", lambda one, k=key, q=question: one.recall(k, q["text"]))
        for turn in [turn for session in own[-1]["sessions"] for turn in session["turns"]][:TURNS]:
            item = {
                "content": f"{turn['speaker']}: {turn['text']}",
                "document_id": "live",
                "update_mode": "append",
            }
            measure(f"retaining one turn, {bank}", lambda one, k=key, i=item: retain(one.api, k, i))
    medians = {
        name: {kind: statistics.median(own) for kind, own in kinds.items()} for name, kinds in times.items()
    }
    return {
        name: {kind: round(p50, 1) for kind, p50 in own.items()}
        | {"ratio": round(own["Citus"] / own["plain"], 2)}
        for name, own in medians.items()
    }


def division(deployment: Deployment, chats: list[Json]) -> Json:
    """Fills and asks many small banks, and returns what a request takes of each node's processor, in ms."""
    own = [(f"small-{n}", chats[n % len(chats)]) for n in range(SMALL_BANKS)]
    phases = {
        "a session's retain": [
            partial(retain, deployment.api, bank, *recall_bench.items(session, "session"))
            for bank, chat in own
            for session in chat["sessions"][:SESSIONS_EACH]
        ],
        "a recall": [
            partial(deployment.recall, bank, chat["questions"][n]["text"])
            for n in range(RECALLS_EACH)
            for bank, chat in own
        ],
    }
    spent = {}
    for phase, requests in phases.items():
        before = deployment.processor_seconds()
        for request in requests:
            request()
        after = deployment.processor_seconds()
        spent[phase] = {name: round(1000 * (after[name] - before[name]) / len(requests), 1) for name in after}
    return spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=absolute, help="the folder that convert.py wrote")
    parser.add_argument("programs", type=absolute, help="the folder of a PostgreSQL with Citus and pgvector")
    parser.add_argument(
        "--quick", action="store_true", help="leave out the large bank and the division of work"
    )
    args = parser.parse_args()
    chats = read_set(args.data, "locomo")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)  # away from any .env
        with deployed(args.programs, 0) as plain, deployed(args.programs, TIMED_ON) as citus:
            both = {"plain": plain, "Citus": citus}
            print(
                json.dumps(
                    {"p50_ms": side_by_side(both, chats[:2], chats[:1] if args.quick else chats)}, indent=1
                )
            )
        for workers in () if args.quick else (0, *WORKERS):
            with deployed(args.programs, workers) as deployment:
                print(
                    json.dumps({"workers": workers, "processor_ms": division(deployment, chats)}), flush=True
                )


if __name__ == "__main__":
    main()
