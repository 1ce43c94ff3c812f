"""Defines what is read from Hindsight's archive, version 1. Fields that are not named here are ignored."""

import json
from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from uuid import UUID, uuid4

from django.utils import timezone
from pydantic import AfterValidator, AliasPath, BaseModel, BeforeValidator, Field, model_validator

from memory.language.times import YEARS, read_time
from memory.transfer.format import MediaType, Scopes, Trigger
from memory.webhooks.registry import HttpConfig


def known_time(time: datetime | None) -> datetime | None:
    """Returns the time as an aware one, or None for an open end, which Hindsight writes as year 1 or 9999."""
    return time.replace(tzinfo=time.tzinfo or UTC) if time and time.year in YEARS else None


def unpacked(value: Any) -> Any:
    """Returns a JSON column's value, which Hindsight writes either directly or as a string of JSON."""
    return json.loads(value) if isinstance(value, str) else value


def as_strings(values: dict[str, Any]) -> dict[str, str]:
    return {k: v if isinstance(v, str) else json.dumps(v) for k, v in values.items() if v is not None}


Packed = BeforeValidator(unpacked)
Time = Annotated[datetime | None, AfterValidator(known_time)]
Metadata = Annotated[dict[str, Any], Packed, AfterValidator(as_strings)]
PackedScopes = Annotated[Scopes, BeforeValidator(lambda v: unpacked(v) if str(v)[:1] in '["' else v)]


class Row(BaseModel):
    created_at: Annotated[datetime, AfterValidator(lambda time: known_time(time) or timezone.now())] = Field(
        default_factory=timezone.now
    )

    @model_validator(mode="before")
    @classmethod
    def without_nulls(cls, row: Any) -> Any:
        return {k: v for k, v in row.items() if v not in (None, "null")} if isinstance(row, dict) else row


class Memory(Row):
    source_id: UUID = Field(default_factory=uuid4)
    text: str
    tags: list[str] = []
    mentioned_at: Time = None
    occurred_start: Time = None
    occurred_end: Time = None

    @property
    def occurred(self) -> tuple[datetime, datetime] | None:
        edges = [edge for edge in (self.occurred_start, self.occurred_end) if edge]
        return (min(edges), max(edges)) if edges else None


class Cause(BaseModel):
    relation_type: str
    target_fact_index: int


class Fact(Memory):
    fact_type: str = "world"
    context: str = ""
    metadata: Metadata = {}
    observation_scopes: PackedScopes = None
    chunk_index: int | None = None
    entities: list[str] = []
    causal_relations: list[Cause] = []
    consolidated_at: Time = None

    @property
    def is_bare(self) -> bool:
        """Returns whether a passage could stand in for it: a world fact with no entities, dates or causes."""
        return self.fact_type == "world" and not (self.entities or self.occurred or self.causal_relations)


class InvalidatedFact(Fact):
    document_id: str = ""
    entities: list[str] = Field([], validation_alias="entity_names")
    invalidation_reason: str = ""
    invalidated_at: Time = None


class Chunk(BaseModel):
    chunk_index: int
    chunk_text: str


class GivenEntity(Row):
    text: str
    type: str = ""


class RetainParameters(Row):
    context: str = ""
    metadata: Metadata = {}
    entities: list[GivenEntity] = []
    strategy: str = ""
    event_date: Annotated[Time, BeforeValidator(read_time)] = None


class Document(Row):
    id: str = Field(min_length=1)
    original_text: str = ""
    retain_params: Annotated[RetainParameters, Packed] = Field(default_factory=RetainParameters)
    tags: list[str] = []
    chunks: list[Chunk] = []
    facts: list[Fact] = []


class FactReference(BaseModel):
    document_id: str
    fact_index: int


class Observation(Memory):
    proof_count: int = 1
    sources: list[FactReference] = []


class Bank(Row):
    name: str = ""
    mission: str = ""
    disposition: Annotated[dict[str, Any], Packed] = {}
    config: Annotated[dict[str, Any], Packed] = {}

    @property
    def settings(self) -> dict[str, Any]:
        traits = {f"disposition_{name}": value for name, value in self.disposition.items() if value != 3}
        return traits | ({"reflect_mission": self.mission} if self.mission else {}) | self.config


class Directive(Row):
    uuid: UUID = Field(validation_alias="id")
    name: str
    content: str
    priority: int = 0
    is_active: bool = True
    tags: list[str] = []


class Webhook(Row):
    uuid: UUID = Field(validation_alias="id")
    url: str
    secret: str = ""
    event_types: list[str] = []
    enabled: bool = True
    http_config: Annotated[HttpConfig, Packed] = Field(default_factory=HttpConfig)


class Cited(BaseModel):
    id: str | None = None


class Reflection(Row):
    based_on: dict[str, list[Cited]] = {}


class MentalModel(Row):
    id: str
    name: str
    source_query: str
    content: str = ""
    tags: list[str] = []
    max_tokens: int = 2048
    trigger: Annotated[Trigger, Packed] = {}
    whole_trigger: Annotated[dict[str, Any], Packed] = Field({}, validation_alias=AliasPath("trigger"))
    last_refreshed_at: Time = None
    reflect_response: Annotated[Reflection, Packed] = Field(default_factory=Reflection)

    @property
    def ignored(self) -> set[str]:
        """Returns the names of the trigger's options that are set and that Backstory does not support."""
        asked = {name for name, value in self.whole_trigger.items() if value}
        return asked - self.trigger.keys() - {"exclude_mental_models"}  # a refresh here never reads any


class KnowledgePage(Row):
    id: str = Field(min_length=1)
    parent_id: str = ""
    kind: Literal["folder", "page"]
    name: str
    mental_model_id: str = ""


class Attachment(Row):
    document_id: str
    entry: str  # the archive's file that has its bytes
    kind: Literal["image", "file"] = "image"
    media_type: MediaType
    filename: str = ""


class Operation(Row):
    operation_type: str = ""
    status: str = ""


class Manifest(BaseModel):
    archive_type: Literal["documents", "bank"] = "documents"
    document_count: int = 0
    observation_count: int = 0
