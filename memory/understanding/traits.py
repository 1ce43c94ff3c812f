"""Sums a memory up in a few flags, which SQL and the ranking can test without reading its sentences."""

from collections.abc import Sequence
from enum import IntFlag

import regex

from memory.language.lexicon import is_in_first_person
from memory.language.sentences import sentences
from memory.understanding.sentences import LIKING, Sentence


class Trait(IntFlag):
    INSTRUCTION = 1  # how to act from now on
    PREFERENCE = 2
    IDENTITY = 4  # who the speaker is
    FIRST_PERSON = 8
    CHANGE = 16  # something is no longer as it was
    ONLY_ASKS = 32
    NUMBER = 64
    NAME = 128  # the speaker gives their own
    CORE = 256  # a profile needs it, however long ago it was said
    QUALIFIED = 512  # some of it is not the speaker's own, or was for one conversation
    LEANS = 1024  # it makes no sense without the turn before
    REWORDS = 2048  # a poor model's wording of one sentence, whose own words are better in a block


STANDING = Trait.INSTRUCTION | Trait.PREFERENCE
LASTING = STANDING | Trait.IDENTITY
OF_KINDS = {
    **dict.fromkeys(["vital", "name", "home", "work"], Trait.IDENTITY | Trait.CORE),
    **dict.fromkeys(["about", "person"], Trait.IDENTITY),
    "preference": Trait.PREFERENCE,
    "request": Trait.INSTRUCTION | Trait.CORE,
}
OF_MATTERS = {"instruction": Trait.INSTRUCTION, "preference": Trait.PREFERENCE}
DIGIT = regex.compile(r"\d")
QUESTION = regex.compile(r"[?？؟]\W*$")
SECOND_CLAUSE = regex.compile(r"(?<=\S.{11})(?:[,;，；—]| - )|(?<=\p{Han}{5})[，；]")
LEAST_STATEMENT = 12  # bytes; "Hi!" and "Thanks." state nothing


def traits_by_syntax(text: str) -> Trait:
    """Returns the traits that need no model. A question with a second clause often states something too."""
    said = [sentence for sentence in sentences(text) if len(sentence.encode()) >= LEAST_STATEMENT]
    only_asks = said and all(QUESTION.search(one) and not SECOND_CLAUSE.search(one) for one in said)
    found = Trait.ONLY_ASKS * bool(only_asks) | Trait.NUMBER * bool(DIGIT.search(text))
    return Trait(found | Trait.FIRST_PERSON * is_in_first_person(text))


def traits_of_fact(matter: str, in_profile: bool) -> Trait:
    return OF_MATTERS.get(matter, Trait.IDENTITY) if in_profile else Trait(0)


def traits_as_read(text: str, read: Sequence[Sentence]) -> Trait:
    """Returns the traits of a text that has no speaker's label before it, given its sentences."""
    found = traits_by_syntax(text)
    for one in read:
        for kind in one.lasting:
            found |= OF_KINDS[kind]
        found |= Trait.CHANGE * (one.is_own and "change" in one.labels)
        found |= Trait.PREFERENCE * (one.is_own and LIKING in one.labels)
        found |= Trait.NAME * bool(one.own_name) | Trait.QUALIFIED * (not one.is_own or "once" in one.labels)
    if any(one.lasting for one in read):  # many languages leave the pronoun out
        found |= Trait.FIRST_PERSON
    if read and "leans" in read[0].labels:
        found |= Trait.LEANS
    if read and all("recall" in one.labels for one in read):
        found |= Trait.ONLY_ASKS
    return found & ~Trait.ONLY_ASKS if found & LASTING else found
