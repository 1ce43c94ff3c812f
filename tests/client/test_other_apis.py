"""`with_memory` around OpenAI's Responses API and Anthropic's client, both the real libraries."""

import asyncio
import json

import anthropic
import openai
import pytest

from backstory_client import AsyncBackstory, Backstory, with_memory
from tests.client.test_wrapper import ALLERGY, COOK, NOTED, as_stored, stored
from tests.support.chats import PATIENT, assistant, user
from tests.support.scripted import Raw, Scripted


def named_events(*events):
    body = "".join(f"event: {one['type']}\ndata: {json.dumps(one)}\n\n" for one in events)
    return Raw(body=[body], headers={"Content-Type": "text/event-stream"})


class Model(Scripted):
    calls_a_tool = False

    def respond(self, request):
        calls, self.calls_a_tool = self.calls_a_tool, False
        return (self.message if "messages" in request else self.response)(request.get("stream"), calls)

    def response(self, stream, calls):
        said = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": "Noted."}],
        }
        call = {"type": "function_call", "call_id": "c", "name": "fridge", "arguments": "{}"}
        reply = {"id": f"r{len(self.requests)}", "status": "completed", "output": [call if calls else said]}
        return named_events({"type": "response.completed", "response": reply}) if stream else Raw(body=reply)

    def message(self, stream, calls):
        call = {"type": "tool_use", "id": "c", "name": "fridge", "input": {}}
        end = {"stop_reason": "tool_use" if calls else "end_turn"}
        empty = {"type": "message", "role": "assistant", "content": [], "usage": {}}
        if not stream:
            return Raw(
                body=empty | end | {"content": [call if calls else {"type": "text", "text": "Noted."}]}
            )
        return named_events(
            {"type": "message_start", "message": empty},
            {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
            {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Noted."}},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": end, "usage": {"output_tokens": 2}},
            {"type": "message_stop"},
        )


@pytest.fixture
def model():
    with Model() as server:
        yield server


@pytest.fixture
def wrap(api, model):
    def wrap(kind, memory=Backstory, conversation="c"):
        plain = kind(base_url=model.url.removesuffix("/v1"), api_key="k")
        own = memory(api.bank, url=api.url, api_key=api.key)
        return with_memory(plain, own, conversation=conversation, max_delay=PATIENT)

    return wrap


@pytest.mark.parametrize("stream", [False, True])
def test_responses_get_the_context_as_instructions(api, model, wrap, stream):
    list(wrap(openai.OpenAI).responses.create(model="m", input=ALLERGY["content"], stream=stream))
    assert stored(api) == as_stored(ALLERGY, NOTED)
    wrap(openai.OpenAI, conversation="d").responses.create(model="m", instructions="Be brief.", input=[COOK])
    asked = model.requests[-1]
    assert asked["instructions"].startswith("Be brief.\n\n<backstory_context>") and asked["input"] == [COOK]
    assert "shellfish" in asked["instructions"]


@pytest.mark.parametrize("is_one_wrapper", [False, True])
def test_a_chat_that_the_provider_keeps_is_stored_whole(api, model, wrap, is_one_wrapper):
    first = wrap(openai.OpenAI)
    reply = first.responses.create(model="m", input=ALLERGY["content"])
    second, model.calls_a_tool = first if is_one_wrapper else wrap(openai.OpenAI), True
    reply = second.responses.create(model="m", input=COOK["content"], previous_response_id=reply.id)
    result = {"type": "function_call_output", "call_id": "c", "output": "leeks"}
    second.responses.create(model="m", input=[result], previous_response_id=reply.id)
    assert stored(api) == as_stored(ALLERGY, NOTED, COOK, NOTED)


def test_anthropics_client_gets_the_context_as_its_system_prompt(api, model, wrap):
    asked = {"model": "m", "max_tokens": 9}
    with wrap(anthropic.Anthropic).messages.stream(messages=[ALLERGY], **asked) as stream:
        assert stream.get_final_text() == "Noted."
    cached = {"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}
    claude, model.calls_a_tool = wrap(anthropic.Anthropic, conversation="d"), True
    call = claude.messages.create(messages=[COOK], system=[cached], **asked)
    kept, block = model.requests[-1]["system"]
    assert kept == cached and "shellfish" in block["text"]
    result = user([{"type": "tool_result", "tool_use_id": "c", "content": "leeks"}])
    claude.messages.create(messages=[COOK, assistant(call.content), result], **asked)
    assert stored(api) == as_stored(ALLERGY, NOTED, COOK, NOTED)


def test_both_work_with_async_clients(api, wrap):
    async def talk():
        async with wrap(anthropic.AsyncAnthropic, AsyncBackstory) as claude:
            await claude.messages.create(model="m", max_tokens=9, messages=[ALLERGY])
        async with wrap(openai.AsyncOpenAI, AsyncBackstory, "d") as gpt:
            return [one async for one in await gpt.responses.create(model="m", input=[COOK], stream=True)]

    assert len(asyncio.run(talk())) == 1 and stored(api) == as_stored(ALLERGY, NOTED, COOK, NOTED)
