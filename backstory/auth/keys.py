"""What the holder of a key may do."""

import hmac
from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from backstory.auth import rate_limits
from backstory.models import ApiKey, digest
from memory import limits
from memory.db import sql
from memory.errors import Forbidden, Invalid
from memory.models import Bank

LIVE_KEY = "SELECT {columns} FROM api_keys WHERE sha256 = %(digest)s AND revoked_at IS NULL"


@dataclass(frozen=True)
class Access:
    read_only: bool = False
    banks: tuple[str, ...] = ()  # empty is every bank
    key: str = ""  # how the audit log names it
    requests_per_minute: int | None = None
    tags: tuple[str, ...] = ()  # it reads and writes only memories that have all of these

    def reaches(self, bank_id: str) -> bool:
        return not self.banks or bank_id in self.banks

    def count_request(self) -> None:
        if limit := self.requests_per_minute:
            rate_limits.spend(f"key {self.key}", limit, f"This key may make {limit} requests a minute")

    def require(self, bank_id: str) -> None:
        if not self.reaches(bank_id):
            raise Forbidden(f"This key may not use bank '{bank_id}'")

    def bank_called(self, name: str) -> Bank | None:
        """Returns the bank with this id or alias. A key goes by the bank's own id, not by its alias."""
        bank = Bank.objects.by_any_name(name)
        if bank and bank.external_id != name and not self.reaches(bank.external_id):
            raise Forbidden(f"This key may not use bank '{name}'")
        return bank

    def banks_to_search(self, bank_ids: Sequence[str] | None) -> list[Bank]:
        """Returns the named banks, or else all that the caller may use."""
        bank_ids = [str(self.bank_called(name) or name) for name in bank_ids or ()]
        for bank_id in bank_ids:
            self.require(bank_id)
        if bank_ids:
            return [Bank.objects.named(bank_id) for bank_id in dict.fromkeys(bank_ids)]
        banks = list(self.visible_banks().order_by("pk")[: limits.RECALLED_BANKS + 1])
        if len(banks) > limits.RECALLED_BANKS:
            raise Invalid(f"The key may read over {limits.RECALLED_BANKS} banks. Name some.", "bank_ids")
        return banks

    def visible_banks(self) -> QuerySet[Bank]:
        return Bank.objects.filter(external_id__in=self.banks) if self.banks else Bank.objects.all()


def access_for(secret: str) -> Access | None:
    supplied = settings.BACKSTORY.api_key
    if supplied and hmac.compare_digest(digest(secret), digest(supplied)):
        return Access(key="BACKSTORY_API_KEY")
    for key in sql.instances(ApiKey, LIVE_KEY, {"digest": digest(secret)}):
        return Access(key.read_only, tuple(key.banks), key.prefix, key.requests_per_minute, tuple(key.tags))
    return None


def revoke(keys: QuerySet[ApiKey]) -> int:
    return keys.filter(revoked_at=None).update(revoked_at=timezone.now())
