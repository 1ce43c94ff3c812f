"""One operation: what it did, what is stored, and what to do next."""

from functools import cached_property

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from backstory import admin_log
from backstory.dashboard import labels
from backstory.dashboard.base import BankPage, Context
from backstory.dashboard.outcomes import documents_of, outcomes, title_of
from backstory.models import Role
from memory.errors import NotFound
from memory.models import Chunk, Document, LlmRequest, MemoryUnit, MentalModel, Operation
from memory.models.managers import SHOWN, count_of
from memory.operations import queue
from memory.providers.metering import usage_of

DOCUMENTS_SHOWN = 10


def act_on(request: HttpRequest, operation: Operation, action: str) -> str:
    """Cancels, retries or dismisses an operation, and returns a message that names it."""
    if action == "cancel":
        queue.cancel(operation.bank, operation)
        logged, done = "Cancelled.", _("Cancelled: %(operation)s.")
    elif action == "retry":
        queue.retry(operation.bank, operation)
        logged, done = "Retried.", _("Queued again: %(operation)s.")
    elif action == "try-now":
        queue.try_now(operation)
        logged, done = "Retried.", _("Queued again: %(operation)s.")
    elif action == "dismiss":
        queue.dismiss(Operation.objects.just(operation))
        logged, done = "Dismissed.", _("It raises no alert any more: %(operation)s.")
    else:
        raise BadRequest(_("That cannot be done here."))
    admin_log.record(request, operation, logged)
    return done % {"operation": title_of(operation)}


class OneOperation(BankPage):
    template, section = "operations/one", "operations"
    fragments = {"operation": "operations/state"}
    role_to_post = Role.OPERATOR

    @cached_property
    def operation(self) -> Operation:
        if not (found := Operation.objects.filter(bank=self.bank, pk=self.kwargs["key"]).first()):
            raise NotFound(_("That operation no longer exists."))
        found.bank = self.bank
        return found

    def context(self) -> Context:
        operation, [outcome] = self.operation, outcomes([self.operation])
        keys = documents_of(operation) or [operation.payload.get("document") or 0]
        documents = (
            Document.objects.filter(bank=self.bank, pk__in=keys)
            .order_by("pk")
            .annotate(
                memories=count_of(MemoryUnit.objects.filter(SHOWN, document=OuterRef("pk"))),
                is_waiting=Exists(operation.staged_items.filter(document=OuterRef("pk"))),
                is_paused=Exists(Chunk.objects.filter(document=OuterRef("pk"), is_paused=True)),
            )
        )
        models = MentalModel.objects.filter(bank=self.bank)
        return {
            "operation": operation,
            "outcome": outcome,
            "busy": outcome.is_active,
            "counts": [
                (title, count)
                for name, title in labels.RESULTS.items()
                if (count := operation.result.get(name))
            ],
            "calls": LlmRequest.objects.filter(bank=self.bank, operation_id=operation.external_id).count(),
            "tokens": usage_of(operation).total_tokens,
            "documents": self.page_of(documents, DOCUMENTS_SHOWN),
            "into": operation.payload.get("bank_id"),
            "model": models.filter(external_id=operation.payload.get("mental_model_id")).first(),
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        messages.success(request, act_on(request, self.operation, request.POST.get("do", "")))
        return self.go_to(self.url("operation", self.operation.pk))
