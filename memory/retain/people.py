"""Makes one entity of "the user" and the user's name, and of a person's short and full names in a chunk.

The caller holds the bank's lock.
"""

from collections.abc import Collection, Sequence

from django.db.models import Q

from memory.language.matters import stated_name
from memory.language.names import is_short_form, name_key
from memory.models import FACTS, Chunk, MemoryUnit, Origin, UnitEntity
from memory.retain.known import introduction_in, with_same_tags
from memory.retain.prompt import Said

THE_USER = "the user"
OPENS_WITH_THE_USER = (
    Q(text__istartswith="the user") | Q(text__istartswith="user ") | Q(text__startswith="用户")
)


def mention_the_user(chunk: Chunk, passages: Sequence[Said], facts: Collection[int], is_new: bool) -> None:
    """Has these facts mention the user's entity. A name that is new goes to the scope's earlier facts too.

    Their spelling stays "the user", so that they do not keep the name when it is erased.
    """
    if not (facts or is_new) or not (entity := entity_of_the_user(chunk, passages)):
        return
    earlier = with_same_tags(chunk).filter(OPENS_WITH_THE_USER, origin__in=FACTS)
    units = {*facts, *(earlier.values_list("pk", flat=True) if is_new else ())}
    rows = (
        UnitEntity(bank_id=chunk.bank_id, unit_id=unit, entity_id=entity, name=THE_USER, key=THE_USER)
        for unit in sorted(units)
    )
    UnitEntity.objects.bulk_create(rows, 1000, ignore_conflicts=True)


def entity_of_the_user(chunk: Chunk, passages: Sequence[Said]) -> int | None:
    if introduction := introduction_in(with_same_tags(chunk)):
        mentions = introduction.mentions.exclude(key=THE_USER).order_by("pk")
        named = mentions.filter(key=name_key(stated_name(introduction.text))).first()
        found = named or (None if introduction.origin == Origin.PASSAGE else mentions.first())
    else:
        speakers = [name_key(said.speaker) for said in passages if said.role == "user"]
        found = UnitEntity.objects.filter(unit__chunk=chunk, key__in=speakers).first()
    return found.entity_id if found else None


def follow_fuller_names(chunk: Chunk) -> None:
    """Points a passage's "Sam" at the one "Sam (manager)" or "Sam Okafor" that its chunk's facts name."""
    mentions = list(UnitEntity.objects.filter(unit__chunk=chunk).select_related("entity"))
    passages = set(
        MemoryUnit.objects.filter(chunk=chunk, origin=Origin.PASSAGE, curated_at=None).values_list(
            "pk", flat=True
        )
    )
    named = {mention.entity for mention in mentions if mention.unit_id not in passages}
    for mention in (one for one in mentions if one.unit_id in passages and one.entity not in named):
        fuller = [one for one in named if one.kind == "person" and is_short_form(mention.name, one.name)]
        if len(fuller) == 1:
            moved = UnitEntity(
                bank_id=chunk.bank_id,
                unit_id=mention.unit_id,
                entity=fuller[0],
                name=mention.name,
                key=mention.key,
            )
            UnitEntity.objects.bulk_create([moved], ignore_conflicts=True)
            mention.delete()
