"""A case says what a context block must and must not contain."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rest_framework import serializers

from backstory.calls.context import ContextInput, context_request
from backstory.calls.fields import OPTIONAL, Input, OneOrSeveral, Strings, Text
from memory.language.terms import fold
from memory.models import Bank
from recall.context.excerpts import Line
from recall.context.pipeline import build_context
from recall.context.profile import Entry

MOST_CASES = 500  # in one request


class CaseInput(ContextInput):
    name = Text(**OPTIONAL)
    bank = Text(**OPTIONAL)
    must_contain = OneOrSeveral(child=OneOrSeveral(child=Text()), **OPTIONAL)  # an inner list: any of these
    must_not_contain = OneOrSeveral(child=OneOrSeveral(child=Text()), **OPTIONAL)

    def to_internal_value(self, data: Any) -> Any:
        # A misspelt key would make a case that checks less than its writer thinks.
        if isinstance(data, dict) and (unknown := sorted(map(str, set(data) - set(self._declared_fields)))):
            raise serializers.ValidationError({unknown[0]: "There is no such field."})
        return super().to_internal_value(data)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if not (given.get("must_contain") or given.get("must_not_contain")):
            raise serializers.ValidationError("It needs `must_contain` or `must_not_contain`.")
        return super().validate(given)


class Outcome(NamedTuple):
    query: str
    missing: list[list[str]]
    unwanted: list[str]
    warnings: list[str]

    @property
    def faults(self) -> list[str]:
        lacking = ["lacks " + " or ".join(f"“{one}”" for one in group) for group in self.missing]
        return lacking + [f"has “{one}”" for one in self.unwanted]


class ChecksInput(Input):
    cases = CaseInput(
        many=True, min_length=1, max_length=MOST_CASES, help_text="By default, the saved checks.", **OPTIONAL
    )  # type: ignore[call-arg]


class CheckResult(serializers.Serializer):
    name = serializers.CharField()
    passed = serializers.BooleanField()
    detail = serializers.CharField(help_text="What was missing or unwanted, or where the memory came.")
    warnings = Strings()


class CheckReport(serializers.Serializer):
    passed = serializers.BooleanField(help_text="Whether all of them did.")
    results = CheckResult(many=True)


def run_case(bank: Bank, case: dict[str, Any], key_tags: Sequence[str] = ()) -> Outcome:
    block = build_context(context_request(bank, case, key_tags))
    # Only what was stored counts, and not the block's own headings and labels.
    said: list[Entry | Line] = [*block.profile, *block.relevant]
    texts = [one.text for one in said] + [one.replacement.mark for one in said if one.replacement]
    given = "\n".join(map(comparable, texts))
    return Outcome(
        case.get("name") or block.query,
        [
            group
            for group in case.get("must_contain", ())
            if not any(comparable(one) in given for one in group)
        ],
        [one for group in case.get("must_not_contain", ()) for one in group if comparable(one) in given],
        block.warnings,
    )


def comparable(text: str) -> str:
    return " ".join(fold(text).split())
