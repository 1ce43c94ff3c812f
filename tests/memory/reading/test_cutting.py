"""A passage makes sense alone: whole blocks, its headings, and no speaker that the text did not have."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.reading import first_release
from memory.reading.chunking import digest
from memory.reading.content import read_content
from memory.reading.cutting.blocks import open_fence
from memory.reading.messages import Hints
from memory.reading.overlap import WORD, with_old_passages
from memory.reading.rewriting import without, written
from tests.support.texts import sentences

URL = "https://example.org/a/" + "b-c.d?e=f,g&" * 40
CODE = "```python\ntry:\n    # one\n\n    go()\nfinally:\n    stop()\n```"


def passages(content, name=""):
    return read_content(content, Hints(name)).passages


def as_message(text):
    return json.dumps([{"role": "assistant", "content": text}])


def block(kind, number):
    said = [f"Mark{number}x{n} {one}" for n, one in enumerate(sentences(12))]
    return {
        "heading": f"{'#' * (number % 3 + 1)} Title{number}",
        "rule": "***",
        "short": said[0],
        "long": " ".join(said),
        "chinese": f"第{number}段写的是蜜蜂。" * 30,
        "list": f"- {said[0]}\n- {said[1]}\n  - {said[2]}",
        "code": CODE.replace("go", f"go{number}"),
        "table": f"| Who{number} | Age |\n|---|---|\n| Ana{number} | 3 |\n| Ben{number} | 4 |",
        "url": f"See {URL}{number} for more.",
    }[kind]


KINDS = ["heading", "rule", "short", "long", "chinese", "list", "code", "table", "url"]
documents = st.lists(st.sampled_from(KINDS), max_size=25).map(
    lambda kinds: [block(kind, number) for number, kind in enumerate([*kinds, "long"])]
)


@given(documents, st.booleans())
def test_passages_and_their_markup_cover_the_text_exactly(blocks, is_message):
    text = "\n\n".join(blocks)
    found = passages(as_message(text) if is_message else text)
    covered, headers = "", set()
    for one in found:
        covered += "".join(markup.text for markup in one.markup)
        covered += one.body.removeprefix(one.table_header if one.table_header in headers else "")
        headers.add(one.table_header)
        assert not open_fence(one.text) and one.speaker == ("assistant" if is_message else "")
    assert "".join(covered.split()) == "".join(text.split())
    for whole in (one for one in blocks if one.startswith(("```", "See"))):
        assert any(whole.removeprefix("See ").removesuffix(" for more.") in one.body for one in found)


@given(documents, st.integers(0, 25))
def test_an_edit_changes_only_the_passages_near_it(blocks, place):
    edited = [*blocks[:place], "A new paragraph was put here later.", *blocks[place:]]
    before, after = ({one.text for one in passages("\n\n".join(each))} for each in (blocks, edited))
    assert 1 <= len(after - before) <= 3 and len(before - after) <= 2


@given(documents, st.booleans(), st.integers(0, 10**6))
def test_a_text_written_again_without_a_passage_keeps_the_others_and_their_headings(blocks, is_message, seed):
    text = "\n\n".join(blocks)
    reading = read_content(as_message(text) if is_message else text)
    kept = without(reading.passages, {random.Random(seed).randrange(len(reading.passages))})
    again = passages(written(kept, reading.is_plain))

    def marks(found):
        return {word: one.heading for one in found for word in WORD.findall(one.body) if "Mark" in word}

    assert marks(again).keys() == marks(kept).keys()
    assert is_message or marks(again) == marks(kept)


@given(documents, st.booleans(), st.integers(0, 10**6))
def test_a_first_release_passage_can_be_given_its_edges_back(blocks, is_message, seed):
    content = as_message("\n\n".join(blocks)) if is_message else "\n\n".join(blocks)
    old, new = first_release.passages_in(content), passages(content)
    wanted = random.Random(seed).randrange(len(old))
    restored = with_old_passages(old, new, [wanted])

    def marks(found):
        return sorted(word for one in found for word in WORD.findall(one.body) if word.startswith("Mark"))

    assert old[wanted].text in [one.text for one in restored] and marks(restored) == marks(new)


def test_the_first_releases_cutting_never_changes():
    text = "\n\n".join(block(kind, number) for number, kind in enumerate(KINDS * 2))
    tool = {"role": "user", "name": "Ana", "content": [{"type": "tool_result", "content": "a\nb"}], "mood": 1}
    samples = [text, as_message(text), f"Ana: Hi.\nNote: no\nBen: {text}\n李雷：好。", json.dumps([tool])]
    cut = [one.text for sample in samples for one in first_release.passages_in(sample)]
    assert digest(json.dumps(cut))[:16] == "38a25070a9b958e8"


def test_a_passage_knows_its_headings_and_a_row_its_columns():
    text = "Trip\n====\n## [Packing](#p)\n### Clothes\nWool.\n\n---\n"
    text += "## Travel\nCosts:\n\n|a|b|\n|-|-|\n|1|2|\n|3|4|"
    assert [(one.heading, one.text) for one in passages(text)] == [
        ("Trip > Packing > Clothes", "Wool."),
        ("Trip > Travel > Costs", "|a|b|\n|-|-|\n|1|2|"),
        ("Trip > Travel > Costs", "|a|b|\n|-|-|\n|3|4|"),
    ]


@pytest.mark.parametrize("text", ["# Title\n\n## Other", "---", "```\n```"])
def test_a_bare_heading_rule_or_fence_is_no_passage(text):
    assert passages(text) == []


def test_a_huge_block_is_cut_at_lines_into_parts_with_their_own_fences():
    code = [f"total_{n} = price[{n}] * 2" for n in range(900)]
    found = passages(as_message("```py\n" + "\n".join(code)))
    assert all(one.text.startswith("assistant:\n```py\n") and one.text.endswith("\n```") for one in found)
    assert len(found) > 3 and [line for one in found for line in one.body.split("\n")[1:-1]] == code


@pytest.mark.parametrize(
    "text",
    [
        "For example: take the bus.",
        "name: web\nimage: nginx\nport: 80",
        "user: root\npassword: none\nhost: db1",
        "services:\n  web:\n    image: nginx\n  db:\n    image: postgres",
        "try:\n    go()\nexcept OSError:\n    pass\nfinally:\n    stop()",
        "Name: Ana\nCity: Ghent\nColour: red",
        f"Before:\n\n{CODE}\n\nAfter:\n\n{CODE}",
        "# Install\n\nIt is easy.\n\nDebian: use apt.\n\nThen run it.\n\nIt starts.",
        "Chats look so.\n\n```\nUser: Hi.\nAssistant: Hello.\n```",
        "例如：坐公交车。",
    ],
)
def test_code_forms_and_phrases_have_no_speaker(text):
    assert {one.speaker for one in passages(text)} == {""}


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Rose: pizza", ["Rose"]),
        ("ana: I moved.", ["ana"]),
        ("Ana: one\nAna: two\nAna: three", ["Ana"] * 3),
        ("Doctor: Any pain?\nPatient: A little.", ["Doctor", "Patient"]),
        ("Ana van Dijk: hi\nSpeaker 2: hello", ["Ana van Dijk", "Speaker 2"]),
        (f"User: Fix it.\nAssistant: {CODE}\nUser: Thanks.", ["User", "Assistant", "User"]),
        ("User:\nHi.\n\nAssistant:\nHello.", ["User", "Assistant"]),
        ("李雷：我对花生过敏。\n韩梅梅：知道了。", ["李雷", "韩梅梅"]),
    ],
)
def test_turns_are_still_turns(text, speakers):
    assert [one.speaker for one in passages(text)] == speakers


def test_a_source_file_is_cut_at_its_definitions():
    method = (
        "    def pay_{0}(self):\n        total = 0\n\n        return total + self.price * self.count_{0}\n"
    )
    function = (
        '# Ships it.\n@task\ndef ship(order):\n    note = """\nTo whom:\n\nit concerns\n"""\n    return note'
    )
    source = f"import os\n\n\n{function}\n\n\nclass Cart:\n" + "\n".join(map(method.format, range(20)))
    found = [(one.heading, one.text) for one in passages(source, "shop.py")]
    assert found[1] == ("", function) and found[3] == ("class Cart", method.format(1).rstrip())
    assert "".join("".join(text for _, text in found).split()) == "".join(source.split())


def test_a_configuration_file_is_cut_at_its_sections():
    sections = [
        f"[{name}]\nhost = '{name}.example.org'\n\nport = 80\nlabel = '{name * 20}'" for name in ("db", "web")
    ]
    assert [one.text for one in passages("\n".join(sections), "app.toml")] == sections


json_values = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "user", "text", "tool_use", "message", "response_item"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(
                [
                    "role",
                    "content",
                    "type",
                    "text",
                    "message",
                    "messages",
                    "sessionId",
                    "payload",
                    "ts",
                    "mapping",
                    "title",
                    "chat_messages",
                    "uuid",
                    "from_id",
                    "tool_calls",
                    "function",
                    "name",
                    "input",
                    "source",
                    "parts",
                    "date",
                ]
            ),
            inner,
            max_size=6,
        )
    ),
)


@given(json_values)
def test_any_json_can_be_read(value):
    assert all(one.text.strip() for one in passages(json.dumps(value)))
