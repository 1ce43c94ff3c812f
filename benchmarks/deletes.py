#!/usr/bin/env python3
"""Measures how the processor time of a delete grows with its size, after small deletes have set the plans."""

import argparse
import json
import statistics
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from typing import Any

from local import (
    KEY,
    absolute,
    add_source_argument,
    database,
    processor_seconds,
    read_set,
    rows,
    server,
    use_source,
)

from tests.support.client import Client, eventually

GROWTH, MAX_RATIO = 10, 12
REAL_TURNS = 500
# PostgreSQL may keep a plan after five runs, and the web server's connections take turns.
SMALL_DELETES = 20
PATIENCE = 1800  # seconds
MARK = "doomed"  # the id of the document, and the tag, that a delete names
PATHS = {"document": f"documents/{MARK}", "tag": f"memories?tags={MARK}", "empty": "memories", "bank": ""}

# These put the memories of some generated documents into one document, or under one tag.
GATHER = """
UPDATE memory_units SET document_id = %(first)s, position = position + 20 * (document_id - %(first)s)
WHERE document_id = ANY(%(documents)s);
UPDATE chunks SET document_id = %(first)s, position = document_id - %(first)s,
    first_passage = 20 * (document_id - %(first)s) WHERE document_id = ANY(%(documents)s);
UPDATE document_items SET document_id = %(first)s, position = position + document_id - %(first)s
WHERE document_id = ANY(%(documents)s);
DELETE FROM documents WHERE id = ANY(%(documents)s) AND id <> %(first)s;
UPDATE documents SET external_id = %(mark)s WHERE id = %(first)s;
"""
TAG = """
UPDATE memory_units SET tags = tags || %(mark)s::text WHERE document_id = ANY(%(documents)s);
UPDATE document_items SET tags = tags || %(mark)s::text WHERE document_id = ANY(%(documents)s);
UPDATE documents SET tags = tags || %(mark)s::text WHERE id = ANY(%(documents)s);
"""
MARKING = {"document": GATHER, "tag": TAG}


@cache
def real_turns(data: Path) -> list[dict[str, str]]:
    banks = read_set(data, "locomo")
    return [turn for bank in banks for session in bank["sessions"] for turn in session["turns"]]


@cache
def real_vectors(data: Path) -> Any:
    from memory.providers.embedding import embedder

    turns = real_turns(data)[:REAL_TURNS]
    return embedder().passages([f"{turn['speaker']}: {turn['text']}" for turn in turns])


def generate(data: Path, bank_id: str, size: int) -> None:
    from synthetic import Generator

    Generator(real_turns(data)[:REAL_TURNS], real_vectors(data), bank_id, size).fill()


def mark(bank_id: str, statement: str) -> int:
    """Runs the statement on nine tenths of the bank's documents, and returns how many memories they hold."""
    from django.db import connection

    from memory.models import Document, MemoryUnit

    documents = sorted(Document.objects.filter(bank__external_id=bank_id).values_list("pk", flat=True))
    documents = documents[: len(documents) * 9 // 10]
    count = MemoryUnit.objects.filter(document__in=documents).count()
    with connection.cursor() as cursor:
        cursor.execute(statement, {"documents": documents, "first": documents[0], "mark": MARK})
    return count


def wait_until_idle() -> None:
    active = "SELECT FROM operations WHERE status IN ('pending', 'processing')"
    eventually(lambda: not rows(f"SELECT 1 WHERE EXISTS ({active})"), PATIENCE)


def set_plans(client: Client, way: str) -> None:
    """Deletes one memory many times, so that the server's connections keep plans that suit one row."""
    small = client.but(bank="small")
    for _ in range(SMALL_DELETES):
        small.retain("Ana: I met Boris and Clara in Ghent.", document_id=MARK, tags=[MARK])
        assert small.call("DELETE", PATHS[way])["deleted_count"] == 1


def cost(client: Client, process: subprocess.Popen[bytes], data: Path, way: str, size: int) -> float:
    """Returns the processor seconds of one delete. Its bank is alone, so the tables grow with it."""
    generate(data, client.bank, size)
    expected = mark(client.bank, MARKING[way]) if way in MARKING else size
    rows("VACUUM ANALYZE")  # or autovacuum would do it later, and drop the plans
    set_plans(client, way)
    wait_until_idle()
    before = processor_seconds(process)
    deleted = client.call("DELETE", PATHS[way])["deleted_count"]
    spent = processor_seconds(process) - before
    assert deleted == expected, f"{deleted} memories were deleted, and not {expected}"
    client.call("DELETE", "")
    rows("VACUUM")
    return spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=absolute, help="the folder that convert.py wrote")
    add_source_argument(parser)
    parser.add_argument("--ways", nargs="+", choices=PATHS, default=list(PATHS))
    parser.add_argument("--memories", type=int, default=1000, help="in the smaller bank; a multiple of 200")
    parser.add_argument("--runs", type=int, default=3, help="of each delete; the median counts")
    args = parser.parse_args()
    if args.memories <= 0 or args.memories % 200:
        parser.error("--memories must be a multiple of 200")
    use_source(args.source)
    sizes, missed = (args.memories, GROWTH * args.memories), False
    with database(), server() as (api, process):
        client = Client(api.url, KEY, "measured", PATIENCE)
        for way in args.ways:
            started = time.monotonic()
            runs = {
                size: [cost(client, process, args.data, way, size) for _ in range(args.runs)]
                for size in sizes
            }
            small, large = (statistics.median(runs[size]) for size in sizes)
            met = large <= MAX_RATIO * small
            missed |= not met
            report = {
                "way": way,
                "processor_seconds": {size: [round(spent, 2) for spent in runs[size]] for size in sizes},
                "ratio": round(large / small, 1),
                "met": met,
                "took_s": round(time.monotonic() - started),
            }
            print(json.dumps(report), flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
