from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.language.terms import tsvector
from recall.index.columns import FIELDS
from recall.index.loading import columns_from
from recall.ranking.arms import Hits
from recall.ranking.fusion import fuse, interleaved, reciprocal_ranks
from recall.ranking.measures import Measures, Question
from recall.ranking.scoring import score
from recall.ranking.selection import Offer, select
from recall.ranking.table import Table

WORDS = ["heron", "otter", "it's", "a\\b", "猫", "@ana ruiz"]
LIKE_NONE = {name: None if kind in (object, float) else 0 for name, kind in FIELDS.items()}
memories = st.lists(
    st.fixed_dictionaries(
        {
            "id": st.integers(1, 50),
            "document": st.integers(0, 3),
            "size": st.integers(1, 1000),
            "novelty": st.integers(0, 50),
            "asking": st.floats(0, 1),
            "position": st.integers(0, 9),
            "speaker": st.sampled_from(["", "Ana", "Ben"]),
            "role": st.sampled_from(["user", "assistant", "other"]),
            "mentioned": st.none() | st.floats(-1e6, 1e6),
            "angle": st.none() | st.floats(0, 3),
            "traits": st.integers(0, 2047),
            "labels": st.integers(0, 2**62),
            "changes": st.none()
            | st.lists(st.tuples(st.just(0), st.integers(1, 30), st.just(0), st.just("replaces"))),
            "fingerprint": st.integers(0, 9),
            "heading": st.integers(0, 1),
            "words": st.lists(st.sampled_from(WORDS), max_size=4),
        }
    ),
    unique_by=lambda one: one["id"],
)


def columns_of(found):
    rows = [
        LIKE_NONE
        | one
        | {
            "is_passage": True,
            f"by_{one['role']}": True,
            "voice": len(one["speaker"]) and ord(one["speaker"][0]),
        }
        | {
            "terms": tsvector(one["words"]),
            "term_count": len(one["words"]),
            "has_vector": one["angle"] is not None,
        }
        for one in sorted(found, key=lambda one: one["id"])
    ]
    vectors = [[0, 0, np.cos(one["angle"]), np.sin(one["angle"])] for one in rows if one["has_vector"]]
    given = {name: [one[name] for one in rows] for name in FIELDS}
    return columns_from(given | {"vectors": np.array(vectors, ">f2").tobytes()})


def hits(*ids):
    return Hits(np.array(ids, int), np.ones(len(ids)))


@given(memories)
def test_the_postings_have_each_word_of_each_memory_as_often_as_it_does(found):
    columns = columns_of(found)
    words, rows, counts = columns.postings.of_terms(WORDS[:-1])
    held = {
        (WORDS[word], columns.ids[row]): count for word, row, count in zip(words, rows, counts, strict=True)
    }
    assert held == {
        (word, one["id"]): one["words"].count(word)
        for one in found
        for word in one["words"]
        if word != WORDS[-1]
    }


def test_rrf_adds_reciprocal_ranks():
    assert reciprocal_ranks({"semantic": hits(1, 2), "keyword": hits(2)}) == {1: 1 / 61, 2: 1 / 62 + 1 / 61}


def test_interleave_takes_each_arm_in_turn():
    assert list(interleaved({"semantic": hits(1, 2, 3), "keyword": hits(4, 1), "temporal": hits(5)})) == [
        1,
        4,
        5,
        2,
        3,
    ]


@given(memories, st.sampled_from(["sum", "rrf", "interleave"]), st.integers(0, 9))
def test_scores_are_bounded_ordered_and_independent_of_arrival(found, method, first):
    def ranked(columns):
        question = Question(
            vectors=np.array([[1, 0]], np.float32),
            baseline=0.5,
            term_weights={"heron": 1},
            rarities={"heron": 1},
            mean_length=2,
            scope_size=len(found),
            voices=[ord("A")],
            window=(0, 10),
            now=datetime(1970, 1, 21, tzinfo=UTC),
        )
        table = Table(Measures(columns, question), {"semantic": hits(*columns.ids)})
        ranking = score(table, fuse(table, method), {})
        return [one.final for one in ranking.scored(ranking.order)]

    finals = ranked(columns_of(found))
    assert len(finals) == len(found) and finals == sorted(finals, reverse=True)
    assert all(0 <= final <= 1.1 * 1.1 * 1.05 for final in finals)
    assert ranked(columns_of(found[:first]).joined(columns_of(found[first:]))) == pytest.approx(finals)


@given(st.lists(st.integers(1, 50)), st.integers(0, 300))
def test_the_budget_takes_the_longest_head_that_fits(sizes, budget):
    fates = select([Offer(n, str(n), size) for n, size in enumerate(sizes)], budget, None)
    count = list(fates.values()).count("returned")
    assert sum(sizes[:count]) <= budget and (count == len(sizes) or sum(sizes[: count + 1]) > budget)


def test_a_passage_that_says_more_than_its_fact_comes_later():
    offers = [
        Offer(1, "Ana has a cat.", 5, "fact", (2,)),
        Offer(2, "Ana: I have a cat, a grey one from the shelter in Ghent.", 15),
        Offer(3, "Ben: Nice.", 4),
    ]
    assert select(offers, 100, None) == {1: "returned", 3: "returned", 2: "returned"}
    assert list(select(offers, 100, None)) == [1, 3, 2]
    assert select([offers[1], offers[0]], 100, None) == {2: "returned", 1: "repeat"}
