"""Shows the block that an agent would get, why each line is there, and why another memory is not."""

from typing import Any

from django.http import QueryDict

from backstory.dashboard.base import Context
from backstory.dashboard.context_options import OWN, ContextForm
from backstory.dashboard.typed_queries import QueryPage
from memory.errors import BackstoryError
from memory.language.tokens import count_tokens, last_tokens
from memory.models import MemoryUnit
from memory.reports import lists
from memory.understanding.sentences import sentences_from
from recall.context.explaining import verdict
from recall.context.pipeline import build_context

LINKED_TOKENS = 150  # of the query, in a link to the explorer


class AgentContext(QueryPage):
    template, section = "context", "context"
    form_class = ContextForm

    def context(self) -> Context:
        form: Any = self.form
        context = {"form": form, "options": self.query_string, "kept": self.kept} | self.picks()
        if not (self.request.GET and form.is_valid()):
            return context
        try:
            block = build_context(form.call)
        except BackstoryError as error:
            return context | {"failure": str(error)}
        if memory_id := self.request.GET.get("memory"):
            unit = lists.with_id(MemoryUnit.objects.filter(bank=self.bank), memory_id).first()
            context |= {"is_gone": not unit} | (
                {
                    "unit": unit,
                    "verdict": verdict(block, unit, bool(form.call.owners)),
                    "reading": sentences_from(unit.sentences),
                }
                if unit
                else {}
            )
        given = {entry.row.uuid for entry in block.profile} | {line.memory.uuid for line in block.relevant}
        return context | {
            "found": block,
            "tokens": count_tokens(block.text),
            "filled_in": form.options().urlencode(),
            "explorer": self.in_the_explorer(block.query) if block.ranked else "",
            "owner": next(iter(form.call.owners), ""),
            "still_returned": self.kept and len(given.intersection(map(str, self.kept.results))),
        }

    def in_the_explorer(self, query: str) -> str:
        options: QueryDict = self.form.options()
        for name in (*OWN, "max_tokens"):
            options.pop(name, None)
        options["query"] = last_tokens(query, LINKED_TOKENS)
        if match := self.form.body.get("tags_match"):
            options["tags_match"] = match
        return f"{self.url('explorer')}?{options.urlencode()}"
