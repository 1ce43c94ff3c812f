"""Spends the token budget: in order of score, and never twice on the same thing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import inf
from typing import Literal, NamedTuple

from memory.language.terms import terms
from recall.ranking.candidates import reply_key, text_key
from recall.ranking.scoring import Scored

REPLY_SHARE = 0.5
SAID_ALREADY = 0.8  # of a passage's terms, by the facts drawn from it

Fate = Literal["returned", "repeat", "over budget"]


class Offer(NamedTuple):
    id: int
    text: str
    tokens: int
    origin: str = "passage"
    sources: tuple[int, ...] = ()
    matched: frozenset[str] = frozenset()  # the query's terms that it holds
    occasion: object = None  # the same words on another occasion are another memory


def fold_copies(ranked: Iterable[Scored]) -> tuple[list[Scored], dict[int, Fate]]:
    """Returns the best of each text's copies, in order, and the fate of the others."""
    firsts: dict[object, Scored] = {}
    copies = [one.id for one in ranked if firsts.setdefault(text_key(one.fused.candidate), one) is not one]
    return list(firsts.values()), dict.fromkeys(copies, "repeat")


def with_room_for_others(ranked: Iterable[Scored], max_tokens: int, limit: int | None) -> list[Scored]:
    """Moves to the back the rest of an assistant's reply that has had its share of the budget."""
    tokens, counts = Counter[object](), Counter[object]()
    front, back = list[Scored](), list[Scored]()
    for scored in ranked:
        if (reply := reply_key(scored.fused.candidate)) is None:
            front.append(scored)
            continue
        has_had_share = tokens[reply] >= REPLY_SHARE * max_tokens or counts[reply] >= REPLY_SHARE * (
            limit or inf
        )
        (back if has_had_share and counts[reply] > 1 else front).append(scored)
        tokens[reply] += scored.fused.candidate.tokens
        counts[reply] += 1
    return front + back


def select(offers: Iterable[Offer], max_tokens: int, limit: int | None) -> dict[int, Fate]:
    """Returns the fate of each offer that was looked at, in order.

    It stops at the first that does not fit.
    """
    fates: dict[int, Fate] = {}
    spent = count = 0
    for offer, is_repeat in without_repeats(offers):
        if is_repeat:
            fates[offer.id] = "repeat"
            continue
        spent, count = spent + offer.tokens, count + 1
        if spent > max_tokens or (limit is not None and count > limit):
            return fates | {offer.id: "over budget"}
        fates[offer.id] = "returned"
    return fates


def without_repeats(offers: Iterable[Offer]) -> Iterator[tuple[Offer, bool]]:
    """Moves to the back a passage whose facts were given, unless it has query words that they lack."""
    texts: set[tuple[str, object]] = set()
    given: set[int] = set()
    observed: set[str] = set()
    stated: set[str] = set()
    told: dict[int, list[Offer]] = defaultdict(list)  # facts given, by their sources
    deferred = []
    for offer in offers:
        original = offer.sources[0] if offer.origin == "translation" and offer.sources else offer.id
        restates = offer.origin == "fact" and bool(offer.sources) and given.issuperset(offer.sources)
        # An observation with one source is often that fact word for word.
        twin = offer.text in (stated if offer.origin == "consolidation" else observed)
        if original in given or restates or twin or (offer.text, offer.occasion) in texts:
            if offer.origin == "fact":  # it has been said, in one form or another
                stated.add(offer.text)
                for source in offer.sources:
                    told[source].append(offer)
            yield offer, True
            continue
        facts = told[offer.id] if offer.origin == "passage" else []
        if facts and offer.matched <= frozenset().union(*(fact.matched for fact in facts)):
            deferred.append(offer)
            continue
        texts.add((offer.text, offer.occasion))
        (observed if offer.origin == "consolidation" else stated).add(offer.text)
        given.add(original)
        for source in offer.sources:
            told[source].append(offer)
        yield offer, False
    for offer in deferred:
        yield offer, says_no_more(offer, told[offer.id])


def says_no_more(passage: Offer, facts: Iterable[Offer]) -> bool:
    own = set(terms(passage.text))
    return len(own.intersection(term for fact in facts for term in terms(fact.text))) >= SAID_ALREADY * len(
        own
    )
