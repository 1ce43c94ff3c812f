#!/usr/bin/env python3
"""Measures what one bank's long writes, bursts and waits do to another bank's recalls and to `/health`."""

import argparse
import json
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import count, cycle, islice
from typing import Any

from deletes import PATIENCE, generate, real_turns, set_plans, wait_until_idle
from local import KEY, absolute, add_source_argument, database, read_set, rows, server, use_source
from probe import INTERVAL_SECONDS, OK, Probe, Readings, outcome
from recall_bench import items
from writes import document

from tests.support.client import Client, eventually
from tests.support.scripted import ScriptedLlm, copy_passages

MAX_SLOWDOWN = 3
HEAD_START_SECONDS = 0.3  # for a long write to take its lock before the retains come
LARGE_BODY_MEGABYTES = 1.1  # just over the size at which a body counts as large
SLOW_BANKS = 4  # twice the workers
LONG_WRITES = """
SELECT 1 FROM pg_stat_activity
WHERE backend_type = 'client backend' AND backend_xid IS NOT NULL AND xact_start < now() - %s * interval '1 s'
"""

Figures = dict[str, Any]


@dataclass
class Bench:
    """Holds what the scenarios share: the flags, the server's client and the large banks."""

    args: argparse.Namespace
    probe: Probe
    large_banks: list[str] = field(default_factory=list)
    numbers: Iterator[int] = field(default_factory=count)

    def client(self, bank_id: str) -> Client:
        return self.probe.client.but(bank=bank_id)

    def new_bank_id(self) -> str:
        return f"large-{next(self.numbers)}"

    def large_bank(self, to_delete: bool = False) -> Client:
        """Returns a bank that an earlier scenario left, or else generates one."""
        if not self.large_banks:
            self.large_banks.append(self.new_bank_id())
            generate(self.args.data, self.large_banks[0], self.args.memories)
        large = self.client(self.large_banks.pop() if to_delete else self.large_banks[0])
        large.retain("A first retain has the vector index built.")
        wait_until_idle()
        rows("VACUUM ANALYZE")
        return large


def since(started: float) -> float:
    return round(time.monotonic() - started, 1)


def send_retain(client: Client, text: str, asynchronous: bool = False) -> str:
    return outcome(client, "POST", "memories", {"items": [{"content": text}], "async": asynchronous})


def retains_beside(long_write: Callable[[], object], client: Client, retains: int) -> Figures:
    """Starts the long write, sends its bank the retains at once, and waits for them all."""

    def timed() -> float:
        started = time.monotonic()
        long_write()
        return since(started)

    with ThreadPoolExecutor(retains + 1) as pool:
        writing = pool.submit(timed)
        time.sleep(HEAD_START_SECONDS)
        overlapped, started = not writing.done(), time.monotonic()
        statuses = Counter(pool.map(lambda n: send_retain(client, f"Ana: Note {n}."), range(retains)))
        return {
            "retains": statuses,
            "retains_answered_s": since(started),
            "retains_came_during_it": overlapped,
            "long_write_s": writing.result(),
        }


def result_of(client: Client, operation_id: str) -> Figures:
    """Waits for an operation in the database, since a server that is being measured may refuse a poll."""
    ended = "SELECT 1 FROM operations WHERE external_id = %s AND completed_at IS NOT NULL"
    eventually(lambda: rows(ended, operation_id), PATIENCE)
    operation = client.operation(operation_id)
    assert operation["status"] == "completed", operation
    return operation["result_metadata"]


def during_import(bench: Bench) -> tuple[Readings, Figures]:
    large, target = bench.large_bank(), bench.client(bench.new_bank_id())
    exported = result_of(large, large.send("POST", "transfer/export").json["operation_id"])
    archive = large.send("GET", exported["download_url"]).data
    queued = large.upload(f"transfer/import?target_bank_id={target.bank}", {"bank.zip": archive}, "file")
    eventually(lambda: rows(LONG_WRITES, HEAD_START_SECONDS))

    def wait_for_import() -> None:
        from django.db import connection

        result_of(large, queued.json["operation_id"])
        connection.close()

    with bench.probe.watching() as readings:
        figures = retains_beside(wait_for_import, target, bench.args.retains)
    bench.large_banks.append(target.bank)
    return readings, figures


def during_dry_run(bench: Bench) -> tuple[Readings, Figures]:
    large = bench.large_bank()
    path = f"/v1/default/banks/{large.bank}?dry_run=true"
    with bench.probe.watching() as readings:
        figures = retains_beside(lambda: large.call("DELETE", path), large, bench.args.retains)
    return readings, figures


def during_delete(bench: Bench) -> tuple[Readings, Figures]:
    large = bench.large_bank(to_delete=True)
    with bench.probe.watching() as readings:
        figures = retains_beside(lambda: large.call("DELETE", ""), large, bench.args.retains)
    return readings, figures


def during_emptying(bench: Bench) -> tuple[Readings, Figures]:
    large = bench.large_bank(to_delete=True)
    set_plans(large, "empty")
    with bench.probe.watching() as readings:
        started = time.monotonic()
        large.call("DELETE", "memories")
        figures = {"long_write_s": since(started)}
    return readings, figures


def mcp_recall(client: Client, question: str) -> str:
    """Returns OK, or what the tool or the server said instead."""
    call = {"name": "recall", "arguments": {"query": question}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    with suppress(OSError, HTTPException):
        reply = client.send(
            "POST", f"/mcp/{client.bank}", body, {"Accept": "application/json, text/event-stream"}
        )
        if reply.status != 200:
            return str(reply.status)
        if "error" in reply.json:
            return reply.json["error"]["message"]
        result = reply.json["result"]
        return result["content"][0]["text"] if result.get("isError") else OK
    return "no answer"


def during_mcp_recalls(bench: Bench) -> tuple[Readings, Figures]:
    busy, calls = bench.client("busy"), bench.args.mcp_recalls
    questions = retain_conversation(busy, read_set(bench.args.data, "locomo")[1])
    assert mcp_recall(busy, questions[0]) == OK  # it loads the reranker
    with ThreadPoolExecutor(calls) as pool, bench.probe.watching() as readings:
        started = time.monotonic()
        replies = Counter(pool.map(lambda query: mcp_recall(busy, query), islice(cycle(questions), calls)))
        figures = {"mcp_failed": calls - replies[OK], "mcp_replies": replies, "burst_s": since(started)}
    return readings, figures | {"met": not figures["mcp_failed"]}


def during_large_retains(bench: Bench) -> tuple[Readings, Figures]:
    """Watches two large sync retains for a while, and then ends them by deleting their banks."""
    text = document(real_turns(bench.args.data), LARGE_BODY_MEGABYTES)
    clients = [bench.client(f"large-body-{n}") for n in range(3)]
    with ThreadPoolExecutor(2) as pool:
        with bench.probe.watching() as readings:
            started = time.monotonic()
            retains = [pool.submit(send_retain, client, text) for client in clients[:2]]
            time.sleep(2)
            sent = time.monotonic()
            third = send_retain(clients[2], text, asynchronous=True)
            figures = {"third_body": third, "third_body_s": since(sent)}
            is_beside_both = not any(retain.done() for retain in retains)
            time.sleep(max(0, bench.args.seconds - since(started)))
        figures["sync_retains"] = [retain.result() if retain.done() else "running" for retain in retains]
        for client in clients:
            client.call("DELETE", "")
    return readings, figures | {"met": third == OK and is_beside_both}


def during_slow_llm(bench: Bench, llm: ScriptedLlm) -> tuple[Readings, Figures]:
    released, fresh = threading.Event(), bench.client("fresh")
    text = "The kingfisher nests by the old mill."

    def answer_slowly(data: Figures) -> Figures:
        released.wait(bench.args.llm_seconds)
        return copy_passages(data)

    llm.script = answer_slowly
    for n in range(SLOW_BANKS):
        bench.client(f"slow-{n}").retain_later(f"Ana: I moved to house number {n}.")
    eventually(lambda: len(llm.requests) >= SLOW_BANKS // 2)  # so every worker is waiting
    with bench.probe.watching() as readings:
        started = time.monotonic()
        fresh.retain_later(text)
        while not fresh.recall("kingfisher")["results"]:
            assert since(started) < PATIENCE, "The async retain never became searchable"
            time.sleep(INTERVAL_SECONDS)
        figures = {"searchable_s": since(started)}
        time.sleep(max(0, bench.args.seconds - since(started)))
    released.set()
    # A retain that waited for the LLM takes most of the LLM's time.
    return readings, figures | {"met": figures["searchable_s"] < bench.args.llm_seconds / 2}


def retain_conversation(client: Client, conversation: Figures) -> list[str]:
    """Retains a labelled conversation with no LLM, and returns its questions."""
    client.call("PUT", "", {"retain_extraction_mode": "chunks"})
    for session in conversation["sessions"]:
        client.retain(*items(session, "session"))
    return [question["text"] for question in conversation["questions"]]


@contextmanager
def serving(args: argparse.Namespace, **settings: str) -> Iterator[tuple[Bench, Readings]]:
    """Starts a server, and yields it with the probe's readings while nothing else runs."""
    with server(**settings) as (api, _):
        asked = Client(api.url, KEY, "asked", PATIENCE)
        probe = Probe(asked, retain_conversation(asked, read_set(args.data, "locomo")[0]))
        wait_until_idle()
        rows("VACUUM ANALYZE")
        for question in probe.questions[:20]:
            asked.recall(question)
        with probe.watching() as idle:
            time.sleep(args.seconds)
        print(json.dumps({"scenario": "idle"} | idle.summary()), flush=True)
        yield Bench(args, probe), idle


def report(name: str, idle: Readings, readings: Readings, figures: Figures) -> bool:
    """Prints a scenario's line, and returns whether it met its targets."""
    slowdown = readings.p95 / idle.p95
    met = figures.pop("met", True) and slowdown <= MAX_SLOWDOWN and not readings.errors
    line = {"scenario": name, "met": met, "times_idle_p95": round(slowdown, 1)}
    print(json.dumps(line | readings.summary() | figures), flush=True)
    return met


WITHOUT_LLM = {
    "mcp": during_mcp_recalls,
    "import": during_import,
    "dry-run": during_dry_run,
    "delete": during_delete,
    "empty": during_emptying,
    "large-retains": during_large_retains,
}
SLOW_LLM = "slow-llm"


def parse_arguments() -> argparse.Namespace:
    parser, names = argparse.ArgumentParser(description=__doc__), [*WITHOUT_LLM, SLOW_LLM]
    parser.add_argument("data", type=absolute, help="the folder that convert.py wrote")
    add_source_argument(parser)
    parser.add_argument("--scenarios", nargs="+", choices=names, default=names)
    parser.add_argument("--memories", type=int, default=30_000, help="in the large bank; a multiple of 20")
    parser.add_argument("--retains", type=int, default=25, help="sent at once to a bank in a long write")
    parser.add_argument("--mcp-recalls", type=int, default=64, help="sent at once")
    parser.add_argument("--llm-seconds", type=float, default=30, help="that the slow LLM takes to answer")
    parser.add_argument(
        "--seconds", type=float, default=20, help="to watch the idle server, large retains and the slow LLM"
    )
    args = parser.parse_args()
    if args.memories < 40 or args.memories % 20:
        parser.error("--memories must be a multiple of 20, and at least 40")
    return args


def main() -> None:
    args, met = parse_arguments(), []
    use_source(args.source)
    chosen = [name for name in WITHOUT_LLM if name in args.scenarios]
    with database():
        if chosen:
            with serving(args) as (bench, idle):
                for name in chosen:
                    wait_until_idle()
                    met.append(report(name, idle, *WITHOUT_LLM[name](bench)))
        if SLOW_LLM in args.scenarios:
            with (
                ScriptedLlm() as llm,
                serving(args, llm_base_url=llm.url, llm_model="scripted") as (bench, idle),
            ):
                met.append(report(SLOW_LLM, idle, *during_slow_llm(bench, llm)))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
