"""Documents."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from backstory.admin.actions import Action, ActionForm
from backstory.admin.base import BankFilter, ScopedAdmin, TagFilter, column
from backstory.admin.memories import BANK, TAGS
from backstory.dashboard.forms import ListField
from backstory.dashboard.tags import minute, number
from memory.curation.documents import retag
from memory.forgetting import targets
from memory.forgetting.delete import delete
from memory.models import Document, MemoryUnit
from memory.reports import lists
from memory.retain.reprocessing import reprocess

CHUNKS_SHOWN = 2


class RetagForm(ActionForm):
    tags = ListField(label=_("Tags"), help_text=_("Separated by commas. They replace every tag that it has."))

    def prepare(self) -> None:
        self.initial = {
            "tags": [tag for tag in self.rows[0].tags if all(tag in row.tags for row in self.rows)]
        }


def taken_by_erasing(document: Document) -> targets.Targets:
    return targets.document(document.bank, document.external_id, Q(pk=document.pk))


def read_again(document: Document, recut: bool = False) -> None:
    reprocess(document.bank, document.external_id, recut, within=Q(pk=document.pk))


NAME = column("external_id", _("Document id"))
LENGTH = column("text_length", _("Characters"), show=number)
UPDATED = column("updated_at", _("Updated"), show=minute)
DETAILS: Any = [NAME, BANK, TAGS, LENGTH, UPDATED]


@admin.register(Document)
class DocumentAdmin(ScopedAdmin):
    list_display = [NAME, TAGS, LENGTH, UPDATED, BANK]
    readonly_fields = DETAILS
    fields = DETAILS
    list_filter = [BankFilter, TagFilter]
    search_fields = ["external_id"]
    search_help_text = _("Part of its id, or words in its text.")
    empty_advice = _("Each text that is retained becomes a document.")
    panel_template = "admin/document_panel.html"
    tasks = [
        Action(
            name="retag",
            label=_("Retag"),
            explanation=_(
                "The tags reach every memory at once. What was concluded under the old ones is made again."
            ),
            form=RetagForm,
            run=lambda document, given: retag(
                document.bank, document.external_id, Q(pk=document.pk), **given
            ),
            touches=lambda documents, given: MemoryUnit.objects.filter(document__in=documents),
            needs_input=True,
        ),
        Action(
            name="reprocess",
            label=_("Reprocess"),
            explanation=_("Its dates, names and facts are read again. Curators' decisions stay."),
            run=lambda document, given: read_again(document),
        ),
        Action(
            name="recut",
            label=_("Cut again"),
            explanation=_(
                "It is cut into passages in today's way. Curators' decisions and saved checks stay."
            ),
            run=lambda document, given: read_again(document, recut=True),
        ),
        Action(
            name="erase",
            label=_("Erase"),
            explanation=_("Everything that was derived from it goes too. This cannot be undone."),
            run=lambda document, given: delete(document.bank, lambda: taken_by_erasing(document)),
            takes=taken_by_erasing,
            deletes=True,
        ),
    ]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> Any:
        return lists.documents_containing(queryset, search_term.strip()), False

    def view_on_site(self, document: Document) -> str:
        return reverse("document", args=[document.bank.external_id, document.pk])

    def panel(self, document: Document) -> dict[str, Any]:
        return {"chunks": document.chunks.order_by("position")[:CHUNKS_SHOWN]}
