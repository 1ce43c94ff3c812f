"""Defines the archive, a ZIP of a manifest and JSON Lines files, as docs/reference/archive.md describes.

Names here are kept for ever. A column that a model gains is left out until it is listed here.
"""

import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Literal, NotRequired
from uuid import UUID

from django.db.models import Model
from pydantic import AfterValidator, AwareDatetime, Base64Bytes, BaseModel, Field, FiniteFloat, TypeAdapter
from typing_extensions import TypedDict

from memory import limits, models
from memory.cron import checked_cron
from memory.errors import Invalid
from memory.language.times import WIDEST_OFFSET, YEARS
from memory.reading.attachments import MEDIA_TYPE
from memory.reading.messages import DateOrder, Role
from memory.scope import TagsMatch, groups_filter
from memory.webhooks.registry import HttpConfig

FORMAT, VERSION = "backstory", 3
MANIFEST = "manifest.json"
VECTORS = "embeddings"

Part = Literal["data", "bank_config", "history"]


def in_range(time: datetime) -> datetime:
    if time.year not in YEARS:
        raise ValueError("the year is out of range")
    return time


def readable_time(text: str) -> str:
    in_range(datetime.fromisoformat(text))
    return text


def readable_groups(groups: Any) -> Any:
    try:
        return groups and groups_filter(groups) and groups
    except Invalid as error:
        raise ValueError(str(error)) from None


Time = Annotated[AwareDatetime, AfterValidator(in_range)]
Offset = Annotated[int, Field(ge=-WIDEST_OFFSET.total_seconds(), le=WIDEST_OFFSET.total_seconds())]
Scopes = Literal["combined", "per_tag", "all_combinations", "shared"] | list[list[str]] | None
SpanTime = Annotated[str, AfterValidator(readable_time)] | None
SpanRow = tuple[int, int, str, str, SpanTime] | tuple[int, int, str, str, SpanTime, Role, str, str]


class GivenEntity(TypedDict):
    text: str
    type: str


class Trigger(TypedDict, total=False):
    mode: Literal["full", "delta"] | None
    refresh_after_consolidation: bool
    refresh_cron: Annotated[str, AfterValidator(checked_cron)] | None
    full_refresh_cron: Annotated[str, AfterValidator(checked_cron)] | None
    min_refresh_interval_seconds: Annotated[int, Field(ge=0, le=10**9)] | None
    budget: Literal["low", "mid", "high"] | None
    fact_types: list[Literal["world", "experience", "observation", "opinion"]] | None
    tags_match: TagsMatch | None
    tag_groups: Annotated[Any, AfterValidator(readable_groups)]


class ObservationIds(TypedDict):
    count: int
    ids: list[str]


MediaType = Annotated[str, Field(pattern=re.compile(MEDIA_TYPE))]
TYPES_BY_COLUMN: dict[str, Any] = {
    "data": Base64Bytes,
    "media_type": MediaType,
    "observations": dict[Literal["created", "updated", "removed"], ObservationIds],
    "entities": list[GivenEntity],
    "http_config": Annotated[HttpConfig, AfterValidator(lambda config: config.model_dump())],
    "coexists_with": list[UUID],
    "date_order": DateOrder,
    "hidden_pairs": list[int],
    "input": Any,
    "metadata": dict[str, Any],
    "observation_scopes": Scopes,
    "profile_choices": list[
        tuple[int, int, int, Literal["", "vital", "identity", "instruction", "preference"]]
    ],
    "shown_to_llm": list[int],
    "spans": Annotated[list[SpanRow], Field(min_length=1)],
    "trigger": Trigger,
    "utc_offset": Offset,
}
# An older archive lacks these columns, which then have these values.
ADDED: dict[str, dict[str, Any]] = {
    "documents": {"owner": []},
    "document_items": {
        "title": "",
        "date_order": "",
        "hidden_pairs": None,
        "expires_at": None,
        "strategy": "",
    },
    "erasures": {"position": None},
    "llm_requests": {"kept": None, "dropped": None},
    "memory_units": {"shown_to_llm": None, "role": "", "heading": "", "traits": 0}
    | {"matter": "", "in_profile": False, "pinned_at": None, "coexists_with": [], "profile_choices": None},
}
TYPES_BY_FIELD: dict[str, Any] = {
    "ArrayField": list[str],
    "BooleanField": bool,
    "DateTimeField": Time,
    "FloatField": FiniteFloat,
    "UUIDField": UUID,
    **dict.fromkeys(["CharField", "TextField", "SearchVectorField"], str),
}


@dataclass(frozen=True)
class Table:
    model: type[Model]
    part: Part
    columns: str
    merged: bool = True  # whether the table is imported when merging into a bank that has documents
    parents: dict[str, str] = field(init=False)  # each column that holds a row's `id`, and that row's table

    def __post_init__(self) -> None:
        related = {f.attname: f.related_model._meta.db_table for f in self.fields if f.related_model}
        object.__setattr__(self, "parents", related)

    @property
    def name(self) -> str:
        return self.model._meta.db_table

    @property
    def member(self) -> str:
        return f"{self.name}.jsonl"

    @cached_property
    def fields(self) -> list[Any]:
        return [self.model._meta.get_field(name) for name in self.columns.split()]

    @cached_property
    def rows(self) -> TypeAdapter:
        shape: Any = TypedDict  # typed as Any, since mypy wants a TypedDict's fields spelled out
        return TypeAdapter(shape(self.name, {column.attname: type_of(column) for column in self.fields}))


def type_of(column: Any) -> Any:
    kind: Any = TYPES_BY_COLUMN.get(column.name) or TYPES_BY_FIELD.get(type(column).__name__, int)
    if column.choices:
        empty = [""] if column.blank else []
        kind = Literal[(*empty, *(value for value, _ in column.choices))]
    kind = kind | None if column.null else kind
    return NotRequired[kind] if column.name in ADDED.get(column.model._meta.db_table, ()) else kind


# Each table comes after those that it refers to.
TABLES = (
    Table(
        models.Document,
        "data",
        "id external_id version tags content_hash text_length created_at updated_at owner",
    ),
    Table(
        models.DocumentItem,
        "data",
        "id document_id position content context timestamp timestamp_given utc_offset tags metadata entities"
        " resolve_entities observation_scopes file_digest title date_order hidden_pairs expires_at strategy",
    ),
    Table(models.Attachment, "data", "item_id sha256 kind media_type filename data"),
    Table(
        models.Chunk,
        "data",
        "id document_id item_id position first_passage text content_hash opening spans has_passages has_facts"
        " extraction extraction_error created_at",
    ),
    Table(
        models.DocumentEvent,
        "data",
        "document_id kind operation_id memory_id memories_added memories_removed observations created_at",
    ),
    Table(models.Erasure, "data", "document_id digest erased_at position"),
    Table(
        models.MemoryUnit,
        "data",
        "id uuid document_id chunk_id position fact_type origin text speaker context tags label_tags metadata"
        " mentioned_at occurred_start occurred_end utc_offset proof_count search_vector token_count"
        " term_count novelty asking fingerprint confidence consolidated_at consolidation_failed_at"
        " consolidation_error timeline corrected_by valid_from valid_until invalidated_at curated_at held"
        " edited_at original_text curator_reason created_at updated_at shown_to_llm role heading traits"
        " matter in_profile pinned_at coexists_with profile_choices",
    ),
    Table(models.UnitSource, "data", "unit_id source_id role"),
    Table(models.BorrowedWord, "data", "unit_id word source"),
    Table(models.MemoryLink, "data", "from_unit_id to_unit_id link_type weight"),
    Table(models.Entity, "data", "id uuid name key kind renamed"),
    Table(models.UnitEntity, "data", "unit_id entity_id name key"),
    Table(models.EntityAlias, "data", "entity_id name key from_text"),
    Table(
        models.LlmRequest,
        "data",
        "id uuid purpose operation_id provider model status started_at ended_at input_tokens output_tokens"
        " cached_tokens thoughts_tokens finish_reason error input output kept dropped",
    ),
    Table(models.LlmRequestSource, "data", "request_id chunk_id unit_id"),
    Table(
        models.ObservationHistory,
        "data",
        "observation_id action previous_text text reason request_id changed_at",
    ),
    Table(
        models.MentalModel,
        "data",
        "id external_id name source_query tags max_tokens trigger last_refreshed_at created_at",
        merged=False,
    ),
    Table(models.MentalModelVersion, "data", "id model_id content is_current created_at", merged=False),
    Table(models.MentalModelSource, "data", "version_id unit_id", merged=False),
    Table(models.KnowledgeNode, "data", "external_id folder folder_name model_id updated_at", merged=False),
    Table(models.BankAlias, "bank_config", "alias is_primary created_at", merged=False),
    Table(
        models.Directive,
        "bank_config",
        "uuid name content priority is_active tags created_at updated_at",
        merged=False,
    ),
    Table(
        models.Webhook,
        "bank_config",
        "uuid url secret event_types enabled http_config created_at updated_at",
        merged=False,
    ),
    Table(models.AuditEntry, "history", "uuid action transport started_at ended_at metadata", merged=False),
)


class Vector(BaseModel):
    unit_id: int
    vector: str  # base64 of big-endian 16-bit floats


class Manifest(BaseModel):
    format: str = FORMAT
    version: int = VERSION
    bank_id: str = Field(min_length=1, max_length=limits.BANK_ID)
    name: str
    created_at: Time
    exported_at: Time
    settings: dict[str, Any]
    whole: bool  # false if the archive has only some documents, or no observations
    embedding_model: str
    embedding_dimensions: int = Field(ge=0, le=16_000)
    terms_version: int = 1
    rows: dict[str, Annotated[int, Field(ge=0)]]


@dataclass(frozen=True, kw_only=True)
class Parts:
    data: bool = True
    bank_config: bool = True
    history: bool = False

    def __post_init__(self) -> None:
        if not (self.data or self.bank_config or self.history):
            raise Invalid("Include at least one of the data, the settings and the history.", "include_data")

    def has(self, table: Table) -> bool:
        return bool(getattr(self, table.part))
