"""Says what each method sends and how its reply is read, once for the sync and the async client.

A method is a generator. It yields each request, and is sent that request's reply.
"""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, Unpack
from urllib.parse import quote
from uuid import uuid4

from backstory_client import replies
from backstory_client.errors import BackstoryError
from backstory_client.options import (
    ContextOptions,
    Filters,
    ItemOptions,
    Message,
    SearchOptions,
    check_keywords,
)
from backstory_client.scopes import Scope

POLL_SECONDS, LONGEST_POLL = 0.03, 1.0
WAIT_SECONDS = 600

Result = TypeVar("Result")


@dataclass(frozen=True)
class Request:
    method: str
    path: str  # within the bank
    body: Mapping[str, Any] | None = None
    query: Mapping[str, Any] | None = None
    delay: float = 0  # seconds to wait before it is sent
    is_repeatable: bool = True  # without being stored or billed twice


Steps = Generator[Request, Any, Result]


def escaped(name: str) -> str:
    if not name:  # the path would be that of the whole collection
        raise ValueError(f"An id is a string that is not empty, and not {name!r}")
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

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def scope_for(self, options: Mapping[str, Any], shape: type) -> Scope:
        """Checks a call's keywords, and returns the client's scope with the call's tags added."""
        check_keywords(options, shape)
        return self.scope if options.get("tags") is None else self.scope.narrowed(options["tags"])

    def filters(self, options: Mapping[str, Any], shape: type) -> dict[str, Any]:
        given = {name: value for name, value in options.items() if name != "tags"}
        return given | self.scope_for(options, shape).for_reading()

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
        scope = self.scope_for(options, ItemOptions)
        item = {"content": content, **options, **scope.for_writing()}
        body = {"items": [item], "async": True, "operation_id": operation_id or str(uuid4())}
        retained = replies.Retained.model_validate((yield Request("POST", "memories", body)))
        if retained.is_complete or not wait:
            return retained
        done = yield from Calls(scope).wait_for(retained.operation_id)
        result = done.result_metadata or {}
        outcome = {
            "warnings": list(filter(None, [result.get("warning"), done.error_message])),
            "memories_removed": result.get("memories_removed", 0),
            "is_complete": done.status == "completed",
        }
        return retained.model_copy(update=outcome)

    def wait_for(self, operation_id: str) -> Steps[replies.Operation]:
        """Waits until an operation is complete, or has to wait itself, as for an LLM that is down."""
        waited, delay = 0.0, POLL_SECONDS
        path = f"operations/{escaped(operation_id)}"
        while waited < WAIT_SECONDS:
            reply = yield Request("GET", path, query=self.scope.for_reading(), delay=delay)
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
        self, said: str | Sequence[Message] = "", **options: Unpack[ContextOptions]
    ) -> Steps[replies.Context]:
        """Returns the block for a prompt, given the user's message or the latest messages."""
        asked = {"query": said} if isinstance(said, str) else {"messages": said}
        reply = yield Request("POST", "context", asked | self.filters(options, ContextOptions))
        return replies.Context.model_validate(reply)

    def recall(
        self, query: str, *, limit: int | None = None, **options: Unpack[SearchOptions]
    ) -> Steps[replies.Recalled]:
        """Returns the memories that best answer a query. A bank that does not exist yet has none."""
        body = {"query": query, "limit": limit, **self.filters(options, SearchOptions)}
        reply = yield from unless_no_bank(Request("POST", "memories/recall", body), {"results": []})
        return replies.Recalled.model_validate(reply)

    def reflect(
        self, query: str, *, response_schema: Mapping[str, Any] | None = None, **filters: Unpack[Filters]
    ) -> Steps[replies.Reflection]:
        """Has the server's LLM answer a question from memory."""
        body = {"query": query, "response_schema": response_schema, **self.filters(filters, Filters)}
        return replies.Reflection.model_validate(
            (yield Request("POST", "reflect", body, is_repeatable=False))
        )

    def memories(
        self, *, pinned: bool | None = None, limit: int = 100, offset: int = 0
    ) -> Steps[list[replies.Memory]]:
        """Lists memories, newest first."""
        query = {"limit": limit, "offset": offset, **self.scope.for_reading()} | (
            {} if pinned is None else {"pinned": pinned}
        )
        reply = yield from unless_no_bank(Request("GET", "memories/list", query=query), {"items": []})
        return replies.MemoryPage.model_validate(reply).items

    def pin(self, memory_id: str, pinned: bool = True) -> Steps[replies.Memory]:
        """Puts a memory in every context, or with `pinned=False` takes it out again."""
        reply = yield Request(
            "PATCH", f"memories/{escaped(memory_id)}", {"pinned": pinned}, self.scope.for_reading()
        )
        return replies.Memory.model_validate(reply)

    def set_in_profile(
        self, memory_id: str, in_profile: bool, line: str | None = None, *, section: str | None = None
    ) -> Steps[replies.Memory]:
        """Puts some of a memory's words in the profile, or takes them out. By default it is all of them."""
        body = {"in_profile": in_profile, "profile_line": line, "profile_section": section}
        reply = yield Request("PATCH", f"memories/{escaped(memory_id)}", body, self.scope.for_reading())
        return replies.Memory.model_validate(reply)

    def preview_forget(
        self, query: str | None = None, *, entity: str | None = None, **filters: Unpack[Filters]
    ) -> Steps[replies.ForgetPreview]:
        """Lists what fits a description, and all that would go with it. Nothing is erased."""
        body = {"query": query, "entity": entity, **self.filters(filters, Filters)}
        nothing = {"memory_ids": [], "memories": [], "is_complete": True}
        reply = yield from unless_no_bank(Request("POST", "memories/forget/preview", body), nothing)
        return replies.ForgetPreview.model_validate(reply)

    def forget(self, memory_ids: Sequence[str]) -> Steps[int]:
        """Erases these memories for good, with all that was drawn from them, and returns how many went."""
        body = {"memory_ids": memory_ids, **self.scope.for_reading()}
        reply = yield from unless_no_bank(Request("POST", "memories/forget", body), {})
        return replies.Deleted.model_validate(reply).deleted_count

    def delete_document(self, document_id: str) -> Steps[int]:
        """Erases a document, and returns how many memories went."""
        reply = yield Request("DELETE", f"documents/{escaped(document_id)}", query=self.scope.for_reading())
        return replies.Deleted.model_validate(reply).deleted_count

    def forget_everything(self) -> Steps[int]:
        """Erases all of the bank's memories or, if the client has tags, all that have those tags."""
        reply = yield from unless_no_bank(Request("DELETE", "memories", query=self.scope.for_reading()), {})
        return replies.Deleted.model_validate(reply).deleted_count

    def delete_bank(self) -> Steps[int]:
        """Deletes the bank with its settings and all that it holds, and returns how many memories went."""
        if self.scope.tags:
            raise ValueError("A client with tags cannot delete the whole bank. Use forget_everything()")
        return replies.Deleted.model_validate((yield Request("DELETE", ""))).deleted_count

    def configure(self, /, **settings: Any) -> Steps[None]:
        """Changes the bank's settings, and makes the bank if need be."""
        if ignored := (yield Request("PATCH", "config", {"updates": settings}))["ignored_settings"]:
            raise BackstoryError(f"The server has no such setting: {', '.join(ignored)}")

    def check(self, cases: Sequence[Mapping[str, Any]] | None = None) -> Steps[replies.CheckReport]:
        """Runs cases of what a block must and must not contain or, with none, the bank's saved checks."""
        if cases is None and self.scope.tags:
            raise ValueError("Saved checks are the whole bank's. Give some cases")
        if cases and self.scope.tags:
            cases = [{**one, **self.scope.narrowed(one.get("tags") or ()).for_reading()} for one in cases]
        return replies.CheckReport.model_validate((yield Request("POST", "checks/run", {"cases": cases})))

    def extract(self) -> Steps[replies.Operation]:
        """Has the server's LLM read now all that it has not read yet, such as a live chat's latest turns."""
        reply = yield Request("POST", "extract")
        return (yield from Calls(Scope()).wait_for(reply["operation_id"]))
