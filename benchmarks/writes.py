#!/usr/bin/env python3
"""How soon an async retain is acknowledged, and what a large document costs a worker."""

import argparse
import json
import random
import time
from contextlib import suppress

import psutil
from local import add_folder_arguments, database, milliseconds, processor_seconds, read_set, server

ACKNOWLEDGED = 200
WATCH_SECONDS = 0.5


def document(turns, megabytes):
    """Returns paragraphs of real sentences, put together at random so that no two are the same."""
    pick, paragraphs, size = random.Random(megabytes), [], 0
    while size < megabytes * 10**6:
        paragraphs.append(" ".join(turn["text"] for turn in pick.choices(turns, k=4)))
        size += len(paragraphs[-1].encode()) + 2
    return "\n\n".join(paragraphs)


def largest_worker(process):
    sizes = [0]
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.Error):
            sizes += [child.memory_info().rss] if "qcluster" in child.cmdline() else []
    return max(sizes)


def retain_and_watch(api, process, bank, text):
    started, spent, peak = time.perf_counter(), processor_seconds(process, with_web=False), 0
    operation = api.call("POST", f"{bank}/memories", {"items": [{"content": text}], "async": True})[
        "operation_id"
    ]
    while (state := api.call("GET", f"{bank}/operations/{operation}"))["status"] in ("pending", "processing"):
        peak = max(peak, largest_worker(process))
        time.sleep(WATCH_SECONDS)
    assert state["status"] == "completed" and not state["result_metadata"].get("warning"), state
    memories = state["result_metadata"]["unit_ids_count"]
    return {
        "memories": memories,
        "seconds": round(time.perf_counter() - started),
        "processor_seconds": round(processor_seconds(process, with_web=False) - spent),
        "worker_peak_mb": peak >> 20,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_arguments(parser)
    parser.add_argument("--megabytes", type=int, nargs="*", default=[2, 20])
    parser.add_argument("--threads", type=int, help="for each worker's embedding model")
    args = parser.parse_args()
    turns = [
        t for bank in read_set(args.data, "locomo") for session in bank["sessions"] for t in session["turns"]
    ]
    settings = {"model_threads": args.threads} if args.threads else {}
    with database(args.keep):
        for megabytes in args.megabytes:
            with server(**settings) as (api, process):
                api.call("DELETE", bank := f"/v1/default/banks/document-{megabytes}")
                figures = retain_and_watch(api, process, bank, document(turns, megabytes))
                print(json.dumps({"megabytes": megabytes} | figures), flush=True)
        with server() as (api, _):

            def acknowledge(turn):
                item = {
                    "content": f"{turn['speaker']}: {turn['text']}",
                    "document_id": "chat",
                    "update_mode": "append",
                }
                api.call("POST", "/v1/default/banks/acknowledged/memories", {"items": [item], "async": True})

            print(
                json.dumps({"async_retain_acknowledged_ms": milliseconds(acknowledge, turns[:ACKNOWLEDGED])})
            )


if __name__ == "__main__":
    main()
