"""Clients that write, retag, delete and recall, and remember what the server acknowledged.

Each text has a marker that names its client, who has one tag in one bank. So any text can be traced.
"""

import random
import re
import threading
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import count

from tests.support.client import Client

MARKER = re.compile(r"zq(\d+)x\d+z")
WORDS = "heron kettle violin harbour lantern orchard ferry quilt 花生 钢琴 地铁".split()  # noqa: SIM905
DOCUMENTS, BANKS = 8, 2
GIVE_UP_SECONDS = 300


def markers(text):
    return [found[0] for found in MARKER.finditer(text)]


def home_of(number):
    return f"bank-{number % BANKS}", f"user:{number // BANKS}"


@dataclass
class Document:
    tags: list[str]
    sure: list[str] = field(default_factory=list)
    unsure: list[str] = field(default_factory=list)  # sent, with no answer


class Writer(threading.Thread):
    def __init__(self, number, urls, key, seed):
        super().__init__(daemon=True)
        self.number, self.random, self.serial = number, random.Random(f"{seed} {number}"), count()
        self.bank, self.tag = home_of(number)
        self.clients = [Client(url, key, self.bank) for url in urls]
        self.documents, self.deleted, self.replaced = {}, set(), set()
        self.tally, self.violations, self.stopping = Counter(), [], False

    def run(self):
        actions = [self.retain, self.retain_later, self.append, self.retag, self.delete, self.recall]
        try:
            while not self.stopping:
                [action] = self.random.choices(actions, [2, 4, 3, 2, 1, 5])
                action(f"{self.number}-{self.random.randrange(DOCUMENTS)}")
                time.sleep(self.random.uniform(0, 0.5))
        except Exception as error:
            self.violations.append(f"client {self.number} stopped: {error!r}")

    def send(self, action, method, path, body=None, again=True):
        """Sends a request and, as a real client does, tries again whatever is safe to."""
        deadline = time.monotonic() + GIVE_UP_SECONDS
        while time.monotonic() < deadline:
            client = self.random.choice(self.clients)
            try:
                reply = client.send(method, path, body)
            except (OSError, HTTPException):
                reply = None
            if reply and reply.status in (200, 404):
                self.tally.update([action, f"answered by web {self.clients.index(client)}"])
                return reply
            self.tally[f"status {reply.status}" if reply else "no answer"] += 1
            if reply and reply.status != 503:
                self.violations.append(f"{action}: {reply.status} {reply.text[:200]}")
            if not again:
                return None
            time.sleep(0.3)
        raise TimeoutError(action)

    def write(self, action, name, appends, later):
        document = self.documents.setdefault(name, Document([self.tag]))
        new = [f"zq{self.number}x{next(self.serial)}z" for _ in range(self.random.randint(1, 3))]
        lines = (f"User: The {' '.join(self.random.sample(WORDS, 3))} is {marker}." for marker in new)
        item = {"content": "\n".join(lines), "document_id": name, "tags": document.tags}
        body = {"items": [item | {"update_mode": "append" if appends else "replace"}]}
        body |= {"async": True, "operation_id": f"{self.number}-{next(self.serial)}"} if later else {}
        reply = self.send(action, "POST", "memories", body, again=later or not appends)
        if not appends:
            self.replaced.update(document.sure, document.unsure)
            document.sure, document.unsure = [], []
        (document.sure if reply else document.unsure).extend(new)

    def retain(self, name):
        self.write("retain", name, appends=False, later=False)

    def retain_later(self, name):
        self.write("async retain", name, appends=self.random.random() < 0.7, later=True)

    def append(self, name):
        self.write("append", name, appends=True, later=False)

    def retag(self, name):
        tags = [self.tag, f"label:{self.random.randrange(3)}"]
        if self.send("retag", "PATCH", f"documents/{name}", {"tags": tags}).status == 200:
            self.documents[name].tags = tags

    def delete(self, name):
        self.send("delete", "DELETE", f"documents/{name}")
        if document := self.documents.pop(name, None):
            self.deleted.update(document.sure, document.unsure)

    def recall(self, name):
        body = {"query": self.random.choice(WORDS), "tags": [self.tag], "tags_match": "any_strict"}
        for marker in markers(self.send("recall", "POST", "memories/recall", body).text):
            if marker in self.deleted:
                self.violations.append(f"recalled after its delete: {marker}")
            if int(MARKER.match(marker)[1]) != self.number:
                self.violations.append(f"recalled by client {self.number}: {marker}")


def audit(writers):
    """Compares the ledgers with the tables, once everything is at rest."""
    from memory.models import MemoryUnit
    from tests.support.tables import rows

    passages = defaultdict(list)
    columns = "text", "origin", "tags", "bank__external_id", "document__external_id"
    for text, origin, tags, bank, document in MemoryUnit.objects.values_list(*columns):
        for marker in markers(text):
            if (bank, *(tag for tag in tags if "user" in tag)) != home_of(int(MARKER.match(marker)[1])):
                yield f"outside its bank or tag: {marker}"
            passages[marker] += [(document, sorted(tags))] if origin == "passage" else []
    for writer in writers:
        yield from writer.violations
        for name, document in writer.documents.items():
            once = [(name, sorted(document.tags))]
            for marker in (*document.sure, *document.unsure):
                if passages[marker] != once and (passages[marker] or marker in document.sure):
                    yield f"{marker} should be in {once}, and is in {passages[marker]}"
    gone = {marker for writer in writers for marker in writer.deleted | writer.replaced}
    for (table,) in rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"):
        held = {marker for (row,) in rows(f"SELECT t::text FROM {table} t") for marker in markers(row)}
        yield from (f"deleted, and still in {table}: {marker}" for marker in sorted(held & gone))
