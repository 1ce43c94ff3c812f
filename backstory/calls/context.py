"""A context call's request and reply."""

from collections.abc import Sequence
from typing import Any, get_args

from rest_framework import serializers

from backstory.calls.fields import OPTIONAL, Strings, Text, Time
from backstory.calls.recall import RecallInput, RecallResult, Tokens, memory_fields, recall_request
from backstory.calls.retain import Content
from memory import limits
from memory.language.tokens import count_tokens
from memory.models import Bank
from memory.tag_rules import TagRule
from recall.context.block import SECTIONS
from recall.context.budget import PROFILE_TOKENS
from recall.context.pipeline import MAX_TOKENS, Context, ContextRequest
from recall.context.profile import Entry
from recall.context.relevant import Reason
from recall.replacements import Replacement


class ContextInput(RecallInput):
    query = Text(  # type: ignore[assignment]
        max_length=limits.QUERY,
        allow_blank=True,
        help_text="With neither this nor `messages`, the block has only the profile.",
        **OPTIONAL,
    )
    messages = Content(help_text="The latest messages, in any form that a retain reads.", **OPTIONAL)
    max_tokens = Tokens(help_text=f"For the whole block; {MAX_TOKENS} by default.", **OPTIONAL)
    profile_tokens = Tokens(
        help_text=f"The profile's part of that; by default, {PROFILE_TOKENS} and the pins, up to half.",
        **OPTIONAL,
    )
    briefing = serializers.BooleanField(
        help_text="In place of a query: the latest decisions, and where the last conversation stopped.",
        **OPTIONAL,
    )
    include = None  # type: ignore[assignment]
    trace = None  # type: ignore[assignment]

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("query") and "messages" in given:
            raise serializers.ValidationError({"messages": "Give a query or messages, not both."})
        if given.get("briefing") and (given.get("query") or "messages" in given):
            raise serializers.ValidationError({"briefing": "It takes neither a query nor messages."})
        return super().validate(given)


class Successor(serializers.Serializer):
    id = serializers.CharField()
    text = serializers.CharField()


class Outdated(serializers.Serializer):
    extent = serializers.ChoiceField(["wholly", "partly", "maybe"], help_text="`maybe` is a guess.")
    since = Time(allow_null=True)
    replaced_by = Successor(many=True)


class ProfileEntry(serializers.Serializer):
    id = serializers.CharField(help_text="Of the memory that it is, or is a sentence of.")
    section = serializers.ChoiceField(list(SECTIONS))
    text = serializers.CharField()
    mentioned_at = Time(allow_null=True)
    outdated = Outdated(allow_null=True)


class RelevantMemory(RecallResult):
    scores = None  # type: ignore[assignment]
    text = serializers.CharField(help_text="As much of it as the block gives.")
    reason = serializers.ChoiceField(get_args(Reason), help_text="Why it is there.")
    score = serializers.FloatField(allow_null=True, help_text="Null unless the reason is `match`.")
    outdated = Outdated(allow_null=True)


class ContextReply(serializers.Serializer):
    text = serializers.CharField(help_text="For the prompt. It is empty when there is nothing to tell.")
    tokens = serializers.IntegerField()
    query = serializers.CharField(help_text="What was searched for.")
    profile = ProfileEntry(many=True)
    relevant = RelevantMemory(many=True, help_text="In the block's order.")
    warnings = Strings()


def context_request(bank: Bank, given: dict[str, Any], key_tags: Sequence[str] = ()) -> ContextRequest:
    asked = {"max_tokens": MAX_TOKENS} | given | {"query": given.get("query", "").strip()}
    return ContextRequest(
        recall=recall_request(bank, asked, key_tags),
        messages=given.get("messages", ""),
        profile_tokens=given.get("profile_tokens"),
        briefing=given.get("briefing", False),
        owners=TagRule.of(bank, key_tags).named_owners(given.get("tags"), given.get("tag_groups")),
    )


def outdated_fields(change: Replacement | None) -> dict[str, Any] | None:
    if not change:
        return None
    return {
        "extent": change.extent,
        "since": change.since and change.since.isoformat(),
        "replaced_by": [{"id": one.id, "text": one.text} for one in change.successors],
    }


def entry_fields(entry: Entry) -> dict[str, Any]:
    return {
        "id": entry.row.uuid,
        "section": entry.section,
        "text": entry.text,
        "mentioned_at": entry.row.said_at and entry.row.said_at.isoformat(),
        "outdated": outdated_fields(entry.replacement),
    }


def context_reply(request: ContextRequest, context: Context) -> dict[str, Any]:
    scope = request.recall.scope
    return {
        "text": context.text,
        "tokens": count_tokens(context.text),
        "query": context.query,
        "profile": list(map(entry_fields, context.profile)),
        "relevant": [
            memory_fields(scope.bank, line.memory, scope.as_of)
            | {"text": line.memory.text.removesuffix(line.memory.body) + line.text, "reason": line.reason}
            | {"score": line.score, "outdated": outdated_fields(line.replacement)}
            for line in context.relevant
        ],
        "warnings": context.warnings,
    }
