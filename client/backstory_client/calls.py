"""Says what each method sends and how its reply is read, once for the sync and the async client.

A method is a generator. It yields each request, and is sent that request's reply.
"""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, TypedDict, TypeVar, Unpack
from urllib.parse import quote
from uuid import uuid4

from backstory_client import replies
from backstory_client.errors import BackstoryError

POLL_SECONDS, LONGEST_POLL = 0.03, 1.0
WAIT_SECONDS = 600

Result = TypeVar("Result")
Message = Mapping[str, Any]


@dataclass(frozen=True)
class Request:
    method: str
    path: str  # within the bank
    body: Mapping[str, Any] | None = None
    query: Mapping[str, Any] | None = None
    delay: float = 0  # seconds to wait before it is sent


Steps = Generator[Request, Any, Result]


class ItemOptions(TypedDict, total=False):
    document_id: str
    update_mode: Literal["replace", "append"]
    timestamp: datetime | str
    context: str
    metadata: Mapping[str, str]
    expires_at: datetime | str
    strategy: str


class Filters(TypedDict, total=False):
    metadata: Mapping[str, str]
    document_id: str | Sequence[str]
    speaker: str | Sequence[str]
    role: str | Sequence[str]
    start_date: datetime | str
    end_date: datetime | str


class SearchOptions(Filters, total=False):
    max_tokens: int
    budget: Literal["low", "mid", "high"]
    as_of: datetime | str
    query_timestamp: datetime | str
    min_scores: Mapping[str, float]


def escaped(name: str) -> str:
    return quote(name, safe="").replace(".", "%2E")  # or `..` would be a step of the path


def unless_no_bank(request: Request, empty: dict[str, Any]) -> Steps[Any]:
    """Returns the reply, or `empty` for a bank that nothing has been written to yet."""
    try:
        return (yield request)
    except BackstoryError as error:
        if error.status != 404 or not str(error).startswith("Bank '"):
            raise
        return empty | {"warnings": [str(error)]}


class Calls:
    """The calls to one bank. With tags, every write has them, and every read is of what has them all."""

    def __init__(self, tags: Sequence[str]) -> None:
        if isinstance(tags, str):
            raise TypeError("tags is a list of strings")
        self.tags = list(tags)
        self.scope = {"tags": self.tags, "tags_match": "all_strict"} if tags else {}

    def retain(
        self,
        content: str | Sequence[Message],
        *,
        wait: bool = True,
        operation_id: str | None = None,
        **options: Unpack[ItemOptions],
    ) -> Steps[replies.Retained]:
        """Stores text or messages, once however often the request has to be sent.

        With `wait`, it returns when the work is done. Without, it returns as soon as the text is safe.
        """
        item = {"content": content, "tags": self.tags, **options}
        body = {"items": [item], "async": True, "operation_id": operation_id or str(uuid4())}
        retained = replies.Retained.model_validate((yield Request("POST", "memories", body)))
        if not wait:
            return retained
        done = yield from self.wait_for(retained.operation_id)
        warnings = [(done.result_metadata or {}).get("warning"), done.error_message]
        return retained.model_copy(update={"warnings": list(filter(None, warnings))})

    def wait_for(self, operation_id: str) -> Steps[replies.Operation]:
        """Waits until an operation is complete, or has to wait itself, as for an LLM that is down."""
        waited, delay = 0.0, POLL_SECONDS
        while waited < WAIT_SECONDS:
            reply = yield Request("GET", f"operations/{escaped(operation_id)}", delay=delay)
            operation = replies.Operation.model_validate(reply)
            if operation.status not in ("pending", "processing", "completed"):
                raise BackstoryError(
                    f"Operation {operation_id} is {operation.status}: {operation.error_message}"
                )
            if operation.status == "completed" or operation.error_message:
                return operation
            waited, delay = waited + delay, min(1.5 * delay, LONGEST_POLL)
        raise BackstoryError(f"Operation {operation_id} is still {operation.status}. Is a worker running?")

    def context(
        self, said: str | Sequence[Message] = "", **options: Unpack[SearchOptions]
    ) -> Steps[replies.Context]:
        """Returns the block for a prompt, given the user's message or the latest messages."""
        asked = {"query": said} if isinstance(said, str) else {"messages": said}
        reply = yield Request("POST", "context", {**asked, **self.scope, **options})
        return replies.Context.model_validate(reply)

    def recall(
        self, query: str, *, limit: int | None = None, **options: Unpack[SearchOptions]
    ) -> Steps[replies.Recalled]:
        """Returns the memories that best answer a query. A bank that does not exist yet has none."""
        body = {"query": query, "limit": limit, **self.scope, **options}
        reply = yield from unless_no_bank(Request("POST", "memories/recall", body), {"results": []})
        return replies.Recalled.model_validate(reply)

    def reflect(
        self, query: str, *, response_schema: Mapping[str, Any] | None = None, **filters: Unpack[Filters]
    ) -> Steps[replies.Reflection]:
        """Has the server's LLM answer a question from memory."""
        body = {"query": query, "response_schema": response_schema, **self.scope, **filters}
        return replies.Reflection.model_validate((yield Request("POST", "reflect", body)))

    def memories(
        self, *, pinned: bool | None = None, limit: int = 100, offset: int = 0
    ) -> Steps[list[replies.Memory]]:
        """Lists memories, newest first."""
        query = {"limit": limit, "offset": offset, **self.scope} | (
            {} if pinned is None else {"pinned": pinned}
        )
        reply = yield from unless_no_bank(Request("GET", "memories/list", query=query), {"items": []})
        return replies.MemoryPage.model_validate(reply).items

    def pin(self, memory_id: str, pinned: bool = True) -> Steps[replies.Memory]:
        """Puts a memory in every context, or with `pinned=False` takes it out again."""
        reply = yield Request("PATCH", f"memories/{escaped(memory_id)}", {"pinned": pinned}, self.scope)
        return replies.Memory.model_validate(reply)

    def preview_forget(
        self, query: str | None = None, *, entity: str | None = None, **filters: Unpack[Filters]
    ) -> Steps[replies.ForgetPreview]:
        """Lists what fits a description, and all that would go with it. Nothing is erased."""
        body = {"query": query, "entity": entity, **self.scope, **filters}
        nothing = {"memory_ids": [], "memories": [], "is_complete": True}
        reply = yield from unless_no_bank(Request("POST", "memories/forget/preview", body), nothing)
        return replies.ForgetPreview.model_validate(reply)

    def forget(self, memory_ids: Sequence[str]) -> Steps[int]:
        """Erases these memories for good, with all that was drawn from them, and returns how many went."""
        body = {"memory_ids": memory_ids, **self.scope}
        reply = yield from unless_no_bank(Request("POST", "memories/forget", body), {})
        return replies.Deleted.model_validate(reply).deleted_count

    def delete_document(self, document_id: str) -> Steps[int]:
        """Erases a document, and returns how many memories went."""
        reply = yield Request("DELETE", f"documents/{escaped(document_id)}", query=self.scope)
        return replies.Deleted.model_validate(reply).deleted_count

    def forget_everything(self) -> Steps[int]:
        """Erases all of the bank's memories or, if the client has tags, all that have those tags."""
        reply = yield from unless_no_bank(Request("DELETE", "memories", query=self.scope), {})
        return replies.Deleted.model_validate(reply).deleted_count

    def configure(self, /, **settings: Any) -> Steps[None]:
        """Changes the bank's settings, and makes the bank if need be."""
        if ignored := (yield Request("PATCH", "config", {"updates": settings}))["ignored_settings"]:
            raise BackstoryError(f"The server has no such setting: {', '.join(ignored)}")
