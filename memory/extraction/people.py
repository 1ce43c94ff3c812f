"""Makes one entity of "the user" and the user's name, and of a person's short and full names in a chunk.

The caller holds the bank's lock.
"""

from collections.abc import Collection, Sequence

from django.db.models import Q

from memory.extraction.known import introduction_in, name_in, with_same_tags
from memory.extraction.said import Said
from memory.language.names import is_short_form, name_key
from memory.models import FACTS, Chunk, Entity, Origin, UnitEntity
from memory.understanding.sentences import sentences_from
from memory.units.entities import Name

THE_USER = "the user"
KIN = ("mother", "father", "sister", "brother", "daughter", "son", "child", "grandparent", "relative")
CIRCLES = dict.fromkeys(KIN, "kin") | {"boss": "work", "colleague": "work", "carer": "care"}
CIRCLES |= dict.fromkeys(["dog", "cat", "pet"], "pets")
FIRST_MENTIONS = 20
OPENS_WITH_THE_USER = (
    Q(text__istartswith="the user") | Q(text__istartswith="user ") | Q(text__startswith="用户")
)


def mention_the_user(chunk: Chunk, passages: Sequence[Said], facts: Collection[int], is_new: bool) -> None:
    """Has these facts mention the user's entity. A name that is new goes to the scope's earlier facts too.

    Their spelling stays "the user", so that they do not keep the name when it is erased.
    """
    if not (facts or is_new) or not (entity := entity_of_the_user(chunk, passages)):
        return
    earlier = (
        with_same_tags(chunk).filter(OPENS_WITH_THE_USER, origin__in=FACTS).exclude(mentions__entity=entity)
    )
    units = {*facts, *(earlier.values_list("pk", flat=True) if is_new else ())}
    rows = (
        UnitEntity(bank_id=chunk.bank_id, unit_id=unit, entity_id=entity, name=THE_USER, key=THE_USER)
        for unit in sorted(units)
    )
    UnitEntity.objects.bulk_create(rows, 1000, ignore_conflicts=True)


def entity_of_the_user(chunk: Chunk, passages: Sequence[Said]) -> int | None:
    if introduction := introduction_in(with_same_tags(chunk)):
        mentions = introduction.mentions.exclude(key=THE_USER).order_by("pk")
        named = mentions.filter(key=name_key(name_in(introduction))).first()
        found = named or (None if introduction.origin == Origin.PASSAGE else mentions.first())
    else:
        speakers = [name_key(said.speaker) for said in passages if said.role == "user"]
        found = UnitEntity.objects.filter(unit__chunk=chunk, key__in=speakers).first()
    return found.entity_id if found else None


def follow_fuller_names(chunk: Chunk, people: Collection[str]) -> None:
    """Points a passage's "Sam" at the one "Sam (manager)" or "Sam Okafor" that its chunk's facts name."""
    mentions = UnitEntity.objects.filter(unit__chunk=chunk)
    of_facts = mentions.filter(unit__origin__in=FACTS)
    named = Entity.objects.filter(pk__in=of_facts.filter(name__in=people).values("entity"))
    named.filter(kind="").update(kind="person")  # a passage's names have no kind
    of_passages = mentions.filter(unit__origin=Origin.PASSAGE, unit__curated_at=None)
    for mention in of_passages.exclude(entity__in=of_facts.values("entity")):
        fuller = [one for one in named if is_short_form(mention.name, one.name)]
        if len(fuller) == 1:
            spelling = {"name": mention.name, "key": mention.key}
            UnitEntity.objects.get_or_create(
                bank_id=chunk.bank_id, unit_id=mention.unit_id, entity=fuller[0], defaults=spelling
            )
            mention.delete()


def told_apart(chunk: Chunk, name: Name, relations: Sequence[tuple[str, str]]) -> Name:
    """Returns "Sam (boss)" if the first Sam that the user spoke of is in another part of their life."""
    if not (
        relation := next((who for who, called in relations if called in name.text and who in CIRCLES), None)
    ):
        return name
    named = with_same_tags(chunk).filter(origin=Origin.PASSAGE, mentions__key=name_key(name.text))
    for stored in named.order_by("pk").values_list("sentences", flat=True)[:FIRST_MENTIONS]:
        for who, called in (pair for one in sentences_from(stored) for pair in one.names):
            if called in name.text and who in CIRCLES:
                return (
                    name
                    if CIRCLES[who] == CIRCLES[relation]
                    else Name(f"{name.text} ({relation})", name.kind)
                )
    return name
