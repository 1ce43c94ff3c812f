"""Chooses what an agent needs at its start: where the last conversations stopped, and what was decided."""

from django.db.models import F, QuerySet
from django.db.models.lookups import Exact, GreaterThan

from memory.models import MemoryUnit, Origin
from memory.scope import Scope
from memory.understanding.changes import Change
from memory.understanding.label_bits import bits_of
from memory.understanding.traits import Trait
from recall.context.relevant import Pick

CONVERSATIONS = 3  # since the very last may have been one quick question
LAST_PASSAGES, LOOKED_BACK, DECISIONS = 4, 1000, 60
SHORT = 80  # tokens; a longer message is cut to the sentences that tell something
DECIDED = bits_of(["decision", "change", "plan"])


def briefing_picks(scope: Scope) -> list[list[Pick]]:
    passages = MemoryUnit.objects.filter(scope.filter(), origin=Origin.PASSAGE, valid_until=None)
    newest = passages.order_by(F("mentioned_at").desc(nulls_last=True), "-pk")
    spoken = newest.filter(role__in=("user", "assistant"))
    documents = list(dict.fromkeys(spoken.values_list("document", flat=True)[:LOOKED_BACK]))[:CONVERSATIONS]
    last, *earlier = [ending_of(spoken.filter(document=key)) for key in documents] or [[]]
    told = newest.filter(Exact(F("traits").bitand(int(Trait.ONLY_ASKS)), 0), labels__gt=0)
    is_decision = GreaterThan(F("labels").bitand(DECIDED), 0)
    return [
        *last,
        *with_their_changes(told.filter(is_decision), passages),
        *(group for ending in earlier for group in ending),
        *with_their_changes(told.exclude(is_decision), passages),
    ]


def ending_of(conversation: QuerySet[MemoryUnit]) -> list[list[Pick]]:
    last = conversation.order_by("-position").values_list("pk", flat=True)
    units = dict.fromkeys([*last.filter(role="user")[:1], *last[:LAST_PASSAGES]])
    return [[Pick(unit, "conversation")] for unit in units]


def with_their_changes(told: QuerySet[MemoryUnit], passages: QuerySet[MemoryUnit]) -> list[list[Pick]]:
    """A message that ends a decision comes whole, since the new one may be in another of its sentences."""
    rows = list(told.values_list("pk", "token_count", "changes")[:DECISIONS])
    later = {unit: [Change(*one).later for one in changes or ()] for unit, _, changes in rows}
    named = [key for keys in later.values() for key in keys]
    in_scope = set(passages.filter(pk__in=named).values_list("pk", flat=True))
    return [
        [
            Pick(unit, "decision", None, tokens <= SHORT),
            *(Pick(key, "update") for key in dict.fromkeys(later[unit]) if key in in_scope),
        ]
        for unit, tokens, _ in rows
    ]
