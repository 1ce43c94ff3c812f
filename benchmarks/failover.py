#!/usr/bin/env python3
"""Kills, switches and cuts off the hosts of a Patroni pair under load, and checks that nothing is lost.

Run it as root on Linux, with `patroni` and `etcd` on the PATH. It has a network of its own.
"""

import argparse
import os
import random
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psycopg
from drill import Hosts, add_drill_arguments, finish, in_rounds, scripted_models, under_load
from local import KEY, absolute, database
from patroni_pair import Host, PatroniPair

from tests.support.client import Client, eventually
from tests.support.databases import query

APART = "FAILOVER_HAS_OWN_NETWORK"
# Each takes the primary and the standby, and returns what mends it.
FAULTS: dict[str, Callable[[Host, Host], Any]] = {
    "switch over": lambda primary, standby: switch_over(primary, standby),
    "kill the primary's PostgreSQL": lambda primary, standby: primary.kill_postgres(),
    "kill the primary's host": lambda primary, standby: primary.kill() or primary.start,
    "cut off the primary": lambda primary, standby: primary.cut_off() or primary.plug_in,
    "kill the standby's host": lambda primary, standby: standby.kill() or standby.start,
    "cut off the standby": lambda primary, standby: standby.cut_off() or standby.plug_in,
}


def switch_over(primary: Host, standby: Host) -> None:
    body = {"leader": primary.name, "candidate": standby.name}
    threading.Thread(target=primary.ask, args=["switchover", body, 60]).start()


class Probe(threading.Thread):
    """A client that sends one write after another, and notes when each was sent and when it was done."""

    def __init__(self, url: str, bank: str, by_worker: bool) -> None:
        super().__init__(daemon=True)
        self.client, self.by_worker = Client(url, KEY, bank), by_worker
        self.done: list[tuple[float, float]] = []
        self.violations: list[str] = []
        self.stopping = False

    def run(self) -> None:
        while not self.stopping:
            sent = time.monotonic()
            if self.write():
                self.done.append((sent, time.monotonic()))
            time.sleep(0.3)

    def call(self, method: str, path: str, body: object = None) -> dict[str, Any]:
        reply = self.client.send(method, path, body)
        if reply.status not in (200, 503):
            self.violations.append(f"probe: {reply.status} {reply.text[:200]}")
        return reply.json if reply.status == 200 else {}

    def write(self) -> bool:
        item = {"content": f"It is {time.time()}.", "document_id": "clock"}
        reply = self.call("POST", "memories", {"items": [item], "async": self.by_worker})
        while reply and self.by_worker and reply.get("status") != "completed":
            time.sleep(0.2)
            reply = self.call("GET", f"operations/{reply['operation_id']}")
        return bool(reply)

    def first_after(self, moment: float, sent_since: float = 0) -> float:
        ends = (end for sent, end in self.done if end > moment and sent >= sent_since)
        return next(ends, 0)


def takes_writes(host: Host) -> bool:
    with suppress(psycopg.Error):
        return not query(host.url(), "SELECT pg_is_in_recovery()")[0][0]
    return False


def inflict(pair: PatroniPair, hosts: Hosts, names: list[str], pick: random.Random) -> dict[str, Any]:
    probes = {f"write through web {n}": Probe(url, f"probe-{n}", False) for n, url in enumerate(hosts.urls)}
    probes["write by a worker"] = Probe(hosts.urls[0], "probe-worker", True)
    for probe in probes.values():
        probe.client.configure(retain_extraction_mode="chunks")
        probe.start()
    seconds: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    processes = {process.pid for word in ("web", "qcluster") for process in hosts.named(word)}
    for name in names:
        primary, standby = pair.settled()
        time.sleep(pick.uniform(1, 3))
        mend, began = FAULTS[name](primary, standby), time.monotonic()
        ready = began
        if "standby" not in name:
            eventually(lambda standby=standby: takes_writes(standby))
            ready = time.monotonic()
            seconds[name]["to promotion"].append(ready - began)
        for kind, probe in probes.items():
            since = began if "standby" in name else 0
            written = eventually(lambda p=probe, ready=ready, since=since: p.first_after(ready, since))
            seconds[name][f"then to a {kind.rstrip(' 01')}"].append(written - ready)
        print(name, {kind: round(own[-1], 1) for kind, own in seconds[name].items()}, file=sys.stderr)
        if mend:
            mend()
            time.sleep(3)  # for the primary to say what has changed
    pair.settled()
    for probe in probes.values():
        probe.stopping = True
        probe.join()
    ended = processes - {process.pid for word in ("web", "qcluster") for process in hosts.named(word)}
    return {
        "faults": Counter(names),
        "median_and_longest_s": {
            name: {
                kind: [round(statistics.median(own), 1), round(max(own), 1)] for kind, own in kinds.items()
            }
            for name, kinds in seconds.items()
        },
        "violations": [
            *(one for probe in probes.values() for one in probe.violations),
            *(f"process {pid} was restarted" for pid in sorted(ended)),
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=absolute, help="the folder of a PostgreSQL that has pgvector")
    add_drill_arguments(parser, faults=54)
    args = parser.parse_args()
    if APART not in os.environ:
        os.execvpe("unshare", ["unshare", "--net", sys.executable, *sys.argv], os.environ | {APART: "1"})
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        pair, pick = stack.enter_context(PatroniPair(folder, args.programs)), random.Random(args.seed)
        primary, _ = pair.settled()
        query(primary.url("postgres"), "CREATE DATABASE backstory")
        *_, scripted = scripted_models(stack)
        stack.enter_context(database(database_url=pair.url(), replica_url=pair.url(), **scripted))
        hosts = Hosts(True, {}, stack.enter_context(args.log.open("w")))
        stack.callback(hosts.stop)
        names = in_rounds(FAULTS, args.faults, pick)
        report = under_load(hosts, args.seed, lambda: inflict(pair, hosts, names, pick))
    finish(report)


if __name__ == "__main__":
    main()
