"""Where each API for models has its messages, its instructions and its answer."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from backstory_client.answers import Answer
from backstory_client.messages import field, text_of, with_block, with_context

Body = dict[str, Any]


class Api(NamedTuple):
    messages: Callable[[Body], list[Any]]
    with_context: Callable[[Body, str], Body]
    hear: Callable[[Answer, Any], None]  # takes in a reply, or one event of a streamed one


def hear_completion(answer: Answer, reply: Any) -> None:
    """Of several choices, the first counts."""
    for choice in field(reply, "choices") or ():
        if not field(choice, "index"):
            said = field(choice, "delta" if answer.is_streamed else "message")
            answer.parts.append(text_of(field(said, "content"), between=""))
            answer.is_final &= not (field(said, "tool_calls") or field(said, "function_call"))
            answer.has_ended |= bool(field(choice, "finish_reason"))


def hear_response(answer: Answer, reply: Any) -> None:
    if answer.is_streamed:
        if field(reply, "type") not in ("response.completed", "response.incomplete", "response.failed"):
            return
        reply = field(reply, "response")
    output, answer.id = field(reply, "output") or (), field(reply, "id") or ""
    said = (
        text_of(field(item, "content"), between="") for item in output if field(item, "type") == "message"
    )
    answer.parts.append("\n\n".join(said))
    awaits_the_caller = any(field(item, "call_id") for item in output)
    answer.is_final &= not awaits_the_caller and field(reply, "status") in (None, "completed", "incomplete")
    answer.has_ended = True


def hear_message(answer: Answer, reply: Any) -> None:
    kind, delta = field(reply, "type"), field(reply, "delta")
    if kind == "message":
        answer.parts.append(text_of(field(reply, "content"), between=""))
    elif field(delta, "type") == "text_delta":
        answer.parts.append(field(delta, "text"))
    answer.is_final &= field(delta or reply, "stop_reason") not in ("tool_use", "pause_turn")
    answer.has_ended |= kind == "message_stop"


def input_of(body: Body) -> list[Any]:
    given = body.get("input") or []
    return [{"role": "user", "content": given}] if isinstance(given, str) else list(given)


APIS = {
    "/chat/completions": Api(
        lambda body: body["messages"],
        lambda body, block: body | {"messages": with_context(body["messages"], block)},
        hear_completion,
    ),
    "/responses": Api(
        input_of,
        lambda body, block: body | {"instructions": with_block(body.get("instructions"), block)},
        hear_response,
    ),
    "/v1/messages": Api(
        lambda body: body["messages"],
        lambda body, block: body | {"system": with_block(body.get("system"), block)},
        hear_message,
    ),
}


def api_at(path: str, body: Any) -> Api | None:
    return APIS.get(path.partition("?")[0]) if isinstance(body, Mapping) else None


def earlier_id(body: Body) -> str:
    """Returns the id under which the provider keeps the messages before these, if it does."""
    kept = body.get("previous_response_id") or body.get("conversation") or ""
    return str(field(kept, "id") or kept)
