"""Gives a bank more ids, so that its callers can move to a new one at their own pace."""

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from memory import limits
from memory.errors import Conflict, Invalid, NotFound
from memory.models import Bank, BankAlias


def aliases_of(bank: Bank) -> QuerySet[BankAlias]:
    return BankAlias.objects.filter(bank=bank).order_by("-is_primary", "pk")


def add(bank: Bank, alias: str, is_primary: bool = False) -> None:
    with bank.locked():
        if not 0 < len(alias) <= limits.BANK_ID or aliases_of(bank).count() >= limits.ALIASES:
            rule = f"A bank has at most {limits.ALIASES} aliases, each of 1 to {limits.BANK_ID} characters."
            raise Invalid(rule, "alias")
        taken = Conflict(f"'{alias}' is a bank's id or alias already")
        if Bank.objects.by_any_name(alias):
            raise taken
        try:
            with transaction.atomic():
                BankAlias.objects.create(bank=bank, alias=alias)
        except IntegrityError:  # another bank took it just now
            raise taken from None
        set_primary(bank, alias, is_primary)


def set_primary(bank: Bank, alias: str, is_primary: bool) -> None:
    with bank.locked():
        chosen = named(bank, alias)
        if is_primary:
            aliases_of(bank).update(is_primary=False)
        chosen.update(is_primary=is_primary)


def remove(bank: Bank, alias: str) -> None:
    with bank.locked():
        named(bank, alias).get().delete()


def named(bank: Bank, alias: str) -> QuerySet[BankAlias]:
    if not (found := aliases_of(bank).filter(alias=alias)).exists():
        raise NotFound(f"Bank '{bank}' has no alias '{alias}'")
    return found
