import json
import re
import subprocess
import sys
import threading
from pathlib import Path

import openai
import pytest

from backstory_client import Backstory, with_memory
from tests.support.chats import PATIENT, App, Chatbot, assistant, chunk, events, user
from tests.support.client import eventually, work
from tests.support.processes import environment
from tests.support.receiver import Receiver
from tests.support.scripted import Raw, completion

ROOT = Path(__file__).parents[2]
ALLERGY, COOK, NOTED = user("I'm allergic to shellfish."), user("What shall I cook?"), assistant("Noted.")
JSON = {"Content-Type": "application/json"}


@pytest.fixture
def model():
    with Chatbot() as server:
        yield server


@pytest.fixture(params=["sync", "async"])
def app(request, model):
    with App(model, is_async=request.param == "async") as app:
        yield app


@pytest.fixture
def chat(api, app):
    """A named conversation on the real server."""
    return app.remembering(api.bank, api.url, api.key, conversation="c")


def stored(api, query=""):
    work()
    return sorted(memory["text"] for memory in api.memories(query))


def as_stored(*messages):
    return sorted(f"{one['role']}: {one['content']}" for one in messages)


@pytest.mark.parametrize("stream", [False, True])
def test_each_call_gets_the_context_and_retains_only_what_is_new(api, app, chat, model, stream):
    assert chat.ask(ALLERGY, stream=stream) == "Noted." and model.prompt == [ALLERGY]
    model.says = "Welcome."
    chat.ask(ALLERGY, NOTED, user([{"type": "text", "text": "Thanks."}]), stream=stream)
    assert stored(api) == as_stored(ALLERGY, NOTED, user("Thanks."), assistant("Welcome."))
    app.remembering(api.bank, api.url, api.key).ask({"role": "system", "content": "Be brief."}, COOK)
    system, _ = model.prompt
    assert system["content"].startswith("Be brief.\n\n<backstory_context>") and "shellfish" in str(system)
    assert "create" not in vars(app.client.chat.completions)


def test_memory_outlives_with_options_and_a_stream_that_is_left_at_its_last_chunk(api, model):
    memory = Backstory(api.bank, url=api.url, api_key=api.key)
    plain = openai.OpenAI(base_url=model.url, api_key="k")
    client = with_memory(plain, memory, max_delay=PATIENT).with_options(timeout=20).copy(max_retries=7)
    stream = client.chat.completions.create(model="m", messages=[ALLERGY], stream=True)
    next(one for one in stream if one.choices[0].finish_reason)
    assert isinstance(stream, openai.Stream) and stored(api) == as_stored(ALLERGY, NOTED)
    client.chat.completions.parse(model="m", messages=[COOK])
    assert "shellfish" in str(model.prompt) and (client.timeout, client.max_retries) == (20, 7)
    assert "user: What shall I cook?" in stored(api) and api.get("documents")["total"] == 1


def test_wrapping_again_replaces_the_first_memory(api, chat, model):
    chat.ask(ALLERGY)
    work()
    chat.client = chat.client.with_options(timeout=20)
    ben = chat.remembering("ben", api.url, api.key)
    ben.ask(COOK)
    assert model.prompt == [COOK] and ben.client.timeout == 20
    assert (stored(api), stored(api.but(bank="ben"))) == (as_stored(ALLERGY, NOTED), as_stored(COOK, NOTED))


@pytest.mark.parametrize("partial", [[], [assistant("No")]])
def test_a_message_whose_answer_is_stopped_is_stored_once(api, chat, partial):
    chat.stop_early(ALLERGY)
    assert stored(api) == as_stored(ALLERGY)
    chat.ask(ALLERGY, *partial, COOK)
    assert stored(api) == as_stored(ALLERGY, COOK, NOTED)


def test_a_message_whose_call_fails_is_stored_once(api, chat, model):
    model.reply = Raw(400, {"error": {"message": "No."}})
    with pytest.raises(openai.BadRequestError):
        chat.ask(ALLERGY)
    model.reply = events(chunk("Half"), {"error": {"message": "Overloaded."}})
    with pytest.raises(openai.APIError, match="Overloaded"):
        chat.ask(ALLERGY, stream=True)
    assert stored(api) == as_stored(ALLERGY)


@pytest.mark.parametrize("history", [[], [user("Hello."), assistant("Good day.")]])
def test_only_the_last_version_of_a_regenerated_or_edited_turn_holds(api, app, model, history):
    def ask(*messages, says):  # with a new wrapper, as a web app has for each request
        model.says = says
        app.remembering(api.bank, api.url, api.key, conversation="c").ask(*messages)

    peanuts, walnuts = user("I'm allergic to peanuts."), user("I'm allergic to walnuts.")
    if history:
        ask(history[0], says="Good day.")
    for answer in ("First.", "Second.", "Third."):
        ask(*history, peanuts, says=answer)
    assert stored(api) == as_stored(*history, peanuts, assistant("Third."))
    ask(*history, walnuts, says="Noted.")
    assert stored(api) == as_stored(*history, walnuts, NOTED)
    assert "peanuts" not in api.context()["text"]


def test_chats_that_share_a_wrapper_with_no_name_are_not_edits_of_each_other(api, app):
    shared = app.remembering(api.bank, api.url, api.key)
    for message in (ALLERGY, ALLERGY, COOK):
        shared.ask(message)
    assert stored(api, "role=user") == as_stored(ALLERGY, COOK)


@pytest.mark.parametrize("rest", [" noted.", "Well noted."])
def test_a_prefill_is_the_start_of_the_answer(api, chat, model, rest):
    model.says = rest
    chat.ask(ALLERGY, assistant("Well"))
    assert stored(api) == as_stored(ALLERGY, assistant("Well noted."))


def test_a_turn_with_tool_calls_is_one_exchange(api, chat, model):
    calls = [{"id": "1", "type": "function", "function": {"name": "fridge", "arguments": "{}"}}]
    model.reply = Raw(body={"choices": [{"message": assistant("Let me look.") | {"tool_calls": calls}}]})
    called = chat.run(chat.completions.create(model="m", messages=[COOK])).choices[0].message
    model.says = "An omelette."
    chat.ask(COOK, called, {"role": "tool", "tool_call_id": "1", "content": "eggs"})
    assert stored(api) == as_stored(COOK, assistant("Let me look.\n\nAn omelette."))


def test_a_picture_with_no_words_is_not_a_regeneration(api, chat, model):
    chat.ask(ALLERGY)
    model.says = "A heron."
    chat.ask(ALLERGY, NOTED, user([{"type": "image_url", "image_url": {"url": "data:image/png;base64,"}}]))
    assert stored(api) == as_stored(ALLERGY, NOTED, assistant("A heron."))


@pytest.mark.parametrize("stream", [False, True])
def test_raw_and_streaming_responses_remember(api, app, model, stream):
    asked = {"model": "m", "stream": stream}

    def raw(client, messages):
        reply = app.run(client.with_raw_response.chat.completions.create(messages=messages, **asked))
        return app.text_of(reply.parse())

    def parsed(client, messages):
        with app.inside(
            client.chat.completions.with_streaming_response.create(messages=messages, **asked)
        ) as reply:
            return app.text_of(app.run(reply.parse()))

    def by_lines(client, messages):
        with app.inside(
            client.chat.completions.with_streaming_response.create(messages=messages, **asked)
        ) as reply:
            return "".join(re.findall(r'"content": "(.*?)"', "".join(app.each(reply.iter_lines()))))

    def helper(client, messages):
        with app.inside(client.chat.completions.stream(model="m", messages=messages)) as reply:
            return app.run(reply.get_final_completion()).choices[0].message.content

    for read in (raw, parsed, by_lines, helper):
        assert read(app.remembering(read.__name__, api.url, api.key).client, [ALLERGY]) == "Noted."
        assert stored(api.but(bank=read.__name__)) == as_stored(ALLERGY, NOTED)


@pytest.mark.parametrize("stream", [False, True])
def test_a_reply_in_parts_is_stored_without_its_reasoning(api, chat, model, stream):
    parts = [
        {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]},
        {"type": "text", "text": "No"},
    ]
    model.reply = (
        events(chunk(parts), chunk("ted.", "stop"))
        if stream
        else completion([*parts, {"type": "text", "text": "ted."}])
    )
    reply = chat.run(chat.completions.create(model="m", messages=[ALLERGY], stream=stream))
    assert (list(chat.each(reply)) if stream else reply.choices) and stored(api) == as_stored(ALLERGY, NOTED)


@pytest.mark.parametrize(
    "body", [{}, {"choices": None}, {"choices": [{}]}, {"choices": [{"message": {"content": 7}}]}]
)
def test_a_reply_that_cannot_be_read_is_still_returned(api, chat, model, body):
    model.reply = Raw(body=body | {"id": "paid"})
    assert chat.run(chat.completions.create(model="m", messages=[ALLERGY])).id == "paid"
    assert stored(api) == as_stored(ALLERGY)


def test_text_that_the_server_would_refuse_is_mended(api, chat, model, caplog):
    model.says = "Noted\0."
    assert chat.ask(user("A NUL \0 and half an emoji \ud83d.")) == "Noted\0."
    assert model.prompt == [user("A NUL \0 and half an emoji \ufffd.")]
    assert stored(api) == as_stored(user("A NUL \ufffd and half an emoji \ufffd."), assistant("Noted\ufffd."))
    assert "backstory_client" not in [record.name for record in caplog.records]


def test_a_huge_paste_gets_the_context_and_is_accepted_whole(api, app, chat, model, caplog):
    api.retain({"content": [ALLERGY]})
    paste = user("All work and no play. " * 50_000)
    chat.ask(paste)
    assert "shellfish" in model.prompt[0]["content"] and model.prompt[1] == paste
    assert "backstory_client" not in [record.name for record in caplog.records]
    api.call("DELETE", "")  # rather than embed it


def test_a_blocked_secret_costs_only_its_own_exchange(api, chat, caplog):
    api.configure(memory_defense={"enabled": True, "rules": [{"on": "sensitive_data", "action": "block"}]})
    secret = user("My password is Tr0ub4dor&3xyz")
    assert chat.ask(secret) == "Noted."
    assert "may not have been stored" in caplog.text and "Tr0ub4dor" not in caplog.text
    chat.ask(secret, NOTED, COOK)
    assert stored(api) == as_stored(COOK, NOTED)


@pytest.mark.parametrize("role", ["system", "developer"])
def test_parts_and_generators_reach_the_model_with_one_system_message(api, chat, model, role):
    api.retain({"content": [ALLERGY]})
    brief, cook = ({"type": "text", "text": text} for text in ("Be brief.", COOK["content"]))
    messages = [{"role": role, "content": iter([brief])}, user(part for part in [cook])]
    chat.run(chat.completions.create(model="m", messages=iter(messages)))
    system, asked = model.prompt
    assert system["content"][0] == brief and "shellfish" in system["content"][1]["text"]
    assert asked == user([cook]) and "user: What shall I cook?" in stored(api)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    "reply", [(503, b"", {}), (401, {"detail": "No"}, JSON), (200, b"{", JSON), (200, {}, JSON)]
)
def test_the_chat_goes_on_whatever_the_server_answers(app, reply, stream, caplog):
    with Receiver(lambda call: reply) as broken:
        assert app.remembering("a", broken.url, retries=0).ask(ALLERGY, stream=stream) == "Noted."
    assert "goes without memory" in caplog.text and "may not have been stored" in caplog.text


@pytest.mark.parametrize("stream", [False, True])
def test_a_server_that_hangs_holds_up_no_turn_and_gets_the_writes_in_order(app, stream):
    released = threading.Event()

    def hang(call):
        released.wait()
        return 200, {"operation_id": "1"}, JSON

    def written():
        return [event["items"][0]["content"] for event in server.events if "items" in event]

    with Receiver(hang) as server:
        for message in (ALLERGY, COOK):
            chat = app.remembering("a", server.url, conversation="c", max_delay=0.2)
            assert chat.ask(message, stream=stream) == "Noted."
            app.run(chat.memory.close())
        assert eventually(written) == [[ALLERGY]]
        released.set()
        eventually(lambda: len(written()) == 4)
    assert written() == [[ALLERGY], [ALLERGY, NOTED], [COOK], [COOK, NOTED]]


def test_a_program_ends_although_the_server_hangs(model):
    program = f"""if True:
        import openai, sys
        from backstory_client import Backstory, with_memory
        plain = openai.OpenAI(base_url="{model.url}", api_key="k")
        client = with_memory(plain, Backstory("a", url=sys.argv[1]))
        client.chat.completions.create(model="m", messages=[{json.dumps(ALLERGY)}])
    """
    released = threading.Event()
    with Receiver(lambda call: (released.wait() and 503, b"", {})) as server:
        ran = subprocess.run([sys.executable, "-c", program, server.url], text=True, capture_output=True)
        released.set()
    assert ran.returncode == 0 and "calls to Backstory unanswered" in ran.stderr


@pytest.mark.parametrize("page", ["README.md", "docs/quickstart.md", "docs/many-users.md"])
def test_the_code_in_the_docs_runs(api, worker, model, page, tmp_path):
    variables = environment({"url": api.url}) | {
        "OPENAI_BASE_URL": model.url,
        "OPENAI_API_KEY": "k",
        "OPENAI_MODEL": "m",
    }
    examples = re.findall(
        r"```python\n(.*?)```(?:\s+It prints[^:]*:\s+```\n(.*?)```)?", (ROOT / page).read_text(), re.S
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
