"""The knowledge base: its tree and search, and the pages that read and edit a folder or a page."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from markdown_it import MarkdownIt

from backstory import admin_log
from backstory.dashboard.base import BankPage, Context
from backstory.dashboard.forms import ListField
from backstory.dashboard.outcomes import unfinished_refresh_of
from backstory.dashboard.stale_forms import EditForm
from backstory.models import digest
from consolidation import mental_models
from consolidation.knowledge import editing, markdown, searching, tree
from memory import limits
from memory.cron import checked_cron
from memory.errors import BackstoryError, NotFound
from memory.language.storable import storable
from memory.models import KnowledgeNode
from memory.providers import llm
from memory.scope import Scope

MATCHES = 20
# A page's text comes from users' memories, so it may hold no markup, and may load or link to nothing.
RENDERER = MarkdownIt("js-default").disable(["image", "link", "autolink", "reference"])


def as_html(text: str) -> SafeString:
    return SafeString(RENDERER.render(text))


def contents_of(folder: KnowledgeNode, branches: Sequence[tree.Branch]) -> Sequence[tree.Branch]:
    for branch in branches:
        if inside := branch.children if branch.node == folder else contents_of(folder, branch.children):
            return inside
    return ()


class FolderForm(EditForm, forms.Form):
    name = forms.CharField(label=_("Name"), max_length=limits.NAME)
    folder = forms.ChoiceField(label=_("Folder"), required=False)

    def __init__(self, folders: list[tuple[str, str]], sent: Any = None, **options: Any) -> None:
        super().__init__(sent, label_suffix="", **options)
        self.fields["folder"].choices = [("", _("At the top")), *folders]  # type: ignore[attr-defined]

    def given(self) -> dict[str, Any]:
        return self.cleaned_data


class PageForm(FolderForm):
    source_query = forms.CharField(
        label=_("Question"),
        max_length=limits.QUERY,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("The page is its answer, written from memory."),
    )
    tags = ListField(label=_("Tags"), help_text=_("It reads only memories that have all of these."))
    follows = forms.BooleanField(label=_("Refresh it as memory changes"), required=False, initial=True)
    refresh_cron = forms.CharField(
        label=_("Or on a schedule"), required=False, help_text=_("As in cron, in UTC: 0 3 * * *")
    )

    def clean_refresh_cron(self) -> str | None:
        try:
            return checked_cron(given) if (given := self.cleaned_data["refresh_cron"]) else None
        except ValueError:
            raise forms.ValidationError(_("Give five fields, as in 0 3 * * *.")) from None

    def clean(self) -> None:
        super().clean()
        # On a new page the box is ticked from the start, so there a schedule simply takes its place.
        if (
            self.initial.get("refresh_cron")
            and self.cleaned_data.get("follows")
            and self.cleaned_data.get("refresh_cron")
        ):
            self.add_error("refresh_cron", _("Empty this, so that the page is refreshed as memory changes."))

    def given(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        trigger = {
            "refresh_after_consolidation": given.pop("follows"),
            "refresh_cron": given.pop("refresh_cron"),
        }
        return given | {"trigger": trigger}


class KnowledgePage(BankPage):
    section = "knowledge"

    @cached_property
    def pages(self) -> list[KnowledgeNode]:
        return tree.pages_among(mental_models.in_bank(self.bank))

    @cached_property
    def roots(self) -> list[tree.Branch]:
        return tree.read_tree(self.bank, self.pages)

    def folders(self) -> list[tuple[str, str]]:
        nodes = tree.walk(self.roots)
        return [(one.external_id, f"{'– ' * depth}{one.name}") for one, depth in nodes if not one.model]


class KnowledgeBase(KnowledgePage):
    template = "knowledge"

    def context(self) -> Context:
        query = storable(self.request.GET.get("q", "")).strip()[: limits.QUERY]
        return {
            "roots": self.roots,
            "stale": mental_models.stale_among([page.model for page in self.pages if page.model]),
            "query": query,
            "matches": searching.search(Scope(self.bank), self.pages, query, MATCHES) if query else (),
            "can_write_pages": llm.can_reflect(),
            "page_form": PageForm(self.folders(), prefix="page"),
            "folder_form": FolderForm(self.folders(), prefix="folder"),
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        kind = "page" if "page" in request.POST else "folder"
        form = (PageForm if kind == "page" else FolderForm)(self.folders(), request.POST, prefix=kind)
        if form.is_valid():
            try:
                node = self.create(kind, form.given())
            except BackstoryError as error:
                form.add_error(None, str(error))
            else:
                admin_log.record(request, node, "Added.", admin_log.ADDITION)
                return self.go_to(
                    self.url("knowledge-node", node.pk) if node.model else self.url("knowledge")
                )
        return self.show(self.context() | {f"{kind}_form": form})

    def create(self, kind: str, given: dict[str, Any]) -> KnowledgeNode:
        if kind == "folder":
            return editing.create_folder(self.bank.external_id, **given)
        return editing.create_page(self.bank.external_id, **given)[0]


class OneNode(KnowledgePage):
    template = "knowledge_node"
    fragments = {"written": "knowledge_text"}

    @cached_property
    def node(self) -> KnowledgeNode:
        for node, _depth in tree.walk(self.roots):
            if node.pk == self.kwargs["key"]:
                return node
        raise NotFound(_("There is no such folder or page."))

    def form(self, sent: Any = None) -> FolderForm:
        initial = {"name": self.node.name, "folder": self.node.folder}
        if not (model := self.node.model):
            return FolderForm(self.folders(), sent, initial=initial)
        asked = {"source_query": model.source_query, "tags": model.tags}
        when = {
            "follows": model.trigger.get("refresh_after_consolidation", False),
            "refresh_cron": model.trigger.get("refresh_cron"),
        }
        return PageForm(self.folders(), sent, initial=initial | asked | when)

    def context(self) -> Context:
        model = self.node.model
        work = unfinished_refresh_of(model) if model else []
        return {
            "work": work,
            "busy": any(outcome.is_active for outcome in work),
            "node": self.node,
            "inside": contents_of(self.node, self.roots),
            "text": as_html(markdown.text_of(model)) if model else "",
            "is_stale": bool(model and mental_models.stale_among([model])),
            "going": editing.with_contents(self.node).select_related("model").order_by("pk"),
            "going_mark": self.mark_of_contents(),
            "form": self.form(),
        }

    def mark_of_contents(self) -> str:
        return digest(str(sorted(editing.with_contents(self.node).values_list("pk", flat=True))))

    def post(self, request: HttpRequest) -> HttpResponse:
        node = self.node
        if "delete" in request.POST:
            if request.POST["delete"] not in ("", self.mark_of_contents()):
                messages.warning(
                    request,
                    _("Nothing was changed yet. This differs from the last preview, so check it again."),
                )
                return self.go_to(self.url("knowledge-node", node.pk))
            admin_log.record(request, node, "Deleted.", admin_log.DELETION)
            editing.delete(self.bank, node.external_id)
            return self.go_to(self.url("knowledge"))
        if "refresh" in request.POST:
            if not node.model:
                raise BadRequest(_("There is no such folder or page."))
            mental_models.refresh(self.bank, node.model.external_id)
            return self.go_to(self.url("knowledge-node", node.pk))
        if (form := self.form(request.POST)).is_valid():
            try:
                editing.change(self.bank, node.external_id, **form.given())
            except BackstoryError as error:
                form.add_error(None, str(error))
            else:
                admin_log.record(request, node, "Changed.")
                return self.go_to(self.url("knowledge-node", node.pk))
        return self.show(self.context() | {"form": form})
