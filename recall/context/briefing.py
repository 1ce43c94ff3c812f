"""Chooses what an agent needs at its start: where the last conversation stopped, and what was decided."""

from django.db.models import F
from django.db.models.lookups import GreaterThan

from memory.models import MemoryUnit, Origin
from memory.scope import Scope
from memory.understanding.label_bits import bits_of
from recall.context.relevant import Pick

LAST_PASSAGES, LAST_REQUESTS, DECISIONS = 5, 2, 60
DECIDED = bits_of(["decision", "change", "plan"])


def briefing_picks(scope: Scope) -> list[list[Pick]]:
    passages = MemoryUnit.objects.filter(scope.filter(), origin=Origin.PASSAGE, valid_until=None)
    newest = passages.order_by(F("mentioned_at").desc(nulls_last=True), "-pk")
    spoken = newest.filter(role__in=("user", "assistant"))
    last = spoken.filter(document=spoken.values_list("document", flat=True).first() or 0).order_by(
        "-position"
    )
    ending = last.values_list("pk", flat=True)[:LAST_PASSAGES]
    requests = last.filter(role="user").values_list("pk", flat=True)[:LAST_REQUESTS]
    is_decision = GreaterThan(F("labels").bitand(DECIDED), 0)
    told = newest.filter(labels__gt=0).values_list("pk", flat=True)
    decided = [*told.filter(is_decision)[:DECISIONS], *told.exclude(is_decision)[:DECISIONS]]
    stopped = [[Pick(unit, "conversation")] for unit in dict.fromkeys([*requests[:1], *ending, *requests])]
    return [*stopped[:3], *([Pick(unit, "decision", None, False)] for unit in decided), *stopped[3:]]
