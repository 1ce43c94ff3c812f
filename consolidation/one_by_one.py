"""Decides for a model that calls most things a change when it is shown many pairs.

It is asked one yes or no at a time, and only where Backstory's own models see a reason. Nothing is hidden as
a mistake on its word.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from pydantic import BaseModel

from consolidation.decisions import Decision, is_drawn_from
from consolidation.pairing import Pair
from memory.language.content import content_of, digits_in
from memory.language.names import evident_names
from memory.language.terms import HAN, fold
from memory.providers import llm
from memory.providers.llm import Prompt
from memory.providers.metering import Call
from memory.providers.reliability import Checked
from memory.providers.replies import BadReply
from memory.providers.shapes import BOOLEAN, STRING, object_of

CONTRADICTS = """\
Read an old note about a user, and a new message from that user. Does the new message contradict the old \
note? Reply with JSON: "contradicts" is true or false."""
REWRITE = {
    False: """\
The new message changes the old note. Write the note as it is now: one sentence in the third person, with \
the old note's details that are still true, and without those that are not. Reply with JSON: "note".""",
    True: """\
新消息改变了旧笔记。请写出现在正确的笔记：一句第三人称的中文，保留旧笔记里仍然成立的细节，\
去掉不再成立的。只回复 JSON："note"。""",
}
SURELY, NEARLY, ALIKE = 0.7, 0.25, 0.5  # two cosines of matters, and a similarity
LEAST_ODDS = -6.5  # of a replacement, by the model of sentences
SEVERAL_AT_ONCE = frozenset({"about", "preference"})  # kinds of sentence, such as two hobbies


class Contradiction(BaseModel):
    contradicts: bool


class Rewritten(BaseModel):
    note: str


def decide_one_by_one(call: Call, pairs: Sequence[Pair]) -> Iterator[Decision]:
    for _, own in groupby(pairs, lambda pair: pair.fact.unit):
        for place, pair in enumerate(own):
            if is_surely_repeated(pair):
                yield Decision(pair, "repeats", reason="It says the same again.")
            elif may_be_replaced(pair) and (
                is_surely_replaced(pair) or (not place and contradicts(call, pair))
            ):
                yield Decision(
                    pair, "replaces", "A later statement changed it.", wording=rewritten(call, pair)
                )


def is_surely_repeated(pair: Pair) -> bool:
    old, new = (side.unit.text for side in pair.in_order)
    if pair.says_so or digits_in(old) != digits_in(new) or ("not" in content_of(old) ^ content_of(new)):
        return False
    has_the_names = set(evident_names(old)) == set(evident_names(new))
    return has_the_names and pair.similarity >= ALIKE and pair.effect == "repeats"


def may_be_replaced(pair: Pair) -> bool:
    old, new = pair.in_order
    if not (old.origins and new.origins) or new.is_somebody_elses:
        return False
    theirs = [side.sentence.relations for side in (old.origins, new.origins)]
    return not all(theirs) or not theirs[0].isdisjoint(theirs[1])


def is_surely_replaced(pair: Pair) -> bool:
    old, new = pair.in_order
    if "person" in old.labels or (not pair.says_so and old.labels & new.labels & SEVERAL_AT_ONCE):
        return False
    return (
        pair.was_read_as_replaced or (pair.says_so and pair.nearness >= SURELY) or pair.effect == "replaces"
    )


def contradicts(call: Call, pair: Pair) -> bool:
    has_a_reason = pair.nearness >= NEARLY and (pair.says_so or pair.odds >= LEAST_ODDS)
    if not has_a_reason or (
        "vital" in pair.in_order[0].labels and "event" not in pair.in_order[0].labels and not pair.says_so
    ):
        return False
    with suppress(BadReply):
        prompt = Prompt(CONTRADICTS, data_of(pair), object_of({"contradicts": BOOLEAN}), is_simple=True)
        return llm.ask(call, prompt, Contradiction).contradicts
    return False


def data_of(pair: Pair) -> dict[str, str]:
    return {"old_note": pair.in_order[0].unit.text, "new_message": pair.in_order[1].message}


def rewritten(call: Call, pair: Pair) -> str:
    """Returns a wording for a change such as "It's off", which does not name what it is about."""
    (old, new), data = pair.in_order, data_of(pair)
    if new is not pair.fact or (new.origins and new.origins.sentence.lasting - {"vital"}):
        return ""
    found = []

    def check(reply: Rewritten) -> Checked:
        news = content_of(new.message) - content_of(old.unit.text)
        is_changed = bool(news & content_of(reply.note)) and fold(old.unit.text).rstrip(".。") not in fold(
            reply.note
        )
        if is_changed and is_drawn_from(reply.note, "\n".join([*data.values(), new.unit.text])):
            found.append(reply.note.strip())
        return Checked(len(found), 1 - len(found))

    with suppress(BadReply):
        prompt = Prompt(
            REWRITE[bool(HAN.search(new.message))], data, object_of({"note": STRING}), is_simple=True
        )
        llm.ask(call, prompt, Rewritten, check)
    return "".join(found[:1])
