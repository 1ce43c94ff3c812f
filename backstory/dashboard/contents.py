"""A bank's memories and documents, listed and one by one."""

from django.db.models import F, Min, OuterRef, Prefetch
from django.urls import reverse
from django.utils.translation import gettext as _

from backstory.dashboard.base import BankPage, Context
from backstory.dashboard.filters import MemoryFilters
from backstory.dashboard.outcomes import unfinished_work_on
from memory.errors import NotFound
from memory.language.terms import terms
from memory.models import FACTS, Document, DocumentItem, Entity, MemoryUnit, Origin, UnitSource
from memory.models.managers import by_id, count_of
from memory.reports import lists
from memory.units.withholding import corrections_of

CHUNKS_PER_PAGE = 5
MAX_RELATED = 50


class Memories(BankPage):
    template, section = "memories", "memories"

    def context(self) -> Context:
        filters = MemoryFilters(self.request.GET, MemoryUnit.objects.filter(bank=self.bank))
        given = filters.form.cleaned_data if filters.is_valid() else {}
        entities = Entity.objects.filter(bank=self.bank)
        documents = Prefetch("document", Document.objects.in_bank(self.bank))
        return {
            "filters": filters.form,
            "page": self.page_of(filters.qs.order_by("-mentioned_at", "-pk").prefetch_related(documents)),
            "entity": given.get("entity") and entities.filter(uuid=given["entity"]).first(),
            "document": given.get("of_document")
            and Document.objects.filter(bank=self.bank, pk=given["of_document"]).first(),
            "in_admin": self.in_admin(filters),
            "terms": set(terms(given.get("q", ""))),
        }

    def in_admin(self, filters: MemoryFilters) -> str:
        """Returns the admin's list of the same memories."""
        given = {name: value for name in filters.filters if (value := self.request.GET.get(name))}
        query = {"in_bank": self.bank, "state": "standing"} | given
        query |= {"fact_type": query.pop("type")} if "type" in query else {}
        return reverse("admin:memory_memoryunit_changelist", query=query)


def relatives(unit: MemoryUnit) -> Context:
    """Returns the related rows that the pages and the admin both show beside a memory."""
    return {
        "unit": unit,
        "bank_id": unit.bank.external_id,
        "entities": Entity.objects.filter(mentions__unit=unit).order_by("name"),
        "expires_at": DocumentItem.objects.in_bank_of(unit)
        .filter(chunks=unit.chunk_id or 0)
        .aggregate(at=Min("expires_at"))["at"],
        "corrections": corrections_of(unit) if unit.curated_at and unit.origin == Origin.PASSAGE else [],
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
        found = lists.documents_containing(Document.objects.with_text().filter(bank=self.bank), words)
        counted = found.annotate(
            memories=count_of(MemoryUnit.objects.filter(document=OuterRef("pk"), invalidated_at=None))
        )
        return {"page": self.page_of(counted.order_by("-created_at", "-pk")), "q": words}


class OneDocument(BankPage):
    template, section = "document", "documents"
    fragments = {"chunks": "chunks"}

    def context(self) -> Context:
        if not (document := Document.objects.filter(bank=self.bank, pk=self.kwargs["key"]).first()):
            raise NotFound(_("There is no such document in this bank."))
        units = MemoryUnit.objects.in_bank(self.bank).order_by("position", "pk")
        sources = Prefetch(
            "sources", UnitSource.objects.in_bank(self.bank).annotate(source_uuid=F("source__uuid"))
        )
        chunks = document.chunks.order_by("position").prefetch_related(
            Prefetch("units", units.filter(origin=Origin.PASSAGE), "passages"),
            Prefetch("units", units.filter(origin__in=FACTS).prefetch_related(sources), "facts"),
        )
        work = unfinished_work_on(document)
        return {
            "document": document,
            "page": self.page_of(chunks, CHUNKS_PER_PAGE),
            "work": work,
            "busy": any(outcome.is_active for outcome in work),
        }
