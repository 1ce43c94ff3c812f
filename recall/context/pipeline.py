"""Context: read the profile → rank → choose lines and cut them down → fill the room → write the block."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Q

from memory.db import replica, sql
from memory.forgetting.expiry import without_expired
from memory.language.dates import Window, read_window
from memory.language.terms import fingerprint
from memory.language.times import at_offset
from memory.language.tokens import count_tokens
from memory.models import MemoryUnit, Origin
from memory.reading.chunking import without_label
from memory.scope import Scope
from memory.tag_rules import TagRule
from memory.tracing import traced
from recall.context import block
from recall.context.briefing import briefing_picks
from recall.context.budget import fill, fit_profile
from recall.context.excerpts import Line
from recall.context.messages import Latest, read_latest
from recall.context.profile import Entry, read_profile
from recall.context.profile_rows import read_rows
from recall.context.relevant import Chooser, Pick
from recall.index.sources import Source, source_for
from recall.pipeline import RECALLS, Ranked, rank
from recall.query import BESIDE, intent_of
from recall.report import Report
from recall.request import RecallRequest

MAX_TOKENS = 2000  # by default
FRAME_TOKENS = count_tokens(block.FRAME)
CONVERSATION = timedelta(hours=12)
NO_OWNER = "The request names no owner, so no owner's memories are given. Add a tag such as '{}ana'."
HAS_OWNERS = """
SELECT EXISTS (
    SELECT FROM documents, unnest(tags) tag
    WHERE bank_id = %(bank)s AND tags <> '{}' AND starts_with(tag, %(prefix)s)
)
"""


@dataclass(frozen=True, kw_only=True)
class ContextRequest:
    recall: RecallRequest  # its `max_tokens` is for the whole block, and its query may be empty
    messages: str = ""  # the latest of a conversation, in any form that a retain reads
    profile_tokens: int | None = None
    briefing: bool = False
    owners: Sequence[str] = ()  # the owners' tags that the request names


@dataclass(frozen=True, kw_only=True)
class Context:
    text: str
    query: str
    profile: list[Entry]
    relevant: list[Line]
    warnings: list[str]
    # How it was made, by which a page explains it.
    scope: Scope
    ranked: Ranked | None
    picks: Sequence[Sequence[Pick]]
    in_prompt: Collection[int]
    profile_left_out: int


class Profile(NamedTuple):
    entries: list[Entry]  # those that fit
    tokens: int
    warnings: list[str]
    names: list[tuple[str, str]]  # of the user's people, each after their relation
    left_out: int
    is_settled: bool  # no passing remark can change it


@traced("context")
def build_context(request: ContextRequest) -> Context:
    bank = request.recall.scope.bank
    with RECALLS.slot_in_request(bank.external_id):
        return replica.read(bank.pk, lambda: build_once(request))


def build_once(request: ContextRequest) -> Context:
    asked, scope = request.recall, request.recall.scope
    if not request.owners:  # then it gets no owner's memories
        scope = replace(scope, tags=scope.tags & TagRule.of(scope.bank).ownerless)
    latest = read_latest(request.messages) if request.messages else Latest(asked.query)
    reading = BESIDE.submit(intent_of, latest.query)
    source, room = source_for(without_expired(scope)), asked.max_tokens - FRAME_TOKENS
    profile = profile_for(request, source, room)
    warnings = [*owner_warnings(request, source), *profile.warnings]
    intent = intent_of(latest.query) if reading.cancel() else reading.result()
    room, ranked, picks = room - profile.tokens, None, list[list[Pick]]()
    if request.briefing:
        picks = briefing_picks(source.scope)
    elif room > 0 and not intent.is_small_talk:
        ranked = rank(search_for(asked, latest, profile, source), source, Report())
        picks, source = Chooser(ranked, room).groups(), ranked.source
        warnings += ranked.report.warnings
    weights = ranked.query.term_weights if ranked else {}
    relevant = fill(source, picks, weights, room, profile.entries, latest.in_prompt) if picks else []
    return Context(
        text=block.write_block(profile.entries, relevant),
        query=latest.query,
        profile=profile.entries,
        relevant=relevant,
        warnings=warnings,
        scope=source.scope,
        ranked=ranked,
        picks=picks,
        in_prompt=latest.in_prompt,
        profile_left_out=profile.left_out,
    )


def profile_for(request: ContextRequest, source: Source, room: int) -> Profile:
    def read() -> Profile:
        scope, owners = source.scope, list(request.owners)
        scope = replace(scope, tags=scope.tags & Q(tags__overlap=owners)) if owners else scope
        entries = read_profile(scope, rows := read_rows(scope))
        (fitting, tokens), warnings = fit_profile(entries, room, request.profile_tokens), []
        for section in ("vital", "pinned") if request.profile_tokens != 0 else ("pinned",):
            if left_out := sum(one.section == section for one in entries) - sum(
                one.section == section for one in fitting
            ):
                warnings.append(
                    f"{left_out} {section} memories did not fit. Raise max_tokens or profile_tokens."
                )
        names = [name for one in entries for name in one.sentence.names]
        # A named speaker stops being the user as soon as somebody else speaks.
        is_settled = not any(row.role != "user" and row.speaker and row.sentences for row in rows)
        return Profile(fitting, tokens, warnings, names, len(entries) - len(fitting), is_settled)

    # Time alone can end what has an end ahead of it.
    if source.scope.types or (source.columns["ends_at"] > time.time()).any():
        return read()
    return source.noted(
        ("profile", *request.owners, room, request.profile_tokens), read, lambda one: one.is_settled
    )


def owner_warnings(request: ContextRequest, source: Source) -> list[str]:
    def find() -> list[str]:
        prefix = TagRule.of(bank := source.scope.bank).prefix
        return [NO_OWNER.format(prefix)] * sql.run(HAS_OWNERS, {"bank": bank.pk, "prefix": prefix})[0][0]

    return [] if request.owners else source.noted("owners", find)


def search_for(asked: RecallRequest, latest: Latest, profile: Profile, source: Source) -> RecallRequest:
    """Adds what the message leaves unsaid: who "my sister" is, and when "last time" was."""
    intent, window = intent_of(latest.query), asked.window
    names = dict.fromkeys(name for who, name in profile.names if who in intent.relations)
    if intent.wants_session and not (window or read_window(latest.query, asked.now)):
        window = last_conversation(source.scope, asked.now, latest.in_prompt)
    return replace(
        asked, query=latest.query, background=latest.background, also=" ".join(names), window=window
    )


def last_conversation(scope: Scope, now: datetime, in_prompt: Collection[int]) -> Window | None:
    """Returns the hours that end with the newest thing said outside the conversation that is going on."""
    said = MemoryUnit.objects.filter(scope.filter(), origin=Origin.PASSAGE, mentioned_at__lte=now)
    newest = said.order_by("-mentioned_at", "-pk").values_list(
        "mentioned_at", "utc_offset", "text", "speaker"
    )
    for said_at, offset, text, speaker in newest[: len(in_prompt) + 1]:
        if (end := at_offset(said_at, offset)) and fingerprint(without_label(text, speaker)) not in in_prompt:
            return Window(end - CONVERSATION, end + timedelta(seconds=1), "")
    return None
