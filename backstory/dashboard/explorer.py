"""The recall trace explorer, and two settings side by side."""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse, JsonResponse

from backstory.calls.recall import recall_reply
from backstory.dashboard import charts
from backstory.dashboard.base import Context
from backstory.dashboard.inspector import inspect
from backstory.dashboard.options import RecallForm
from backstory.dashboard.typed_queries import QueryPage
from memory.models import MemoryUnit
from memory.models.units import state_at
from memory.reports import lists
from recall.explaining import Explanation
from recall.memories import Memory
from recall.pipeline import Recalled, recall
from recall.ranking.fusion import ARMS, PERSONAL_ARMS
from recall.ranking.scoring import Scored

FIRST_RESULTS = 50  # that a page lists, until all are asked for
HITS_PER_ARM = 30
JUST_MISSED = 5
SIDE_B = "b"


class Row(NamedTuple):
    memory: Memory
    scored: Scored
    place: int | None
    arms: dict[str, int]
    state: str
    moved: int | None = None  # against the other side of a comparison


def rows_of(explained: Explanation, units: list[int]) -> list[Row]:
    recalled = explained.recalled
    time = recalled.request.scope.as_of or recalled.request.now
    return [
        Row(
            memory,
            explained.scores[unit],
            explained.places.get(unit),
            {
                arm: rank
                for arm, (rank, _hit) in explained.hits.get(unit, {}).items()
                if arm in (*ARMS, *PERSONAL_ARMS)
            },
            state_at(time, memory.valid_until, None),
        )
        for unit in units
        if (memory := recalled.memories.get(unit))
    ]


def listed(explained: Explanation, request: HttpRequest) -> Context:
    units = list(explained.places)
    shown = units if "all" in request.GET else units[:FIRST_RESULTS]
    return {"rows": rows_of(explained, shown), "more": len(units) - len(shown)}


def summary(recalled: Recalled) -> Context:
    return {
        "recalled": recalled,
        "returned": len(recalled.results),
        "tokens": sum(scored.tokens for _memory, scored in recalled.results),
        "milliseconds": 1000
        * sum(s for name, s in recalled.report.seconds.items() if not name.endswith("_arm")),
    }


class Explorer(QueryPage):
    template = "explorer/page"
    fragments = {"inspector": "explorer/inspector", "picks": "explorer/picks"}

    def get(self, request: HttpRequest) -> HttpResponse:
        if request.GET.get("format") == "json" and self.form.is_valid():
            reply = recall_reply(recall(self.form.request), self.form.given.get("include", {}))
            return JsonResponse(reply, json_dumps_params={"ensure_ascii": False, "indent": 2})
        return super().get(request)

    def context(self) -> Context:
        context: Context = {"form": self.form, "options": self.query_string}
        context |= self.picks()
        closing = self.htmx.target == "inspector" and "memory" not in self.request.GET
        if closing or self.htmx.target == "picks" or not self.form.is_valid():
            return context
        explained, chosen = Explanation(recall(self.form.request)), None
        if memory_id := self.request.GET.get("memory"):
            chosen = lists.with_id(MemoryUnit.objects.filter(bank=self.bank), memory_id).first()
            context |= inspect(self.form, explained, chosen) if chosen else {"is_gone": True}
        if self.htmx.target == "inspector":
            return context
        return context | summary(explained.recalled) | self.working(explained, chosen.pk if chosen else 0)

    def working(self, explained: Explanation, chosen: int) -> Context:
        recalled, memories = explained.recalled, explained.recalled.memories
        courses = [course for unit, course in explained.courses.items() if unit in memories]
        missed = [unit for unit in explained.line if unit not in explained.places]
        chart = charts.rank_chart(courses, explained.places, explained.cut, chosen) if courses else None
        weights, now = recalled.query.term_weights, {memory.uuid for memory, _scored in recalled.results}
        return {
            "explained": explained,
            **listed(explained, self.request),
            "missed": rows_of(explained, missed[:JUST_MISSED]),
            "waterfall": charts.waterfall(recalled.report),
            "chart": chart,
            "lines": [(line, memories[line.course.unit]) for line in chart.lines] if chart else [],
            "terms": [(term, weights.get(term)) for term in dict.fromkeys([*recalled.query.terms, *weights])],
            "arms": [
                self.arm(explained, arm)
                for arm in dict.fromkeys([*ARMS, "context", *explained.recalled.table.hits])
            ],
            "kept": self.kept,
            "has_tagged": bool(recalled.ranked)
            or MemoryUnit.objects.filter(recalled.request.scope.tags, bank=self.bank).exists(),
            "still_returned": self.kept and len(now.intersection(map(str, self.kept.results))),
            "compare": self.form.address_of(self.form.options(also_as=SIDE_B)),
        }

    def arm(self, explained: Explanation, arm: str) -> Context:
        recalled = explained.recalled
        hits = list(recalled.table.hits.get(arm, ()))
        return {
            "name": arm,
            "is_off": arm in explained.arms_off,
            "ran": arm in recalled.table.hits,
            "skipped": recalled.report.skipped.get(arm),
            "count": len(hits),
            "returned": sum(hit.id in explained.places for hit in hits),
            "hits": [
                (rank, hit.score, memory, explained.places.get(hit.id))
                for rank, hit in enumerate(hits[:HITS_PER_ARM], 1)
                if (memory := recalled.memories.get(hit.id))
            ],
        }


class Compare(QueryPage):
    template = "explorer/compare"

    def context(self) -> Context:
        forms = [RecallForm(self.bank, self.given, prefix) for prefix in (None, SIDE_B)]
        sides: list[Context] = [
            {"name": name, "form": form, "options": form.address_of(form.options())}
            for name, form in zip("AB", forms, strict=True)
        ]
        context = {"form": forms[0], "sides": sides}
        if not all([form.is_valid() for form in forms]):  # noqa: C419  (each must find its own errors)
            return context
        both = [Explanation(recall(form.request)) for form in forms]
        for side, own, other in zip(sides, both, reversed(both), strict=True):
            side |= listed(own, self.request)
            rows = [
                row._replace(
                    moved=there - row.place
                    if row.place and (there := other.places.get(row.memory.pk))
                    else None
                )
                for row in side["rows"]
            ]
            side |= summary(own.recalled) | {"rows": rows, "alone": len(own.places.keys() - other.places)}
        return context | {"shared": len(both[0].places.keys() & both[1].places), "compared": True}
