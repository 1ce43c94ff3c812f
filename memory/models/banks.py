from contextlib import AbstractContextManager
from functools import cached_property

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from memory.config import BankConfig
from memory.db import sql
from memory.db.locks import locked_transaction
from memory.errors import Conflict, NotFound
from memory.language.tokenisers import current_version

FIND = "SELECT {columns} FROM banks WHERE external_id = %(name)s"
FIND_BY_ANY_NAME = """
SELECT {columns} FROM banks WHERE id = coalesce(
    (SELECT id FROM banks WHERE external_id = %(name)s),
    (SELECT bank_id FROM bank_aliases WHERE alias = %(name)s)
)
"""
LOCK = "UPDATE banks SET revision = revision + 1 WHERE id = %(bank)s RETURNING {columns}"
LOCK_BY_NAME = "UPDATE banks SET revision = revision + 1 WHERE external_id = %(name)s RETURNING {columns}"


class BankQuerySet(models.QuerySet["Bank"]):
    def named(self, external_id: str) -> "Bank":
        if not (bank := self.find(external_id)):
            raise NotFound(f"Bank '{external_id}' not found")
        return bank

    def find(self, external_id: str) -> "Bank | None":
        if self.query.has_filters() or self.query.annotations or self.query.select_for_update:
            return self.filter(external_id=external_id).first()
        return next(iter(sql.instances(Bank, FIND, {"name": external_id})), None)

    def by_any_name(self, name: str) -> "Bank | None":
        """Returns the bank with this id or alias. Each door calls it once, and passes on its own id."""
        return next(iter(sql.instances(Bank, FIND_BY_ANY_NAME, {"name": name})), None)

    def own_id(self, name: str) -> str:
        """Returns the id of the bank that this is an alias of, or else the name itself."""
        bank = self.by_any_name(name)
        return bank.external_id if bank else name

    def ensure(self, external_id: str) -> "Bank":
        if self.own_id(external_id) != external_id:
            raise Conflict(f"'{external_id}' is an alias of another bank")
        return self.get_or_create(external_id=external_id, defaults={"name": external_id})[0]

    def ensure_unless_busy(self, external_id: str) -> "Bank":
        """Finds or makes the bank for a transaction that stores a file before it takes the bank's lock."""
        with locked_transaction(external_id, lambda: self.ensure(external_id)) as bank:
            return bank

    def locked(self, external_id: str) -> AbstractContextManager["Bank"]:
        """Does what `Bank.locked` does, and makes the bank first if there is none."""

        def lock() -> Bank:
            found = sql.instances(Bank, LOCK_BY_NAME, {"name": external_id})
            return found[0] if found else self.ensure(external_id).lock()

        return locked_transaction(external_id, lock)


class Bank(models.Model):
    """One agent's or one user's memory. Nothing is shared between banks."""

    external_id = models.TextField("bank id", unique=True)
    name = models.TextField()
    overrides = models.JSONField("settings", default=dict, blank=True)
    # Two models of one width would mix silently, so the first vector stored fixes the bank's model.
    embedding_model = models.TextField(blank=True)
    embedding_dimensions = models.PositiveSmallIntegerField(default=0)
    next_embedding_model = models.TextField(blank=True, db_default="")  # while it is being moved to one
    has_vector_index = models.BooleanField(default=False)
    has_attachments = models.BooleanField(default=False, db_default=False)  # or has had any
    # The oldest tokeniser that any of its stored terms may come from.
    terms_version = models.PositiveSmallIntegerField(default=current_version, db_default=1)
    # Kept by triggers, for BM25.
    unit_count = models.BigIntegerField(default=0)
    term_count = models.BigIntegerField(default=0)
    revision = models.BigIntegerField(db_default=0)  # says whether a replica has the bank's last write
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    last_write_at = models.DateTimeField(null=True, blank=True)
    next_expiry = models.DateTimeField(null=True, blank=True)  # none of its items expires before this

    objects = BankQuerySet.as_manager()

    class Meta:
        db_table = "banks"
        verbose_name = _("bank")
        verbose_name_plural = _("banks")

    def __str__(self) -> str:
        return self.external_id

    @classmethod
    def empty(cls, external_id: str) -> "Bank":
        """Returns a bank that is not stored. No row has its key, so every read of it finds nothing."""
        return cls(pk=0, external_id=external_id, name=external_id)

    @property
    def is_stored(self) -> bool:
        return bool(self.pk)

    @cached_property
    def config(self) -> BankConfig:
        return BankConfig.model_validate(self.overrides)

    @property
    def may_hold_expired(self) -> bool:
        return self.next_expiry is not None and self.next_expiry <= timezone.now()

    def locked(self) -> AbstractContextManager["Bank"]:
        """Runs the block in a transaction as the bank's one writer, and yields the bank as it is now.

        Every change to a bank's contents takes this lock first, and briefly. So counters cannot
        deadlock, entities cannot be made twice, and what a writer has checked stays true. A request or
        a worker that cannot have the lock soon gets BankBusy.
        """
        return locked_transaction(self.external_id, self.lock)

    def lock(self) -> "Bank":
        """Takes the lock within the caller's transaction, however long that takes. Prefer `locked`."""
        for bank in sql.instances(Bank, LOCK, {"bank": self.pk}):
            return bank
        raise NotFound(f"Bank '{self}' was deleted")


class BankRow(models.Model):
    """The base of every row that belongs to a bank.

    Foreign keys are made by migration, so that they cascade in the database.
    """

    bank = models.ForeignKey(Bank, models.DO_NOTHING, db_constraint=False, related_name="+")

    class Meta:
        abstract = True


class BankAlias(BankRow):
    """Another id that reaches a bank."""

    alias = models.TextField(unique=True)
    is_primary = models.BooleanField(default=False)  # a list of banks shows it in place of the id
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "bank_aliases"
        verbose_name_plural = "bank aliases"
        constraints = [
            models.UniqueConstraint(
                fields=["bank"], condition=models.Q(is_primary=True), name="bank_aliases_one_primary"
            )
        ]

    def __str__(self) -> str:
        return self.alias


class Term(BankRow):
    """A search term, with the number of a bank's memories that hold it. Triggers keep the count."""

    # The unique index is the only one on the bank, so a lookup of a term cannot be given a worse one.
    bank = models.ForeignKey(Bank, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    term = models.TextField(db_collation="C")
    unit_count = models.IntegerField()

    class Meta:
        db_table = "terms"
        constraints = [models.UniqueConstraint(fields=["bank", "term"], name="terms_unique")]

    def __str__(self) -> str:
        return self.term
