"""Trying extraction without storing, seeing its prompt, and running it later."""

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from backstory.calls.fields import OPTIONAL, Input, Text, Time, TokenUsage
from backstory.calls.retain import Content, Strategy
from backstory.http.base import View
from consolidation import prompt as consolidating
from memory import limits
from memory.config import RETAIN_STRATEGY_SETTINGS, BankConfig, revised
from memory.extraction import prompt
from memory.extraction.dry_run import dry_run
from memory.extraction.pipeline import extract_later
from memory.extraction.said import Background, Said
from memory.models import Bank
from memory.providers import llm
from memory.providers.completions import json_schema
from memory.scope import Scope
from memory.units.derived import wants_facts
from memory.units.saving import Draft
from recall.reflect import prompt as reflecting
from recall.reflect.material import directives_for

TRIAL_SETTINGS = sorted(RETAIN_STRATEGY_SETTINGS)
EXAMPLE = "(each passage of the chunk)"


class DryRunInput(Input):
    """The bank's `retain_*` and entity settings may be given too, for this run only."""

    content = Content(max_length=limits.DRY_RUN)
    context = Text(max_length=limits.CONTEXT, allow_blank=True, **OPTIONAL)  # type: ignore[assignment]
    timestamp = Time(**OPTIONAL)
    strategy = Strategy()

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {name: serializers.JSONField(**OPTIONAL) for name in TRIAL_SETTINGS}


class TrialFact(serializers.Serializer):
    text = serializers.CharField()
    fact_type = serializers.CharField()
    occurred_start = Time(allow_null=True)
    occurred_end = Time(allow_null=True)
    entities = serializers.ListField(child=serializers.CharField())
    chunk_index = serializers.IntegerField()


class TrialChunk(serializers.Serializer):
    text = serializers.CharField()
    fact_count = serializers.IntegerField()


class DryRunReply(serializers.Serializer):
    facts = TrialFact(many=True)
    chunks = TrialChunk(many=True)
    usage = TokenUsage()


class PreviewInput(Input):
    operation = serializers.ChoiceField(["retain", "consolidation", "reflect"], **OPTIONAL)
    strategy = Strategy()


class Preview(serializers.Serializer):
    messages = serializers.ListField(child=serializers.DictField())
    response_schema = serializers.DictField()
    run_settings = serializers.ListField(child=serializers.DictField())
    skipped_reason = serializers.CharField(allow_null=True)
    strategy = serializers.CharField(required=False, allow_null=True, help_text="The one that applies.")
    strategies = serializers.ListField(child=serializers.CharField(), required=False)


class ExtractReply(serializers.Serializer):
    operation_id = serializers.CharField()
    chunks_count = serializers.IntegerField()


def trial_fact(draft: Draft, chunk_index: int) -> dict[str, object]:
    start, end = draft.occurred or (None, None)
    fields = {
        "text": draft.text,
        "fact_type": draft.fact_type,
        "entities": [name.text for name in draft.names],
    }
    return {**fields, "occurred_start": start, "occurred_end": end, "chunk_index": chunk_index}


def preview_block(block: prompt.Block) -> dict[str, object]:
    source = "config" if block.setting else "builtin"
    return {
        "text": block.text,
        "source": source,
        "field": block.setting,
        "section": block.section,
        "kind": "text",
    }


def other_preview(bank: Bank, use: str) -> dict[str, object]:
    if use == "consolidation":
        text, shape = consolidating.instructions(bank.config), consolidating.reply_shape(1)
    else:
        directives = directives_for(Scope(bank), (), every=False)
        text = reflecting.instructions(
            bank.config, directives, max_tokens=4096, with_opinions=bank.config.enable_opinions
        )
        shape = json_schema(reflecting.Step)
    message = {"role": "system", "blocks": [preview_block(prompt.Block("task", text))]}
    skipped = None if llm.is_configured() else "No LLM is set."
    return {
        "messages": [message],
        "response_schema": shape,
        "run_settings": [],
        "skipped_reason": skipped,
    }


class DryRunView(View):
    @extend_schema(operation_id="dry_run_extract_memories", request=DryRunInput, responses=DryRunReply)
    def post(self, request: Request, bank_id: str) -> Response:
        """The facts that a retain would store. It spends the LLM's tokens, and stores nothing."""
        given = self.body(DryRunInput)
        trial = {name: given[name] for name in TRIAL_SETTINGS if name in given}
        usual = self.bank.config.for_strategy(given.get("strategy", "")).model_dump(mode="json")
        config = BankConfig.model_validate(revised(usual, trial))
        time = given.get("timestamp") or timezone.now()
        chunks, usage = dry_run(self.bank, config, given["content"], given.get("context", ""), time)
        reply = {
            "facts": [
                trial_fact(draft, index) for index, (_, drafts) in enumerate(chunks) for draft in drafts
            ],
            "chunks": [{"text": text, "fact_count": len(drafts)} for text, drafts in chunks],
            "usage": usage,
        }
        return Response(DryRunReply(reply).data)


class PreviewView(View):
    only_reads = True

    @extend_schema(operation_id="preview_prompt", request=PreviewInput, responses=Preview)
    def post(self, request: Request, bank_id: str) -> Response:
        """The prompt that the bank's settings give. No LLM is called."""
        given = self.body(PreviewInput)
        if (use := given.get("operation", "retain")) != "retain":
            return Response(other_preview(self.bank, use))
        strategy = given.get("strategy") or self.bank.config.retain_default_strategy or ""
        config, known = (
            self.bank.config.for_strategy(strategy),
            list(self.bank.config.retain_strategies or ()),
        )
        data = prompt.extraction_prompt(
            config, [Said(0, EXAMPLE, "", timezone.now())], Background()
        ).messages()[1]
        skipped = "No LLM is asked: none is set, or retain_extraction_mode is chunks."
        reply = {
            "messages": [
                {"role": "system", "blocks": [preview_block(block) for block in prompt.blocks(config)]},
                {"role": "user", "blocks": [preview_block(prompt.Block("data", data["content"]))]},
            ],
            "response_schema": prompt.reply_shape(config, 1),
            "run_settings": [
                {"field": "retain_chunk_size", "value": str(config.retain_chunk_size), "kind": "text"}
            ],
            "skipped_reason": None if wants_facts(self.bank, strategy) else skipped,
            "strategy": strategy if strategy in known else None,
            "strategies": known,
        }
        return Response(reply)


class ExtractView(View):
    @extend_schema(operation_id="extract_facts", request=None, responses=ExtractReply)
    def post(self, request: Request, bank_id: str) -> Response:
        """Queues every chunk that the LLM has not read yet, or that it failed on."""
        operation, count = extract_later(self.bank)
        return Response({"operation_id": operation.external_id, "chunks_count": count})
