#!/usr/bin/env python3
"""Backstory and Hindsight in one run: LoCoMo, an item for each turn, one server at a time."""

import argparse
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from api import Api
from local import KEY, absolute, add_folder_arguments, database, free_port, server, wait_until_healthy

HINDSIGHT = {
    "LLM_PROVIDER": "none",
    "EMBEDDINGS_LOCAL_MODEL": "sentence-transformers/all-MiniLM-L6-v2",
    "RERANKER_LOCAL_MODEL": "cross-encoder/ms-marco-MiniLM-L6-v2",
    "LOG_LEVEL": "warning",
}


@contextmanager
def hindsight(program, **settings):
    """Runs Hindsight on the same PostgreSQL, in a database of its own."""
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute("SELECT FROM pg_database WHERE datname = 'hindsight'")
        if not cursor.rowcount:
            cursor.execute("CREATE DATABASE hindsight")
    url = f"postgresql://backstory@/hindsight?host={quote(connection.settings_dict['HOST'])}"
    given = {
        f"HINDSIGHT_API_{name}": value
        for name, value in (HINDSIGHT | settings | {"DATABASE_URL": url}).items()
    }
    command = [program, "--host", "127.0.0.1", "--port", str(port := free_port())]
    environment = os.environ | given | {"LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    try:
        wait_until_healthy(address := f"http://127.0.0.1:{port}", process)
        yield Api(address, KEY), process
    finally:
        process.terminate()
        process.wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_arguments(parser)
    parser.add_argument(
        "hindsight", type=absolute, help="the hindsight-api program, in an environment of its own"
    )
    parser.add_argument("--every", type=int, default=5, help="ask every Nth question")
    args = parser.parse_args()
    bench = [
        sys.executable,
        Path(__file__).resolve().with_name("recall_bench.py"),
        args.data / "locomo.jsonl",
    ]

    def score(label, url, *options):
        command = [*bench, "--unit", "turn", "--every", str(args.every), "--url", url, "--key", KEY, *options]
        print(json.dumps({"server": label} | json.loads(subprocess.check_output(command))), flush=True)

    with database(args.keep):
        with server() as (api, _):
            score("Backstory", api.url)
            score("Backstory, low budget", api.url, "--reuse", "--budget", "low")
            score("Backstory, high budget", api.url, "--reuse", "--budget", "high")
        with hindsight(args.hindsight, RERANKER_PROVIDER="rrf") as (api, _):
            score("Hindsight, reranker off", api.url)
        with hindsight(args.hindsight) as (api, _):
            score("Hindsight", api.url, "--reuse")


if __name__ == "__main__":
    main()
