#!/usr/bin/env python3
"""Breaks a running server again and again under load, and checks that nothing acknowledged is lost."""

import argparse
import json
import os
import random
import signal
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from ledger import Writer, audit
from local import KEY, absolute, database, free_port, variables

from tests.support.client import Client, eventually
from tests.support.databases import pgbouncer
from tests.support.scripted import Raw, ScriptedEmbeddings, ScriptedLlm, completion, copy_passages

CLIENTS = 6
HANG_SECONDS, LLM_TIMEOUT = 6, 4
REST_SECONDS = 900


class Hosts:
    """`serve`, or two each of `web` and `worker`. What is killed is started again, as by systemd."""

    def __init__(self, apart, settings, log):
        ports = [free_port() for _ in range(2 if apart else 1)]
        self.urls = [f"http://127.0.0.1:{port}" for port in ports]
        self.commands = [["web" if apart else "serve", "--port", str(port)] for port in ports]
        self.commands += [["worker"], ["worker"]] if apart else []
        self.environment, self.log = os.environ | variables(settings), log
        self.processes = [self.start(command) for command in self.commands]

    def start(self, command):
        program = [sys.executable, "-m", "backstory", *command]
        return psutil.Popen(program, env=self.environment, stdout=self.log, stderr=self.log)

    def named(self, word):
        found = []
        for top in self.processes:
            with suppress(psutil.Error):
                found += [p for p in (top, *top.children(recursive=True)) if word in p.cmdline()]
        return found

    def wait_until_ready(self):
        def ready():
            pairs = zip(self.processes, self.commands, strict=True)
            self.processes = [old if old.poll() is None else self.start(command) for old, command in pairs]
            with suppress(OSError):
                return all(
                    Client(url, None, "").send("GET", "/health/ready").status == 200 for url in self.urls
                )

        eventually(ready, seconds=300)

    def stop(self):
        for process in self.processes:
            process.terminate()
        psutil.wait_procs(self.processes)


@contextmanager
def misbehaving(service, reply, delay=0):
    service.respond = lambda request: time.sleep(delay) or reply
    yield
    del service.respond


def faults_of(hosts, postgres, llm, embeddings, pick):
    """Returns the faults by name. Each returns None, or what is to last for a while."""
    from tests.support.tables import rows

    def kill(processes):
        with suppress(psutil.Error, IndexError):
            pick.choice(processes).kill()

    def crash_postgres(how):
        (postmaster := postgres.postmaster()).send_signal(how)
        psutil.wait_procs([postmaster], timeout=2)
        if len(hosts.urls) > 1:  # `serve` does it by itself
            postgres.ensure_started()

    def cut_connections():
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        rows(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")

    nonsense = {llm: completion("Certainly! {facts: ["), embeddings: Raw(body={"data": [{"index": 0}]})}
    return {
        "kill a web server": lambda: kill(hosts.named("web")),
        "kill a worker": lambda: kill([p for p in hosts.named("qcluster") if not p.children()]),
        "kill a cluster": lambda: kill([p for p in hosts.named("qcluster") if p.children()]),
        "kill a supervisor": lambda: kill(hosts.named("serve") + hosts.named("worker")),
        "stop PostgreSQL at once": lambda: crash_postgres(signal.SIGQUIT),
        "kill PostgreSQL": lambda: crash_postgres(signal.SIGKILL),
        "cut the connections": cut_connections,
        **{
            f"{name} {verb}": lambda s=service, r=reply, d=delay: misbehaving(s, r, d)
            for name, service in (("the LLM", llm), ("the embedder", embeddings))
            for verb, reply, delay in (
                ("hangs", Raw(504), HANG_SECONDS),
                ("fails", Raw(500), 0),
                ("talks nonsense", nonsense[service], 0),
            )
        },
    }


def inflict(faults, count, hosts, pick):
    """Inflicts every kind of fault once, then again in another order.

    Returns the seconds until each was got over.
    """
    from django.db import connection

    recoveries, names = defaultdict(list), []
    while len(names) < count:
        names += pick.sample(list(faults), len(faults))
    for name in names[:count]:
        connection.close()
        started = time.monotonic()
        if lasting := faults[name]():
            with lasting:
                time.sleep(pick.uniform(0.5, 3))
            started = time.monotonic()
        time.sleep(0.2)
        hosts.wait_until_ready()
        recoveries[name].append(time.monotonic() - started)
        time.sleep(pick.uniform(0, 1.5))
    connection.close()
    return recoveries


def wait_for_rest():
    """Waits until no work is left. Back-offs are cut short, and leases are left to end by themselves."""
    from django.db.models.functions import Now

    from memory.models import Operation

    def at_rest():
        Operation.objects.filter(status="pending").update(due_at=Now())
        time.sleep(1)
        return not Operation.objects.filter(status__in=("pending", "processing")).exists()

    eventually(at_rest, REST_SECONDS)
    return Counter(f"{kind} {status}" for kind, status in Operation.objects.values_list("kind", "status"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=208)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--apart", action="store_true", help="two `web` and two `worker`, behind PgBouncer")
    parser.add_argument("--log", type=absolute, default=Path(os.devnull), help="for the servers' output")
    args = parser.parse_args()
    with ExitStack() as stack:
        llm, embeddings = stack.enter_context(ScriptedLlm()), stack.enter_context(ScriptedEmbeddings())
        llm.script, pick = copy_passages, random.Random(args.seed)
        remote = {
            "embedding_base_url": embeddings.url,
            "embedding_model": "scripted",
            "reranker_model": "none",
        }
        stack.enter_context(
            database(llm_base_url=llm.url, llm_model="scripted", llm_timeout=LLM_TIMEOUT, **remote)
        )
        from django.conf import settings

        from backstory.hosting.postgres import EmbeddedPostgres

        postgres = EmbeddedPostgres(settings.BACKSTORY.data_dir)
        external = {"database_url": stack.enter_context(pgbouncer(postgres))} if args.apart else {}
        hosts = Hosts(args.apart, external, stack.enter_context(args.log.open("w")))
        stack.callback(hosts.stop)
        hosts.wait_until_ready()

        writers = [Writer(number, hosts.urls, KEY, args.seed) for number in range(CLIENTS)]
        for writer in writers:
            writer.start()
        recoveries = inflict(faults_of(hosts, postgres, llm, embeddings, pick), args.faults, hosts, pick)
        for writer in writers:
            writer.stopping = True
        for writer in writers:
            writer.join()
        operations, violations = wait_for_rest(), list(audit(writers))
        doctor = subprocess.run(
            [sys.executable, "-m", "backstory", "doctor", "--deep"], capture_output=True, text=True
        )
    violations += [
        line
        for line in (doctor.stdout + doctor.stderr).splitlines()
        if doctor.returncode and line[:2] != "ok"
    ]
    report = {
        "faults": sum(map(len, recoveries.values())),
        "requests": sum((writer.tally for writer in writers), Counter()),
        "operations": operations,
        "median_and_longest_recovery_s": {
            name: [round(statistics.median(times), 1), round(max(times), 1)]
            for name, times in recoveries.items()
        },
        "violations": violations,
    }
    print(json.dumps(report, indent=1, ensure_ascii=False))
    sys.exit(bool(violations))


if __name__ == "__main__":
    main()
