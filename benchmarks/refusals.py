#!/usr/bin/env python3
"""How soon input past each limit is refused, what that costs in memory, and what a really full disk does."""

import argparse
import json
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
from local import KEY, absolute, database, server

from memory import limits
from tests.support.client import Client, eventually

FLOOD = 300


def past_the_limits():
    def item(**fields):
        return "memories", {"items": [{"content": "One."} | fields]}

    def recall(**fields):
        return "memories/recall", {"query": "one"} | fields

    deep = {"tags": ["a"]}
    for _ in range(limits.TAG_GROUP_DEPTH):
        deep = {"not": deep}
    return {
        "a retain's body": item(content="x" * limits.BODY_BYTES),
        "another body": recall(query="x" * limits.SMALL_BODY_BYTES),
        "nesting": ("memories", "[" * 10**6),
        "items": ("memories", {"items": [{"content": "x"}] * (limits.ITEMS + 1)}),
        "a million items": ("memories", {"items": [{"content": "x"}] * 10**6}),
        "a body of empty lists": ("memories", '{"items": [' + "[]," * (limits.BODY_BYTES // 3 - 10) + "[]]}"),
        "a document id": item(document_id="x" * (limits.DOCUMENT_ID + 1)),
        "a tag": item(tags=["x" * (limits.TAG + 1)]),
        "a million tags": item(tags=["x"] * 10**6),
        "context": item(context="x" * 10**7),
        "metadata": item(metadata={str(n): "x" for n in range(10**6)}),
        "entities": item(entities=[{"text": "x"}] * 10**6),
        "a query": recall(query="x" * (limits.QUERY + 1)),
        "tag groups' depth": recall(tag_groups=[deep]),
        "tag groups' leaves": recall(tag_groups=[{"tags": ["a"]}] * 50_000),
    }


def timed(api, path, body):
    data, started, status = (
        (body if isinstance(body, str) else json.dumps(body)),
        time.perf_counter(),
        "closed",
    )
    with suppress(OSError):  # the server answers 413 and closes before all of it is sent
        status = api.send("POST", path, data).status
    return status, round(1000 * (time.perf_counter() - started))


def peak_mb(process):
    webs = [one for one in psutil.Process(process.pid).children(recursive=True) if "web" in one.cmdline()]
    return (
        max(int(Path(f"/proc/{one.pid}/status").read_text().split("VmHWM:")[1].split()[0]) for one in webs)
        >> 10
    )


def refusals(api, process):
    api.retain("One.")
    before = peak_mb(process)
    for name, request in past_the_limits().items():
        print(json.dumps({name: timed(api, *request), "peak_grew_mb": peak_mb(process) - before}), flush=True)
    with ThreadPoolExecutor(FLOOD) as pool:
        flood = list(pool.map(lambda _: timed(api, "memories/recall", {"query": "one"}), range(FLOOD)))
    for status in {status for status, _ in flood}:
        times = [spent for own, spent in flood if own == status]
        print(json.dumps({f"{FLOOD} at once": status, "count": len(times), "longest_ms": max(times)}))


def fill_the_disk(api, folder):
    """Writes until the disk is full, frees it, and looks for all that was acknowledged."""
    with tempfile.TemporaryFile(dir=folder) as ballast:
        api.retain("One.")
        ballast.write(bytes(shutil.disk_usage(folder).free - 2**20))
        ballast.flush()
        acknowledged, errors = [], []
        while len(errors) < 5:
            n = len(acknowledged) + len(errors)
            item = {"content": "\n\n".join(f"Paragraph {n} {k} fills the disk." for k in range(50))}
            reply = api.send("POST", "memories", {"items": [item | {"document_id": str(n)}]})
            (acknowledged if reply.status == 200 else errors).append(n if reply.status == 200 else reply)
    eventually(lambda: api.send("GET", "stats").status == 200)
    eventually(
        lambda: all(
            api.send("GET", f"documents/{n}").json.get("memory_unit_count") == 50 for n in acknowledged
        )
    )
    said = {f"{reply.status} {reply.json['detail']}" for reply in errors}
    print(json.dumps({"acknowledged_and_whole": len(acknowledged), "errors": sorted(said)}))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fill", type=absolute, help="instead, fill this folder's small, empty file system")
    args = parser.parse_args()
    with database(args.fill, least_free_mb=0), server() as (api, process):
        client = Client(api.url, KEY, "limits")
        fill_the_disk(client, args.fill) if args.fill else refusals(client, process)


if __name__ == "__main__":
    main()
