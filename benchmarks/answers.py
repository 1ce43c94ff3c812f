#!/usr/bin/env python3
"""Measures answer accuracy: a reader answers each question from the context call, and a judge marks it.

Both are models behind OpenAI's chat completions API. Their key is in OPENAI_API_KEY.
"""

import argparse
import json
import os
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from typing import Any

import chat_bench
import recall_bench
from api import Api, add_server_arguments
from openai import OpenAI, OpenAIError

READER = "Answer the user's message briefly, from the records below. If they do not say, say so."
JUDGE = """\
You mark an answer. The user message is JSON with a "question", the "answer" to mark, and a "reference": \
the right answer, or the turns of a conversation that give it. The answer is correct if it agrees with the \
reference on what was asked, in any words, and follows any instruction or preference that the reference \
states. Reply with one word: CORRECT or WRONG."""
VERDICT = re.compile(r"\b(INCORRECT|CORRECT|WRONG)\b", re.IGNORECASE)
LONGEST_TURN = 1500  # characters of one turn of evidence

Json = dict[str, Any]


@dataclass
class Model:
    client: OpenAI
    name: str
    prices: tuple[float, float]  # for a million tokens in, and out
    extra_body: Json
    tokens: Counter[str] = field(default_factory=Counter)

    def ask(self, system: str, user: str) -> str:
        messages: Any = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        try:
            reply = self.client.chat.completions.create(
                model=self.name, messages=messages, extra_body=self.extra_body
            )
        except OpenAIError as error:
            raise SystemExit(f"{self.name}: {error}") from None
        if reply.usage:
            self.tokens.update(input=reply.usage.prompt_tokens, output=reply.usage.completion_tokens)
        return reply.choices[0].message.content or ""

    def spending(self) -> Json:
        cost = (self.tokens["input"] * self.prices[0] + self.tokens["output"] * self.prices[1]) / 1e6
        return {"model": self.name, "tokens": dict(self.tokens), "cost": round(cost, 4)}


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="locomo.jsonl or beam.jsonl")
    add_server_arguments(parser)
    parser.add_argument("--llm-url", required=True, help="such as https://api.openai.com/v1")
    parser.add_argument("--reader", required=True, metavar="MODEL")
    parser.add_argument("--judge", metavar="MODEL", help="by default, the reader")
    for role in ("reader", "judge"):
        parser.add_argument(
            f"--{role}-prices", type=float, nargs=2, metavar=("IN", "OUT"), help="for a million tokens"
        )
    parser.add_argument("--extra-body", type=json.loads, default={}, help="JSON to add to each request")
    parser.add_argument("--max-tokens", type=int, default=2000, help="of the context")
    parser.add_argument("--banks", type=int, help="only the first N banks")
    parser.add_argument("--questions", type=int, help="only the first N of each bank")
    parser.add_argument("--reuse", action="store_true", help="keep the banks of the last run")
    return parser.parse_args()


def fill(api: Api, path: str, bank: Json) -> None:
    """Retains the bank's sessions, and waits for any facts and observations that the server makes."""
    api.call("DELETE", path, missing_ok=True)
    for session in bank["sessions"]:
        scorer = chat_bench if session["turns"][0]["speaker"] == "user" else recall_bench
        api.call("POST", f"{path}/memories", {"items": scorer.items(session, "session")})
    while api.call("GET", f"{path}/stats")["pending_operations"]:
        time.sleep(1)


def reference_for(question: Json, bank: Json) -> Any:
    turns = (turn for session in bank["sessions"] for turn in session["turns"])
    return question.get("answer") or [
        f"{turn['time'][:10]} {turn['speaker']}: {turn['text'][:LONGEST_TURN]}"
        for turn in turns
        if turn["id"] in question["evidence"]
    ]


def marked_answers(args: argparse.Namespace, reader: Model, judge: Model) -> Iterator[Json]:
    api = Api(args.url, args.key)
    for line in args.data.read_text(encoding="utf-8").splitlines()[: args.banks]:
        bank = json.loads(line)
        path = f"/v1/default/banks/bench-{args.data.stem}-session-{bank['id']}"
        if not args.reuse:
            fill(api, path, bank)
        for question in bank["questions"][: args.questions]:
            asked = {"query": question["text"], "query_timestamp": bank["now"], "max_tokens": args.max_tokens}
            context = api.call("POST", f"{path}/context", asked)
            answer = reader.ask(
                f"{READER}\n{context['text']}\nToday is {bank['now'][:10]}.", question["text"]
            )
            case = {
                "question": question["text"],
                "reference": reference_for(question, bank),
                "answer": answer,
            }
            verdict = VERDICT.search(judge.ask(JUDGE, json.dumps(case, ensure_ascii=False)))
            mark = verdict[0].lower() if verdict else "unread"
            yield case | {"kind": question["kind"], "verdict": mark, "context_tokens": context["tokens"]}


def main() -> None:
    args = read_arguments()
    client = OpenAI(base_url=args.llm_url, api_key=os.environ.get("OPENAI_API_KEY", "none"))
    reader = Model(client, args.reader, args.reader_prices or (0, 0), args.extra_body)
    judge = Model(client, args.judge or args.reader, args.judge_prices or reader.prices, args.extra_body)
    marked, right = [], defaultdict(list)
    for one in marked_answers(args, reader, judge):
        print(json.dumps(one, ensure_ascii=False), file=sys.stderr, flush=True)
        marked.append(one)
        for kind in ("all", one["kind"]):
            right[kind].append(100 * (one["verdict"] == "correct"))
    summary = {
        "questions": len(marked),
        "correct": {kind: round(mean(own), 1) for kind, own in sorted(right.items())},
        "verdicts_unread": sum(one["verdict"] == "unread" for one in marked),
        "context_tokens": round(mean(one["context_tokens"] for one in marked)),
    }
    print(json.dumps(summary | {"reader": reader.spending(), "judge": judge.spending()}))


if __name__ == "__main__":
    main()
