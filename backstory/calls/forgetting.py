"""Forgetting by description: the requests and replies of a preview and of the erasure."""

from collections.abc import Sequence
from typing import Any, Literal

from rest_framework import serializers

from backstory.calls.fields import OPTIONAL, Deleted, Input, LocalTime, Prose, Strings, Tags
from backstory.calls.recall import ScopeInput, scope_from
from memory import limits
from memory.forgetting.delete import delete
from memory.language.names import LONGEST_NAME
from memory.models import Bank, MemoryUnit
from memory.tag_rules import TagRule
from recall.forgetting import selecting
from recall.forgetting.naming import Reason

MAX_PASSAGES = 2000  # so that they fit in one call to erase, with all that was drawn from them


class DescriptionInput(ScopeInput):
    query = Prose(max_length=limits.QUERY, help_text="What has these words, or is about this.", **OPTIONAL)
    entity = Prose(max_length=LONGEST_NAME, help_text="An entity's id, name or alias.", **OPTIONAL)
    limit = serializers.IntegerField(
        min_value=1, max_value=MAX_PASSAGES, default=200, help_text="The most passages to match."
    )
    as_of = None  # type: ignore[assignment]


class Doomed(serializers.Serializer):
    id = serializers.UUIDField(source="uuid")
    text = serializers.CharField()
    origin = serializers.CharField()
    matched = serializers.SerializerMethodField(help_text="If not, it goes along with one that did.")
    reason = serializers.SerializerMethodField(
        help_text="Where it fits, or that it is a `reply`, `follows` on, or was `derived` from one that goes."
    )
    heading = serializers.CharField()
    mentioned_at = LocalTime()
    document_id = serializers.CharField(source="document.external_id", allow_null=True)
    tags = Strings()

    def get_matched(self, unit: MemoryUnit) -> bool:
        return self.get_reason(unit) in ("match", "heading", "context")

    def get_reason(self, unit: MemoryUnit) -> Literal[Reason, "derived"]:
        reasons: dict[int, Reason] = self.context["reasons"]
        return reasons.get(unit.pk, "derived")


class ForgetPreview(serializers.Serializer):
    memory_ids = Strings(help_text="For the call that erases.")
    memories = Doomed(many=True)
    is_complete = serializers.BooleanField(help_text="If not, erase these and preview again.")


class ForgetInput(Input):
    memory_ids = serializers.ListField(child=serializers.UUIDField(), max_length=limits.PAGE)
    tags = Tags(help_text="Erase only what has all of these.", **OPTIONAL)
    tags_match = serializers.ChoiceField(["any_strict", "all_strict", "exact"], **OPTIONAL)


class ForgetReply(Deleted):
    not_found = Strings(help_text="Those that were gone already, or lie outside the tags.")


def preview_reply(bank: Bank, given: dict[str, Any], key_tags: Sequence[str] = ()) -> dict[str, Any]:
    scope = scope_from(bank, {"tags_match": "all_strict"} | given, (), key_tags)
    names_tags = bool(given.get("tags") or given.get("tag_groups"))
    found = selecting.select(
        scope, given.get("query", ""), given.get("entity", ""), given["limit"], names_tags
    )
    units = list(found.units.select_related("document").order_by("pk")[: limits.PAGE])
    reply = {
        "memory_ids": [str(unit.uuid) for unit in units],
        "memories": units,
        "is_complete": found.is_complete and len(units) < limits.PAGE,
    }
    return dict(ForgetPreview(reply, context={"reasons": found.reasons}).data)


def erase(bank: Bank, given: dict[str, Any], key_tags: Sequence[str] = ()) -> dict[str, Any]:
    ids, rule = given["memory_ids"], TagRule.of(bank, key_tags)
    tags = rule.for_reading(given.get("tags"), given.get("tags_match", "all_strict"))
    present = set(selecting.listed(bank, ids, tags).values_list("uuid", flat=True))
    deleted = delete(bank, lambda: selecting.chosen(bank, ids, tags)).memories if present else 0
    reply = {
        "message": f"Erased {deleted} memories",
        "deleted_count": deleted,
        "not_found": [str(one) for one in dict.fromkeys(ids) if one not in present],
    }
    return dict(ForgetReply(reply).data)
