#!/usr/bin/env python3
"""How recall and retain slow down as one bank grows, and how much the HNSW index misses."""

import argparse
import json
import statistics
import sys
import time
from functools import cache

from local import add_folder_arguments, database, milliseconds, read_set, server

QUESTIONS, RETAINS, EXACT_CHECKS, TOP = 150, 60, 30, 20
# Thirty memories have the first tag, one in 200 has the second, and one in ten the third.
TAGS = ("rare", "user:28", "user:0")
EXACT = """
SELECT uuid::text FROM memory_units JOIN embeddings ON unit_id = id
WHERE memory_units.bank_id = %s AND tags @> %s::text[] ORDER BY vector <#> %s::halfvec LIMIT %s
"""


def real_turns(data):
    banks = [bank for name in ("locomo", "realtalk") for bank in read_set(data, name)]
    return [turn for bank in banks for session in bank["sessions"] for turn in session["turns"]]


@cache
def real_vectors(data):
    from memory.providers.embedding import embedder

    print(f"Embedding {len(turns := real_turns(data))} real turns", file=sys.stderr)
    return embedder().passages([f"{turn['speaker']}: {turn['text']}" for turn in turns])


def large_bank(data, size):
    """Returns a bank of this size, which is generated unless a kept database has it."""
    from memory.models import Bank

    if not Bank.objects.filter(external_id=(name := f"growth-{size}")).exists():
        build(name, size, data)
    return Bank.objects.named(name)


def build(name, size, data):
    from django.db import connection
    from synthetic import Generator

    from memory.models import Bank, OperationKind
    from memory.operations import runner
    from memory.operations.queue import enqueue

    before = database_bytes()
    Generator(real_turns(data), real_vectors(data), name, size).fill()
    started = time.perf_counter()
    runner.run(enqueue(Bank.objects.named(name), OperationKind.VECTOR_INDEX, claimed=True), seconds=None)
    built = {"hnsw_build_s": round(time.perf_counter() - started)}
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    print(
        json.dumps({"memories": size, "bytes_each": (database_bytes() - before) // size} | built), flush=True
    )


def database_bytes():
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        return cursor.fetchone()[0]


def share_of_exact(api, name, questions, tags):
    """Returns how much of an exact scan's top twenty the semantic arm finds, for the same vector."""
    from django.db import connection

    from memory.models import Bank

    shares = []
    for question in questions:
        body = {"query": question, "tags": tags, "tags_match": "all_strict", "trace": True}
        trace = api.call("POST", f"/v1/default/banks/{name}/memories/recall", body)["trace"]
        [arm] = [arm for arm in trace["retrieval_results"] if arm["method_name"] == "semantic"]
        with connection.cursor() as cursor:
            cursor.execute(
                EXACT, [Bank.objects.named(name).pk, tags, str(trace["query"]["query_embedding"]), TOP]
            )
            exact = {unit for (unit,) in cursor.fetchall()}
        shares.append(len(exact & {hit["node_id"] for hit in arm["results"]}) / len(exact))
    return round(100 * statistics.mean(shares), 1)


def measure(api, name, questions, turns):
    bank = f"/v1/default/banks/{name}"

    def recall(query, **options):
        reply = api.call(
            "POST", f"{bank}/memories/recall", {"query": query, "query_timestamp": "2024-06-01", **options}
        )
        assert reply["results"] and not reply["warnings"], reply["warnings"]

    def retain(turn):
        item = {
            "content": f"{turn['speaker']}: {turn['text']}",
            "document_id": "more",
            "update_mode": "append",
        }
        api.call("POST", f"{bank}/memories", {"items": [item]})

    from synthetic import invented

    for question in questions[1::2]:  # warms the caches, with questions that are not timed
        recall(question)
    timed = questions[::2]
    hubs = [
        f"{invented(n % 3)} {invented(n % 5)} great time with {invented(n % 2).title()}x" for n in range(30)
    ]
    figures = {
        "recall_ms": milliseconds(recall, timed),
        "common_words_and_hubs_ms": milliseconds(recall, hubs),
        **{
            f"tagged_{tag}_ms": milliseconds(lambda q, t=tag: recall(q, tags=[t]), timed[:40]) for tag in TAGS
        },
        "retain_one_ms": milliseconds(retain, turns[:RETAINS]),
    }
    api.call("DELETE", f"{bank}/documents/more")
    for tags in ([], *([tag] for tag in TAGS)):
        figures[f"exact_top_{TOP}_found{''.join(f'_{tag}' for tag in tags)}"] = share_of_exact(
            api, name, timed[:EXACT_CHECKS], tags
        )
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_arguments(parser)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--build-only", action="store_true")
    args = parser.parse_args()
    banks = [bank for name in ("locomo", "realtalk") for bank in read_set(args.data, name)]
    turns = real_turns(args.data)
    questions = [question["text"] for bank in banks for question in bank["questions"]]
    questions = questions[:: max(1, len(questions) // (2 * QUESTIONS))][: 2 * QUESTIONS]

    with database(args.keep):
        for size in args.sizes:
            large_bank(args.data, size)
        if not args.build_only:
            with server() as (api, _):
                for size in args.sizes:
                    print(
                        json.dumps({"memories": size} | measure(api, f"growth-{size}", questions, turns)),
                        flush=True,
                    )


if __name__ == "__main__":
    main()
