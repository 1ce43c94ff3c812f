#!/usr/bin/env python3
"""How fast a backlog drains with an LLM that answers at once, and a retag and a delete in a large bank."""

import argparse
import json
import statistics
import time

from growth import large_bank
from local import add_folder_arguments, database, read_set, server
from writes import document

from tests.support.scripted import ScriptedLlm, copy_passages

FACTS, SIZE, CHUNKS, RUNS = 1000, 100_000, 20, 5


def wait_until_idle(api, bank):
    while api.call("GET", f"{bank}/stats")["pending_operations"]:
        time.sleep(0.5)


def drain(api, llm, banks):
    facts = list(
        dict.fromkeys(fact["text"] for bank in banks for s in bank["sessions"] for fact in s["facts"])
    )[:FACTS]
    api.call("DELETE", bank := "/v1/default/banks/backlog")
    api.call("PUT", bank, {"enable_auto_consolidation": False})
    api.call(
        "POST", f"{bank}/memories", {"items": [{"content": "\n".join(f"User: {fact}" for fact in facts)}]}
    )
    waiting, started = api.call("GET", f"{bank}/stats")["pending_consolidation"], time.perf_counter()
    api.call("POST", f"{bank}/consolidate", {})
    wait_until_idle(api, bank)
    seconds, stats = round(time.perf_counter() - started), api.call("GET", f"{bank}/stats")
    assert stats["pending_consolidation"] == stats["failed_consolidation"] == 0, stats
    return {
        "facts": waiting,
        "observations": stats["total_observations"],
        "calls": len(llm.asked("pairs")),
        "seconds": seconds,
    }


def change_and_delete(api, turns):
    api.call("PUT", bank := f"/v1/default/banks/growth-{SIZE}", {"retain_extraction_mode": "chunks"})
    times, text = {"retag_ms": [], "delete_ms": []}, document(turns, 1)[: 2400 * CHUNKS]
    for _ in range(RUNS):
        api.call(
            "POST",
            f"{bank}/memories",
            {"items": [{"content": text, "document_id": "timed", "tags": ["a", "b"]}]},
        )
        size = {
            "chunks": api.call("GET", f"{bank}/documents/timed/chunks")["total"],
            "memories": api.call("GET", f"{bank}/documents/timed")["memory_unit_count"],
        }
        for name, method, body in (("retag_ms", "PATCH", {"tags": ["a"]}), ("delete_ms", "DELETE", None)):
            wait_until_idle(api, bank)
            started = time.perf_counter()
            api.call(method, f"{bank}/documents/timed", body)
            times[name].append(1000 * (time.perf_counter() - started))
    return size | {name: round(statistics.median(spent)) for name, spent in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_arguments(parser)
    args = parser.parse_args()
    banks = read_set(args.data, "locomo")
    turns = [turn for bank in banks for session in bank["sessions"] for turn in session["turns"]]
    with database(args.keep), ScriptedLlm() as llm:
        large_bank(args.data, SIZE)
        llm.script, llm.judge = copy_passages, lambda data: {"answers": []}
        with server(llm_base_url=llm.url, llm_model="scripted") as (api, _):
            print(json.dumps(change_and_delete(api, turns)), flush=True)
            print(json.dumps(drain(api, llm, banks)))


if __name__ == "__main__":
    main()
