"""Hides what a user has asked to have forgotten, with the request. A curator can restore or erase them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.db.models import QuerySet

from memory.curation.memories import Correction, curate
from memory.language.terms import terms
from memory.models import Bank, MemoryUnit, Origin
from memory.retain.changes import Found
from memory.retain.said import FIELDS, Said
from memory.tag_rules import TagRule
from memory.understanding.sentences import Sentence

REASON = "The user asked to forget it"
SURE = 0.85  # how sure the model must be of a request that names nothing which is stored
LOOKED_AHEAD, STEM = 200, 6  # passages, and characters

Place = tuple[Said, Sentence]


def honour_requests_to_forget(bank: Bank, read: Sequence[Said], changes: Sequence[Found]) -> list[Said]:
    """Returns the user's passages that were hidden or cut. The caller holds the bank's lock."""
    hidden: dict[int, list[Place]] = defaultdict(list)
    for passage in read:
        # A request that a curator has restored is not acted on again.
        requests = [one for one in passage.sentences if one.is_own and "forget" in one.labels]
        for request in requests if passage.role == "user" and not passage.curated_at else ():
            named = [
                (one.earlier, one.old)
                for one in changes
                if one.effect == "forgets"
                and (one.later.pk, one.new) == (passage.pk, request)
                and is_theirs(bank, one)
            ]
            meant = said_before(bank, passage, request) if "just_said" in request.labels else named
            # "Forget what I said about Celsius" only withdraws, and must stay to do so.
            withdraws = any(
                (one.later.pk, one.new, one.effect) == (passage.pk, request, "replaces") for one in changes
            )
            if not named and (request.certainty < SURE or (withdraws and not meant)):
                continue
            for place in [(passage, request), *meant]:
                hidden[place[0].pk].append(place)
    subject = {
        term for own in hidden.values() for one, sentence in own for term in terms(sentence.text_in(one.text))
    }
    forgets = [one for one in changes if one.effect == "forgets" and one.later.pk in hidden]
    spared = {(one.earlier.pk, one.old.start): one.spared for one in forgets}
    subject -= {term for text in spared.values() for term in terms(text)}
    topic = {
        stem
        for one in forgets
        for stem in stems(one.old.text_in(one.earlier.text)) & stems(one.new.text_in(one.later.text))
    }
    for own in hidden.values():
        only_asks = all("forget" in sentence.labels for _, sentence in own)
        hide_replies(bank, own[0][0], subject if only_asks else None, topic)
    return [
        own[0][0]
        for key, own in hidden.items()
        if hide(bank, own[0][0], {one.start: spared.get((key, one.start), "") for _, one in own})
    ]


def stems(text: str) -> set[str]:
    return {term[:STEM] for term in terms(text) if len(term.encode()) > 3}


def is_theirs(bank: Bank, change: Found) -> bool:
    """Where no tag names an owner, any other tag may be what tells two users apart."""
    tags = change.later.tags
    return bool(TagRule.of(bank).owner_tags(tags)) or set(tags) == set(change.earlier.tags)


def passages_beside(bank: Bank, passage: Said) -> QuerySet[MemoryUnit]:
    return MemoryUnit.objects.in_bank(bank).filter(document=passage.document, origin=Origin.PASSAGE)


def said_before(bank: Bank, passage: Said, request: Sentence) -> list[Place]:
    """Returns what "forget that" means: what its own message tells, or else the user's message before."""
    if told := [(passage, one) for one in passage.sentences if one.tells and one.start < request.start]:
        return told
    earlier = passages_beside(bank, passage).filter(role="user", position__lt=passage.position)
    last = map(Said.of, earlier.order_by("-position").values_list(*FIELDS)[:1])
    return [(one, sentence) for one in last for sentence in one.sentences]


def hide_replies(bank: Bank, passage: Said, subject: set[str] | None, topic: set[str]) -> None:
    """Hides its own reply, and any later one that has a stem of the topic.

    The reply to a statement can give it away in other words. The reply to a request, which is given the
    `subject`, goes only for one of those terms.
    """
    after = passages_beside(bank, passage).filter(position__gt=passage.position).order_by("position")
    is_its_reply = True
    for later in map(Said.of, after.values_list(*FIELDS)[:LOOKED_AHEAD]):
        if later.role == "user":
            is_its_reply = False
        elif topic & stems(later.body) or (
            is_its_reply and (subject is None or subject & set(terms(later.body)))
        ):
            hide(bank, later, None)


def hide(bank: Bank, passage: Said, spared: Mapping[int, str] | None) -> bool:
    """Hides a passage, or only some sentences if it tells something else too. False if it has gone.

    `spared` has those sentences by their starts, each with whatever stays of it.
    """
    unit = (
        passages_beside(bank, passage).filter(pk=passage.pk, text=passage.text, invalidated_at=None).first()
    )
    if not unit:
        return False
    rest = [one for one in passage.sentences if spared and spared.get(one.start) != ""]
    if not (spared and any(one.tells or (one.is_own and "change" in one.labels) for one in rest)):
        curate(bank, str(unit.uuid), Correction(), "invalidated", reason=REASON)
        return True
    kept = (spared.get(one.start) or one.text_in(passage.text) for one in rest)
    text = passage.text.removesuffix(passage.body) + " ".join(kept)
    curate(bank, str(unit.uuid), Correction(text=text), reason=REASON, copies_within=None)
    return True
