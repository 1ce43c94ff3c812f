"""The list of banks, and what one bank holds."""

from django.db.models import F, OuterRef, Q

from backstory.dashboard import labels
from backstory.dashboard.base import BankPage, Context, Page
from backstory.dashboard.charts import Bar, bars
from memory.models import BACKLOG, Document, MemoryUnit, Operation
from memory.models.managers import count_of
from memory.models.operations import ACTIVE
from memory.reports.distributions import PERIOD_NAMES, distributions, links_by_type
from memory.reports.standing import mentioned_in, with_memories


class Banks(Page):
    template, section = "banks", "home"

    def context(self) -> Context:
        words = self.request.GET.get("q", "").strip()
        banks = self.rights.banks().filter(Q(external_id__icontains=words) | Q(name__icontains=words))
        documents = count_of(Document.objects.with_text().filter(bank=OuterRef("pk")))
        newest = F("last_write_at").desc(nulls_last=True)
        return {
            "page": self.page_of(with_memories(banks).annotate(documents=documents).order_by(newest, "pk")),
            "q": words,
        }


class Overview(BankPage):
    template, section = "bank", "bank"
    fragments = {"links": "charts/bars"}

    def context(self) -> Context:
        if self.htmx.target == "links":  # apart, since a bank has ten times as many links as memories
            counts = links_by_type(self.bank).items()
            return {"bars": bars(self.bar(labels.LINKS[k], n, k, link_type=k) for k, n in counts)}
        found = distributions(self.bank)
        return {
            "memories": found.types.total(),
            "observations": found.types["observation"],
            "documents": Document.objects.with_text().filter(bank=self.bank).count(),
            "entities": mentioned_in(self.bank).count(),
            "backlog": MemoryUnit.objects.filter(BACKLOG, bank=self.bank).count(),
            "working": Operation.objects.filter(bank=self.bank, status__in=ACTIVE).count(),
            "by_type": bars(self.bar(labels.TYPES[k], n, k, type=k) for k, n in found.types.most_common()),
            "by_origin": bars(
                self.bar(labels.ORIGINS[k], n, origin=k) for k, n in found.origins.most_common()
            ),
            "by_tag": bars(self.bar(tag, n, tag=tag) for tag, n in found.tags),
            "by_entity": bars(self.bar(e.name, e.memories, entity=e.uuid) for e in found.entities),
            "by_time": bars(
                self.bar(start.isoformat()[: PERIOD_NAMES[found.step]], n, since=start, before=end)
                for start, end, n in found.periods
            ),
        }

    def bar(self, label: object, count: int, kind: str = "", **query: object) -> Bar:
        return Bar(label, count, self.url("memories", **query), kind)
