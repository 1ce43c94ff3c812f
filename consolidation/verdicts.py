"""Asks the LLM what each pair's later memory does to the earlier, and checks its answers."""

from collections.abc import Sequence

from consolidation.decisions import Decision, is_drawn_from
from consolidation.one_by_one import decide_one_by_one
from consolidation.pairing import ALIKE, Pair
from consolidation.prompt import CONTROLS, Answer, Answers, consolidation_prompt
from memory.config import BankConfig
from memory.providers import llm
from memory.providers.metering import Call
from memory.providers.reliability import Checked, is_unreliable
from memory.providers.replies import BadReply

LONGEST_TEXT = 2000


def decisions_on(call: Call, config: BankConfig, pairs: Sequence[Pair], is_full: bool) -> list[Decision]:
    """Leaves out the pairs in which both hold."""
    found = at_once(call, config, pairs, is_full) if pairs and not is_unreliable() else None
    return list(decide_one_by_one(call, pairs)) if found is None else found


def at_once(call: Call, config: BankConfig, pairs: Sequence[Pair], is_full: bool) -> list[Decision] | None:
    """Returns None if the model failed a control."""
    found: list[Decision] | None = None

    def check(reply: Answers) -> Checked:
        nonlocal found
        if reply.answers and not any(reply.answers):
            raise BadReply("The LLM's reply does not fit the schema (answers: no usable answer)")
        answers = {one.n - len(CONTROLS) - 1: one for one in reply.answers if one and one.answer != "keeps"}
        if any(-len(CONTROLS) <= place < 0 for place in answers):
            return Checked(0, len(answers))
        given = [(pairs[place], one) for place, one in answers.items() if 0 <= place < len(pairs)]
        found = list(filter(None, (believed(pair, answer, is_full) for pair, answer in given)))
        return Checked(len(found), len(answers) - len(found) + reply.answers.count(None))

    texts = [(pair.in_order[0].unit.text, pair.in_order[1].unit.text) for pair in pairs]
    llm.ask(call, consolidation_prompt(config, texts, is_full), Answers, check)
    return found


def believed(pair: Pair, answer: Answer, is_full: bool) -> Decision | None:
    text, reason = answer.text.strip()[:LONGEST_TEXT], answer.reason[:LONGEST_TEXT]
    text = text if is_drawn_from(text, "\n".join(side.unit.text for side in pair.in_order)) else ""
    if answer.answer == "repeats":
        return (
            Decision(pair, "repeats", reason, text) if is_full or text or pair.similarity >= ALIKE else None
        )
    if pair.in_order[1].is_somebody_elses or not pair.is_worth_asking:
        return None
    if answer.answer == "replaces":
        return Decision(pair, "replaces", reason, still_true=text)
    return Decision(pair, answer.answer, reason, text)
