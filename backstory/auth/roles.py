"""What a person who has logged in may do, and in which banks."""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from backstory.models import Grant, Role
from memory.models import Bank


@dataclass(frozen=True)
class Rights:
    grants: tuple[tuple[int, tuple[str, ...]], ...]  # a role, and its banks; no banks is every bank

    def anywhere(self, role: Role) -> bool:
        return any(given >= role for given, _ in self.grants)

    def everywhere(self, role: Role) -> bool:
        return any(given >= role and not banks for given, banks in self.grants)

    def bank_ids(self, role: Role) -> set[str]:
        """Returns the banks in which the person was given this role by name, and not by a global role."""
        return {bank for given, banks in self.grants if given >= role for bank in banks}

    def allow(self, role: Role, bank_id: str) -> bool:
        return self.everywhere(role) or bank_id in self.bank_ids(role)

    def banks(self, role: Role = Role.VIEWER) -> QuerySet[Bank]:
        every = Bank.objects.all()
        return every if self.everywhere(role) else every.filter(external_id__in=self.bank_ids(role))

    def within(self, rows: QuerySet, role: Role = Role.VIEWER) -> QuerySet:
        return rows if self.everywhere(role) else rows.filter(bank__in=self.banks(role))

    @property
    def can_look(self) -> bool:
        return self.anywhere(Role.VIEWER)

    @property
    def can_operate(self) -> bool:
        return self.anywhere(Role.OPERATOR)

    @property
    def can_add_banks(self) -> bool:
        return self.everywhere(Role.OPERATOR)


def rights_of(request: HttpRequest) -> Rights:
    """Returns the person's rights, which are read once for each request."""
    if "rights" not in vars(request):
        user, grants = request.user, list[tuple[int, list[str]]]()
        if user.is_active and user.is_superuser:
            grants = [(Role.OPERATOR, [])]
        elif user.is_active:
            grants = list(Grant.objects.filter(user=user.pk).values_list("role", "banks"))
        vars(request)["rights"] = Rights(tuple((role, tuple(banks)) for role, banks in grants))
    rights: Rights = vars(request)["rights"]
    return rights


def in_templates(request: HttpRequest) -> dict[str, Rights]:
    return {"rights": rights_of(request)}


class RoleNeeded(PermissionDenied):
    def __init__(self, role: Role) -> None:
        super().__init__(_("This needs the role “%(role)s”.") % {"role": role.label})
