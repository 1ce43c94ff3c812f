"""Has every statement of the ORM say which bank it is for, so that Citus sends it to one node.

A query knows its bank if it is filtered by the bank, by a row of the bank, or by another query that knows
it. It hands that on to its joins and its subqueries. Only a query by bare keys must say `in_bank` itself.
What is added here is `same_bank(...)`, which plain PostgreSQL drops before it plans: see in_bank.sql.
So a query that compares two banks must name the bank on both sides.
"""

from collections.abc import Collection, Iterator
from typing import Any, Self, TypeVar

from django.db import models
from django.db.models import Lookup, Q, Value
from django.db.models.expressions import Col
from django.db.models.functions import Cast
from django.db.models.lookups import Exact, In
from django.db.models.sql import Query
from django.db.models.sql.where import AND, WhereNode

Row = TypeVar("Row", bound=models.Model)


class SameBank(Lookup):
    """Tells Citus what is true anyway. It filters nothing on plain PostgreSQL."""

    function = "same_bank"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        left, left_values = self.process_lhs(compiler, connection)
        right, right_values = self.process_rhs(compiler, connection)
        return f"{self.function}({left}, {right})", (*left_values, *right_values)


class InBank(SameBank):
    """Filters by the bank, without offering the planner the bank's indexes."""

    function = "in_bank"


def bank_field(model: Any) -> Any:
    """Returns the field that holds the key of a row's bank, or None if the model has no bank."""
    meta = model._meta
    return meta.pk if meta.db_table == "banks" else getattr(getattr(model, "bank", None), "field", None)


def bank_column(query: Query) -> Col:
    """Returns the bank's column in the first table that a query reads."""
    used = [alias for alias, references in query.alias_refcount.items() if references]
    alias = used[0] if used else query.get_initial_alias()
    return Col(alias, bank_field(query.model))


def bank_of_query(query: Query) -> int | None:
    return next(banks_in(query.where), None)


def banks_in(where: WhereNode) -> Iterator[int]:
    for part in where.children if where.connector == AND and not where.negated else ():
        if isinstance(part, WhereNode):
            yield from banks_in(part)
        elif isinstance(part, Exact | In | SameBank) and isinstance(part.lhs, Col):
            key = one_key(part.rhs)
            if key is not None and part.lhs.target is bank_field(part.lhs.target.model):
                yield key


def one_key(value: Any) -> int | None:
    """Returns the key that a lookup compares with, unless it compares with several or with a query."""
    if isinstance(value, Cast):
        return one_key(value.source_expressions[0])
    if isinstance(value, Value):
        return one_key(value.value)
    if isinstance(value, list) and len(value) == 1:
        return one_key(value[0])
    return value if isinstance(value, int) else None


def bank_of(thing: object) -> int | None:
    """Returns the key of the one bank that a row, a query or a collection of rows is in, if it is known."""
    if isinstance(thing, models.Model):
        field = bank_field(type(thing))
        return thing.__dict__.get(field.attname) if field else None
    if isinstance(thing, models.QuerySet):
        return bank_of_query(thing.query)
    if isinstance(thing, list | tuple | set | dict) and isinstance(next(iter(thing), None), models.Model):
        banks = set(map(bank_of, thing))
        return banks.pop() if len(banks) == 1 else None
    return None


def banks_named_by(conditions: Collection[Any]) -> Iterator[int]:
    """Yields the banks of the rows that a filter compares keys with."""
    for part in conditions:
        if isinstance(part, Q) and part.connector == Q.AND and not part.negated:
            yield from banks_named_by(part.children)
        elif isinstance(part, tuple) and (bank := bank_of(part[1])) is not None:
            yield bank


class BankQuery(Query):
    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        """Compiles this as a subquery, which is in the bank of the query around it."""
        query: Query = self
        bank = bank_of_query(compiler.query)
        if bank_of_query(self) is None and not self.combinator:
            # In a list across banks, it is in the bank of each row that it is asked about.
            outer = (Col(one.alias, bank_field(one.target.model)) for one in self.get_external_cols())
            if (wanted := next(outer, None) if bank is None else bank) is not None:
                query = self.clone()
                query.where.add(SameBank(bank_column(query), wanted), AND)
        return Query.as_sql(query, compiler, connection)


class BankRowQuerySet(models.QuerySet[Row]):
    def __init__(self, model: Any = None, query: Any = None, using: Any = None, hints: Any = None) -> None:
        super().__init__(model, query or BankQuery(model), using, hints)

    def in_bank(self, bank: models.Model | int) -> Self:
        """Keeps to a bank's rows, for a query that finds them by their keys. Otherwise, filter by `bank`."""
        return self.routed(InBank, bank if isinstance(bank, int) else bank.pk)

    def in_bank_of(self, other: object) -> Self:
        """Does the same for the bank of a row, some rows or a query, if they are all in one."""
        return self.routed(InBank, bank_of(other))

    def just(self, row: Row) -> Self:
        return self.in_bank_of(row).filter(pk=row.pk)

    def routed(self, condition: type[SameBank], bank: int | None) -> Self:
        if bank is None:
            return self
        rows = self.all()
        rows.query.where.add(condition(bank_column(rows.query), bank), AND)
        return rows

    def filter(self, *conditions: Any, **lookups: Any) -> Self:
        rows = super().filter(*conditions, **lookups)
        if (conditions or lookups) and bank_of(rows) is None:
            return rows.routed(SameBank, next(banks_named_by([*conditions, *lookups.items()]), None))
        return rows

    def __or__(self, other: Any) -> Self:
        both, bank = super().__or__(other), bank_of(self)
        return both.routed(SameBank, bank if bank == bank_of(other) else None)

    def update(self, **changes: Any) -> int:
        return super(BankRowQuerySet, self.without_joins()).update(**changes)

    def delete(self) -> tuple[int, dict[str, int]]:
        return super(BankRowQuerySet, self.without_joins()).delete()

    delete.queryset_only = True  # type: ignore[attr-defined]

    def without_joins(self) -> Self:
        """Returns the rows as `id IN (subquery)`. Django would do that for a write, and lose the bank."""
        if self.query.count_active_tables() < 2 or self.query.is_sliced or bank_of(self) is None:
            return self
        return type(self)(self.model, using=self._db).filter(pk__in=self.values("pk"))  # type: ignore[attr-defined]


class BankRowManager(models.Manager[Row]):
    def get_queryset(self) -> BankRowQuerySet[Row]:
        return BankRowQuerySet(self.model, using=self._db, hints=self._hints)  # type: ignore[attr-defined]

    def in_bank(self, bank: models.Model | int) -> BankRowQuerySet[Row]:
        return self.get_queryset().in_bank(bank)

    def in_bank_of(self, other: object) -> BankRowQuerySet[Row]:
        return self.get_queryset().in_bank_of(other)

    def just(self, row: Row) -> BankRowQuerySet[Row]:
        return self.get_queryset().just(row)


class BankForeignKey(models.ForeignKey):
    """A key to another row of the same bank, whose joins and lookups say so.

    Its constraint is made by migration, so that it cascades in the database.
    """

    def __init__(self, to: Any, **options: Any) -> None:
        super().__init__(to, **{"on_delete": models.DO_NOTHING, "db_constraint": False, **options})

    def get_extra_restriction(self, alias: str | None, related_alias: str) -> Any:
        if alias is None:  # the join was turned into a subquery
            return None
        return SameBank(
            Col(alias, bank_field(self.related_model)), Col(related_alias, bank_field(self.model))
        )

    def get_extra_descriptor_filter(self, instance: Any) -> Any:
        return Q(SameBank(models.F("bank"), instance.bank_id))

    def get_forward_related_filter(self, obj: Any) -> dict[str, Any]:
        return {**super().get_forward_related_filter(obj), "bank": obj.bank_id}

    def deconstruct(self) -> Any:
        """Describes it as Django's own field, since a migration has no use for the difference."""
        name, _, arguments, options = super().deconstruct()
        kind = "OneToOneField" if self.one_to_one else "ForeignKey"
        return name, f"django.db.models.{kind}", arguments, options


class BankOneToOneField(BankForeignKey, models.OneToOneField):
    """The same, where at most one row has each key."""
