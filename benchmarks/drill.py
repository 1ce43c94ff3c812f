"""What every drill of faults has: servers, scripted models, clients with ledgers, and the final audit."""

import json
import os
import random
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any, NoReturn

import psutil
from ledger import Writer, audit
from local import KEY, absolute, free_port, variables

from tests.support.client import Client, eventually
from tests.support.scripted import ScriptedEmbeddings, ScriptedLlm, copy_passages

CLIENTS = 6
LLM_TIMEOUT = 4
REST_SECONDS = 900


def add_drill_arguments(parser: ArgumentParser, faults: int) -> None:
    parser.add_argument("--faults", type=int, default=faults)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--log", type=absolute, default=Path(os.devnull), help="for the servers' output")


def scripted_models(stack: ExitStack) -> tuple[ScriptedLlm, ScriptedEmbeddings, dict[str, Any]]:
    """Starts an LLM and an embedder, and returns them with the settings that use them."""
    llm, embeddings = stack.enter_context(ScriptedLlm()), stack.enter_context(ScriptedEmbeddings())
    llm.script = copy_passages
    settings = {"llm_base_url": llm.url, "llm_model": "scripted", "llm_timeout": LLM_TIMEOUT}
    settings |= {
        "embedding_base_url": embeddings.url,
        "embedding_model": "scripted",
        "reranker_model": "none",
    }
    return llm, embeddings, settings


class Hosts:
    """`serve`, or two each of `web` and `worker`. What is killed is started again, as by systemd."""

    def __init__(self, apart: bool, settings: dict[str, Any], log: IO[str]) -> None:
        ports = [free_port() for _ in range(2 if apart else 1)]
        self.urls = [f"http://127.0.0.1:{port}" for port in ports]
        self.commands = [["web" if apart else "serve", "--port", str(port)] for port in ports]
        self.commands += [["worker"], ["worker"]] if apart else []
        self.environment, self.log = os.environ | variables(settings), log
        self.processes = [self.start(command) for command in self.commands]

    def start(self, command: list[str]) -> psutil.Popen:
        program = [sys.executable, "-m", "backstory", *command]
        return psutil.Popen(program, env=self.environment, stdout=self.log, stderr=self.log)

    def named(self, word: str) -> list[psutil.Process]:
        found = []
        for top in self.processes:
            with suppress(psutil.Error):
                found += [p for p in (top, *top.children(recursive=True)) if word in p.cmdline()]
        return found

    def wait_until_ready(self) -> None:
        def ready() -> bool | None:
            pairs = zip(self.processes, self.commands, strict=True)
            self.processes = [old if old.poll() is None else self.start(command) for old, command in pairs]
            with suppress(OSError):
                return all(
                    Client(url, None, "").send("GET", "/health/ready").status == 200 for url in self.urls
                )

        eventually(ready, seconds=300)

    def stop(self) -> None:
        for process in self.processes:
            process.terminate()
        psutil.wait_procs(self.processes)


def in_rounds(kinds: Iterable[str], count: int, pick: random.Random) -> list[str]:
    """Returns every kind of fault once, then again in another order, until there are enough."""
    every, names = list(kinds), list[str]()
    while len(names) < count:
        names += pick.sample(every, len(every))
    return names[:count]


def under_load(hosts: Hosts, seed: int, inflict: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Runs the clients while `inflict` does, and adds to its report what they and `doctor` then find."""
    hosts.wait_until_ready()
    writers = [Writer(number, hosts.urls, KEY, seed) for number in range(CLIENTS)]
    for writer in writers:
        writer.start()
    report = inflict()
    for writer in writers:
        writer.stopping = True
    for writer in writers:
        writer.join()
    operations, violations = wait_for_rest(), [*report.pop("violations", ()), *audit(writers)]
    doctor = subprocess.run(
        [sys.executable, "-m", "backstory", "doctor", "--deep"], capture_output=True, text=True
    )
    if doctor.returncode:
        violations += [line for line in (doctor.stdout + doctor.stderr).splitlines() if line[:2] != "ok"]
    requests = sum((writer.tally for writer in writers), Counter())
    return report | {"requests": requests, "operations": operations, "violations": violations}


def wait_for_rest() -> Counter[str]:
    """Waits until no work is left. Back-offs are cut short, and leases are left to end by themselves."""
    from django.db.models.functions import Now

    from memory.models import Operation

    def at_rest() -> bool:
        Operation.objects.filter(status="pending").update(due_at=Now())
        time.sleep(1)
        return not Operation.objects.filter(status__in=("pending", "processing")).exists()

    eventually(at_rest, REST_SECONDS)
    return Counter(f"{kind} {status}" for kind, status in Operation.objects.values_list("kind", "status"))


def finish(report: dict[str, Any]) -> NoReturn:
    print(json.dumps(report, indent=1, ensure_ascii=False))
    sys.exit(bool(report["violations"]))
