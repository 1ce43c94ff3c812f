"""Facts that need no LLM: exact repeats, and echoes of what the bank itself has said."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from consolidation.scopes import Tags
from memory.language.sentences import sentences
from memory.language.terms import fingerprint, terms
from memory.models import MemoryUnit, Origin, SourceRole, UnitSource
from memory.units.validity import holds_from

EXPLAINED = 0.75  # of a fact's terms, by what it echoes. A second "Yes, I do" may answer another question.
MAX_REPEATS = 200


def echoed_by(fact: MemoryUnit, scope: Tags) -> list[MemoryUnit]:
    """Returns the earlier memories that a fact's passages copy, as when a recall's output is retained.

    Nothing, unless every sentence of them is such a copy. What another scope was told does not count.
    """
    echoed = []
    for passage in MemoryUnit.objects.filter(derived__unit=fact, origin=Origin.PASSAGE):
        for sentence in sentences(passage.text):
            bare = sentence.removeprefix(passage.speaker).lstrip(":： ")
            if terms(bare):
                holders = holding(passage, bare, {fingerprint(sentence), fingerprint(bare)})
                if not (originals := [unit for unit in holders if not unit.tags or {*scope} <= {*unit.tags}]):
                    return []
                echoed += originals
    words = set(terms(fact.text))
    explained = words.intersection(term for unit in echoed for term in terms(unit.text))
    return echoed if len(explained) >= EXPLAINED * len(words) else []


def holding(passage: MemoryUnit, sentence: str, marks: set[int]) -> list[MemoryUnit]:
    """Returns the memories from before the passage that have the sentence."""
    alike = MemoryUnit.objects.in_bank_of(passage).filter(
        pk__in=MemoryUnit.search.earlier_with(passage, terms(sentence))
    )
    return [
        unit
        for unit in alike
        if not (unit.mentioned_at and passage.mentioned_at and unit.mentioned_at > passage.mentioned_at)
        and marks.intersection(map(fingerprint, sentences(unit.text)))
    ]


def home_of(
    fact: MemoryUnit, echoed: Sequence[MemoryUnit], observations: QuerySet[MemoryUnit]
) -> MemoryUnit | None:
    """Returns the observation that a fact repeats.

    A new telling of one that has ended is news, and repeats none.
    """
    same = MemoryUnit.objects.filter(fingerprint=fact.fingerprint, bank=fact.bank_id).exclude(pk=fact.pk)
    originals = {
        *same.order_by("-pk").values_list("pk", flat=True)[:MAX_REPEATS],
        *(unit.pk for unit in echoed),
    }
    for _ in range(2):  # from passages to their facts, and on to their observations
        derived = (
            UnitSource.objects.in_bank_of(fact).filter(source__in=originals).exclude(role=SourceRole.READ)
        )
        originals |= set(derived.values_list("unit", flat=True))
    homes = observations.filter(pk__in=originals)
    if not echoed:
        not_ended = Q(valid_until=None) | Q(valid_until__gt=holds_from(fact))
        homes = homes.filter(not_ended, held=False, invalidated_at=None)
    words = set(terms(fact.text))
    return max(homes.order_by("pk"), key=lambda home: len(words.intersection(terms(home.text))), default=None)
