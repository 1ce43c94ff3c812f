"""The labelled sets inside a local Backstory, asked and scored as recall_bench.py does, without HTTP."""

import statistics
from dataclasses import dataclass
from datetime import datetime

from local import SETS, read_set
from recall_bench import BUDGETS, is_found, items, squeeze

from memory.models import Bank
from memory.retain.pipeline import retain
from memory.retain.staging import Item
from memory.scope import Scope
from recall.pipeline import recall
from recall.request import RecallRequest


@dataclass(frozen=True)
class Question:
    set: str
    bank: str
    text: str
    now: datetime
    evidence: list[dict]

    def ask(self, config=None, **options):
        bank = Bank.objects.named(self.bank)
        bank.overrides |= config or {}
        return recall(RecallRequest(scope=Scope(bank), query=self.text, now=self.now, **options))

    def found(self, texts):
        returned = "\0".join(texts).encode()
        contexts = [squeeze(returned[:size].decode(errors="ignore")).split("\0") for size in BUDGETS]
        return [statistics.mean(is_found(turn, context) for turn in self.evidence) for context in contexts]


def retain_bank(name, bank):
    for session in bank["sessions"]:
        [item] = items(session, "session")
        retain(name, [Item(**item | {"timestamp": datetime.fromisoformat(item["timestamp"])})])


def questions_of(set_name, name, bank):
    turns = {turn["id"]: turn for session in bank["sessions"] for turn in session["turns"]}
    now = datetime.fromisoformat(bank["now"])
    return [
        Question(set_name, name, q["text"], now, [turns[e] for e in q["evidence"]]) for q in bank["questions"]
    ]


def load_questions(folder):
    """Returns the labelled questions, after retaining each bank that is not there yet."""
    questions = []
    for set_name in SETS:
        for bank in read_set(folder, set_name):
            if not Bank.objects.filter(external_id=(name := f"{set_name}-{bank['id']}")).exists():
                retain_bank(name, bank)
            questions += questions_of(set_name, name, bank)
    return questions


def by_set(questions, found):
    """Returns, for each set, the percentage found in each budget."""
    return [
        [
            100 * statistics.mean(f[i] for q, f in zip(questions, found, strict=True) if q.set == name)
            for i in (0, 1)
        ]
        for name in SETS
    ]


def row(label, figures, *more):
    return "| " + " | ".join([label, *(f"{short:.1f} / {long:.1f}" for short, long in figures), *more]) + " |"
