import json
from urllib.parse import quote

import pytest

from memory import limits
from memory.models import Bank

GOOD = {"content": "A good item."}


def refused(reply):
    assert reply.status == 422, reply.text
    problem = reply.json["detail"][0]
    assert problem["msg"] and problem["type"]
    return problem["loc"]


def nested(depth):
    return {"not": nested(depth - 1)} if depth else {"tags": ["a"]}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("content", ""),
        ("content", " \n"),
        ("content", None),
        ("content", "a\x00b"),
        ("content", "a\ud800b"),
        ("content", [{"type": "image"}]),
        ("context", "\x00"),
        ("document_id", "x" * 5000),
        ("document_id", "\udfff"),
        ("tags", "one"),
        ("tags", ["x" * (limits.TAG + 1)]),
        ("tags", ["x"] * (limits.TAGS + 1)),
        ("tags", ["\x00"]),
        ("metadata", {"k": {"nested": 1}}),
        ("metadata", {"\x00": "v"}),
        ("metadata", {"\ud800": "v"}),
        ("metadata", {"k": "v" * limits.METADATA}),
        ("entities", [{"text": " "}]),
        ("entities", ["Ana"]),
        ("timestamp", "03/04/2026"),
        ("timestamp", "0001-01-01T00:00:00+14:00"),
        ("timestamp", "2026-01-01T00:00:00+23:00"),
        ("update_mode", "merge"),
        ("observation_scopes", {"a": 1}),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_field_is_named_and_the_batch_stores_nothing(api, field, value):
    assert refused(api.send("POST", "memories", {"items": [GOOD, GOOD | {field: value}]}))[:4] == [
        "body",
        "items",
        1,
        field,
    ]
    assert not Bank.objects.exists()


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"null",
        b"\xff\xfe\x00",
        b'{"items": NaN}',
        b"[" * 100_000,
        {"items": []},
        {"items": [GOOD] * (limits.ITEMS + 1)},
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_body_is_refused(api, body):
    assert refused(api.send("POST", "memories", body))[0] == "body"


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("query", ""),
        ("query", "\x00"),
        ("query", "x" * (limits.QUERY + 1)),
        ("types", ["opinionated"]),
        ("budget", "huge"),
        ("max_tokens", -1),
        ("limit", 10**30),
        ("query_timestamp", "soon"),
        ("temporal_window", {"start": "2026-02-01", "end": "2026-01-01"}),
        ("min_scores", {"final": "high"}),
        ("tags_match", "some"),
        ("tag_groups", [nested(limits.TAG_GROUP_DEPTH)]),
        ("tag_groups", [{"tags": ["a"]}] * (limits.TAG_GROUP_LEAVES + 1)),
        ("tag_groups", [{"or": []}]),
        ("tag_groups", [{"tags": [1]}]),
        ("tag_groups", {"tags": ["a"]}),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_recall_field_is_named(api, field, value):
    api.configure()
    assert refused(api.send("POST", "memories/recall", {"query": "q", field: value}))[:2] == ["body", field]


def test_tags_with_tag_groups_is_refused(api):
    api.configure()
    assert refused(
        api.send("POST", "memories/recall", {"query": "q", "tags": ["a"], "tag_groups": [nested(0)]})
    )


@pytest.mark.parametrize(
    "query",
    [
        "limit=-1",
        "offset=x",
        "type=odd",
        "q=%00",
        "entity_id=7",
        "start_date=soon",
        "tag_groups=%7B",
        "tags_match=odd",
    ],
)
def test_a_bad_parameter_is_named(api, query):
    api.configure()
    assert refused(api.send("GET", f"memories/list?{query}"))[:2] == ["query", query.partition("=")[0]]


@pytest.mark.parametrize("part", ["%00", "%ED%A0%80", "%FF", "x" * 5000], ids=lambda value: value[:9])
def test_a_bad_id_in_the_path_is_named(api, part):
    assert refused(api.send("GET", f"documents/{part}")) == ["path", "document_id"]
    assert refused(api.send("PUT", f"/v1/default/banks/{part}", {})) == ["path", "bank_id"]


@pytest.mark.parametrize(
    "name",
    ["notes/2026/plan.md", "a/chunks", "50% ?#&+ ~5F_x", "笔记/🙂", "a%2Fb", " a\nb ", "<|endoftext|>"],
)
def test_ids_with_any_punctuation_or_script_are_stored_and_fetched(api, name):
    api = api.but(bank=name)
    api.retain(
        f"Text with {name} and <|endoftext|>", {"content": "Other.", "document_id": "a"}, document_id=name
    )
    path = f"documents/{quote(name, safe='')}"
    assert (api.get(path)["id"], api.get(path)["bank_id"]) == (name, name)
    [chunk] = api.get(f"{path}/chunks")["items"]
    assert api.get(f"/v1/default/chunks/{quote(chunk['chunk_id'], safe='')}") == chunk
    assert api.call("DELETE", path)["document_id"] == name
    assert [document["id"] for document in api.get("documents")["items"]] == ["a"]


def test_a_body_over_the_limit_is_refused_before_it_is_sent(api):
    reply = api.send("POST", "memories", b"", {"Content-Length": str(limits.BODY_BYTES + 1)})
    assert reply.status == 413 and "64 MiB" in reply.text


def test_a_body_of_unstated_length_is_limited_too(api):
    assert api.send("POST", "memories/recall", iter([b" " * (limits.SMALL_BODY_BYTES + 1)])).status == 413


def test_a_body_past_djangos_own_limit_is_taken(api):
    assert api.retain_later("word " * 600_000)


def test_a_bad_setting_is_named_and_changes_nothing(api):
    reply = api.send("PATCH", "config", {"updates": {"retain_mission": "x", "retain_chunk_size": 1}})
    assert refused(reply) == ["body", "updates", "retain_chunk_size"]
    assert not Bank.objects.exists()


def test_unknown_fields_are_ignored_and_named(api):
    body = {"items": [GOOD | {"colour": "red"}], "x\r\ny": 1}
    assert (
        api.send("POST", "memories?verbose=1", body).headers["X-Ignored-Params"]
        == "items.colour, x%0D%0Ay, verbose"
    )
    assert api.send("PATCH", "config", {"updates": {"warp": 9}}).headers["X-Ignored-Params"] == "warp"
    assert "X-Ignored-Params" not in api.send("GET", "memories/list?limit=1&tags=a").headers


def test_missing_things_are_404_with_a_detail(api):
    assert api.send("POST", "memories/recall", {"query": "q"}).json == {
        "detail": f"Bank '{api.bank}' not found"
    }
    assert api.call("DELETE", "")["deleted_count"] == 0
    api.configure()
    for path in (
        "memories/7",
        "entities/7",
        "documents/7",
        "documents/7/chunks",
        "/v1/default/chunks/7",
        "/nowhere",
    ):
        reply = api.send("GET", path)
        assert reply.status == 404 and json.loads(reply.text)["detail"], path
