"""Runs one function in several forked processes, which share the memory of all that was loaded before."""

import logging
import multiprocessing
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess

WATCH_SECONDS = 1

logger = logging.getLogger(__name__)


def run_forked(work: Callable[[int], None], count: int, grace_seconds: float) -> None:
    """Calls `work` with each process's number, and starts again any that ends, until it is interrupted."""
    processes: list[BaseProcess] = []
    try:
        processes.extend(start(work, number) for number in range(count))
        while True:
            time.sleep(WATCH_SECONDS)
            for number, process in enumerate(processes):
                if not process.is_alive():
                    logger.warning(
                        "A web process ended with status %s, and is being replaced", process.exitcode
                    )
                    processes[number] = start(work, number)
    except KeyboardInterrupt:
        for process in processes:
            process.terminate()
        deadline = time.monotonic() + grace_seconds
        for process in processes:
            process.join(max(0, deadline - time.monotonic()))
    finally:
        for process in processes:
            process.kill()


def start(work: Callable[[int], None], number: int) -> BaseProcess:
    def run() -> None:
        threading.Thread(target=end_with_parent, daemon=True).start()
        with suppress(KeyboardInterrupt):
            work(number)
        os._exit(0)  # without waiting for threads whose requests were given up

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    return process


def end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
