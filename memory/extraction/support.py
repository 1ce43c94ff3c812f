"""Checks a fact against the passages that it cites. An LLM's word is never enough."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from memory.errors import Unavailable
from memory.extraction.fact_dates import dates_in, has_readable_dates, is_relative
from memory.extraction.said import Background, Said, name_of_the_user
from memory.language.content import LARGER_NUMBER, content_of, digits_in, numbers_in, share_of
from memory.language.dates import Window
from memory.language.matters import NAMES_THE_USER, means_the_user
from memory.language.names import evident_names, is_named, name_parts
from memory.language.terms import HAN, fold
from memory.providers.embedding import embedder
from memory.understanding.sentences import Sentence, nearest_sentence

OWN_WORDS = 0.5  # of a fact's, in its passages; with fewer, their meanings are compared
SAID_AGAIN = 0.7
LEAST_SIMILARITY = 0.25
SAME_ROOT = 5  # letters, as in "Postgres" and "PostgreSQL"
SHORT_ANSWER = 6  # words that count


@dataclass(frozen=True)
class Support:
    """All that the LLM was shown in one call."""

    passages: Sequence[Said]
    background: Background
    may_translate: bool = False

    @cached_property
    def shown(self) -> str:
        known = (text for one in self.background.known for text in (one.text, *one.people))
        own = (text for said in self.passages for text in (said.text, said.heading))
        return "\n".join([*own, self.background.context, self.background.earlier, *known])

    @cached_property
    def folded(self) -> str:
        return fold(self.shown)

    @cached_property
    def user(self) -> str:
        return name_of_the_user(self.passages, self.background)

    def sources_of(self, text: str, numbers: Sequence[int]) -> list[Said]:
        """Returns the cited passages or, if another has far more of the fact's words, that one.

        The first is a person's, if any is.
        """
        words = content_of(text)
        cited = [said for number, said in enumerate(self.passages, 1) if number in numbers]
        held = len(words.intersection(word for said in cited for word in content_of(said.text)))
        if not cited or held < OWN_WORDS * len(words):
            best = max(self.passages, key=lambda said: len(words & content_of(said.text)))
            cited = [best] if not cited or len(words & content_of(best.text)) > max(2 * held, 2) else cited
        return sorted(cited, key=lambda said: said.is_machines)

    def has_name(self, name: str) -> bool:
        """A name may have a word in brackets, which tells it from a namesake."""
        words = name.partition("(")[0].partition("（")[0].split()
        return means_the_user(name) or all(
            is_named(part, self.folded) or (len(part) > SAME_ROOT and part[:SAME_ROOT] in self.folded)
            for part in name_parts(
                " ".join(word for word in words if fold(word) not in self.folded or word.isalpha())
            )
            if part not in ("user", "assistant")
        )

    def fault_in(self, text: str, sources: Sequence[Said]) -> str:
        """Returns why the fact must be dropped, or nothing."""
        said = "\n".join(text for one in sources for text in (one.text, one.heading))
        if self.is_not_the_users(text, sources[0]):
            return "voice"
        if text in said:
            return ""
        is_translated = bool(HAN.search(text)) != bool(HAN.search(said)) and not content_of(
            text
        ) <= content_of(said)
        if (
            is_translated
            and not self.may_translate
            and share_of(content_of(text), content_of(said)) < OWN_WORDS
        ):
            return "language"
        if not (is_translated and self.may_translate) and not all(map(self.has_name, evident_names(text))):
            return "name"
        dates = dates_in(text, sources[0].time) if has_readable_dates(said) else []
        if not all(self.has_date(date, sources) for date in dates):
            return "date"
        if not self.has_numbers(text, dates, said):
            return "number"
        return "" if self.has_claim(text, sources) else "claim"

    def has_date(self, date: Window, sources: Sequence[Said]) -> bool:
        if any(fold(date.text) in fold(said.text) for said in self.passages):
            return True
        given = [one for said in sources for one in dates_in(said.text, said.time)]
        if not is_relative(date):
            if fold(date.text) in self.folded:
                return True
            given += [one for known in self.background.known for one in dates_in(known.text, known.time)]
        is_its_day = any(said.time and date.start <= said.time <= date.end for said in sources)
        return is_its_day or any(one.start <= date.end and date.start <= one.end for one in given)

    def has_numbers(self, text: str, dates: Sequence[Window], said: str) -> bool:
        for date in dates:
            text = text.replace(date.text, " ")
        if digits_in(text) <= numbers_in(self.shown):
            return True
        return bool(LARGER_NUMBER.search(said)) or not (has_readable_dates(said) or digits_in(said))

    def is_not_the_users(self, text: str, source: Said) -> bool:
        """Returns whether it tells of the user from words that were pretended, or were somebody else's."""
        sentence = sentence_behind(text, source)
        if not sentence or sentence.is_own or source.role != "user":
            return False
        is_of_the_user = NAMES_THE_USER.match(text) or (self.user and text.startswith(self.user.split()[0]))
        return sentence.voice == "pretend" or (
            bool(is_of_the_user) and all(not one.is_own for one in source.sentences)
        )

    def has_claim(self, text: str, sources: Sequence[Said]) -> bool:
        said = self.with_lead_in(sources)
        named = content_of(" ".join([self.user, *(one.speaker for one in sources)]))
        if not (words := content_of(text) - named):
            return bool(content_of(text) & content_of(said))
        if share_of(words, content_of(said)) >= OWN_WORDS:
            return True
        known = [content_of(one.text) - named for one in self.background.known]
        if any(words <= one and share_of(one, words) >= SAID_AGAIN for one in known):
            return False  # it is an earlier memory again
        # "I went with them" says little by itself, and the fact then has its words from earlier ones.
        is_explained = share_of(words, content_of(said).union(*known)) >= SAID_AGAIN
        return similarity(text, said) >= (LEAST_SIMILARITY / 2 if is_explained else LEAST_SIMILARITY)

    def with_lead_in(self, sources: Sequence[Said]) -> str:
        """Returns the sources' words, and before an answer such as "That one, please", what it answers."""
        parts = [self.background.context]
        for said in sources:
            place = self.passages.index(said)
            if len(content_of(said.body)) <= SHORT_ANSWER or any(
                "leans" in one.labels for one in said.sentences
            ):
                parts.append(self.passages[place - 1].text if place else self.background.earlier)
            parts += [said.heading, said.text]
        return "\n".join(filter(None, parts))


def sentence_behind(text: str, source: Said) -> Sentence | None:
    return nearest_sentence(text, source.sentences, source.text) or next(iter(source.sentences), None)


def similarity(one: str, other: str) -> float:
    """Returns 0 for unrelated texts and 1 for the same. While the embedder is down, a fact is believed."""
    try:
        model = embedder()
        first, second = model.passages([one, other])
        return float((first @ second - model.baseline) / (1 - model.baseline))
    except Unavailable:
        return 1.0
