"""Pairs each new fact with the few memories that are on its matter. Nothing else can repeat or retire it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.errors import Unavailable
from memory.language.tokens import last_tokens
from memory.models import Bank, Embedding, MemoryUnit, Origin, SourceRole, UnitSource
from memory.providers.sentence_model import sentence_model
from memory.reading.chunking import without_label
from memory.understanding.changes import MATTER, Change, Nearness, Statement, effects_of, judge, odds_of
from memory.understanding.sentences import Sentence, nearest_sentence, sentences_from
from memory.units.vectors import embedder_for

NEAR_COPY, ALIKE, RELATED = 0.78, 0.5, 0.25  # similarities of two memories
ON_ONE_MATTER = 0.5  # the cosine of what their sentences are about
ONE_AT_A_TIME = ("name", "home", "work", "diet")  # matters on which two wordings may have nothing in common
MESSAGE = 50  # tokens
PER_FACT, PER_CHANGE = 2, 4


class Origins(NamedTuple):
    """The sentence that a memory was drawn from, as the model of sentences read it."""

    passage: MemoryUnit
    sentence: Sentence
    matter: NDArray[Any] | None


@dataclass(frozen=True)
class Side:
    unit: MemoryUnit
    vector: NDArray[Any] | None
    origins: Origins | None

    @property
    def labels(self) -> frozenset[str]:
        return self.origins.sentence.labels if self.origins else frozenset()

    @property
    def said(self) -> str:
        return self.origins.sentence.text_in(self.origins.passage.text) if self.origins else self.unit.text

    @property
    def message(self) -> str:
        """Returns its passage or, of a long one, its sentence and the words that lead up to it."""
        if not (origins := self.origins):
            return self.unit.text
        text = origins.passage.text
        text = text if origins.passage.token_count <= MESSAGE else text[: origins.sentence.end]
        return last_tokens(without_label(text, origins.passage.speaker), MESSAGE)

    @property
    def told(self) -> tuple[Any, ...]:
        unit = self.unit
        return unit.mentioned_at or unit.created_at, unit.origin != Origin.CONSOLIDATION, unit.pk

    @property
    def is_somebody_elses(self) -> bool:
        """Returns whether the user only pasted or pretended it."""
        return bool(self.origins and self.origins.passage.role == "user" and not self.origins.sentence.is_own)


@dataclass(frozen=True)
class Pair:
    fact: Side
    other: Side  # an observation, or a fact before it in its batch
    baseline: float
    is_nearest: bool = False  # of all the pairs of its fact

    @cached_property
    def in_order(self) -> list[Side]:
        return sorted([self.other, self.fact], key=lambda side: side.told)

    @cached_property
    def similarity(self) -> float:
        one, other = self.fact.vector, self.other.vector
        if one is None or other is None:
            return ALIKE
        return float((one @ other - self.baseline) / (1 - self.baseline))

    @cached_property
    def nearness(self) -> float:
        one, other = (side.origins and side.origins.matter for side in (self.fact, self.other))
        return 0.0 if one is None or other is None else float(one @ other)

    @property
    def shares_a_matter(self) -> bool:
        return bool(self.fact.unit.matter) and self.fact.unit.matter == self.other.unit.matter

    @property
    def says_so(self) -> bool:
        return "change" in self.in_order[1].labels

    @property
    def score(self) -> float:
        return self.similarity + self.nearness / 2 + 0.3 * self.shares_a_matter + self.was_read_as_replaced

    @cached_property
    def was_read_as_replaced(self) -> bool:
        old, new = (side.origins for side in self.in_order)
        if not (old and new):
            return False
        change = Change(old.sentence.start, new.passage.pk, new.sentence.start, "replaces")
        return list(change) in (old.passage.changes or ())

    @property
    def is_worth_asking(self) -> bool:
        (old, new), first, second = self.in_order, self.fact.origins, self.other.origins
        if (
            first
            and second
            and first.passage == second.passage
            and self.other.unit.origin != Origin.CONSOLIDATION
        ):
            return False  # what is said in one breath holds together
        if self.similarity >= NEAR_COPY or self.was_read_as_replaced:
            return True
        speakers = {side.unit.speaker for side in (old, new) if side.unit.role == "other"} - {""}
        if len(speakers) > 1:
            return False
        if speakers and new.origins and not self.says_so:  # people who chat say a great deal that is alike
            return self.shares_a_matter and new.unit.matter in ONE_AT_A_TIME and self.similarity >= ALIKE
        if self.shares_a_matter and (new.unit.matter in ONE_AT_A_TIME or self.similarity >= RELATED):
            return True
        if self.similarity >= ALIKE or (self.nearness >= ON_ONE_MATTER and self.similarity >= RELATED):
            return True
        return self.is_nearest and self.similarity >= (RELATED / 2 if self.says_so else RELATED)

    @cached_property
    def effect(self) -> str:
        """Returns what the model of sentences makes of the two texts or, failing that, of what was said."""
        for wording in (attrgetter("unit.text"), attrgetter("said")):
            old, new = (Statement(wording(side), side.labels) for side in self.in_order)
            with suppress(Unavailable):
                if (effect := judge(sentence_model(), old, new, Nearness(self.nearness, 0))) != "keeps":
                    return effect
        return "keeps"

    @property
    def odds(self) -> float:
        """Returns the logit, by the model of sentences, that what was said later replaces the earlier."""
        try:
            return odds_of(effects_of(sentence_model(), *(side.said for side in self.in_order)))
        except Unavailable:
            return 0.0


def pairs_for(
    bank: Bank, facts: Sequence[MemoryUnit], related: Sequence[MemoryUnit], is_full: bool
) -> list[Pair]:
    """In a scope that is full, each fact is also paired with the nearest observation, whatever its matter."""
    sides, baseline, pairs = sides_of(bank, [*related, *facts]), embedder_for(bank).baseline, []
    for place in range(len(related), len(sides)):
        ranked = sorted(
            (Pair(sides[place], other, baseline) for other in sides[:place]), key=lambda one: -one.score
        )
        ranked[:1] = [replace(one, is_nearest=True) for one in ranked[:1]]
        own = [one for one in ranked if one.is_worth_asking]
        own = own[: PER_CHANGE if any(one.says_so or not one.fact.origins for one in own) else PER_FACT]
        if is_full and not any(one.other.unit in related for one in own):
            own += [one for one in ranked if one.other.unit in related][:1]
        pairs += own
    return pairs


def sides_of(bank: Bank, units: Sequence[MemoryUnit]) -> list[Side]:
    embedded = Embedding.objects.in_bank(bank).filter(unit__in=units, vector__isnull=False)
    vectors = {unit: np.array(vector, np.float32) for unit, vector in embedded.values_list("unit", "vector")}
    latest = latest_sources(bank, [unit for unit in units if unit.origin == Origin.CONSOLIDATION])
    facts = [latest.get(unit.pk, [unit])[-1] for unit in units]
    passages = latest_sources(bank, facts)
    return [
        Side(unit, vectors.get(unit.pk), origins_of(fact, passages.get(fact.pk, [])))
        for unit, fact in zip(units, facts, strict=True)
    ]


def latest_sources(bank: Bank, units: Sequence[MemoryUnit]) -> dict[int, list[MemoryUnit]]:
    links = UnitSource.objects.in_bank(bank).filter(unit__in=units, role=SourceRole.SOURCE)
    found: dict[int, list[MemoryUnit]] = {}
    for link in links.select_related("source").defer("source__search_vector").order_by("source"):
        found.setdefault(link.unit_id, []).append(link.source)
    return found


def origins_of(fact: MemoryUnit, passages: Sequence[MemoryUnit]) -> Origins | None:
    for passage in (one for one in passages if one.position == fact.position and one.sentences):
        read = sentences_from(passage.sentences)
        # A corrected fact's sentence has been taken out.
        if fact.original_text not in ("", fact.text):
            return None
        sentence = nearest_sentence(fact.text, read, passage.text) or read[0]
        matters = np.frombuffer(passage.matters or b"", MATTER)
        for vector in matters["vector"][matters["sentence"] == read.index(sentence)].astype(np.float32):
            return Origins(passage, sentence, vector / np.linalg.norm(vector))
        return Origins(passage, sentence, None)
    return None
