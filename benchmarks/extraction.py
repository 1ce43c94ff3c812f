#!/usr/bin/env python3
"""What the LLM's steps cost in tokens, and whether facts crowd evidence out of a recall.

A scripted LLM replays LoCoMo's own facts, so this says nothing of how well a real one extracts.
"""

import argparse
import json
import re
import statistics

from local import ROOT, add_folder_arguments, database, read_set
from recall_bench import BUDGETS, squeeze

from tests.support.scripted import ScriptedLlm

EXCHANGES = 50
SPELT_OUT = re.compile(r" \(\d{4}[-\d –]*\)")  # a date that Backstory has added to a fact


def replaying(bank):
    """Returns an LLM script that gives each fact with the chunk that holds its first turn."""
    said = {t["id"]: squeeze(f"{t['speaker']}: {t['text']}") for s in bank["sessions"] for t in s["turns"]}
    facts = [fact for session in bank["sessions"] for fact in session["facts"] if fact["turns"]]

    def script(data):
        numbers = {squeeze(passage["text"]): passage["n"] for passage in data["passages"]}
        cited = ((fact, [numbers.get(said.get(turn)) for turn in fact["turns"]]) for fact in facts)
        return {
            "facts": [
                {"passages": ns, "text": f["text"], "entities": [{"name": f["about"], "kind": "person"}]}
                for f, ns in cited
                if ns[0]
            ]
        }

    return script


def share(question, turns_of_fact):
    """Returns the share of evidence turns that the first 2,000 bytes quote, or cite by a whole fact."""
    from labelled import Question

    texts, cited, size = [], set(), 0
    for memory, _ in question.ask().results:
        texts.append(memory.text)
        if (size := size + len(memory.text.encode()) + 1) <= BUDGETS[0]:
            cited.update(turns_of_fact.get(SPELT_OUT.sub("", memory.text), ()))
    alone = (Question(**vars(question) | {"evidence": [turn]}) for turn in question.evidence)
    return statistics.mean(one.evidence[0].id in cited or one.found(texts)[0] for one in alone)


class CountingLlm(ScriptedLlm):
    """Reports no usage, so that Backstory counts the tokens of each prompt and reply."""

    def respond(self, request):
        reply = super().respond(request)
        del reply.body["usage"]
        return reply

    @staticmethod
    def judge(data):
        return {"answers": [{"n": pair["n"], "answer": "keeps"} for pair in data["pairs"]]}


def spent(name):
    from django.db.models import Count, F, Sum

    from memory.models import LlmRequest

    calls = LlmRequest.objects.filter(bank__external_id=name).values("purpose")
    sums = calls.annotate(
        calls=Count("pk"),
        tokens=Sum(F("input_tokens") + F("output_tokens")),
        kept=Sum("kept"),
        dropped=Sum("dropped"),
    )
    return {row.pop("purpose"): row for row in sums.order_by("purpose")}


def one_fact_for_each_message(data):
    said = (one for one in data["passages"] if one["text"].startswith("user: "))
    return {"facts": [{"passages": [one["n"]], "text": f"The user: {one['text'][6:130]}"} for one in said]}


def live_chat(llm, name, messages):
    """Stores each exchange as `with_memory` does, and then lets the conversation pause."""
    from django.db.models.functions import Now

    from backstory.calls.checking import validated
    from backstory.calls.retain import RetainInput, item_from
    from memory.models import Bank, Operation
    from memory.operations.worker import drain
    from memory.retain.pipeline import retain_later

    Bank.objects.filter(external_id=name).delete()
    llm.script = one_fact_for_each_message
    for start in range(0, 2 * EXCHANGES, 2):
        for end in (start + 1, start + 2):
            item = {"content": messages[start:end], "follows": messages[max(start - 6, 0) : start]}
            [given] = validated(
                RetainInput, {"items": [item | {"document_id": "chat", "update_mode": "append"}]}
            )["items"]
            retain_later(name, [item_from(given, [], ())])
            drain()
    Operation.objects.filter(status="pending").update(due_at=Now())
    drain()
    return spent(name)


def chats(data):
    life = json.loads(min((ROOT / "benchmarks/lives/tuning").glob("en*.json")).read_text(encoding="utf-8"))
    yield (
        "a life",
        [
            one
            for session in life["sessions"]
            for one in session["messages"][: len(session["messages"]) // 2 * 2]
        ],
    )
    turns = [turn for session in read_set(data, "beam")[0]["sessions"] for turn in session["turns"]]
    yield "BEAM", [{"role": turn["speaker"].lower(), "content": turn["text"]} for turn in turns]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_arguments(parser)
    parser.add_argument("--conversations", type=int, default=5, help="how many of LoCoMo's")
    args = parser.parse_args()
    with CountingLlm() as llm, database(args.keep, llm_base_url=llm.url, llm_model="scripted"):
        from labelled import questions_of, retain_bank

        from memory.banks import create_or_configure
        from memory.models import Bank
        from memory.operations.worker import drain
        from memory.providers.embedding import embedder

        embedder().check(wait=None)
        shares = {"without_facts": [], "with_facts": []}
        for bank in read_set(args.data, "locomo")[: args.conversations]:
            llm.script = replaying(bank)
            turns_of_fact = {fact["text"]: fact["turns"] for s in bank["sessions"] for fact in s["facts"]}
            for label, mode in (("without_facts", "chunks"), ("with_facts", "concise")):
                Bank.objects.filter(external_id=(name := f"{label}-{bank['id']}")).delete()
                create_or_configure(name, {"retain_extraction_mode": mode})
                retain_bank(name, bank)
                shares[label] += [share(one, turns_of_fact) for one in questions_of("locomo", name, bank)]
            drain()
            print(bank["id"], json.dumps(spent(name)), flush=True)
        print(json.dumps({label: round(100 * statistics.mean(found), 1) for label, found in shares.items()}))
        for name, messages in chats(args.data):
            print(f"{EXCHANGES} exchanges of {name}", json.dumps(live_chat(llm, name, messages)), flush=True)


if __name__ == "__main__":
    main()
