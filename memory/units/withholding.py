"""Keeps a claim that a curator corrected or withdrew out of the passages that it came from.

Such a passage loses the sentences with the claim, and keeps its whole text in `original_text`, so that the
decision can be undone. If nothing else is left, it is invalidated. The caller holds the bank's lock.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from memory.language.claims import Claim, survives_edit, without_claims
from memory.language.names import evident_names, is_named
from memory.language.terms import fold
from memory.models import FACTS, Bank, MemoryUnit, OperationKind, UnitEntity
from memory.operations.queue import enqueue_once
from memory.reading.chunking import label_in, without_label
from memory.units.derived import drop_conclusions
from memory.units.entities import Name, names_of, set_mentions
from memory.units.reindexing import draft_of
from memory.units.saving import save_unit
from memory.units.validity import follow_ends


def is_reworded(fact: MemoryUnit) -> bool:
    return fact.edited_at is not None and fact.text != fact.original_text


def facts_from(passage: MemoryUnit) -> list[MemoryUnit]:
    return list(MemoryUnit.objects.filter(sources__source=passage, origin__in=FACTS).order_by("pk"))


def corrections_of(passage: MemoryUnit) -> list[MemoryUnit]:
    """Returns the facts from this passage that a curator has reworded, and that still stand."""
    return [fact for fact in facts_from(passage) if is_reworded(fact) and not fact.invalidated_at]


def wrong_claim(fact: MemoryUnit) -> Claim | None:
    if fact.held and fact.invalidated_at:
        return Claim(fact.original_text or fact.text)
    return Claim(fact.original_text, fact.text) if is_reworded(fact) else None


def follow_facts(bank: Bank, passages: Iterable[MemoryUnit]) -> None:
    """Gives each passage the text, the entities and the validity that its facts now leave it."""
    for passage in passages:
        facts = facts_from(passage)
        wrong = [fact for fact in facts if wrong_claim(fact)]
        # A curator's own wording stands in for the retained text, and has dealt with earlier decisions.
        whole = passage.text if passage.edited_at else passage.original_text or passage.text
        # One that is invalidated stays so, since a curator may have meant all of it.
        rest = "" if wrong and passage.invalidated_at else rest_of(passage, whole, wrong)
        set_text(bank, passage, whole, rest or whole, facts)
        follow_ends(passage, [fact for fact in facts if not fact.invalidated_at], withheld=not rest)
        if wrong:
            drop_conclusions(MemoryUnit.objects.just(passage))
        if passage.pinned_at:
            corrected = [fact.pk for fact in wrong if is_reworded(fact)]
            MemoryUnit.objects.in_bank(bank).filter(pk__in=corrected, pinned_at=None).update(
                pinned_at=passage.pinned_at
            )


def rest_of(passage: MemoryUnit, whole: str, wrong: Sequence[MemoryUnit]) -> str:
    if edited_at := passage.edited_at:
        wrong = [fact for fact in wrong if (fact.curated_at or edited_at) > edited_at]
    if not (claims := list(filter(None, map(wrong_claim, wrong)))):
        return whole
    label, earlier = label_in(whole, passage.speaker), passage.original_text if edited_at else ""
    rest = without_claims(whole.removeprefix(label), claims, passage.speaker, earlier)
    return rest and label + rest


def outdated_by_edit(passage: MemoryUnit, text: str) -> list[int]:
    """Returns the facts that may rest on words which this new text changes."""
    wordings = passage.text, text, passage.original_text
    before, after, earlier = (without_label(one, passage.speaker) for one in wordings)
    return [
        fact.pk
        for fact in facts_from(passage)
        if not survives_edit(fact.original_text or fact.text, before, after, passage.speaker, earlier)
    ]


def set_text(bank: Bank, passage: MemoryUnit, whole: str, text: str, facts: Sequence[MemoryUnit]) -> None:
    had, is_changed = names_of(passage), text != passage.text
    names = names_in(passage, text, whole, had, facts)
    if not is_changed and names == had:
        return
    if not passage.edited_at:
        passage.original_text = "" if text == whole else whole
    start, end = passage.occurred_start, passage.occurred_end
    occurred = (start, end) if start and end else None
    save_unit(passage, replace(draft_of(passage, names), text=text, role=passage.role, occurred=occurred))
    set_mentions(bank, {passage.pk: names}, replacing=True)
    enqueue_once(bank, OperationKind.INDEX)


def names_in(
    passage: MemoryUnit, text: str, whole: str, had: list[Name], facts: Sequence[MemoryUnit]
) -> list[Name]:
    """Returns a passage's entities, less those that only a sentence or a word that is out names."""
    folded, names = fold(text), list(had)
    if passage.invalidated_at or passage.text not in (whole, text):  # some of its words may be coming back
        drawn = UnitEntity.objects.filter(unit__in=facts).values_list("name", "entity")
        names += [Name(name, entity=entity) for name, entity in drawn if is_named(name, folded)]
        names += map(Name, evident_names(without_label(text, passage.speaker)))
    changes = [(fold(whole), folded)]
    if text == (passage.original_text or whole) and (reworded := list(filter(is_reworded, facts))):
        before, after = (fact.original_text for fact in reworded), (fact.text for fact in facts)
        changes.append((fold(" ".join(before)), fold(" ".join(after))))
    return [
        name
        for name in names
        if not any(is_named(name.text, old) and not is_named(name.text, new) for old, new in changes)
    ]
