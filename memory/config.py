"""Defines a bank's settings. A bank stores only those that differ from the defaults here."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from memory import limits
from memory.errors import Invalid

Instructions = Annotated[str, Field(max_length=limits.INSTRUCTIONS)]
Trait = Annotated[int, Field(ge=1, le=5)]
Word = Annotated[str, Field(min_length=1, max_length=100)]
Description = Annotated[str, Field(max_length=1000)]
Fusion = Literal["sum", "rrf", "interleave"]
LONGEST_LIFETIME = 100 * 365 * 86400


class LabelValue(BaseModel):
    value: Word
    description: Description = ""


class LabelField(BaseModel):
    type: Literal["value", "multi-values", "text", "multi-text", "map"] = "text"
    description: Description = ""
    values: list[LabelValue] = Field([], max_length=200)
    fields: dict[Word, "LabelField"] = Field({}, max_length=50)


class LabelGroup(LabelField):
    key: Word
    type: Literal["value", "multi-values", "text", "multi-text", "map"] = "value"
    optional: bool = True
    tag: bool = False


class DefenseRule(BaseModel):
    on: Word  # only `sensitive_data` does anything
    action: Literal["allow", "redact", "block"]


class MemoryDefense(BaseModel):
    enabled: bool = False
    rules: list[DefenseRule] = Field([], max_length=50)


class BankConfig(BaseModel):
    """Each field is described in docs/settings.md."""

    model_config = ConfigDict(frozen=True)

    retain_chunk_size: int = Field(3000, ge=100, le=100_000)
    retain_extraction_mode: Literal["concise", "verbose", "custom", "verbatim", "chunks"] = "concise"
    retain_mission: Instructions | None = None
    retain_custom_instructions: Instructions | None = None
    retain_translation_language: Word | None = None
    retain_roles: list[Literal["user", "assistant", "tool", "system", "other"]] = Field(
        ["user", "assistant", "tool", "other"], min_length=1, max_length=5
    )
    memory_defense: MemoryDefense | None = None
    entity_labels: Annotated[list[LabelGroup], Field(max_length=50)] | None = None
    entities_allow_free_form: bool = True
    default_lifetime_seconds: Annotated[int, Field(ge=1, le=LONGEST_LIFETIME)] | None = None
    llm_daily_token_cap: Annotated[int, Field(ge=0)] | None = None

    enable_observations: bool = True
    enable_auto_consolidation: bool = True
    observations_mission: Instructions | None = None
    max_observations_per_scope: int = Field(-1, ge=-1)
    consolidation_llm_batch_size: int = Field(10, ge=1, le=50)

    enable_semantic_search: bool = True
    enable_text_search: bool = True
    enable_graph_retrieval: bool = True
    enable_temporal_retrieval: bool = True
    enable_reranking: bool = True
    recall_fusion: Fusion = "sum"
    recall_superseded: Literal["show", "mark", "omit"] = "show"
    keep_recalls_days: int = Field(0, ge=0, le=365)

    enable_opinions: bool = False
    reflect_mission: Instructions | None = None
    disposition_skepticism: Trait = 3
    disposition_literalism: Trait = 3
    disposition_empathy: Trait = 3

    require_tags: bool = False
    owner_tag_prefix: Word | None = None
    audit_log_enabled: bool = True
    mcp_enabled_tools: Annotated[list[Word], Field(max_length=100)] | None = None

    @property
    def on_secrets(self) -> str:
        """Returns what the bank does with a secret: `allow`, `redact` or `block`."""
        rules = self.memory_defense.rules if self.memory_defense and self.memory_defense.enabled else []
        return next((rule.action for rule in rules if rule.on == "sensitive_data"), "allow")


def revised(overrides: dict[str, Any], updates: dict[str, Any]) -> dict[str, Any]:
    """Returns the overrides after these updates. None brings a setting's default back."""
    merged = {name: value for name, value in (overrides | updates).items() if value is not None}
    try:
        config = BankConfig.model_validate(merged)
    except ValidationError as error:
        problem = error.errors()[0]
        raise Invalid(problem["msg"], *problem["loc"]) from None
    return config.model_dump(mode="json", include=set(merged))


def unknown_settings(updates: dict[str, Any]) -> list[str]:
    return [name for name in updates if name not in BankConfig.model_fields]
