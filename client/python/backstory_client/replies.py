"""What the server answers. A field that a later server adds is kept, and can be read as an attribute."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict


class Reply(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True)


class Scores(Reply):
    final: float


class Memory(Reply):
    id: str
    text: str
    origin: str = ""  # `passage` for the words as they were said, or `fact`, among others
    speaker: str = ""
    role: str = ""
    document_id: str | None = None
    tags: list[str] = []
    metadata: dict[str, str] = {}
    mentioned_at: datetime | None = None
    occurred_start: datetime | None = None
    valid_until: datetime | None = None
    state: Literal["valid", "superseded", "invalidated"] = "valid"
    pinned: bool = False
    scores: Scores | None = None  # in a recall


class Recalled(Reply):
    results: list[Memory]
    warnings: list[str]


class Context(Reply):
    text: str  # for the prompt; it is empty when there is nothing to tell
    tokens: int
    profile: list[Memory]
    relevant: list[Memory]
    warnings: list[str]


class Reflection(Reply):
    text: str
    structured_output: Any = None


class Retained(Reply):
    operation_id: str
    warnings: list[str] = []
    redacted: list[str] = []  # the kinds of secret that were taken out
    memories_removed: int | None = None  # by replacing a document; None if the retain was not waited for
    is_complete: bool = False


class Operation(Reply):
    status: str
    error_message: str | None = None
    result_metadata: dict[str, Any] | None = None


class ForgetPreview(Reply):
    memory_ids: list[str]
    memories: list[Memory]
    is_complete: bool


class MemoryPage(Reply):
    items: list[Memory]


class Deleted(Reply):
    deleted_count: int = 0


class CheckResult(Reply):
    name: str
    passed: bool
    detail: str
    warnings: list[str]


class CheckReport(Reply):
    passed: bool
    results: list[CheckResult]
