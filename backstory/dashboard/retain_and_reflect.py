"""The boxes in which a person retains text or files, and asks a question."""

from uuid import uuid4

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from backstory import admin_log
from backstory.calls.retain import ItemInput, item_from
from backstory.dashboard.base import BankPage, Context
from backstory.dashboard.forms import IsoTimeField, ListField, as_the_api_would, choice
from backstory.dashboard.outcomes import outcomes
from backstory.models import Role
from memory import limits
from memory.errors import BackstoryError, Invalid
from memory.models import Document, Operation, OperationKind
from memory.providers import llm
from memory.retain.addressing import documents_of_owner
from memory.retain.pipeline import retain, retain_later
from memory.retain.uploads import retain_files
from memory.scope import Scope, tags_filter
from memory.tag_rules import TagRule
from recall.reflect.pipeline import ReflectRequest, reflect

AT_ONCE = 20_000  # characters; a longer text is left to the workers
UPLOADS_SHOWN = 20


class RetainForm(forms.Form):
    content = forms.CharField(
        label=_("Text"),
        strip=False,
        widget=forms.Textarea(
            {"rows": 8, "placeholder": _("Notes, or a conversation as “Speaker: text” lines")}
        ),
    )
    document_id = forms.CharField(
        label=_("Document id"), required=False, help_text=_("Text for a document that exists is added to it.")
    )
    tags = ListField(label=_("Tags"), help_text=_("Separated by commas."))
    context = forms.CharField(label=_("Context"), required=False)
    timestamp = IsoTimeField(label=_("Said at"), help_text=_("By default, now."))
    expires_at = IsoTimeField(
        label=_("Expires"), help_text=_("It is erased then. By default, as the bank says.")
    )

    def clean(self) -> None:
        if (end := self.cleaned_data.get("expires_at")) and end <= timezone.now():
            self.add_error("expires_at", _("That time has passed, so nothing would be kept."))
        if not self.errors:
            given = self.cleaned_data
            body = given | {
                "document_id": given["document_id"] or str(uuid4()),
                "content": given["content"].replace("\r\n", "\n"),
                **{name: given[name] and given[name].isoformat() for name in ("timestamp", "expires_at")},
                "update_mode": "append",
            }
            self.item = item_from(as_the_api_would(self, ItemInput, body), [])


class Retain(BankPage):
    template, section = "retain", "retain"
    fragments = {"uploads": "uploads"}
    role = Role.CURATOR

    def context(self) -> Context:
        every = Operation.objects.filter(bank=self.bank, kind=OperationKind.RETAIN_FILE).order_by("-pk")
        uploads = outcomes(every[:UPLOADS_SHOWN])
        documents = Document.objects.in_bank(self.bank).in_bulk(
            [one.operation.payload["document"] for one in uploads]
        )
        return {
            "form": RetainForm(label_suffix=""),
            "upload": UploadForm(prefix="upload", label_suffix=""),
            "uploads": [(one, documents.get(one.operation.payload["document"])) for one in uploads],
            "busy": any(one.is_active for one in uploads),
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        if not (form := RetainForm(request.POST, label_suffix="")).is_valid():
            return self.show(self.context() | {"form": form})
        try:
            TagRule.of(self.bank).for_writing(form.item.tags)
        except Invalid as error:
            form.add_error("tags", str(error))
            return self.show(self.context() | {"form": form})
        if len(form.item.content) > AT_ONCE or llm.is_configured():
            retain_later(self.bank.external_id, [form.item])
            messages.success(request, _("The text is saved, and queued for a worker."))
        else:
            for warning in retain(self.bank.external_id, [form.item]).warnings:
                messages.warning(request, warning)
            messages.success(request, _("The text is stored, and can be recalled."))
        own = documents_of_owner(self.bank, form.item.tags)
        document = own.filter(external_id=form.item.document_id).latest("updated_at")
        admin_log.record(request, document, "Retained text.", admin_log.ADDITION)
        return self.go_to(self.url("document", document.pk))


class UploadForm(forms.Form):
    tags = ListField(label=_("Tags"), help_text=_("Separated by commas."))


class Upload(Retain):
    def post(self, request: HttpRequest) -> HttpResponse:
        if not (form := UploadForm(request.POST, prefix="upload", label_suffix="")).is_valid():
            return self.show(self.context() | {"upload": form})
        queued = retain_files(
            self.bank.external_id, request.FILES.getlist("files"), form.cleaned_data["tags"]
        )
        admin_log.record(request, self.bank, f"Uploaded {len(queued)} file(s).")
        return self.go_to(self.url("retain"))


class ReflectForm(forms.Form):
    query = forms.CharField(label=_("Question"), max_length=limits.QUERY, widget=forms.Textarea({"rows": 3}))
    tags = ListField(label=_("Tags"), help_text=_("Only memories with one of these, or with none."))
    budget = choice(_("Budget"), {"mid": _("Middle"), "high": _("High")}, _("Low"))


class Reflect(BankPage):
    template, section = "reflect", "reflect"
    fragments = {"answer": "answer"}
    role_to_post = Role.VIEWER  # like a read-only key, it forms no opinions

    def context(self) -> Context:
        return {"form": ReflectForm(label_suffix=""), "has_llm": llm.can_reflect()}

    def post(self, request: HttpRequest) -> HttpResponse:
        context = self.context() | {"form": (form := ReflectForm(request.POST, label_suffix=""))}
        if not form.is_valid():
            errors = (f"{form[name].label}: {text}" for name, texts in form.errors.items() for text in texts)
            return self.show(context | {"failure": " ".join(errors)})
        given = form.cleaned_data
        asked = ReflectRequest(
            scope=Scope(self.bank, tags_filter(given["tags"], "any")),
            query=given["query"],
            tags=given["tags"],
            budget=given["budget"] or "low",
        )
        try:
            return self.show(context | {"reflection": reflect(asked)})
        except BackstoryError as error:
            return self.show(context | {"failure": str(error)})
