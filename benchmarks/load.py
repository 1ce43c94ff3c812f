#!/usr/bin/env python3
"""Clients that recall and retain as fast as they can: against Backstory, or against Hindsight."""

import argparse
import json
import random
import statistics
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from http.client import HTTPException

from api import Api
from local import KEY, absolute, add_folder_arguments, database, footprint, read_set, server
from recall_bench import retain
from versus import hindsight

from tests.support.client import Client

RETAIN_SHARE = 0.1
SAMPLE_SECONDS = 5


def percentiles(seconds, *wanted):
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return {f"p{n}_ms": round(1000 * cuts[n - 1]) for n in wanted}


def one_client(number, url, banks, until, answers):
    pick = random.Random(number)
    while time.monotonic() < until:
        bank = pick.choice(banks)
        if pick.random() < RETAIN_SHARE:
            turn = pick.choice(pick.choice(pick.choice(banks)["sessions"])["turns"])
            kind, path, body = (
                "retain",
                "memories",
                {"items": [{"content": f"{turn['speaker']}: {turn['text']}"}]},
            )
        else:
            kind, path, body = "recall", "memories/recall", {"query": pick.choice(bank["questions"])["text"]}
        started, status = time.monotonic(), "no answer"
        with suppress(OSError, HTTPException):
            reply = Client(url, KEY, bank["id"], patience=600).send("POST", path, body)
            status = "degraded" if reply.status == 200 and reply.json.get("warnings") else reply.status
        answers.append((kind, status, time.monotonic() - started, time.monotonic() <= until))
        time.sleep(0 if status == 200 else 1)


def run(url, process, banks, clients, minutes):
    for bank in banks:
        retain(Api(url, KEY), f"/v1/default/banks/{bank['id']}", bank, "turn")
    answers, samples, started = [], defaultdict(list), time.monotonic()
    work = url, banks, started + 60 * minutes, answers
    threads = [threading.Thread(target=one_client, args=[n, *work]) for n in range(clients)]
    for thread in threads:
        thread.start()
    while (minute := int((time.monotonic() - started) // 60) + 1) <= minutes:
        samples[minute].append(footprint(process))
        time.sleep(SAMPLE_SECONDS)
    for thread in threads:
        thread.join()

    report = {"statuses": Counter(str(status) for _, status, _, _ in answers)}
    for wanted in ("recall", "retain"):
        served = [
            (spent, in_time) for kind, status, spent, in_time in answers if (kind, status) == (wanted, 200)
        ]
        rate = round(sum(in_time for _, in_time in served) / (60 * minutes), 2)
        report[wanted] = {"a_second": rate} | percentiles([spent for spent, _ in served], 50, 99)
    for minute in (min(2, minutes), minutes):
        taken = samples[minute]
        report[f"minute_{minute}"] = {
            name: statistics.median(one[name] for one in taken) for name in taken[0]
        }
    return report


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_arguments(parser)
    parser.add_argument("--hindsight", type=absolute, help="measure this hindsight-api program instead")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--minutes", type=int, default=10)
    args = parser.parse_args()
    load = read_set(args.data, "locomo"), args.clients, args.minutes
    with database(args.keep), hindsight(args.hindsight) if args.hindsight else server() as (api, process):
        time.sleep(SAMPLE_SECONDS)
        print(json.dumps({"idle": footprint(process)}), flush=True)
        print(json.dumps(run(api.url, process, *load)))


if __name__ == "__main__":
    main()
