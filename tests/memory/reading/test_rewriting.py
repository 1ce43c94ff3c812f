from hypothesis import given
from hypothesis import strategies as st

from memory.reading.content import read_content
from memory.reading.rewriting import without_turns

BODIES = [
    "Yes.",
    "Yes. I did.",
    "See this:\n\n- one\n- two",
    "好的。",
    "It was Ben: Yes.",
    "Note: so it goes. " * 60,
]
TURNS = st.tuples(st.sampled_from(["User: ", "Assistant: "]), st.sampled_from(BODIES)).map("".join)


def texts_in(content):
    return [passage.text for passage in read_content(content).passages]


@given(st.lists(TURNS, min_size=1, max_size=8), st.sampled_from(["\n", "\n\n", "\r\n"]), st.data())
def test_cutting_a_turn_in_place_leaves_just_the_other_passages_or_declines(turns, gap, data):
    content = gap.join(["User: Hello there.", "Assistant: Hello!", *turns])
    leaving = data.draw(st.sampled_from(texts_in(content)[2:]))
    if (rest := without_turns(content, read_content(content).passages, {leaving})) is not None:
        assert texts_in(rest) == [text for text in texts_in(content) if text != leaving]


def test_each_copy_of_a_turn_is_cut_in_place():
    content = "Ana: Yes.\nBen: Really?\nAna: Yes.\nBen: Good.\nAna: Yes.\n"
    assert without_turns(content, read_content(content).passages, {"Ana: Yes."}) == "Ben: Really?\nBen: Good."
