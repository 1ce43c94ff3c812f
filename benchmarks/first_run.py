#!/usr/bin/env python3
"""Measures the time and the bytes from a clean copy of a commit, with empty caches, to its first recall."""

import argparse
import json
import os
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from local import KEY, ROOT, free_port

from tests.support.client import Client


def megabytes_in(folder: Path) -> int:
    return int(subprocess.check_output(["du", "-sm", folder]).split()[0])


def recalls(url: str) -> bool:
    with suppress(OSError):
        reply = Client(url, KEY, "demo").send(
            "POST", "memories/recall", {"query": "Where did Mira go camping?"}
        )
        return reply.status == 200 and bool(reply.json["results"]) and not reply.json["warnings"]
    return False


def measure(commit: str, folder: Path) -> dict[str, int]:
    clone, cache, port = folder / "clone", folder / "cache", free_port()
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    subprocess.run(["git", "-C", clone, "checkout", "--quiet", commit], check=True)
    not_inherited = "BACKSTORY_", "PYTHONPATH"
    environment = {name: value for name, value in os.environ.items() if not name.startswith(not_inherited)}
    environment |= {
        "XDG_CACHE_HOME": str(cache),
        "BACKSTORY_DATA_DIR": str(folder / "data"),
        "BACKSTORY_API_KEY": KEY,
    }
    started, received = time.monotonic(), psutil.net_io_counters().bytes_recv
    with (folder / "log").open("w") as log:
        command = ["make", "run", f"ARGS=--port {port}"]
        make = subprocess.Popen(
            command, cwd=clone, env=environment, stdout=log, stderr=log, start_new_session=True
        )
    try:
        while not recalls(f"http://127.0.0.1:{port}"):
            if make.poll() is not None:
                raise SystemExit((folder / "log").read_text()[-3000:])
            time.sleep(0.5)
        return {
            "seconds": round(time.monotonic() - started),
            "received_mb": (psutil.net_io_counters().bytes_recv - received) >> 20,
            "packages_mb": megabytes_in(clone / ".venv"),
            "caches_mb": megabytes_in(cache),
        }
    finally:
        if make.poll() is None:
            children = psutil.Process(make.pid).children(recursive=True)
            os.killpg(make.pid, signal.SIGTERM)
            psutil.wait_procs(children, timeout=60)
            make.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commits", nargs="*", default=["HEAD"])
    for commit in parser.parse_args().commits:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch).chmod(0o755)  # PostgreSQL may run as another user
            print(json.dumps({"commit": commit} | measure(commit, Path(scratch).resolve())), flush=True)


if __name__ == "__main__":
    main()
