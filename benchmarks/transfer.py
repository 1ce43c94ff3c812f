#!/usr/bin/env python3
"""The time and the memory that exporting and importing a bank take, as it grows."""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

from local import add_folder_arguments, database, read_set

REAL_TURNS = 2000
SMALLEST = 100  # memories. What the commands take for this bank is what the others are said to add to
# Linux's own high-water mark. The one in `getrusage` starts from the parent's size.
PEAK = """
from backstory.cli import main
main()
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def measured(*arguments):
    """Runs a command, and returns its seconds and its peak resident megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-c", PEAK, *arguments], stdout=subprocess.PIPE, text=True)
    output = process.communicate()[0]
    if process.returncode:
        raise SystemExit(f"backstory {arguments[0]} failed")
    return time.perf_counter() - started, int(output.split()[-1]) / 1024


def round_trip(size):
    name, path = f"transfer-{size}", Path(f"{size}.zip")
    figures = {
        "export": measured("export", str(path), "--bank", name),
        "import": measured("import", str(path), "--bank", f"{name}-copy"),
    }
    return figures, path.stat().st_size


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_arguments(parser)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 30_000, 100_000])
    args = parser.parse_args()
    banks = read_set(args.data, "locomo")
    turns = [turn for bank in banks for session in bank["sessions"] for turn in session["turns"]][:REAL_TURNS]

    with database(args.keep):
        from django.db import connection
        from synthetic import Generator

        from memory.models import Bank
        from memory.providers.embedding import embedder

        vectors = embedder().passages([f"{turn['speaker']}: {turn['text']}" for turn in turns])
        idle = None
        for size in [SMALLEST, *args.sizes]:
            if not Bank.objects.filter(external_id=f"transfer-{size}").exists():
                Generator(turns, vectors, f"transfer-{size}", size).fill()
            Bank.objects.filter(external_id=f"transfer-{size}-copy").delete()
            with connection.cursor() as cursor:
                cursor.execute("VACUUM ANALYZE")
            figures, archive_bytes = round_trip(size)
            assert Bank.objects.named(f"transfer-{size}-copy").unit_count == size
            idle = idle or figures
            row = {"memories": size, "archive_mb": round(archive_bytes / 2**20, 1)}
            for step, (seconds, megabytes) in figures.items():
                row[f"{step}_s"] = round(seconds, 1)
                row[f"{step}_added_s"] = round(seconds - idle[step][0], 1)
                row[f"{step}_added_mb"] = round(megabytes - idle[step][1])
                row[f"{step}_peak_mb"] = round(megabytes)
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
