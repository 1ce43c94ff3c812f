"""Chooses which passages of a conversation are worth an LLM's tokens. All of them stay searchable."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from memory.config import BankConfig
from memory.extraction.said import Said
from memory.language.sentences import questions, sentences
from memory.language.terms import terms
from memory.language.tokens import count_tokens, first_tokens, last_tokens

SHORT_REPLY = 70  # tokens; it is sent whole
OPENING, ENDING, TAKEN_UP, PASTED = 30, 30, 80, 100  # tokens that are sent of a longer text
PLEASANTRY = 15  # tokens
GAP = " … "


def is_steered(config: BankConfig) -> bool:
    """Returns whether the bank's owner has said what to keep, which may then be in any passage."""
    return bool(
        config.retain_extraction_mode != "concise"
        or config.retain_mission
        or config.retain_custom_instructions
    )


def worth_reading(passages: Sequence[Said], config: BankConfig, earlier: str = "") -> list[Said]:
    """Leaves out small talk, and the bulk of a long reply or a pasted text."""
    if is_steered(config):
        return list(passages)
    turns = [list(own) for _, own in groupby(passages, lambda said: (said.role, said.speaker))]
    chosen: list[Said] = []
    for place, turn in enumerate(turns):
        before, after = turns[place - 1] if place else [], turns[place + 1] if place + 1 < len(turns) else []
        if turn[0].role != "assistant":
            asked = before[-1].text if before else earlier
            chosen += [with_less_pasted(said) for said in turn if not is_small_talk(said, asked)]
        elif not before or not all(map(is_only_small_talk, before)) or is_answered(turn, after):
            chosen += gist_of(turn, " ".join(said.body for said in after if not said.is_machines), before)
    is_chatter = all(said.role == "assistant" and count_tokens(said.text) <= PLEASANTRY for said in chosen)
    return [] if is_chatter and len(chosen) < len(passages) else chosen


def is_only_small_talk(said: Said) -> bool:
    return bool(said.sentences) and all(
        "smalltalk" in one.labels and not (one.tells or one.names) for one in said.sentences
    )


def is_small_talk(said: Said, before: str) -> bool:
    """After a question, "ok" may be an answer."""
    return is_only_small_talk(said) and not (
        questions(before) and any("leans" in one.labels for one in said.sentences)
    )


def is_answered(reply: Sequence[Said], after: Sequence[Said]) -> bool:
    return any(not is_small_talk(said, reply[-1].text) for said in after)


def gist_of(reply: Sequence[Said], answer: str, before: Sequence[Said]) -> list[Said]:
    """Returns how a reply opens and ends, and its sentences whose words the user went on to use."""
    if sum(count_tokens(said.text) for said in reply) <= SHORT_REPLY:
        return list(reply)
    used = set(terms(answer)).difference(term for said in before for term in terms(said.text))
    parts = [(place, one) for place, said in enumerate(reply) for one in sentences(said.body) or [said.body]]
    kept, room = {0: first_tokens(parts[0][1], OPENING)}, TAKEN_UP
    if len(parts) > 1 and (questions(parts[-1][1]) or any(said.role == "tool" for said in before)):
        kept[len(parts) - 1] = last_tokens(parts[-1][1], ENDING)
    shared = [len(used.intersection(terms(text))) for _, text in parts]
    for at in sorted(range(len(parts)), key=lambda at: -shared[at]):
        if shared[at] and (room := room - count_tokens(parts[at][1])) >= 0:
            kept[at] = parts[at][1]
    return [
        replace(said, excerpt=said.text.removesuffix(said.body) + GAP.join(own))
        for place, said in enumerate(reply)
        if (own := [kept[at] for at in sorted(kept) if parts[at][0] == place])
    ]


def with_less_pasted(said: Said) -> Said:
    """Keeps all of the user's own words, and the start of what they pasted among them."""
    pasted = [one for one in said.sentences if one.voice == "paste"]
    if said.role != "user" or sum(count_tokens(one.text_in(said.text)) for one in pasted) <= 2 * PASTED:
        return said
    parts, room = [], PASTED
    for one in said.sentences:
        text = one.text_in(said.text)
        parts.append(first_tokens(text, room) if one in pasted else text)
        room = max(room - count_tokens(text) * (one in pasted), 0)
    return replace(said, excerpt=said.text.removesuffix(said.body) + GAP.join(filter(None, parts)))
