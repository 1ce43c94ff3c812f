"""Deletes in one way only: lock the bank → plan → delete → drop the exports → repair.

Cascades and triggers take whatever was derived from a text, in the same transaction.
"""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import Q
from django.db.models.functions import Now

from memory.db import sql
from memory.db.locks import declare_long_write, locked_transaction
from memory.errors import NotFound
from memory.forgetting.copies import items_quoting
from memory.forgetting.outdated import note_missing_facts, remove_outdated
from memory.forgetting.plan import Plan, plan_delete
from memory.forgetting.redact import drop_hidden_text, erase_passages
from memory.forgetting.repair import repair_after_delete
from memory.forgetting.targets import Targets, everything, keys_of
from memory.models import (
    FACTS,
    Bank,
    Chunk,
    Directive,
    DocumentItem,
    KeptRecall,
    MentalModel,
    Operation,
    OperationKind,
    SavedCheck,
    Status,
)
from memory.models.operations import ACTIVE
from memory.operations.job import LEASE
from memory.operations.stored_files import drop_exports, drop_uploads, hasten_exports
from memory.tracing import traced
from memory.units import events
from memory.units.documents import recount
from memory.units.entities import date_again

LONG_DELETE = 2000  # memories; fewer go in well under a second


@dataclass(frozen=True)
class Deleted:
    memories: int = 0  # as lists showed them
    memories_in_documents: int = 0  # those among them whose documents went whole


@traced("delete")
def delete(bank: Bank, find: Callable[[], Targets], is_expiry: bool = False) -> Deleted:
    """Deletes what `find` returns. It is called under the lock, so what it finds stays true."""
    with bank.locked() as bank:
        plan = plan_delete(bank, find())
        deleted = begin(bank, plan)
        carry_out(bank, plan)
        (hasten_exports if is_expiry else drop_exports)(bank)
        repair_after_delete(bank)
        return deleted


def begin(bank: Bank, plan: Plan) -> Deleted:
    """Counts what will go. If that will take long, other writers are refused instead of waiting."""
    if (bank.unit_count if plan.targets.everything else len(plan.gone)) > LONG_DELETE:
        declare_long_write(bank.external_id)
        sql.plan_afresh()
    return Deleted(plan.count(), plan.count_in_documents())


def carry_out(bank: Bank, plan: Plan) -> None:
    targets, versions = plan.targets, plan.versions()
    quoting = set() if targets.everything else items_quoting(bank, plan.units)
    misdated = set() if targets.everything else entities_dated_by(bank, plan.gone)
    if not targets.everything:
        events.save(events.of_delete(bank, plan.units, targets.documents))
    blank_checks(bank, plan)
    if plan.takes_only_passages:
        cut_text(bank, plan, quoting)
    else:
        plan.documents.delete()
        DocumentItem.objects.in_bank(bank).filter(pk__in=sql.among(targets.items)).delete()
        drop_uploads(bank, Q() if targets.everything else Q(pk__in=targets.uploads))
        losing_facts = keys_of(plan.units.filter(origin__in=FACTS), "chunk")
        cut_text(bank, plan, quoting)
        plan.units.delete()
        note_missing_facts(Chunk.objects.in_bank(bank).filter(pk__in=sql.among(losing_facts)))
        drop_records(bank, targets)
    versions.delete()
    date_again(bank.pk, misdated)


def cut_text(bank: Bank, plan: Plan, quoting: set[int]) -> None:
    """Takes the words out of the documents that stay, and of the items that quote them."""
    remove_outdated(bank, plan.outdated)
    for document, texts in plan.shortened.items():
        if texts:
            erase_passages(bank.pk, document, texts)
        recount(bank.pk, document)
    if quoting:
        drop_hidden_text(bank.pk, quoting)


def drop_records(bank: Bank, targets: Targets) -> None:
    operations, recalls = Operation.objects.filter(bank=bank), KeptRecall.objects.filter(bank=bank)
    if targets.everything:
        names_a_file = Q(kind=OperationKind.RETAIN_FILE, status=Status.FAILED) | Q(payload__has_key="problem")
        operations.filter(names_a_file).delete()
        recalls.delete()
        return
    if targets.operations:  # one that has other text left to store goes on
        is_idle = Q(status=Status.PENDING, staged_items=None, files=None, chunks=None)
        over = operations.filter(~Q(status__in=ACTIVE) | is_idle, pk__in=sql.among(targets.operations))
        operations.filter(pk__in=sql.among(keys_of(over))).delete()
    for model, keys in (
        (KeptRecall, targets.recalls),
        (Directive, targets.directives),
        (MentalModel, targets.mental_models),
    ):
        if keys:
            model.objects.in_bank(bank).filter(pk__in=sql.among(keys)).delete()


def blank_checks(bank: Bank, plan: Plan) -> None:
    """Leaves a stub of each saved check whose text is erased, with neither the query nor a trace of it."""
    if (checks := SavedCheck.objects.filter(bank=bank)).exists():
        erased = Q(passage__in=plan.units) | Q(document__in=plan.documents)
        erased |= Q(passage=None, fingerprint__in=plan.units.values("fingerprint"))  # yet to follow its text
        checks.filter(Q() if plan.targets.everything else erased).update(
            request={}, fingerprint=0, document=None, unit=None, passage=None, rank=None, problem=""
        )


def entities_dated_by(bank: Bank, units: set[int]) -> set[int]:
    """Returns the entities that were first or last seen in one of these memories."""
    return {
        row.id for row in sql.run(sql.load(__file__, "dated_by"), {"bank": bank.pk, "units": list(units)})
    }


def delete_bank(bank_id: str, then: Callable[[str], None]) -> Deleted:
    """Deletes a bank and all that it holds, and calls `then` in the same commit.

    One that does not exist counts as deleted.
    """
    try:
        found = Bank.objects.named(bank_id)
        stop_operations(found)
    except NotFound:
        return Deleted()
    row = Bank.objects.select_for_update().filter(pk=found.pk)
    with locked_transaction(bank_id, row.first) as bank:
        if not bank:
            return Deleted()
        deleted = begin(bank, plan_delete(bank, everything()))
        bank.delete()
        then(bank_id)
        return deleted


def stop_operations(bank: Bank) -> None:
    """Takes the bank's operations from the workers, which would wait on their rows during the delete.

    If the delete then fails, the operations resume as after a lease that ran out.
    """
    with bank.locked():
        Operation.objects.filter(bank=bank, status__in=ACTIVE).update(lease=None, due_at=Now() + LEASE)
