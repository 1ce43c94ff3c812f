import random

import pytest

from memory.language.claims import Claim, without_claims
from memory.language.terms import terms

THREE = "My dentist is Paula Brandt. I keep bees. Mira moved to Bonn."


@pytest.mark.parametrize(
    ("text", "claim", "rest"),
    [
        (
            THREE,
            Claim("The user's dentist is Paula Brandt.", "It is Eva Lind."),
            "I keep bees. Mira moved to Bonn.",
        ),
        (THREE, Claim("The user keeps bees."), "My dentist is Paula Brandt. Mira moved to Bonn."),
        ("Mira lives in Lisbon. Mira has a cat.", Claim("Mira lives in Lisbon."), "Mira has a cat."),
        (
            "I live in Lisbon. Tea is nice. Lisbon is hot.",
            Claim("I live in Lisbon.", "I live in Bonn."),
            "Tea is nice.",
        ),
        ("I have a dog. He is called Rex. I row.", Claim("The user's dog is called Rex."), "I row."),
        ("我的牙医是王芳。我养蜜蜂。", Claim("用户的牙医是王芳。", "用户的牙医是李娜。"), "我养蜜蜂。"),
        ("- tea\n- Lisbon flat\n- oboe", Claim("The flat is in Lisbon."), "- tea\n- oboe"),
        (THREE, Claim("Der Zahnarzt heißt anders."), ""),
        ("I keep bees.", Claim("The user keeps bees."), ""),
    ],
)
def test_the_sentences_with_a_claim_go_and_the_others_stay(text, claim, rest):
    assert without_claims(text, [claim], speaker="User") == rest


def test_no_word_that_a_correction_took_out_is_left():
    chance, words = (
        random.Random(1),
        ["heron", "otter", "maple", "violin", "harbour", "copper", "tulip", "granite"],
    )
    for _ in range(500):
        said = [" ".join(chance.sample(words, 3)).capitalize() + "." for _ in range(4)]
        wrong = chance.choice(said)
        right = " ".join(wrong.split()[:2]) + " meadow."
        rest = without_claims(" ".join(said), [Claim(wrong, right)])
        assert terms(wrong)[-1] not in terms(rest)
        assert all(one in rest for one in said if set(terms(one)).isdisjoint(terms(wrong)))
