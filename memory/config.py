"""Defines a bank's settings. A bank stores only those that differ from the defaults here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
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
RETAIN_STRATEGY_SETTINGS = {
    *("retain_chunk_size", "retain_extraction_mode", "retain_mission", "retain_custom_instructions"),
    *("retain_translation_language", "retain_roles", "entity_labels", "entities_allow_free_form"),
}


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
    enabled: bool = True
    rules: list[DefenseRule] = Field([], max_length=50)


class ScopeRule(BaseModel):
    tags: list[Annotated[str, Field(max_length=limits.TAG)]] = Field([], max_length=limits.TAGS)  # patterns
    tags_match: Literal["all", "exact"] | None = None

    def fits(self, scope: Sequence[str]) -> bool:
        has_all = bool(self.tags) and all(any(fnmatchcase(tag, one) for tag in scope) for one in self.tags)
        if has_all and self.tags_match == "exact":
            return all(any(fnmatchcase(tag, one) for one in self.tags) for tag in scope)
        return has_all


class ConsolidationStrategy(BaseModel):
    scopes: list[ScopeRule] = Field([], max_length=limits.STRATEGIES)
    observations_mission: Instructions | None = None
    max_observations_per_scope: Annotated[int, Field(ge=-1)] | None = None

    @property
    def overrides(self) -> dict[str, Any]:
        given = self.model_dump(exclude={"scopes"})
        return {name: value for name, value in given.items() if value not in (None, "")}

    @property
    def is_active(self) -> bool:
        """Returns whether it has both a rule and a setting. One that is half written claims no scope."""
        return bool(self.overrides) and any(rule.tags for rule in self.scopes)


def strategy_for(scope: Sequence[str], strategies: Sequence[ConsolidationStrategy]) -> int | None:
    """Returns the index of the first strategy that has a rule for these tags."""
    for index, strategy in enumerate(strategies):
        if any(rule.fits(scope) for rule in strategy.scopes) and strategy.is_active:
            return index
    return None


class BankConfig(BaseModel):
    """`make generated` makes docs/reference/settings.md from these fields."""

    model_config = ConfigDict(frozen=True)

    retain_chunk_size: int = Field(
        3000, ge=100, le=100_000, description="The most characters in a chunk. A passage is never cut to fit."
    )
    retain_extraction_mode: Literal["concise", "verbose", "custom", "verbatim", "chunks"] = Field(
        "concise",
        description="`verbose` keeps every detail. `custom` uses your instructions instead of either. "
        "`verbatim` keeps the passages' words and adds entities and dates. `chunks` asks no "
        "LLM.",
    )
    retain_mission: Instructions | None = Field(None, description="What the memory is for.")
    retain_custom_instructions: Instructions | None = Field(None, description="Rules for extraction.")
    retain_translation_language: Word | None = Field(
        None,
        description="Such as `English`. Each fact in another language also gets a translation, in the same "
        "call.",
    )
    retain_roles: list[Literal["user", "assistant", "tool", "system", "other"]] = Field(
        ["user", "assistant", "tool", "other"],
        min_length=1,
        max_length=5,
        description="The roles whose messages become memories. `system` is the fifth. Prose and named "
        "people are `other`.",
    )
    retain_strategies: Annotated[dict[Word, dict[str, Any]], Field(max_length=limits.STRATEGIES)] | None = (
        Field(None, description="Named sets of settings that an item can choose.")
    )
    retain_default_strategy: Word | None = Field(None, description="The strategy of an item that names none.")
    memory_defense: MemoryDefense | None = Field(
        None, description="Whether secrets are redacted, which is the default, refused or kept."
    )
    entity_labels: Annotated[list[LabelGroup], Field(max_length=50)] | None = Field(
        None, description="A vocabulary to mark facts with."
    )
    entities_allow_free_form: bool = Field(
        True, description="With labels, false keeps the LLM to them alone."
    )
    default_lifetime_seconds: Annotated[int, Field(ge=1, le=LONGEST_LIFETIME)] | None = Field(
        None, description="How long later retains are kept."
    )
    llm_daily_token_cap: Annotated[int, Field(ge=0)] | None = Field(
        None, description="The most tokens to spend in a UTC day."
    )

    enable_observations: bool = Field(True, description="Whether facts are consolidated at all.")
    enable_auto_consolidation: bool = Field(True, description="False leaves it to `POST consolidate`.")
    observations_mission: Instructions | None = Field(None, description="What the observations are for.")
    max_observations_per_scope: int = Field(
        -1, ge=-1, description="Counts those that still hold. -1 is no limit."
    )
    consolidation_llm_batch_size: int = Field(10, ge=1, le=50, description="Facts in one call.")
    consolidation_strategies: (
        Annotated[list[ConsolidationStrategy], Field(max_length=limits.STRATEGIES)] | None
    ) = Field(None, description="Another mission or limit for some tags.")

    enable_semantic_search: bool = Field(True, description="Whether recall searches by meaning.")
    enable_text_search: bool = Field(True, description="Whether recall searches by keyword.")
    enable_graph_retrieval: bool = Field(True, description="Whether recall follows entities and links.")
    enable_temporal_retrieval: bool = Field(True, description="Whether recall searches by time.")
    enable_reranking: bool = Field(
        True,
        description="False keeps a floor on `reranker` from running the cross-encoder. `rerank` still runs "
        "it.",
    )
    recall_fusion: Fusion = Field(
        "sum", description="How the searches are combined: `sum`, `rrf` or `interleave`."
    )
    recall_superseded: Literal["show", "mark", "omit"] = Field(
        "mark", description="What recall does with what no longer holds: `mark`, `show` or `omit`."
    )
    keep_recalls_days: int = Field(
        0,
        ge=0,
        le=365,
        description="How long recalls and context calls are kept, to replay in the browser. 0 keeps none.",
    )

    enable_opinions: bool = Field(False, description="Whether reflect keeps opinions.")
    reflect_mission: Instructions | None = Field(None, description="What the agent is for, when it reflects.")
    disposition_skepticism: Trait = Field(3, description="How much reflect doubts, from 1 to 5.")
    disposition_literalism: Trait = Field(3, description="How literally reflect reads, from 1 to 5.")
    disposition_empathy: Trait = Field(3, description="How much reflect weighs feelings, from 1 to 5.")

    require_tags: bool = Field(False, description="Whether every write and read must name an owner's tag.")
    owner_tag_prefix: Word | None = Field(None, description="How an owner's tag begins, if not with `user:`.")
    audit_log_enabled: bool = Field(True, description="Whether calls to this bank are logged.")
    mcp_enabled_tools: Annotated[list[Word], Field(max_length=100)] | None = Field(
        None, description="The names of the MCP tools to offer. By default, all."
    )

    @property
    def on_secrets(self) -> str:
        """Returns what the bank does with a secret: `allow`, `redact` or `block`."""
        defense = self.memory_defense or MemoryDefense()
        chosen = next((rule.action for rule in defense.rules if rule.on == "sensitive_data"), "redact")
        return chosen if defense.enabled else "allow"

    def for_strategy(self, name: str) -> "BankConfig":
        """Returns the settings for an item with this retain strategy, or with none if the name is empty."""
        if not (given := (self.retain_strategies or {}).get(name or self.retain_default_strategy or "")):
            return self
        usable = {key: given[key] for key in RETAIN_STRATEGY_SETTINGS if given.get(key) is not None}
        checked = BankConfig.model_validate(usable)
        return self.model_copy(update={key: getattr(checked, key) for key in usable})

    def for_scope(self, tags: Sequence[str]) -> "BankConfig":
        """Returns the settings for consolidating under these tags."""
        strategies = self.consolidation_strategies or []
        index = strategy_for(tags, strategies)
        return self if index is None else self.model_copy(update=strategies[index].overrides)


def revised(overrides: dict[str, Any], updates: dict[str, Any]) -> dict[str, Any]:
    """Returns the overrides after these updates. None brings a setting's default back."""
    merged = {name: value for name, value in (overrides | updates).items() if value is not None}
    with as_invalid():
        config = BankConfig.model_validate(merged)
    for name in config.retain_strategies or ():
        with as_invalid("retain_strategies", name):
            config.for_strategy(name)
    return config.model_dump(mode="json", include=set(merged))


@contextmanager
def as_invalid(*path: str) -> Iterator[None]:
    """Reports pydantic's first complaint within the block as Invalid."""
    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        raise Invalid(problem["msg"], *path, *problem["loc"]) from None


def unknown_settings(updates: dict[str, Any]) -> list[str]:
    return [name for name in updates if name not in BankConfig.model_fields]


def ignored_settings(updates: dict[str, Any]) -> list[str]:
    """Returns the names of the unknown settings, and the paths of those that a strategy cannot have."""
    ignored = unknown_settings(updates)
    for setting, known in (
        ("retain_strategies", RETAIN_STRATEGY_SETTINGS),
        ("consolidation_strategies", set(ConsolidationStrategy.model_fields)),
    ):
        given = updates.get(setting)
        named = (
            given.items() if isinstance(given, dict) else enumerate(given if isinstance(given, list) else ())
        )
        for name, strategy in (pair for pair in named if isinstance(pair[1], dict)):
            ignored += [f"{setting}.{name}.{key}" for key in strategy if key not in known and strategy[key]]
    return ignored
