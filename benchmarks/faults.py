#!/usr/bin/env python3
"""Breaks a running server again and again under load, and checks that nothing acknowledged is lost."""

import argparse
import random
import signal
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import psutil
from drill import Hosts, add_drill_arguments, finish, in_rounds, scripted_models, under_load
from ledger import BANKS
from local import absolute, database, rows

from backstory.hosting.postgres import EmbeddedPostgres
from tests.support.databases import pgbouncer
from tests.support.scripted import Raw, completion
from tests.support.servers import Citus

HANG_SECONDS = 6
NODE_OF_BANK = """
SELECT nodename FROM pg_dist_shard_placement WHERE shardid = (
    SELECT get_shard_id_for_distribution_column('banks', bank_key) FROM bank_names WHERE name = %s
)
"""


@contextmanager
def misbehaving(service, reply, delay=0):
    service.respond = lambda request: time.sleep(delay) or reply
    yield
    del service.respond


def faults_of(hosts, postgres, llm, embeddings, pick):
    """Returns the faults by name. Each returns None, or what is to last for a while."""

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


def faults_of_citus(cluster: Citus, pick: random.Random) -> dict[str, Callable[[], Any]]:
    """Returns the faults that only a cluster can have. The first rebalancing is onto a new worker."""

    @contextmanager
    def without_a_worker(how: signal.Signals) -> Iterator[None]:
        [(folder,)] = rows(NODE_OF_BANK, f"bank-{pick.randrange(BANKS)}")
        [worker] = [one for one in cluster.workers if str(one.socket_dir) == folder]
        (postmaster := worker.postmaster()).send_signal(how)
        psutil.wait_procs([postmaster], timeout=2)
        yield
        worker.ensure_started()

    def rebalance() -> None:
        if len(cluster.workers) == cluster.count:
            cluster.join("backstory", [cluster.start_worker()])
        else:
            [(folder,)] = rows(NODE_OF_BANK, f"bank-{pick.randrange(BANKS)}")
            rows("SELECT citus_drain_node(%s, 5432)", folder)
            rows("SELECT citus_set_node_property(%s, 5432, 'shouldhaveshards', true)", folder)
        rows("SELECT rebalance_table_shards(rebalance_strategy => 'by_shard_count')")

    return {
        "kill a Citus worker": lambda: without_a_worker(signal.SIGKILL),
        "stop a Citus worker at once": lambda: without_a_worker(signal.SIGQUIT),
        "rebalance the shards": rebalance,
    }


def inflict(faults, names, hosts, pick):
    """Inflicts these faults, and reports the seconds until each was got over."""
    from django.db import connection

    recoveries = defaultdict(list)
    for name in names:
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
    return {
        "faults": Counter(names),
        "median_and_longest_recovery_s": {
            name: [round(statistics.median(times), 1), round(max(times), 1)]
            for name, times in recoveries.items()
        },
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_drill_arguments(parser, faults=208)
    parser.add_argument("--apart", action="store_true", help="two `web` and two `worker`, behind PgBouncer")
    parser.add_argument("--citus", type=absolute, help="run on a cluster of the PostgreSQL in this folder")
    args = parser.parse_args()
    with ExitStack() as stack:
        llm, embeddings, scripted = scripted_models(stack)
        cluster, pick = stack.enter_context(database(citus=args.citus, **scripted)), random.Random(args.seed)
        from django.conf import settings

        postgres = EmbeddedPostgres(settings.BACKSTORY.data_dir)
        external = {"database_url": stack.enter_context(pgbouncer(postgres))} if args.apart else {}
        hosts = Hosts(args.apart, external, stack.enter_context(args.log.open("w")))
        stack.callback(hosts.stop)
        faults = faults_of(hosts, postgres, llm, embeddings, pick)
        faults |= faults_of_citus(cluster, pick) if cluster else {}
        names = in_rounds(faults, args.faults, pick)
        report = under_load(hosts, args.seed, lambda: inflict(faults, names, hosts, pick))
    finish(report)


if __name__ == "__main__":
    main()
