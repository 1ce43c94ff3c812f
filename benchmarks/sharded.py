#!/usr/bin/env python3
"""Times a recall and a retain on plain PostgreSQL and on Citus, and shows how the nodes divide the work."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import recall_bench
from api import Api
from local import KEY, absolute, read_set, server, variables
from speed import BANKS

from backstory.hosting.postgres import EmbeddedPostgres
from tests.support.servers import Citus, OtherPostgres

WORKERS = (1, 2, 4)
TIMED_ON = 2  # workers
QUESTIONS, TURNS = 150, 100
SMALL_BANKS, RECALLS_EACH = 64, 3

Json = dict[str, Any]
Request = Callable[[Api], None]


@dataclass
class Deployment:
    api: Api
    web: psutil.Process
    nodes: dict[str, EmbeddedPostgres]

    def processor_seconds(self) -> dict[str, float]:
        tops = {"Backstory": self.web} | {name: node.postmaster() for name, node in self.nodes.items()}
        return {name: spent_by(top) for name, top in tops.items()}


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


def one_bank(chats: list[Json]) -> dict[str, list[Request]]:
    """Returns the requests of speed.py: two conversations in one bank, their questions, and more turns."""
    sessions = [one | {"id": f"{chat['id']}-{one['id']}"} for chat in chats[:2] for one in chat["sessions"]]
    questions = [question["text"] for chat in chats[:2] for question in chat["questions"]][:QUESTIONS]
    lines = [f"{turn['speaker']}: {turn['text']}" for one in chats[2]["sessions"] for turn in one["turns"]]
    turns = [{"content": line, "document_id": "live", "update_mode": "append"} for line in lines[:TURNS]]
    return {
        "retaining a session": [retaining("a", *recall_bench.items(one, "session")) for one in sessions],
        "recall": [recalling("a", question) for question in questions],
        "retaining one turn": [retaining("a", turn) for turn in turns],
    }


def small_banks(chats: list[Json]) -> dict[str, list[Request]]:
    """Returns requests that go to many banks in turn, so that the coordinator has no plan kept for any."""
    own = [(f"small-{n}", chats[n % len(chats)]) for n in range(SMALL_BANKS)]
    return {
        "retaining a session in each of many banks": [
            retaining(bank, *recall_bench.items(chat["sessions"][0], "session")) for bank, chat in own
        ],
        "recall in each of many banks": [
            recalling(bank, chat["questions"][n]["text"]) for n in range(RECALLS_EACH) for bank, chat in own
        ],
    }


def retaining(bank: str, *items: Json) -> Request:
    return lambda api: api.call("POST", f"{BANKS}/{bank}/memories", {"items": items})


def recalling(bank: str, query: str) -> Request:
    def recall(api: Api) -> None:
        assert api.call("POST", f"{BANKS}/{bank}/memories/recall", {"query": query})["warnings"] == []

    return recall


def side_by_side(plain: Deployment, citus: Deployment, requests: list[Request]) -> Json:
    """Sends each request to one and then to the other, so that the machine's drift falls on both alike."""
    both, times = [("plain", plain), ("Citus", citus)], defaultdict[str, list[float]](list)
    for request in requests:
        both.reverse()
        for kind, deployment in both:
            started = time.perf_counter()
            request(deployment.api)
            times[kind].append(1000 * (time.perf_counter() - started))
    p50 = {kind: round(statistics.median(own), 1) for kind, own in times.items()}
    return p50 | {"ratio": round(p50["Citus"] / p50["plain"], 2)}


def division(deployment: Deployment, requests: list[Request]) -> Json:
    """Returns the milliseconds of each node's processor for a request."""
    before = deployment.processor_seconds()
    for request in requests:
        request(deployment.api)
    after = deployment.processor_seconds()
    return {name: round(1000 * (after[name] - before[name]) / len(requests), 1) for name in after}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=absolute, help="the folder that convert.py wrote")
    parser.add_argument("programs", type=absolute, help="the folder of a PostgreSQL with Citus and pgvector")
    args = parser.parse_args()
    chats = read_set(args.data, "locomo")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)  # away from any .env
        with deployed(args.programs, 0) as plain, deployed(args.programs, TIMED_ON) as citus:
            for name, requests in (one_bank(chats) | small_banks(chats)).items():
                print(f"{name}, p50 in ms:", json.dumps(side_by_side(plain, citus, requests)), flush=True)
        for workers in (0, *WORKERS):
            with deployed(args.programs, workers) as deployment:
                for name, requests in small_banks(chats).items():
                    print(
                        f"{workers} workers, {name}:", json.dumps(division(deployment, requests)), flush=True
                    )


if __name__ == "__main__":
    main()
