"""Asks the LLM for the facts in some passages, and keeps those that pass the checks. It stores nothing."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from memory.config import BankConfig
from memory.extraction import by_sentence
from memory.extraction.by_sentence import Notes, Statement
from memory.extraction.choosing import is_steered, worth_reading
from memory.extraction.fact_dates import (
    as_given,
    dates_in,
    has_readable_dates,
    looking_ahead,
    with_dates_spelt_out,
)
from memory.extraction.labels import read_labels
from memory.extraction.prompt import MOST_FACTS, Fact, Facts, extraction_prompt
from memory.extraction.said import Background, Said
from memory.extraction.support import Support, sentence_behind
from memory.language.content import content_of, share_of
from memory.language.matters import MATTERS, NAMES_THE_USER, means_the_user
from memory.language.names import LONGEST_NAME
from memory.language.tokens import last_tokens
from memory.models import FactType, Origin
from memory.providers import llm
from memory.providers.metering import Call
from memory.providers.reliability import Checked, is_unreliable, note_checked
from memory.providers.replies import BadReply, CutOff
from memory.reading.chunking import without_label
from memory.understanding.label_bits import bits_as_read
from memory.understanding.sentences import LONGEST_NOTE, Sentence
from memory.units.entities import Name
from memory.units.saving import Draft

EARLIER_TOKENS = 80
MAX_HALVINGS = 3
MAX_ENTITIES = 30
LONGEST_FACT = 2000
COVERED, TRACE = 0.5, 0.2  # of a sentence's words
SURE = 0.8


@dataclass(frozen=True)
class Extracted:
    draft: Draft
    chunk: int
    passages: tuple[int, ...]  # its sources, by their place in that chunk
    causes: tuple[str, ...] = ()  # the texts of the facts that caused it
    translation: str = ""
    names_the_user: bool = False  # as "the user", and not by their name
    relations: tuple[tuple[str, str], ...] = ()  # of its people, where the LLM has not told namesakes apart


def find_facts(
    call: Call, config: BankConfig, passages: Sequence[Said], background: Background
) -> list[Extracted]:
    """Returns the passages' facts. A model that often fails the checks is given one sentence at a time."""
    background = replace(background, earlier=last_tokens(background.earlier, EARLIER_TOKENS))
    if not (passages := worth_reading(passages, config, background.earlier)):
        return []
    reader = Reader(call, config, background)
    statements = list(by_sentence.statements_in(passages, background.earlier)) if reader.may_ask_less else []
    if reader.may_ask_less and any(said.sentences for said in passages) and is_unreliable():
        found = reader.by_sentence(passages, statements)
    else:
        found = reader.at_once(passages, background)
        missed = [one for one in statements if is_missed(one, found, reader.dropped > 0)]
        if left_out := sum(bool(one.sentence.lasting) for one in missed):
            note_checked(call.purpose, Checked(0, left_out))
        with suppress(BadReply):  # what it has given is kept
            found += reader.by_sentence(passages, missed)
    return list({(one.chunk, one.draft.text): one for one in reversed(found)}.values())[::-1]


def is_missed(statement: Statement, found: Sequence[Extracted], has_failed: bool) -> bool:
    """After a reply that passed, only a lasting sentence of the user's of which there is no trace counts."""
    source, words = statement.source, content_of(statement.text)
    own = [one.draft.text for one in found if one.chunk == source.chunk and source.index in one.passages]
    share = share_of(words, content_of(" ".join(own)))
    if has_failed:
        return (statement.matters or not own) and share < COVERED
    is_sure = bool(statement.sentence.lasting) and statement.sentence.certainty >= SURE
    return source.role == "user" and is_sure and share < TRACE and not statement.sentence.own_name


@dataclass
class Reader:
    call: Call
    config: BankConfig
    background: Background
    dropped: int = 0

    @property
    def may_ask_less(self) -> bool:
        config = self.config
        return not (is_steered(config) or config.entity_labels or config.retain_translation_language)

    def at_once(self, passages: Sequence[Said], background: Background, halvings: int = 0) -> list[Extracted]:
        """When the reply is cut off, each half of the passages is sent by itself."""
        support, found = Support(passages, background, is_steered(self.config)), list[Extracted]()

        def check(reply: Facts) -> Checked:
            if reply.facts and not any(reply.facts):
                raise BadReply("The LLM's reply does not fit the schema (facts: no usable fact)")
            found[:] = self.checked(reply.facts[: MOST_FACTS * len(passages)], support)
            self.dropped += len(reply.facts) - len(found)
            return Checked(len(found), len(reply.facts) - len(found))

        try:
            llm.ask(self.call, extraction_prompt(self.config, passages, background), Facts, check)
        except CutOff:
            if len(passages) == 1 or halvings == MAX_HALVINGS:
                raise
            first, second = passages[: len(passages) // 2], passages[len(passages) // 2 :]
            following = replace(background, earlier=last_tokens(first[-1].text, EARLIER_TOKENS))
            return self.at_once(first, background, halvings + 1) + self.at_once(
                second, following, halvings + 1
            )
        return found

    def checked(self, facts: Sequence[Fact | None], support: Support) -> list[Extracted]:
        passed = {}
        for number, fact in ((number, fact) for number, fact in enumerate(facts, 1) if fact):
            sources = support.sources_of(fact.text, fact.passages)
            text = text_of(fact.text, sources[0])
            if self.config.retain_extraction_mode == "verbatim":
                text = "\n".join(said.text for said in sorted(sources, key=support.passages.index))
            elif not text or support.fault_in(text, sources) or self.is_too_wide(fact, text, sources[0]):
                continue
            passed[number] = fact, text, sources, sentence_behind(text, sources[0])
        given = Counter((sources[0], sentence) for _, _, sources, sentence in passed.values())
        found = {
            number: self.extracted(fact, text, sources, support, sentence, given[sources[0], sentence] == 1)
            for number, (fact, text, sources, sentence) in passed.items()
        }
        return [
            replace(one, causes=causes_of(passed[number][0], found, one)) for number, one in found.items()
        ]

    def is_too_wide(self, fact: Fact, text: str, source: Said) -> bool:
        return self.may_ask_less and (is_a_copy(fact, source) or has_several_claims(text, source))

    def by_sentence(self, passages: Sequence[Said], statements: Sequence[Statement]) -> list[Extracted]:
        introductions = [one for one in self.background.known if one.own_name]
        support, size = Support(passages, replace(self.background, known=introductions)), by_sentence.PER_CALL
        return [
            one
            for at in range(0, len(statements), size)
            for one in self.notes(statements[at : at + size], support)
        ]

    def notes(self, statements: Sequence[Statement], support: Support) -> list[Extracted]:
        texts: dict[int, str] = {}

        def check(reply: Notes) -> Checked:
            for note in filter(None, reply.notes):
                # Its own number is tried first, but a small model may mix them up.
                for place in sorted(
                    set(range(len(statements))) - texts.keys(), key=lambda at: at + 1 != note.n
                ):
                    one = statements[place]
                    text = text_of(note.note, one.source)
                    if by_sentence.restates(text, one, support.user) and not support.fault_in(
                        text, [one.source]
                    ):
                        texts[place] = text
                        break
            return Checked(len(texts), len(statements) - len(texts))

        llm.ask(self.call, by_sentence.sentence_prompt(statements, support.user), Notes, check)
        found = []
        for place, one in enumerate(statements):
            # Where the model failed, the sentence stands in, if it matters or makes sense alone.
            if place in texts or one.matters or "leans" not in one.sentence.labels:
                fact = by_sentence.fact_from(texts.get(place, one.text), one)
                extracted = self.extracted(fact, fact.text, [one.source], support, one.sentence)
                draft = replace(extracted.draft, only_rewords=True)
                found.append(replace(extracted, draft=draft, relations=one.sentence.names))
        return found

    def extracted(
        self,
        fact: Fact,
        text: str,
        sources: Sequence[Said],
        support: Support,
        sentence: Sentence | None,
        is_alone: bool = True,
    ) -> Extracted:
        config, first = self.config, sources[0]
        labels = read_labels(fact.labels, config.entity_labels or [])
        free = fact.entities if config.entities_allow_free_form or not config.entity_labels else []
        named = [one for one in free if content_of(one.name) and support.has_name(one.name)]
        names = [
            Name(one.name.strip()[:LONGEST_NAME], one.kind[:40], resolve=True)
            for one in named
            if not means_the_user(one.name)
        ]
        dates = dates_in(text, first.time)
        if first.time and (fact.matter == "plan" or (sentence and "plan" in sentence.labels)):
            dates = [looking_ahead(one, first.time) for one in dates]
        # A sentence that gave just this fact lends it any date that the LLM left out.
        lent = dates_in(sentence.text_in(first.text), first.time) if sentence and is_alone else []
        given = None if has_readable_dates(first.body) else as_given(fact.start, fact.end, first.time)
        is_own = not sentence or first.role != "user" or (sentence.is_own and "once" not in sentence.labels)
        draft = Draft(
            text=text
            if config.retain_extraction_mode == "verbatim"
            else with_dates_spelt_out(text, dates)[:LONGEST_FACT],
            index=first.index,
            origin=Origin.FACT,
            fact_type=FactType(fact.type) if any(one.role != "user" for one in sources) else FactType.WORLD,
            speaker=first.speaker,
            role=first.role,
            mentioned_at=first.time,
            occurred=given or next(((one.start, one.end) for one in dates or lent[: len(lent) == 1]), None),
            names=(*names[:MAX_ENTITIES], *(Name(label.text, "label") for label in labels)),
            label_tags=tuple(label.text for label in labels if label.is_tag),
            matter=fact.matter if fact.matter in MATTERS and is_own else "",
            in_profile=fact.profile and is_own and is_the_users(first, support.passages),
            labels=bits_as_read([sentence] if sentence else []),
        )
        translation = fact.translation.strip()[:LONGEST_FACT] if config.retain_translation_language else ""
        return Extracted(
            draft,
            first.chunk,
            tuple(sorted(said.index for said in sources if said.chunk == first.chunk)),
            translation="" if translation == text else translation,
            names_the_user=any(means_the_user(one.name) for one in free) or bool(NAMES_THE_USER.match(text)),
        )


def text_of(text: str, source: Said) -> str:
    """A small model may copy the label `user:` with a passage's words."""
    return without_label(text.strip(), source.speaker if source.role == "user" else "").strip()


def is_a_copy(fact: Fact, source: Said) -> bool:
    """Returns whether it is a whole message of several sentences, label and all."""
    return source.role == "user" and len(source.sentences) > 1 and fact.text.strip() == source.text


def has_several_claims(text: str, source: Said) -> bool:
    """Returns whether it joins lasting things of several kinds, so that a move could end an allergy."""
    words = content_of(text)
    held = [
        one for one in source.sentences if share_of(content_of(one.text_in(source.text)), words) > COVERED
    ]
    return source.role == "user" and len({one.lasting for one in held if one.lasting - {"name"}}) > 1


def causes_of(fact: Fact, found: dict[int, Extracted], effect: Extracted) -> tuple[str, ...]:
    causes = (found[number] for number in fact.caused_by if number in found)
    return tuple(
        sorted({one.draft.text for one in causes if one.chunk == effect.chunk} - {effect.draft.text})
    )


def is_the_users(source: Said, passages: Sequence[Said]) -> bool:
    """Returns whether the user said it, so that no page or tool can put anything in the profile."""
    speakers = {said.speaker for said in passages}
    is_note = sum(len(said.text) for said in passages) <= LONGEST_NOTE and not passages[0].heading
    is_alone = len(speakers) == 1 and ("" not in speakers or is_note)
    return source.role == "user" or (source.role == "other" and is_alone)
