"""Stores one chunk's facts, with their sources, translations and causes. The caller holds the bank's lock."""

from collections.abc import Sequence
from dataclasses import replace

from memory.extraction.facts import Extracted
from memory.extraction.people import follow_fuller_names, mention_the_user, told_apart
from memory.extraction.showing import Showing
from memory.extraction.tracing_words import Tracer
from memory.forgetting.repair import repair_after_delete
from memory.models import Bank, BorrowedWord, Chunk, LinkType, MemoryLink, MemoryUnit, Origin, UnitSource
from memory.models.units import GIVES_NAME
from memory.units.derived import consolidate_if_wanted
from memory.units.given_names import given_names
from memory.units.saving import Draft, add_units
from memory.units.sources import pass_on_pins


def store_facts(bank: Bank, chunk: Chunk, facts: Sequence[Extracted], shown: Showing) -> int:
    """Stores a chunk's facts in place of any that it had, except where a curator has decided."""
    passages = {
        unit.position - chunk.first_passage: unit for unit in chunk.units.filter(origin=Origin.PASSAGE)
    }
    facts = [fact for fact in facts if not any(passages[index].curated_at for index in fact.passages)]
    facts = [
        replace(
            one,
            draft=replace(
                one.draft, names=tuple(told_apart(chunk, name, one.relations) for name in one.draft.names)
            ),
        )
        for one in facts
    ]
    replaceable = chunk.units.filter(origin=Origin.FACT, curated_at=None).exclude(
        sources__source__curated_at__isnull=False
    )
    old = list(replaceable.values_list("pk", flat=True)) if chunk.has_facts else []
    drafts = [
        replace(
            fact.draft,
            names=(*given_names(chunk, fact.draft.text), *fact.draft.names),
            novelty=passages[fact.draft.index].novelty,
            shown_to_llm=shown.checksums,
        )
        for fact in facts
    ]
    ids = {unit.text: unit.pk for unit in add_facts(bank, chunk, drafts, shown)}
    sources = [(ids[fact.draft.text], passages[index].pk) for fact in facts for index in fact.passages]

    twins = {
        ids[draft.text]: replace(draft, text=fact.translation, origin=Origin.TRANSLATION, in_profile=False)
        for draft, fact in zip(drafts, facts, strict=True)
        if fact.translation
    }
    twin_ids = [unit.pk for unit in add_units(bank, [(chunk, draft) for draft in twins.values()])]
    sources += zip(twin_ids, twins, strict=True)

    UnitSource.objects.bulk_create(
        UnitSource(bank=bank, unit_id=u, source_id=source) for u, source in sources
    )
    causes = [(ids[fact.draft.text], ids[cause], 1.0) for fact in facts for cause in fact.causes]
    MemoryLink.objects.add(bank, LinkType.CAUSED_BY, causes)
    if old:  # only now, so that their entities, with their aliases, never lose their last mention
        pass_on_pins(chunk.units.filter(pk__in=old))
        chunk.units.filter(pk__in=old).delete()
        repair_after_delete(bank)
    link_people(chunk, shown, facts, ids)
    consolidate_if_wanted(bank)
    return len(ids) + len(twins)


def add_facts(bank: Bank, chunk: Chunk, drafts: Sequence[Draft], shown: Showing) -> list[MemoryUnit]:
    """Inserts the facts, and records the words that they took from earlier memories."""
    tracer = Tracer(shown)
    borrowed = list(map(tracer.sources_of, drafts))
    units = add_units(bank, [(chunk, draft) for draft in drafts])
    BorrowedWord.objects.bulk_create(
        BorrowedWord(bank=bank, unit=unit, word=word, source=key)
        for unit, sources in zip(units, borrowed, strict=True)
        for word, keys in sources.items()
        for key in keys
    )
    return units


def link_people(chunk: Chunk, shown: Showing, facts: Sequence[Extracted], ids: dict[str, int]) -> None:
    if people := {name.text for fact in facts for name in fact.draft.names if name.kind.lower() == "person"}:
        follow_fuller_names(chunk, people)
    introductions = chunk.units.filter(GIVES_NAME, role="user")
    gives_name = any(fact.draft.matter == "name" for fact in facts) or introductions.exists()
    unnamed = [ids[fact.draft.text] for fact in facts if fact.names_the_user]
    mention_the_user(chunk, shown.passages, unnamed, gives_name)
