import asyncio
import inspect
from datetime import UTC, datetime

import pytest

from backstory.models import ApiKey
from backstory_client import AsyncBackstory, Backstory, BackstoryError
from backstory_client.calls import Calls
from tests.support.receiver import Receiver
from tests.support.scripted import Raw
from tests.support.tables import tables_holding


@pytest.fixture
def memory(api, worker):
    with Backstory(api.bank, url=api.url, api_key=api.key) as client:
        yield client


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
    memory.configure(require_tags=True, owner_tag_prefix="user:")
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
        assert (asyncio.run(done) if kind is AsyncBackstory else done).warnings == []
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


def test_a_missing_id_or_a_mistyped_address_is_refused_and_tags_are_never_dropped():
    ana = Backstory("chats", tags=["user:ana"])
    assert ana.using(tags=["topic:tea"]).calls.tags == ["user:ana", "topic:tea"]
    for mistake in (lambda: ana.using(None), lambda: ana.using(""), lambda: Backstory("a", url="host:8888")):
        with pytest.raises(ValueError, match=r"id is|http://"):
            mistake()
