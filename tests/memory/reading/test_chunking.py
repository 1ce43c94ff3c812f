import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.language.tokens import count_tokens
from memory.reading.chunking import Chunker
from memory.reading.content import conversations_in, read_content
from memory.reading.cutting.prose import TURN_TOKENS
from memory.reading.messages import Hints
from tests.support.texts import paragraphs, sentences

MESSAGES = [{"role": "Ana", "content": "Is it far?"}, {"role": "Ben", "content": "Two stops."}]


def passages(content, size=3000):
    pieces = Chunker(size).chunk(read_content(content).passages)
    return [span.text_in(piece.text) for piece in pieces for span in piece.spans]


def read_turns(text):
    return conversations_in(text, Hints())[0].messages


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize(
    "content",
    [
        "Ana: Is it far?\nBen: Two stops.",
        "\ufeffAna: Is it far?\r\n\r\nBen: Two stops.\r\n",
        "Ana: Is it far?\rBen: Two stops.",
        json.dumps(MESSAGES),
        json.dumps({"messages": MESSAGES}, indent=2),
        json.dumps([MESSAGES]),
        "\n\n".join(map(json.dumps, MESSAGES)) + "\n",
        json.dumps([{"Speaker": m["role"], "Text": m["content"]} for m in MESSAGES]),
        json.dumps([m | {"content": [{"type": "text", "text": m["content"]}]} for m in MESSAGES]),
        json.dumps([m | {"content": f"{m['role']}: {m['content']}"} for m in MESSAGES]),
    ],
)
def test_every_form_of_a_conversation_gives_the_same_passages(content):
    assert passages(content) == ["Ana: Is it far?", "Ben: Two stops."]


def test_a_title_above_a_transcript_is_nobodys_turn():
    turns = read_turns("Trip planning\n\nAna: Is it far?\nBen: Two stops.")
    assert [turn.speaker for turn in turns] == ["", "Ana", "Ben"]


@pytest.mark.parametrize(
    "text",
    [
        "Note: buy milk",
        "See https://example.org/a for more",
        "At 10:30 we left",
        "The plan is this: leave early",
        "We talked for a while.\nThen we left.\nOutcome: none\nNobody minded.",
    ],
)
def test_a_colon_in_prose_makes_no_speaker(text):
    assert [turn.speaker for turn in read_turns(text)] == [""]


def test_a_label_inside_an_assistants_answer_is_not_a_speaker():
    turns = read_turns("User: A recipe?\nAssistant: Sure.\nIngredients: flour\nUser: Thanks")
    assert [turn.speaker for turn in turns] == ["User", "Assistant", "User"]


@pytest.mark.parametrize("content", ['{"price": 3}', "[" * 5000])
def test_json_that_is_not_messages_is_kept_as_text(content):
    assert squeezed("".join(passages(content))) == squeezed(content)


def test_no_field_of_a_message_or_beside_it_is_dropped():
    mail = {"from": "bob@example.org", "subject": "QP-8830", "text": "See attached", "id": 7}
    call = {"type": "function_call", "arguments": "张伟\nZebulon"}
    assert passages(json.dumps({"title": "Lockers", "messages": [mail, call]})) == [
        "title: Lockers",
        "bob@example.org: See attached\nsubject: QP-8830",
        "assistant: Called function(张伟 Zebulon)",
    ]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Ana: hi\nBen: " + "A line.\n" * 30, ["Ana", "Ben"]),
        ("Li He: hi\nMinh Do: hello", ["Li He", "Minh Do"]),
        ("Verdict: it works.\n\n" + "A paragraph.\n\n" * 9, ["Verdict", ""]),
        ("User: A or B?\nAssistant: A.\nCost: low\nB.\nCost: high", ["User", "Assistant"]),
    ],
)
def test_words_go_to_whoever_said_them(text, speakers):
    assert [turn.speaker for turn in read_turns(text)] == speakers


def test_each_part_of_a_long_turn_names_its_speaker():
    said = sentences(60)
    parts = passages("Ana: " + " ".join(said), size=700)
    assert len(parts) > 3 and all(part.startswith("Ana: The") for part in parts)
    assert " ".join(part.removeprefix("Ana: ") for part in parts) == " ".join(said)


@given(
    st.lists(
        st.sampled_from(["a", "word ", "。", "很长", ". ", "\n", "\n\n", " " * 300, "x" * 700, "🙂", ","])
    )
)
def test_prose_is_cut_without_loss_into_passages_that_fit(parts):
    text = "Start " + "".join(parts)
    found = passages(text, size=500)
    assert squeezed("".join(found)) == squeezed(text)
    assert all(count_tokens(p) <= 2 * TURN_TOKENS or "x" * 700 in p for p in found)


@given(st.text(min_size=1))
def test_any_text_can_be_chunked(text):
    assert all(passage.strip() for passage in passages(text))


@given(st.integers(0, 10**6), st.integers(0, 80))
def test_an_inserted_paragraph_redoes_at_most_two_chunks(seed, place):
    before = paragraphs(80, seed)
    known = [piece.fingerprint for piece in Chunker(3000).chunk(read_content("\n\n".join(before)).passages)]
    after = [*before[:place], "A new paragraph, put here later.", *before[place:]]
    pieces = list(Chunker(3000, known).chunk(read_content("\n\n".join(after)).passages))
    assert all(len(piece.text) <= 3000 for piece in pieces)
    assert 1 <= sum(piece.fingerprint not in known for piece in pieces) <= 2
