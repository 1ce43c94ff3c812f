"""Works out the features that a candidate has by itself. docs/recall.md describes each signal."""

from collections.abc import Mapping

import numpy as np

from memory.language.identifiers import IDENTIFIER_MARK
from memory.language.traits import Trait
from recall.ranking.candidates import text_key
from recall.ranking.table import Column, Features, Table, best_in_group, group_numbers, rank_in_group

DAYS_EARLY, DAYS_LATE = 1, 3  # how fast a window's lift fades; things are told after they happen
OCCURRED_IN_WINDOW = 0.7
COMPLETE_POWER = 4  # so that only nearly all of the terms count, as in a search for a code or a name
USUAL_BYTES = 150
FEW_STANDING = 3  # the lift has halved for the instruction that has this many better ones before it


def plain_match(table: Table, weights: Mapping[str, float]) -> Column:
    """Returns the match of meaning and keywords alone, in standard deviations of cosine."""
    return np.maximum(table.semantic + weights["keyword"] * table.keyword, 0)


def match_features(table: Table) -> Features:
    evidence, roomy = table.evidence, 1 - table.crowding
    identifiers = {term: one for term, one in evidence.rarities.items() if term.startswith(IDENTIFIER_MARK)}
    time = timeliness(table)
    return {
        "semantic": table.semantic,
        "semantic.in_few": roomy * table.semantic,  # few memories say little of how rare a word is
        "keyword": table.keyword,
        "coverage": table.coverage(table.holds),
        "complete": table.share**COMPLETE_POWER,
        "identifier": table.share_of(identifiers),
        "speaker": np.array([speaker in evidence.speakers for speaker in table.fields["speaker"]]),
        "time": time,
        "time.in_few": roomy * time,
    }


def timeliness(table: Table) -> Column:
    if table.evidence.window is None:
        return table.zeros
    (start, end), mentioned = table.evidence.window, table.numbers("mentioned")
    early, late = np.maximum(start - mentioned, 0), np.maximum(mentioned - end, 0)
    said = np.nan_to_num(np.exp(-early / DAYS_EARLY - late / DAYS_LATE))
    happened = (table.numbers("occurred_start") <= end) & (start <= table.numbers("occurred_end"))
    return np.asarray(np.maximum(said, OCCURRED_IN_WINDOW * happened))


def role_features(table: Table, match: Column) -> Features:
    """Returns the features for whose words the question wants, and for a question that was asked before."""
    intent, by_machine = table.evidence.intent, table.by_assistant | table.by_tool
    wants_profile = intent.about_user and not table.evidence.has_topic
    asks = table.by_user & (table.numbers("asking") > 0)
    return {
        "role.not_the_assistant": by_machine * (not intent.about_assistant),
        "role.not_the_user": by_machine * intent.about_user,
        "role.asked_of_assistant": table.by_user * intent.about_assistant,
        "profile": may_be_the_users(table) * table.has(Trait.IDENTITY) * wants_profile,
        "echo": match
        * (table.has(Trait.ONLY_ASKS) & ~table.by_assistant & (table.by_user | ~table.in_dialogue)),
        "echo.in_part": asks * table.share**COMPLETE_POWER,
    }


def may_be_the_users(table: Table) -> Column:
    """Returns whether the user said it, or it is a note, which has no speaker and no heading."""
    return np.asarray(table.by_user | (~table.is_spoken & (table.numbers("heading") == 0)))


def prior_features(table: Table, match: Column) -> Features:
    """Returns what makes a memory worth its room, whatever it matches. In a small scope, all have room."""
    intent, spoken = table.evidence.intent, table.crowding * table.is_spoken
    size = np.log(table.numbers("size") / USUAL_BYTES)
    dated = spoken * ~np.isnan(table.numbers("occurred_start"))
    by_machine = table.crowding * (table.by_assistant | table.by_tool)
    between_people = spoken * ~table.in_chat
    copies = group_numbers(map(text_key, table.candidates))
    personal = table.has(Trait.FIRST_PERSON)
    return {
        "size": spoken * size,
        "size.in_chat": spoken * table.in_chat * size,
        "novelty": spoken * np.log1p(best_in_group(table.numbers("novelty"), copies)),
        "dated": dated,
        "dated.when_asked": dated * intent.asks_time,
        "asking": between_people * table.numbers("asking"),
        "personal": between_people * personal,
        "personal.named": spoken * personal * np.isin(table.fields["speaker"], list(table.evidence.speakers)),
        "reply": by_machine * (not intent.about_assistant),
        "reply.in_a_summary": by_machine * intent.has_parts,
        **standing_features(table, match),
    }


def standing_features(table: Table, match: Column) -> Features:
    """Returns a lift for the few instructions and preferences that are nearest to a request."""
    features = {}
    for name, trait in (("instruction", Trait.INSTRUCTION), ("preference", Trait.PREFERENCE)):
        stands = table.has(trait) & may_be_the_users(table) & (not table.evidence.intent.recollects)
        if trait == Trait.PREFERENCE and not table.evidence.intent.about_user:
            stands &= table.in_chat
        lift = stands * FEW_STANDING / (FEW_STANDING + rank_in_group(match, stands))
        features |= {f"standing.{name}": lift, f"standing.{name}_in_many": table.crowding * lift}
    return features
