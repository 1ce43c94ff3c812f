"""Keeps the indexes of the scopes that this process has searched, up to a size. Losing one costs only time.

Each read first asks the database what has changed, so it sees every write that any process has acknowledged.
"""

import logging
import os
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import NamedTuple, TypeVar, cast

import numpy as np
from django.conf import settings
from django.db import Error, connection, connections

from memory.models import Bank
from memory.scope import Scope
from recall.index.columns import Columns
from recall.index.loading import Version, changes_since, load_columns, units_in
from recall.index.postings import Column
from recall.memories import Memory

LOADED_AT_ONCE = 3000  # memories; a larger scope is loaded in the background, and SQL serves it meanwhile
ROW_BYTES, MEMORY_BYTES, INDEX_BYTES = 1100, 1400, 12_000  # roughly, and beside vectors and texts
SWEEP_SECONDS, RECOUNT_SECONDS = 10, 300
HEAD_START = 0.1  # seconds, for the request that found a large scope cold
MOST_NOTED = 16

Noted = TypeVar("Noted")
Outlasts = Callable[[Noted], bool] | None
logger = logging.getLogger(__name__)


class Note(NamedTuple):
    value: object
    outlasts_remarks: bool  # new passages that tell nothing lasting, and that nobody has pinned or chosen


@dataclass(eq=False)
class Index:
    version: Version
    columns: Columns
    memories: dict[int, Memory] = field(default_factory=dict)  # those that were fetched in full
    memory_bytes: int = 0
    notes: dict[Hashable, Note] = field(default_factory=dict)

    @property
    def bytes(self) -> int:
        return INDEX_BYTES + self.columns.bytes + self.memory_bytes

    def keep(self, memories: dict[int, Memory]) -> None:
        self.memories.update(memories)
        self.memory_bytes += sum(map(size_of, memories.values()))

    def noted(self, key: Hashable, work_out: Callable[[], Noted], outlasts: Outlasts[Noted] = None) -> Noted:
        """Returns something that holds until the bank next changes. One that `outlasts` survives remarks."""
        if (note := self.notes.get(key)) is None:
            if len(self.notes) >= MOST_NOTED:
                self.notes.clear()
            value = work_out()
            note = self.notes[key] = Note(value, bool(outlasts and outlasts(value)))
        return cast(Noted, note.value)

    def updated(self, scope: Scope, version: Version, changed: Column) -> "Index":
        old, new = self.columns, load_columns(scope, changed)
        index = Index(version, old.without(changed).joined(new))
        if version.last_removal == self.version.last_removal:
            # A memory counts its copies, and one that is derived shows what it rests on.
            is_changed = np.isin(old.ids, changed)
            copied = np.concatenate([old["fingerprint"][is_changed], new["fingerprint"]])
            index.memories, index.memory_bytes = self.memories.copy(), self.memory_bytes
            if not is_changed.any() and new["is_remark"].all():
                index.notes = {key: note for key, note in self.notes.copy().items() if note.outlasts_remarks}
            for unit in old.ids[
                is_changed | ~old["is_passage"] | np.isin(old["fingerprint"], copied)
            ].tolist():
                if stale := index.memories.pop(unit, None):
                    index.memory_bytes -= size_of(stale)
        return index


def size_of(memory: Memory) -> int:
    texts = memory.text, memory.context, memory.heading, *memory.tags, *memory.metadata.values()
    return MEMORY_BYTES + 2 * sum(map(len, texts)) + 400 * len(memory.sentences or ())


class IndexCache:
    def __init__(self) -> None:
        self.start_afresh()
        os.register_at_fork(after_in_child=self.start_afresh)

    def start_afresh(self) -> None:
        self.lock = threading.Lock()
        self.indexes: OrderedDict[Scope, tuple[Index, int]] = OrderedDict()  # the least recently used first
        self.bytes = 0
        self.put_off: dict[Scope, float] = {}  # too large, or being loaded, and until when
        self.waiting: SimpleQueue[Scope] = SimpleQueue()
        self.thread: threading.Thread | None = None

    def most_rows(self, bank: Bank) -> int:
        """Returns how many memories fill half of the cache."""
        return int(settings.BACKSTORY.index_cache_mb * 2**19 // (ROW_BYTES + 4 * bank.embedding_dimensions))

    def get(self, scope: Scope) -> Index | None:
        """Returns the scope's index as it is now, or None if SQL has to serve it."""
        if time.monotonic() < self.put_off.get(scope, 0):
            return None
        known, _ = self.indexes.get(scope, (None, 0))
        version, changed = changes_since(scope.bank.pk, known.version if known else Version())
        most = self.most_rows(scope.bank)
        if known and version == known.version:
            index = known
        elif known and changed is not None and len(changed) <= LOADED_AT_ONCE and len(known.columns) <= most:
            index = known.updated(scope, version, changed)
        elif (units := units_in(scope, min(LOADED_AT_ONCE, most))) is not None:
            index = Index(version, load_columns(scope, units))
        else:
            self.load_later(scope)
            return None
        if not connection.in_atomic_block:  # or it may have what is never committed
            self.put(scope, index)
        return index

    def put(self, scope: Scope, index: Index | None) -> None:
        with self.lock:
            self.bytes -= self.indexes.pop(scope, (None, 0))[1]
            if index:
                self.indexes[scope] = index, (size := index.bytes)
                self.bytes += size
            while self.bytes > settings.BACKSTORY.index_cache_mb * 2**20:
                self.bytes -= self.indexes.popitem(last=False)[1][1]
            if not self.thread:
                self.thread = threading.Thread(target=self.tend, name="indexes", daemon=True)
                self.thread.start()

    def load_later(self, scope: Scope) -> None:
        self.put_off[scope] = time.monotonic() + RECOUNT_SECONDS
        self.put(scope, None)
        self.waiting.put(scope)

    def tend(self) -> None:
        """Loads large scopes, one at a time, and sweeps between them."""
        next_sweep = time.monotonic() + SWEEP_SECONDS
        while True:
            try:
                if (left := next_sweep - time.monotonic()) > 0:
                    scope = self.waiting.get(timeout=left)
                    time.sleep(HEAD_START)
                    self.load(scope)
                else:
                    next_sweep = time.monotonic() + SWEEP_SECONDS
                    self.sweep()
            except Empty:
                pass
            except Error as error:
                logger.debug("The cache of indexes was not tended: %s", type(error).__name__)
            finally:
                connections.close_all()

    def load(self, scope: Scope) -> None:
        version, _ = changes_since(scope.bank.pk, Version())
        if (units := units_in(scope, self.most_rows(scope.bank))) is not None:
            self.put(scope, Index(version, load_columns(scope, units)))
            self.put_off.pop(scope, None)

    def sweep(self) -> None:
        """Drops each index that may hold something erased, so that this need not wait for a read."""
        with self.lock:
            held = [(scope, index.version) for scope, (index, _) in self.indexes.items()]
        banks = Bank.objects.filter(pk__in={scope.bank.pk for scope, _ in held})
        removals = dict(banks.values_list("pk", "last_removal"))
        for scope, version in held:
            if removals.get(scope.bank.pk) != version.last_removal:
                self.put(scope, None)
        self.put_off = {scope: end for scope, end in self.put_off.copy().items() if end > time.monotonic()}


indexes = IndexCache()
