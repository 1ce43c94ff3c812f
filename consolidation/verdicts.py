"""Asks the LLM what each pair's later memory does to the earlier, and checks its answers."""

from collections.abc import Sequence
from typing import NamedTuple

from consolidation.pairing import ALIKE, Pair
from consolidation.prompt import CONTROLS, Answer, Answers, Verdict, consolidation_prompt
from memory.config import BankConfig
from memory.language.content import content_of, digits_in, numbers_in, share_of
from memory.language.names import evident_names, is_named
from memory.language.terms import fold
from memory.providers import llm
from memory.providers.metering import Call
from memory.providers.reliability import Checked, is_unreliable
from memory.providers.replies import BadReply

LONGEST_TEXT = 2000
FROM_THE_PAIR = 0.7  # of the words of a text that the LLM wrote
COVERS = 0.8
TO_THE_READER = ("you", "your", "你", "您")


class Decision(NamedTuple):
    pair: Pair
    verdict: Verdict
    text: str = ""
    reason: str = ""


def decisions_on(call: Call, config: BankConfig, pairs: Sequence[Pair], is_full: bool) -> list[Decision]:
    """Leaves out the pairs in which both hold."""
    is_doubted, found = is_unreliable(), list[Decision]()
    if is_doubted:  # no other answer would be believed
        pairs = [one for one in pairs if one.is_surely_replaced or one.is_surely_repeated]
    if not pairs:
        return []

    def check(reply: Answers) -> Checked:
        answers = {one.n - len(CONTROLS) - 1: one for one in reply.answers if one and one.answer != "keeps"}
        if reply.answers and not any(reply.answers):
            raise BadReply("The LLM's reply does not fit the schema (answers: no usable answer)")
        fails_a_control = any(-len(CONTROLS) <= place < 0 for place in answers)
        given = [(pairs[place], one) for place, one in answers.items() if 0 <= place < len(pairs)]
        judge = corroborated if is_doubted or fails_a_control else believed
        found[:] = filter(None, (judge(pair, answer, is_full) for pair, answer in given))
        return Checked(len(found), len(answers) - len(found) + reply.answers.count(None))

    texts = [(pair.in_order[0].unit.text, pair.in_order[1].unit.text) for pair in pairs]
    llm.ask(call, consolidation_prompt(config, texts, is_full, is_doubted), Answers, check)
    return found


def believed(pair: Pair, answer: Answer, is_full: bool) -> Decision | None:
    text = answer.text.strip()[:LONGEST_TEXT]
    text = text if is_drawn_from(text, pair) else ""
    if answer.answer != "repeats" and (pair.in_order[1].is_somebody_elses or not pair.is_worth_asking):
        return None
    if answer.answer == "repeats" and not (is_full or text or pair.similarity >= ALIKE):
        return None
    return Decision(pair, answer.answer, text, answer.reason[:LONGEST_TEXT])


def corroborated(pair: Pair, answer: Answer, is_full: bool) -> Decision | None:
    """Such a model calls most things a change. Nothing is hidden as a mistake on its word, or reworded."""
    if pair.is_surely_repeated:
        return Decision(pair, "repeats", reason="It says the same again.")
    if answer.answer != "repeats" and pair.is_surely_replaced and not pair.in_order[1].is_somebody_elses:
        return Decision(pair, "replaces", reason="A later statement changed it.")
    return None


def is_drawn_from(text: str, pair: Pair) -> bool:
    """Returns whether a text has its names, its numbers and most of its words from the pair."""
    given = "\n".join(side.unit.text for side in pair.in_order)
    folded = fold(given)
    return (
        share_of(content_of(text), content_of(given)) >= FROM_THE_PAIR
        and digits_in(text) <= numbers_in(given)
        and all(is_named(part, folded) for name in evident_names(text) for part in name.split())
        and not any(is_named(word, fold(text)) and not is_named(word, folded) for word in TO_THE_READER)
    )


def joint_text(decision: Decision, present: str) -> str:
    """Returns the wording for an observation that a fact repeats, or nothing if it can stay."""
    fact = decision.pair.fact.unit.text
    words, own = content_of(present), content_of(fact)
    if decision.text and share_of(words, content_of(decision.text)) >= ALIKE:
        return decision.text
    return fact if len(own) > len(words) and share_of(words, own) >= COVERS else ""
