"""Counts the processor cores that this process may use."""

import math
import os
from contextlib import suppress
from pathlib import Path

QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> int:
    """Returns the cores that it may run on, or fewer if its container has a quota, as `--cpus` gives."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        allowed, period = map(int, QUOTA.read_text().split())
        return min(cores, math.ceil(allowed / period))
    return cores
