import asyncio
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from openai import AsyncOpenAI, OpenAI

from backstory_client import AsyncBackstory, Backstory, BackstoryError, with_memory
from tests.support.client import work
from tests.support.processes import environment
from tests.support.receiver import Receiver
from tests.support.scripted import Raw, Scripted, completion

ROOT = Path(__file__).parents[2]
ALLERGY = {"role": "user", "content": "I'm allergic to shellfish."}


class Chatbot(Scripted):
    def respond(self, request):
        if not request.get("stream"):
            return completion("Noted.")
        chunks = [{"choices": [{"index": 0, "delta": {"content": part}}]} for part in ("No", "ted.")]
        chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]})
        events = [*map(json.dumps, [*chunks, {"choices": []}]), "[DONE]"]
        return Raw(
            body=(f"data: {event}\n\n" for event in events), headers={"Content-Type": "text/event-stream"}
        )


@pytest.fixture
def model():
    with Chatbot() as server:
        yield server


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("is_async", [False, True])
def test_each_call_gets_the_context_and_retains_only_what_is_new(api, model, is_async, stream):
    def ask(*messages):
        given = {"model": "m", "messages": messages, "stream": stream}
        kinds = (AsyncOpenAI, AsyncBackstory) if is_async else (OpenAI, Backstory)
        plain, memory = (
            kinds[0](base_url=model.url, api_key="k"),
            kinds[1](api.bank, url=api.url, api_key=api.key),
        )
        reply = with_memory(plain, memory, conversation="c").chat.completions.create(**given)
        assert "create" not in vars(plain.chat.completions)
        asyncio.run(consume(reply)) if is_async else list(reply)
        work()
        return model.requests[-1]["messages"]

    async def consume(reply):
        reply = await reply
        return [chunk async for chunk in reply] if stream else reply

    assert ask(ALLERGY) == [ALLERGY]
    ask(
        ALLERGY,
        {"role": "assistant", "content": "Noted."},
        {"role": "user", "content": [{"type": "text", "text": "Thanks."}]},
    )
    system, _ = ask(
        {"role": "system", "content": "Be brief."}, {"role": "user", "content": "What shall I cook?"}
    )
    assert (
        system["content"].startswith("Be brief.\n\n<backstory_context>") and "shellfish" in system["content"]
    )
    said = [memory["text"] for memory in api.memories() if memory["role"] == "user"]
    assert said == [f"user: {text}" for text in (ALLERGY["content"], "Thanks.", "What shall I cook?")]
    assert "assistant: Noted." in [memory["text"] for memory in api.memories()]


def test_memory_outlives_with_options_and_a_stream_that_is_left_at_its_last_chunk(api, model):
    memory = Backstory(api.bank, url=api.url, api_key=api.key)
    client = with_memory(OpenAI(base_url=model.url, api_key="k"), memory).with_options(timeout=20)
    for chunk in client.chat.completions.create(model="m", messages=[ALLERGY], stream=True):
        if chunk.choices[0].finish_reason:
            break
    work()
    client.chat.completions.parse(model="m", messages=[{"role": "user", "content": "What shall I cook?"}])
    work()
    assert "shellfish" in str(model.requests[-1]) and client.timeout == 20
    assert len(api.memories()) == 4 and api.get("documents")["total"] == 1


def test_the_chat_goes_on_while_the_server_is_down_but_a_wrong_key_raises(api, model):
    def ask(**options):
        client = with_memory(OpenAI(base_url=model.url, api_key="k"), Backstory("a", retries=0, **options))
        return client.chat.completions.create(model="m", messages=[ALLERGY]).choices[0].message.content

    with Receiver(lambda call: (503, b"", {})) as down:
        assert ask(url=down.url) == "Noted."
    with pytest.raises(BackstoryError, match="key"):
        ask(url=api.url, api_key="wrong")


@pytest.mark.parametrize("page", ["README.md", "docs/quickstart.md", "docs/many-users.md"])
def test_the_code_in_the_docs_runs(api, worker, model, page, tmp_path):
    variables = environment({"url": api.url}) | {
        "OPENAI_BASE_URL": model.url,
        "OPENAI_API_KEY": "k",
        "OPENAI_MODEL": "m",
    }
    examples = re.findall(
        r"```python\n(.*?)```(?:\s+It prints:\s+```\n(.*?)```)?", (ROOT / page).read_text(), re.S
    )
    assert examples
    for code, shown in examples:
        command = [sys.executable, "-c", code]
        ran = subprocess.run(
            command, input="What shall I cook?\n", env=variables, cwd=tmp_path, text=True, capture_output=True
        )
        assert ran.returncode == 0, ran.stderr
        assert not shown or undated(ran.stdout) == undated(shown)
    assert ("allergic to shellfish" in str(model.requests)) == ("quickstart" in page)


def undated(text):
    return re.sub(r"\d{4}-\d\d-\d\d", "", text)
