"""Finds the other passages that make a claim which a curator corrects, and what each should say instead.

They are the same person's same words, and the assistant's echo of them. Another owner's are never touched.
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import regex
from django.db.models import Q, QuerySet

from memory.db.sql import among
from memory.language.claims import parts_of
from memory.language.content import content_of, share_of
from memory.language.lexicon import is_in_first_person
from memory.language.marking import PIECE
from memory.language.terms import terms
from memory.models import Bank, MemoryUnit, Origin
from memory.reading.chunking import label_in, without_label
from memory.reports import lists
from memory.tag_rules import TagRule
from memory.units.sources import passages_behind

SAME_WORDS = 0.8  # the share of two sentences' words
MOST_COPIES, MOST_CLAIMS, LONGEST_REPLY = 500, 10, 40
CLAUSE_START = regex.compile(r"(?<=[,;] |[，；])|(?<= )(?=(?:and|but|und|aber|et|mais|y|pero|и|но) )")
YOU = regex.compile(r"(?i)\b(?:you|du|vous|tu|tú|ты|вы)\b|[你您](?!的?[妈爸姐妹哥弟儿女朋])")
OF_SOMEBODY_ELSE = regex.compile(r"(?i)\b(?:s?he|they|your \w+(?:'s| is| has| was))\b|[他她]")


class Claim(NamedTuple):
    said: str  # the sentence as it was first said, or its clause
    wrong: set[str]  # the words that the correction takes out
    right: set[str]  # and those that it puts in
    edits: list[tuple[str, str]]

    def is_in(self, sentence: str) -> bool:
        words = content_of(sentence)
        is_denied_alike = ("not" in words) == ("not" in content_of(self.said))
        return self.wrong <= words and is_denied_alike and not (self.right and self.right <= words)

    def is_repeated_by(self, sentence: str) -> bool:
        own, words = content_of(self.said), content_of(sentence)
        is_alike = min(share_of(own, words), share_of(words, own)) >= SAME_WORDS
        return (
            is_alike
            and is_in_first_person(sentence) == is_in_first_person(self.said)
            and self.is_in(sentence)
        )

    def is_echoed_by(self, sentence: str) -> bool:
        is_to_them = YOU.search(sentence) and not OF_SOMEBODY_ELSE.search(sentence)
        is_whole = share_of(content_of(self.said), content_of(sentence)) >= SAME_WORDS
        return bool(is_to_them) and is_whole and is_in_first_person(self.said) and self.is_in(sentence)

    def corrected_in(self, sentence: str) -> str:
        if self.is_repeated_by(sentence):
            return self.corrected(sentence)
        return "".join(
            self.corrected(clause) if has_a_subject(clause, at) and self.is_repeated_by(clause) else clause
            for at, clause in enumerate(CLAUSE_START.split(sentence))
        )

    def corrected(self, sentence: str) -> str:
        """Returns the sentence with the same edits or, where they do not fit it, nothing."""
        for old, new in self.edits:
            if not old or sentence.count(old) != 1:
                return ""
            sentence = sentence.replace(old, new)
        return sentence


def copies_of(bank: Bank, unit: MemoryUnit, text: str, within: Q) -> dict[MemoryUnit, str]:
    """Returns each copy with its new text, which is empty if nothing is left of it."""
    sources = list(passages_behind(MemoryUnit.objects.just(unit)))
    if not sources or text == unit.text or not (claims := list(claims_in(unit, text, sources))[:MOST_CLAIMS]):
        return {}
    source, rule = sources[0], TagRule.of(bank)
    owner = rule.owner_tags(source.tags)
    theirs = MemoryUnit.objects.filter(
        within,
        Q(tags__contains=owner) if owner else rule.ownerless,
        bank=bank,
        origin=Origin.PASSAGE,
        invalidated_at=None,
    ).exclude(pk__in=[one.pk for one in sources])
    near = {
        one: None
        for claim in claims
        for one in lists.containing(theirs, " ".join(old for old, _ in claim.edits) or claim.said).order_by(
            "-pk"
        )[:MOST_COPIES]
        if set(rule.owner_tags(one.tags)) == set(owner)
    }
    is_the_speakers = Q(role="user") if source.role == "user" and owner else Q(speaker__iexact=source.speaker)
    own = MemoryUnit.objects.in_bank(bank).filter(
        is_the_speakers, document__in=among(one.document_id or 0 for one in near)
    )
    speaks_in = set(own.values_list("document", flat=True).distinct())
    found = {
        one: new
        for one in near
        if is_by(one, source, bool(owner)) and (new := with_claims_corrected(one, claims)) != one.text
    }
    replies = {key for one in (*sources, *found) if one.speaker for key in reply_to(one)}
    for one in (
        one for one in near if one.role == "assistant" and one.document_id in speaks_in and one not in found
    ):
        if (new := without_echoes(one, claims, one.pk in replies)) != one.text:
            found[one] = new
    return found


def is_by(passage: MemoryUnit, source: MemoryUnit, has_owner: bool) -> bool:
    is_the_owner = has_owner and passage.role == source.role == "user"
    return is_the_owner or passage.speaker.casefold() == source.speaker.casefold()


def claims_in(unit: MemoryUnit, text: str, sources: Sequence[MemoryUnit]) -> Iterator[Claim]:
    """Yields each sentence that the correction changes. A fact's claim is its passage's sentence."""
    before, after = (parts_of(without_label(one, unit.speaker)) for one in (unit.text, text))
    said = [part for one in sources for part in parts_of(without_label(one.text, one.speaker))]
    for old in (part.strip() for part in before if part.strip() not in map(str.strip, after)):
        new = max(after, key=lambda part: SequenceMatcher(None, old, part).ratio(), default="").strip()
        wrong, right = content_of(old) - content_of(" ".join(after)), content_of(new) - content_of(old)
        holding = [part.strip() for part in said if wrong <= content_of(part)]
        if holding and (wrong or right == {"not"}):
            nearest = max(holding, key=lambda part: len(content_of(part) & content_of(old)))
            yield Claim(nearest, wrong, right, edits := edits_between(old, new))
            for at, clause in enumerate(clauses := CLAUSE_START.split(nearest)):
                if len(clauses) > 1 and wrong and wrong < content_of(clause) and has_a_subject(clause, at):
                    yield Claim(clause, wrong, right, edits)


def has_a_subject(clause: str, place: int) -> bool:
    """A later clause with no "I" may go on about somebody else."""
    return not place or is_in_first_person(clause)


def edits_between(old: str, new: str) -> list[tuple[str, str]]:
    before, after = ([piece[0] for piece in PIECE.finditer(text)] for text in (old, new))
    steps = SequenceMatcher(None, before, after).get_opcodes()
    return [("".join(before[a:b]), "".join(after[c:d])) for kind, a, b, c, d in steps if kind != "equal"]


def reply_to(passage: MemoryUnit) -> Iterator[int]:
    later: QuerySet[MemoryUnit] = MemoryUnit.objects.in_bank_of(passage).filter(
        document=passage.document_id, origin=Origin.PASSAGE, position__gt=passage.position
    )
    for key, role in later.order_by("position").values_list("pk", "role")[:LONGEST_REPLY]:
        if role not in ("assistant", "tool"):
            return
        yield key


def with_claims_corrected(passage: MemoryUnit, claims: Sequence[Claim]) -> str:
    parts = parts_of(without_label(passage.text, passage.speaker))
    for claim in claims:
        parts = list(map(claim.corrected_in, parts))
    return rejoined(passage, parts)


def without_echoes(passage: MemoryUnit, claims: Sequence[Claim], is_the_reply: bool) -> str:
    """An echo is taken out and not reworded, since what else the reply says followed from the old claim."""

    def is_an_echo(part: str) -> bool:
        is_on_it = (claim for claim in claims if claim.wrong and claim.wrong <= content_of(part))
        has_it = is_the_reply and any(not (one.right and one.right <= content_of(part)) for one in is_on_it)
        return has_it or any(claim.is_echoed_by(part) for claim in claims)

    return rejoined(
        passage,
        [part for part in parts_of(without_label(passage.text, passage.speaker)) if not is_an_echo(part)],
    )


def rejoined(passage: MemoryUnit, parts: list[str]) -> str:
    if parts == parts_of(without_label(passage.text, passage.speaker)):
        return passage.text
    return label_in(passage.text, passage.speaker) + rest if terms(rest := "".join(parts).strip()) else ""
