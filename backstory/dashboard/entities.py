"""A bank's entities, and each one's timeline."""

from datetime import date

from django import forms
from django.db.models import Q
from django.utils import timezone

from backstory.dashboard.base import BankPage, Context
from backstory.dashboard.charts import percent
from memory.language.times import at_offset, zone_at
from memory.models import Entity, MemoryUnit, SourceRole, UnitSource
from memory.models.managers import by_id
from memory.reports import graphs, lists, standing
from memory.units.validity import holds_from

MAX_PERIODS = 50
PARTNERS = 12


class Entities(BankPage):
    template, section = "entities", "entities"

    def context(self) -> Context:
        words = self.request.GET.get("q", "").strip()
        page = self.page_of(lists.entities_named(standing.mentioned_in(self.bank), words))
        seen = standing.days_seen(list(page))
        return {"page": page, "rows": [(entity, seen[entity.pk]) for entity in page], "q": words}


class AsOf(forms.Form):
    as_of = forms.DateField(required=False)


class OneEntity(BankPage):
    """Each day here is on the calendar of whoever spoke, as in every list."""

    template, section = "entity", "entities"
    fragments = {"timeline": "timeline"}

    def context(self) -> Context:
        entity = by_id(Entity.objects.filter(bank=self.bank), self.kwargs["entity_id"])
        observations = self.observations(entity)
        now, seen = timezone.now(), standing.days_seen([entity])[entity.pk]
        held = [day for unit in observations for day in days_held(unit) if day]
        # Today is as late as it is for any speaker, so that what has just ended shows as ended.
        todays = (now.astimezone(zone_at(unit.utc_offset)).date() for unit in observations)
        today = max([now.date(), *todays, *filter(None, seen)])
        first, last, form = (
            min([today, *filter(None, seen), *held]),
            max([today, *held]),
            AsOf(self.request.GET),
        )
        day = (form.is_valid() and form.cleaned_data["as_of"]) or today
        told = MemoryUnit.objects.filter(bank=self.bank, mentions__entity=entity, invalidated_at=None)
        by_then = told.alias(day=standing.day_said()).filter(Q(day__lte=day) | Q(mentioned_at=None))
        page = self.page_of(by_then.order_by("-mentioned_at", "-pk"))
        return {
            "entity": entity,
            "partners": graphs.partners_of(entity, least=1)[:PARTNERS],
            "form": form,
            "first": first,
            "last": last,
            "days": (last - first).days,
            "as_of": day,
            "offset": (day - first).days,
            "marker": along(day, first, last),
            "periods": [period(unit, day, first, last) for unit in observations],
            "page": page,
            "events": [(unit, state_on(day, days_held(unit)[1])) for unit in page],
        }

    def observations(self, entity: Entity) -> list[MemoryUnit]:
        about = UnitSource.objects.filter(source__mentions__entity=entity, role=SourceRole.SOURCE)
        found = MemoryUnit.objects.filter(
            bank=self.bank, fact_type="observation", pk__in=about.values("unit")
        )
        changing = found.filter(invalidated_at=None).order_by("timeline", "-proof_count", "-pk")[:MAX_PERIODS]
        return sorted(changing, key=lambda unit: (not unit.timeline, str(unit.timeline), holds_from(unit)))


def days_held(unit: MemoryUnit) -> tuple[date, date | None]:
    start = unit.valid_from or holds_from(unit)
    end = at_offset(unit.valid_until, unit.utc_offset)
    return (at_offset(start, unit.utc_offset) or start).date(), end.date() if end else None


def state_on(day: date, end: date | None) -> str:
    return "superseded" if end and end <= day else "valid"


def period(unit: MemoryUnit, day: date, first: date, last: date) -> Context:
    begun, ended = days_held(unit)
    start, end = along(begun, first, last), along(ended, first, last) if ended else 100
    return {
        "unit": unit,
        "begun": begun,
        "ended": ended,
        "state": "later" if begun > day else state_on(day, ended),
        "start": min(start, 99),
        "length": max(end - start, 1),
    }


def along(day: date, first: date, last: date) -> float:
    return min(100, max(0, percent((day - first).days + (day >= last), (last - first).days + 1)))
