import asyncio
import inspect
import threading
from datetime import UTC, datetime

import pytest

from backstory.models import ApiKey
from backstory_client import AsyncBackstory, Backstory, BackstoryError
from backstory_client.calls import Calls
from tests.support.client import eventually
from tests.support.receiver import Receiver
from tests.support.scripted import Raw
from tests.support.tables import tables_holding


@pytest.fixture
def memory(api, worker):
    with Backstory(api.bank, url=api.url, api_key=api.key) as client:
        yield client


def finished(result):
    return asyncio.run(result) if inspect.iscoroutine(result) else result


def texts(memories):
    return [one.text for one in memories]


def test_a_users_memory_from_the_first_turn_to_being_forgotten(memory):
    assert (memory.context("Hello").text, memory.recall("anything").results) == ("", [])
    said = [
        {"role": "user", "content": "I'm allergic to shellfish."},
        {"role": "assistant", "content": "Noted."},
    ]
    assert memory.retain(said, timestamp=datetime(2026, 3, 1, tzinfo=UTC), document_id="a/..").warnings == []
    memory.retain("Zebulon's locker code is 4711.", metadata={"source": "notes"})
    assert "shellfish" in memory.context([{"role": "user", "content": "What shall I cook?"}]).text
    [found] = memory.recall("locker", metadata={"source": "notes"}).results
    assert found.scores.final > 0 and memory.recall("food", role="user").results[0].mentioned_at.month == 3

    assert memory.pin(found.id).pinned and "4711" in memory.context().text
    assert texts(memory.memories(pinned=True)) == [found.text]
    assert memory.forget(memory.preview_forget("locker code").memory_ids) == 1
    assert tables_holding("Zebulon") == set()
    assert memory.delete_document("a/..") == 2 and memory.memories() == []


def test_tags_keep_users_apart_in_every_call(memory, mind):
    ana, ben = (memory.using(tags=[f"user:{name}"]) for name in ("ana", "ben"))
    ana.retain("Ana lives in Porto.", document_id="d")
    ben.retain("Ben lives in Ghent.", document_id="d")
    asked = "Where does Ana live?"
    assert "Porto" not in str([ben.recall(asked), ben.context(asked), ben.memories(), ben.reflect(asked)])
    assert ben.forget([ana.memories()[-1].id]) == 0
    assert ben.forget_everything() and "Ana lives in Porto." in texts(ana.memories())


def test_the_async_client_does_the_same(api, worker):
    async def journey():
        async with AsyncBackstory(api.bank, url=api.url, api_key=api.key) as memory:
            assert (await memory.recall("heron")).results == []
            await asyncio.gather(memory.retain("One heron."), memory.using("other").retain("Two otters."))
            return texts((await memory.recall("heron")).results)

    assert asyncio.run(journey()) == ["One heron."]
    names = [name for name, _ in inspect.getmembers(Calls, inspect.isgeneratorfunction)]
    assert all(
        inspect.iscoroutinefunction(getattr(AsyncBackstory, name)) and getattr(Backstory, name)
        for name in names
    )


@pytest.mark.parametrize("kind", [Backstory, AsyncBackstory])
def test_a_retain_whose_reply_is_lost_is_sent_again_and_stored_once(api, worker, kind):
    def lose_the_first_two(call):
        reply = api.send(call.method, call.path, call.body or None)
        return (
            (502, b"", {}) if len(proxy.calls) <= 2 else (reply.status, reply.data, {"Content-Type": "json"})
        )

    with Receiver(lose_the_first_two) as proxy:
        done = kind(api.bank, url=proxy.url).retain("One heron.", document_id="d", update_mode="append")
        assert finished(done).warnings == []
    assert [memory["text"] for memory in api.memories()] == ["One heron."]


def test_an_error_names_its_cause(api, memory):
    with Receiver(lambda call: (200, b"<html>", {})) as other:
        failing = {
            "key is unknown": lambda: Backstory("a", url=api.url, api_key="wrong").recall("a"),
            "read-only": lambda: Backstory(
                "a", url=api.url, api_key=ApiKey.issue("r", read_only=True)
            ).retain("a"),
            "items.0.content": lambda: memory.retain(" "),
            "no such setting: chunk": lambda: memory.configure(chunk=1),
            "not as Backstory does": lambda: Backstory("a", url=other.url).recall("a"),
        }
        for cause, call in failing.items():
            with pytest.raises(BackstoryError, match=cause):
                call()
    with pytest.raises(BackstoryError, match="did not answer at"):
        Backstory("a", url=other.url, retries=0).context()


def test_a_retain_does_not_wait_out_an_llm_that_is_down(memory, llm):
    llm.script = lambda data: Raw(429, headers={"Retry-After": "900"})
    assert "429" in memory.retain("One heron.").warnings[0] and texts(memory.memories()) == ["One heron."]


def test_a_user_who_never_wrote_has_nothing_to_list_or_forget(api):
    new = Backstory("default", url=f"{api.url}/v1/", api_key=f"{api.key}\n").using(42)
    assert (new.bank, new.memories(), new.preview_forget("tea").memories) == ("42", [], [])
    assert new.forget([]) == new.forget_everything() == 0


def test_a_missing_id_or_a_mistyped_address_is_refused():
    ana = Backstory("chats", url="http://unused.invalid")
    for mistake in (
        lambda: ana.using(None),
        lambda: ana.using(""),
        lambda: ana.delete_document(""),
        lambda: Backstory("a", url="host:8888"),
    ):
        with pytest.raises(ValueError, match=r"id is|http://"):
            mistake()


def test_a_calls_tags_only_narrow_the_scope(memory):
    ana, ben = (memory.using(tags=[f"user:{name}"]) for name in ("ana", "ben"))
    ana.retain("Ana has diabetes.", tags=["topic:health"])
    ana.retain("Ana is writing about diabetes.", tags=None)
    assert texts(ana.recall("diabetes", tags=["topic:health"]).results) == ["Ana has diabetes."]
    for tags in (["topic:health"], None, []):
        assert ben.recall("diabetes", tags=tags).results == []
        assert ben.context("diabetes", tags=tags).text == ""
        assert ben.preview_forget("diabetes", tags=tags).memories == []
    with pytest.raises(ValueError, match="cannot write for user:ben"):
        ana.retain("Ana has a secret.", tags=["user:ben"])
    assert ana.forget_everything() == 2 and memory.memories() == []


@pytest.mark.parametrize("tags", [[None], [""], [" "], ["user:"], ["user:ana", 7], "user:ana", b"ana", 0])
def test_a_missing_tag_is_refused(tags):
    with Receiver() as server:
        memory = Backstory("chats", url=server.url)
        for mistake in (
            lambda: Backstory("chats", tags=tags),
            lambda: memory.using(tags=tags),
            lambda: memory.using(tags=None),
            lambda: memory.recall("tea", tags=tags),
            lambda: memory.retain("Tea.", tags=tags),
        ):
            with pytest.raises((ValueError, TypeError), match="tag"):
                mistake()
    assert server.calls == []


@pytest.mark.parametrize("kind", [Backstory, AsyncBackstory])
@pytest.mark.parametrize("method", ["retain", "context", "recall", "reflect", "preview_forget"])
def test_an_unknown_keyword_is_an_error(kind, method):
    with Receiver() as server:
        call = getattr(kind("chats", url=server.url), method)
        for keyword in ("expires", "tags_match", "tag_groups", "document"):
            with pytest.raises(TypeError, match=f"'{keyword}'"):
                finished(call("tea", **{keyword: "any"}))
        with pytest.raises(TypeError, match="Did you mean 'metadata'"):
            finished(call("tea", metdata={}))
        with pytest.raises(TypeError):
            finished(call("tea", min_scores={"finl": 0.5}))
    assert server.calls == []


@pytest.mark.parametrize("kind", [Backstory, AsyncBackstory])
@pytest.mark.parametrize(("status", "sent"), [(None, 1), (502, 1), (503, 1), (504, 1), (429, 2)])
def test_a_reflect_that_may_have_been_billed_is_not_sent_again(kind, status, sent):
    released = threading.Event()

    def answer(call):
        if not status:
            released.wait()
        return status or 200, b"", {}

    with Receiver(answer) as server:
        with pytest.raises(BackstoryError):
            finished(kind("a", url=server.url, retries=1, timeout=60 if status else 0.5).reflect("Why?"))
        released.set()
        assert eventually(lambda: len(server.calls)) == sent


def test_a_bank_is_deleted_but_not_by_a_client_with_tags(api, memory):
    memory.retain("One heron.")
    with pytest.raises(ValueError, match="forget_everything"):
        memory.using(tags=["user:ana"]).delete_bank()
    assert api.bank in str(api.get("/v1/default/banks"))
    assert memory.delete_bank() == 1 and memory.delete_bank() == 0
    assert api.bank not in str(api.get("/v1/default/banks"))


def test_owners_have_their_own_document_and_operation_ids(memory):
    users = {name: memory.using(tags=[f"user:{name}"]) for name in ("ana", "ben")}
    for name, user in users.items():
        user.retain(f"This is {name}.", document_id="chat-1", operation_id="message-1")
    assert users["ana"].delete_document("chat-1") == 1
    assert texts(users["ben"].memories()) == ["This is ben."]


def test_a_retain_says_what_it_removed_and_redacted(memory):
    assert memory.retain("One heron.", document_id="d").memories_removed == 0
    retained = memory.retain(f"My token is ghp_{'a1B2c3' * 6}.", document_id="d")
    assert (retained.memories_removed, retained.redacted) == (1, ["github_token"])


def test_cases_are_checked_within_the_clients_scope(api):
    everybody = Backstory(api.bank, url=api.url, api_key=api.key)
    ana, ben = (everybody.using(tags=[f"user:{name}"]) for name in ("ana", "ben"))
    ana.retain([{"role": "user", "content": "I'm allergic to shellfish."}])
    case = {"name": "diet", "query": "Dinner?", "must_contain": ["Shellfish"]}
    assert ana.check([case]).passed
    assert [(one.name, one.detail) for one in ben.check([case]).results] == [("diet", "lacks “Shellfish”")]
    with pytest.raises(BackstoryError, match="must_have"):
        ana.check([{"query": "Dinner?", "must_have": ["x"]}])
    with pytest.raises(BackstoryError, match="no saved checks"):
        everybody.check()
