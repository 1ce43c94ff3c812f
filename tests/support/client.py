"""An HTTP client that sends exactly what it is given."""

import json
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace
from http.client import HTTPConnection, HTTPMessage
from unittest import mock
from urllib.parse import quote, urlsplit

from django.db.models.functions import Now
from urllib3 import encode_multipart_formdata

patch_lock, patch, patch_users = threading.Lock(), mock.patch("memory.retain.at_once.MAX_ITEMS", 0), 0


@contextmanager
def nothing_at_once():
    """Threads share one patch, or each would put back what another had patched."""
    global patch_users
    with patch_lock:
        if (patch_users := patch_users + 1) == 1:
            patch.start()
    try:
        yield
    finally:
        with patch_lock:
            if not (patch_users := patch_users - 1):
                patch.stop()


@dataclass
class Reply:
    status: int
    headers: HTTPMessage
    data: bytes

    @property
    def text(self):
        return self.data.decode()

    @property
    def json(self):
        return json.loads(self.text)


@dataclass(frozen=True)
class Client:
    url: str
    key: str | None
    bank: str
    patience: float = 180

    def but(self, **changes):
        return replace(self, **changes)

    def send(self, method, path, body=None, headers=None):
        """A path that does not start with a slash is within the bank."""
        if not path.startswith("/"):
            path = f"/v1/default/banks/{quote(self.bank, safe='')}/{path}".removesuffix("/")
        sent = {"Content-Type": "application/json"} | (
            {"Authorization": f"Bearer {self.key}"} if self.key else {}
        )
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=self.patience)
        try:
            data = json.dumps(body) if isinstance(body, dict | list) else body
            connection.request(method, path, data, sent | (headers or {}))
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def call(self, method, path, body=None):
        reply = self.send(method, path, body)
        assert reply.status == 200, reply.text
        return reply.json

    def create(self, path, **body):
        reply = self.send("POST", path, body)
        assert reply.status == 201, reply.text
        return reply.json

    def upload(self, path, files, field="files", **fields):
        parts = [(field, (name, data)) for name, data in files.items()] + list(fields.items())
        body, content_type = encode_multipart_formdata(parts)
        return self.send("POST", path, body, {"Content-Type": content_type})

    def finished(self, reply):
        """Lets the workers run the operation that this reply queued."""
        assert reply.status in (200, 202), reply.text
        work()
        return self.operation(reply.json.get("operation_id") or reply.json["operation_ids"][0])

    def exported(self, path="transfer/export"):
        done = self.finished(self.send("POST", path))
        return self.send("GET", done["result_metadata"]["download_url"]).data

    def imported(self, archive, query=""):
        return self.finished(self.upload(f"transfer/import?{query}", {"bank.zip": archive}, "file"))

    def get(self, path):
        return self.call("GET", path)

    def retain(self, *items, **fields):
        """Each item is a text or a whole item, and the fields go to all of them."""
        return self.call("POST", "memories", {"items": whole(items, fields)})

    def retain_later(self, *items, **fields):
        """Leaves all the work to a worker, as a large retain does."""
        with nothing_at_once():
            return self.call("POST", "memories", {"items": whole(items, fields), "async": True})[
                "operation_id"
            ]

    def recall(self, query, **options):
        return self.call("POST", "memories/recall", {"query": query, **options})

    def context(self, query=None, **options):
        return self.call("POST", "context", {"query": query, **options})

    def chat(self, day, *turns, **fields):
        """Retains the turns of the user and the assistant in turn, and lets the workers finish."""
        messages = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(turns)]
        self.learn({"content": messages, "timestamp": f"{day}T10:00:00Z", "document_id": day} | fields)

    def found(self, query, **options):
        reply = self.recall(query, **options)
        assert reply["warnings"] == []
        return [result["text"] for result in reply["results"]]

    def hits(self, arm, query, **options):
        arms = self.recall(query, trace=True, **options)["trace"]["retrieval_results"]
        return [hit["text"] for found in arms if found["method_name"] == arm for hit in found["results"]]

    def memories(self, query=""):
        """In the order they were stored, for equal times."""
        return self.get(f"memories/list?limit=10000&{query}")["items"][::-1]

    def observations(self, query=""):
        return {row["text"]: row for row in self.memories(f"type=observation&{query}")}

    def memory(self, text, origin="fact"):
        rows = [*self.memories(f"origin={origin}"), *self.memories(f"origin={origin}&state=invalidated")]
        return next(row for row in rows if row["text"] == text)

    def learn(self, *items, **fields):
        """Retains, and lets the workers finish."""
        reply = self.retain(*items, **fields)
        told = ("The text replaced its document", "The user asked to forget")
        assert [warning for warning in reply["warnings"] if not warning.startswith(told)] == []
        work()

    def entities(self):
        return {row["canonical_name"]: row["mention_count"] for row in self.get("entities")["items"]}

    def configure(self, **updates):
        return self.call("PATCH", "config", {"updates": updates})

    def operation(self, operation_id):
        return self.get(f"operations/{operation_id}")


def whole(items, fields):
    return [fields | (item if isinstance(item, dict) else {"content": item}) for item in items]


def work(skip_waits=False):
    """Does what a worker would, in this process."""
    from memory.models import Operation  # the benchmarks import the client before Django is set up
    from memory.operations.worker import drain

    if skip_waits:
        Operation.objects.filter(status="pending").update(due_at=Now())
    drain()


def eventually(condition, seconds=120):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.1)
    return result
