import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import transaction

from memory.db.concurrency import AtCapacity, ConcurrencyLimit, waiting
from memory.db.locks import Line, declare_long_write
from tests.support.client import eventually


def test_the_next_slot_goes_to_the_bank_with_the_fewest():
    limit, order, go = ConcurrencyLimit(running=1, ceiling=1, per_bank=9, total=9), [], threading.Event()

    def work(bank):
        with limit.slot(bank):
            order.append(bank)
            go.wait()

    with ThreadPoolExecutor(6) as pool:
        for count, bank in enumerate("aaaabc", 1):
            pool.submit(work, bank)
            eventually(lambda count=count: len(order) + sum(map(len, limit.queues.values())) == count)
        go.set()
    assert "".join(order) == "aabcaa" and not limit.admitted and not limit.active


def test_work_that_waits_gives_up_its_slot_but_still_counts_as_admitted():
    limit = ConcurrencyLimit(running=1, ceiling=1, per_bank=1, total=2)

    def try_a_slot(bank):
        with limit.slot(bank):
            return True

    with limit.slot("a"), ThreadPoolExecutor() as pool:
        with waiting():
            assert pool.submit(try_a_slot, "b").result()
            assert isinstance(pool.submit(try_a_slot, "a").exception(), AtCapacity)
        assert limit.active == {"a": 1}


def test_work_that_waits_too_long_for_a_slot_is_refused(monkeypatch):
    monkeypatch.setattr("memory.db.concurrency.MAX_WAIT_SECONDS", 0)
    limit = ConcurrencyLimit(running=1, ceiling=1, per_bank=9, total=9)
    with limit.slot("a"), ThreadPoolExecutor() as pool, pytest.raises(AtCapacity):
        pool.submit(limit.slot("b").__enter__).result()
    assert not limit.queues and not limit.admitted


def test_a_busy_bank_leaves_a_slot_for_one_that_was_just_served(monkeypatch):
    monkeypatch.setattr("memory.db.concurrency.SHARING_SECONDS", 600)
    limit = ConcurrencyLimit(running=2, ceiling=4, per_bank=9, total=9)
    with limit.slot("busy"):
        assert limit.room_for("busy") == 2
    with limit.slot("other"):
        pass
    with limit.slot("busy"):
        assert (limit.room_for("busy"), limit.room_for("other")) == (1, 4)


def test_a_long_write_leaves_its_bank_a_slot_while_another_bank_is_served(database, monkeypatch):
    monkeypatch.setattr("memory.db.concurrency.SHARING_SECONDS", 600)
    monkeypatch.setattr("memory.db.concurrency.MAX_WAIT_SECONDS", 0)
    limit = ConcurrencyLimit(running=2, ceiling=4, per_bank=9, total=9)

    def running_beside():
        with limit.slot("busy"):
            return limit.active["busy"]

    with limit.slot("other"):
        pass
    with limit.slot("busy"), transaction.atomic(), ThreadPoolExecutor() as pool:
        assert isinstance(pool.submit(running_beside).exception(), AtCapacity)
        declare_long_write("busy")
        assert pool.submit(running_beside).result() == 2
    with limit.slot("busy"):
        assert limit.room_for("busy") == 1


def test_patience_runs_out_only_while_the_line_stands_still():
    line, long_ago = Line(), time.monotonic() - 100
    assert line.time_left(long_ago, 60) < 0
    line.moved_at = time.monotonic()
    assert line.time_left(long_ago, 60) > 0
