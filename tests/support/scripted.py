"""The outside services, scripted, on loopback. They speak OpenAI's wire format."""

import json
import re
import threading
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """A whole HTTP response. A body that is an iterator is sent piece by piece."""

    status: int = 200
    body: object = field(default_factory=dict)
    headers: dict = field(default_factory=dict)


class Loopback:
    """Runs its `server` for the length of a `with`."""

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.server.shutdown()
        self.server.server_close()


class Scripted(Loopback):
    def __init__(self):
        self.requests = []
        self.headers = []
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                outer.requests.append(request)
                outer.headers.append(self.headers)
                raw = outer.respond(request)
                with suppress(OSError):
                    self.send_response(raw.status)
                    for name, value in ({"Content-Type": "application/json"} | raw.headers).items():
                        self.send_header(name, value)
                    self.end_headers()
                    for piece in [json.dumps(raw.body)] if isinstance(raw.body, dict) else raw.body:
                        self.wfile.write(piece.encode())

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"


def completion(content, finish_reason="stop"):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content},
        "finish_reason": finish_reason,
    }
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    head = {"id": "1", "object": "chat.completion", "created": 1, "model": "m"}
    return Raw(body=head | {"choices": [choice], "usage": usage})


def restate(data):
    """One fact for each passage."""
    return {"facts": [{"text": f"Fact: {p['text']}", "passages": [p["n"]]} for p in data.get("passages", ())]}


def answering(decide):
    """Returns a judge that passes the controls. `decide` answers for two texts."""

    def judge(data):
        given = ((pair["n"], decide(pair["earlier"], pair["later"]) or "keeps") for pair in data["pairs"][2:])
        return {
            "answers": [{"n": n} | (one if isinstance(one, dict) else {"answer": one}) for n, one in given]
        }

    return judge


@answering
def reason_by_rules(earlier, later):
    """Stands in for consolidation's judgement: a person lives in one town, and "… indeed" repeats "…"."""
    subject, lives, _ = later.partition(" lives in ")
    if later == f"{earlier} indeed":
        return {"answer": "repeats", "text": later, "reason": f"Because {later}"}
    if lives and earlier.startswith(subject + lives) and earlier != later:
        return {"answer": "corrects" if "in fact" in later else "replaces", "reason": f"Because {later}"}
    return None


def quote_everything(data):
    memories = data["memories"]
    models = [model["n"] for model in data.get("mental_models", ())]
    return {
        "answer": " ".join(m["text"] for m in memories) or "Unknown.",
        "memories": [m["n"] for m in memories],
        "mental_models": models,
    }


def copy_passages(data):
    return {
        "facts": [
            {"text": p["text"].removeprefix("User: "), "passages": [p["n"]]} for p in data.get("passages", ())
        ]
    }


class ScriptedLlm(Scripted):
    """A script is given the prompt's data. It returns JSON to say, the exact words to say, or a Raw."""

    script = staticmethod(restate)  # for extraction
    rewriter = staticmethod(
        lambda data: {"notes": [{"n": s["n"], "note": s["text"]} for s in data["sentences"]]}
    )
    judge = staticmethod(reason_by_rules)  # for consolidation
    answer = staticmethod(quote_everything)  # for reflect

    def respond(self, request):
        data = json.loads(request["messages"][-1]["content"])
        if "old_note" in data:
            return completion(json.dumps({"contradicts": False, "note": ""}))
        if "sentences" in data:
            return completion(json.dumps(self.rewriter(data)))
        said = (self.judge if "pairs" in data else self.answer if "question" in data else self.script)(data)
        if isinstance(said, Raw):
            return said
        return completion(said if isinstance(said, str) else json.dumps(said))

    def asked(self, key):
        return [data for data in self.data if key in data]

    def says(self, *facts):
        self.script = lambda data: {"facts": list(facts)}

    @property
    def data(self):
        return [json.loads(request["messages"][-1]["content"]) for request in self.requests]

    @property
    def passages(self):
        return [passage["text"] for data in self.asked("passages") for passage in data["passages"]]


class ScriptedEmbeddings(Scripted):
    """Vectors are hashed bags of words, unless `failure` is set."""

    failure = None
    width = 64

    def respond(self, request):
        rows = [
            {"index": index, "embedding": self.vector(text)} for index, text in enumerate(request["input"])
        ]
        return self.failure or Raw(body={"data": rows[::-1]})

    def vector(self, text):
        vector = [0.01] * self.width
        for word in re.findall(r"\w+", text.lower()):
            vector[zlib.crc32(word.encode()) % self.width] += 1
        return vector
