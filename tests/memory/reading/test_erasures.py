from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from memory.reading.chunking import digest, passages_in
from memory.reading.erasures import Erased, Screen

SECRET = "User: Yes."
turns = st.lists(st.sampled_from([SECRET, "User: No.", *(f"Assistant: Line {n}." for n in range(6))]))


def screen(transcript, incoming):
    """As if every copy of the secret had been erased from the transcript."""
    stored, erasures = [], []
    for turn in transcript:
        if turn == SECRET:
            erasures.append(Erased(digest(turn), len(stored), datetime(2026, 1, 1, tzinfo=UTC)))
        else:
            stored.append((len(stored), digest(turn)))
    return Screen(stored, erasures, [passage for turn in incoming for passage in passages_in(turn)])


@given(turns, turns)
def test_a_transcript_that_has_grown_loses_exactly_the_erased_turns(transcript, later):
    before = screen(transcript, transcript + later)
    screening = before.replacement()
    assert screening.left_out == {at for at, turn in enumerate(transcript) if turn == SECRET}
    assert screening.erasures == before.erasures


@given(turns, turns)
def test_no_other_words_are_ever_left_out_and_no_erasure_is_forgotten(transcript, incoming):
    before = screen(transcript, incoming)
    for screening in (before.replacement(), before.append()):
        assert {incoming[at] for at in screening.left_out} <= {SECRET}
        assert len(screening.erasures) >= transcript.count(SECRET)


@given(turns)
def test_one_turn_appended_alone_is_always_kept(transcript):
    assert not screen(transcript, [SECRET]).append().left_out


def test_an_erased_paragraph_stays_out_wherever_it_has_moved():
    erased = Erased(digest("The code is 4711."), 0, datetime(2026, 1, 1, tzinfo=UTC))
    stored = [(0, digest("The door is green."))]
    incoming = passages_in("The door is green.\n\nThe code is 4711.")
    assert Screen(stored, [erased], incoming).replacement().left_out == {1}
