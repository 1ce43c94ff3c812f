"""A bank's memories, documents and entities, listed and one by one."""

from datetime import UTC, date, datetime, time

from django import forms
from django.db.models import F, Min, OuterRef, Prefetch, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from backstory.dashboard.base import BankPage, Context
from backstory.dashboard.charts import percent
from backstory.dashboard.filters import MemoryFilters
from memory.errors import NotFound
from memory.language.terms import terms
from memory.models import FACTS, Document, DocumentItem, Entity, MemoryUnit, Origin, SourceRole, UnitSource
from memory.models.managers import by_id, count_of
from memory.models.units import state_at
from memory.reports import graphs, lists
from memory.units.validity import holds_from

CHUNKS_PER_PAGE = 5
MAX_RELATED = 50
PARTNERS = 12


class Memories(BankPage):
    template, section = "memories", "memories"

    def context(self) -> Context:
        filters = MemoryFilters(self.request.GET, MemoryUnit.objects.filter(bank=self.bank))
        given = filters.form.cleaned_data if filters.is_valid() else {}
        entities = Entity.objects.filter(bank=self.bank)
        return {
            "filters": filters.form,
            "page": self.page_of(filters.qs.order_by("-mentioned_at", "-pk").prefetch_related("document")),
            "entity": given.get("entity") and entities.filter(uuid=given["entity"]).first(),
            "terms": set(terms(given.get("q", ""))),
        }


def relatives(unit: MemoryUnit) -> Context:
    """Returns the related rows that the pages and the admin both show beside a memory."""
    return {
        "unit": unit,
        "bank_id": unit.bank.external_id,
        "entities": Entity.objects.filter(mentions__unit=unit).order_by("name"),
        "expires_at": DocumentItem.objects.filter(chunks=unit.chunk_id or 0).aggregate(at=Min("expires_at"))[
            "at"
        ],
        "metadata": unit.metadata.items(),
        "document_page": unit.chunk and unit.chunk.position // CHUNKS_PER_PAGE + 1,
        "sources": unit.sources.select_related("source").order_by("pk")[:MAX_RELATED],
        "derived": unit.derived.select_related("unit").order_by("pk")[:MAX_RELATED],
        "history": unit.history.order_by("-pk")[:MAX_RELATED],
    }


class OneMemory(BankPage):
    template, section = "memory", "memories"

    def context(self) -> Context:
        units = MemoryUnit.objects.filter(bank=self.bank).select_related("bank", "document", "chunk")
        unit = by_id(units, self.kwargs["memory_id"])
        return relatives(unit)


class Documents(BankPage):
    template, section = "documents", "documents"

    def context(self) -> Context:
        words = self.request.GET.get("q", "").strip()
        found = lists.documents_containing(Document.objects.written().filter(bank=self.bank), words)
        counted = found.annotate(memories=count_of(MemoryUnit.objects.filter(document=OuterRef("pk"))))
        return {"page": self.page_of(counted.order_by("-created_at", "-pk")), "q": words}


class OneDocument(BankPage):
    template, section = "document", "documents"
    fragments = {"chunks": "chunks"}

    def context(self) -> Context:
        if not (document := Document.objects.filter(bank=self.bank, pk=self.kwargs["key"]).first()):
            raise NotFound(_("There is no such document in this bank."))
        units = MemoryUnit.objects.order_by("position", "pk")
        sources = Prefetch("sources", UnitSource.objects.annotate(source_uuid=F("source__uuid")))
        chunks = document.chunks.order_by("position").prefetch_related(
            Prefetch("units", units.filter(origin=Origin.PASSAGE), "passages"),
            Prefetch("units", units.filter(origin__in=FACTS).prefetch_related(sources), "facts"),
        )
        unread = document.chunks.filter(Q(has_passages=False) | Q(extraction="pending"))
        return {
            "document": document,
            "page": self.page_of(chunks, CHUNKS_PER_PAGE),
            "busy": unread.exists() or document.items.filter(operation__isnull=False).exists(),
        }


class Entities(BankPage):
    template, section = "entities", "entities"

    def context(self) -> Context:
        words = self.request.GET.get("q", "").strip()
        found = lists.entities_named(Entity.objects.filter(bank=self.bank), words)
        return {"page": self.page_of(found.order_by("-mention_count", "pk")), "q": words}


class AsOf(forms.Form):
    as_of = forms.DateField(required=False)


class OneEntity(BankPage):
    template, section = "entity", "entities"
    fragments = {"timeline": "timeline"}

    def context(self) -> Context:
        entity = by_id(Entity.objects.filter(bank=self.bank), self.kwargs["entity_id"])
        today = timezone.now().date()
        first = min(entity.first_seen.date() if entity.first_seen else today, today)
        last = max(entity.last_seen.date() if entity.last_seen else today, today)
        form = AsOf(self.request.GET)
        day = (form.is_valid() and form.cleaned_data["as_of"]) or last
        moment = datetime.combine(day, time.max, UTC)
        told = MemoryUnit.objects.shown(self.bank).filter(mentions__entity=entity, invalidated_at=None)
        page = self.page_of(told.exclude(mentioned_at__gt=moment).order_by("-mentioned_at", "-pk"))
        return {
            "entity": entity,
            "partners": graphs.around_entity(entity, least=1)[1 : PARTNERS + 1],
            "form": form,
            "first": first,
            "last": last,
            "days": (last - first).days,
            "as_of": day,
            "offset": (day - first).days,
            "marker": along(day, first, last),
            "periods": [self.period(unit, moment, first, last) for unit in self.observations(entity)],
            "page": page,
            "events": [(unit, state_at(moment, unit.valid_until, None)) for unit in page],
        }

    def observations(self, entity: Entity) -> list[MemoryUnit]:
        about = UnitSource.objects.filter(source__mentions__entity=entity, role=SourceRole.SOURCE).values(
            "unit"
        )
        found = MemoryUnit.objects.filter(bank=self.bank, fact_type="observation", pk__in=about)
        changing = found.filter(invalidated_at=None).order_by("timeline", "-proof_count", "-pk")[:MAX_RELATED]
        return sorted(changing, key=lambda unit: (not unit.timeline, str(unit.timeline), holds_from(unit)))

    def period(self, unit: MemoryUnit, moment: datetime, first: date, last: date) -> Context:
        begun = unit.valid_from or holds_from(unit)
        start = along(begun.date(), first, last)
        end = along(unit.valid_until.date(), first, last) if unit.valid_until else 100
        state = "later" if begun > moment else state_at(moment, unit.valid_until, None)
        return {
            "unit": unit,
            "begun": begun,
            "state": state,
            "start": min(start, 99),
            "length": max(end - start, 1),
        }


def along(day: date, first: date, last: date) -> float:
    return min(100, max(0, percent((day - first).days + (day >= last), (last - first).days + 1)))
