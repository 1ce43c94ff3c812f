"""Offers the SQL files beside this module as methods of the models that they are about."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import connection, models
from django.db.models import Func, IntegerField, Q, QuerySet, Subquery

from memory.db import prepared, sql
from memory.db.bulk_insert import insert_selected
from memory.errors import NotFound
from memory.language.terms import SPEAKER_MARK, tsquery
from memory.models.routing import BankRowManager, BankRowQuerySet

if TYPE_CHECKING:
    from memory.models import Bank, Embedding, Entity, MemoryLink, MemoryUnit, Operation  # noqa: F401

TEMPORAL_NEIGHBOURS = 10
SEMANTIC_NEIGHBOURS = 5
MAX_SPEAKERS = 200
MAX_COPIES = 1000  # that are counted for one result
# Or a plan that was made while the tables were tiny would read them whole.
BY_INDEX = {"enable_seqscan": "off"}
NEAREST = BY_INDEX | {"hnsw.ef_search": "40"}
ALIKE = {"pg_trgm.similarity_threshold": 0.3, "pg_trgm.strict_word_similarity_threshold": 0.9}
LINKS = "memory_links (bank_id, from_unit_id, to_unit_id, link_type, weight)"
SEMANTIC_LINKS = """
SELECT %(bank)s, from_id, to_id, 'semantic', weight FROM ({nearest}) AS link(from_id, to_id, weight)
"""

Condition = tuple[str, dict[str, Any]]  # SQL on `memory_units`, with its named values
Link = tuple[int, int, float]  # from, to, weight

# Where a chunk has facts they stand for its passages, and a translation repeats its original.
SHOWN = ~Q(origin="translation") & ~Q(origin="passage", chunk__has_facts=True, edited_at=None)


class UnitManager(BankRowManager["MemoryUnit"]):
    def get_queryset(self) -> BankRowQuerySet["MemoryUnit"]:
        return super().get_queryset().defer("search_vector", "shown_to_llm")

    def shown(self, bank: "Bank") -> models.QuerySet["MemoryUnit"]:
        """Returns the memories that lists and counts show unless they are asked for an origin."""
        return self.filter(SHOWN, bank=bank)


def indexed_vector(bank: "Bank") -> str:
    """Returns the expression that a large bank's HNSW index is built on."""
    return f"vector::halfvec({bank.embedding_dimensions:d})"


class EmbeddingManager(BankRowManager["Embedding"]):
    def fill(self, bank: "Bank", units: Sequence[int], vectors: Sequence[str]) -> list[int]:
        values = {"bank": bank.pk, "units": list(units), "vectors": list(vectors)}
        return [row.unit_id for row in sql.run(sql.load(__file__, "fill_embeddings"), values)]

    def nearest(self, bank: "Bank", units: Sequence[int], least_cosine: float) -> list[Link]:
        return prepared.run(*nearest_units(bank, units, least_cosine), NEAREST)


def nearest_units(bank: "Bank", units: Sequence[int], least_cosine: float) -> tuple[str, dict[str, Any]]:
    parts = {"vector": "vector", "bank": "%(bank)s"}
    if bank.has_vector_index:
        parts = {"vector": indexed_vector(bank), "bank": f"{bank.pk:d}"}
    values = {"bank": bank.pk, "units": list(units), "neighbours": SEMANTIC_NEIGHBOURS, "least": least_cosine}
    return sql.load(__file__, "nearest_units").format(**parts), values


class LinkManager(BankRowManager["MemoryLink"]):
    def link_in_time(self, bank: int, units: Sequence[int]) -> None:
        values = {"bank": bank, "units": list(units), "neighbours": TEMPORAL_NEIGHBOURS}
        insert_selected(LINKS, sql.load(__file__, "link_temporal"), values, BY_INDEX, prepared.run)

    def link_in_meaning(self, bank: "Bank", units: Sequence[int], least_cosine: float) -> None:
        nearest, values = nearest_units(bank, units, least_cosine)
        insert_selected(LINKS, SEMANTIC_LINKS.format(nearest=nearest), values, NEAREST, prepared.run)

    def add(self, bank: "Bank", link_type: str, links: Sequence[Link]) -> None:
        if links:
            columns = dict(zip(("from", "to", "weights"), map(list, zip(*links, strict=True)), strict=True))
            values = {"bank": bank.pk, "link_type": link_type, **columns}
            insert_selected(LINKS, sql.load(__file__, "add_links"), values)


@dataclass(frozen=True)
class Alike:
    wanted: str
    id: int
    name: str
    kind: str
    company: list[int]


class EntityManager(BankRowManager["Entity"]):
    def alike(self, bank: "Bank", keys: Sequence[str], company: Sequence[int]) -> list[Alike]:
        values = {"bank": bank.pk, "keys": list(keys), "company": list(company)}
        return [
            Alike(**row._asdict()) for row in sql.run(sql.load(__file__, "alike_entities"), values, ALIKE)
        ]


class OperationManager(BankRowManager["Operation"]):
    def claim(
        self, lease: timedelta, queues: Collection[str] | None = None, skipped_banks: Collection[int] = ()
    ) -> "Operation | None":
        """Takes the next operation that is due in any of these queues, or by default in any at all."""
        values = {
            "lease": lease,
            "queues": None if queues is None else list(queues),
            "skipped": list(skipped_banks),
        }
        for (bank,) in sql.run(sql.load(__file__, "waiting_banks"), values):
            claimed = self.raw(
                sql.load(__file__, "claim_operation"), values | {"bank": bank, "token": uuid4()}
            )
            if operation := next(iter(claimed), None):
                return operation
        return None


def by_id(rows: QuerySet, uuid: str) -> Any:
    try:
        return rows.get(uuid=uuid)
    except (ObjectDoesNotExist, ValidationError):
        raise NotFound(f"{rows.model._meta.verbose_name.capitalize()} '{uuid}' not found") from None


def count_of(rows: QuerySet) -> Subquery:
    counted = rows.order_by().annotate(count=Func("pk", function="count")).values("count")
    return Subquery(counted, output_field=IntegerField())


def as_condition(rows: QuerySet, prefix: str) -> Condition:
    """Returns a query's filter as SQL, with values whose names begin with the prefix."""
    condition, values = rows.query.get_compiler(connection=connection).compile(rows.query.where)
    names = [f"{prefix}_{index}" for index in range(len(values))]
    return condition % tuple(f"%({name})s" for name in names), dict(zip(names, values, strict=True))


class SearchManager(BankRowManager["MemoryUnit"]):
    def vocabulary(self, bank: "Bank", terms: Sequence[str]) -> tuple[dict[str, int], list[str]]:
        """Returns how many memories hold each of these terms, and the bank's most frequent speakers."""
        rows = prepared.run(
            sql.load(__file__, "vocabulary"),
            {"bank": bank.pk, "terms": list(terms), "most": MAX_SPEAKERS},
            BY_INDEX,
        )
        speakers = [row.term[1:] for row in rows if row.term.startswith(SPEAKER_MARK)]
        return {row.term: row.unit_count for row in rows if not row.term.startswith(SPEAKER_MARK)}, speakers

    def earlier_with(self, unit: "MemoryUnit", terms: Sequence[str]) -> list[int]:
        """Returns the keys of some memories stored before this one that hold all of these terms."""
        values = {"bank": unit.bank_id, "unit": unit.pk, "terms": tsquery(terms, "&")}
        return [row.id for row in sql.run(sql.load(__file__, "earlier_with_terms"), values, BY_INDEX)]

    def describe(
        self,
        units: Sequence[int],
        tags: Condition | None = None,
        scope: Condition | None = None,
        bank: int | None = None,
    ) -> list[Any]:
        """Returns one bank's units in full. With a tag filter, sources and names come from within it."""
        has_tags, tag_values = tags or ("true", {})
        in_scope, scope_values = scope or ("false", {})
        template = sql.load(__file__, "describe_units")
        statement = template.format(tags=has_tags, scope=in_scope, unfiltered=tags is None)
        if bank is None:
            bank = self.filter(pk__in=units).values_list("bank", flat=True).first() or 0
        values = {"bank": bank, "units": list(units), "most_copies": MAX_COPIES}
        return prepared.run(statement, values | tag_values | scope_values, BY_INDEX)
