"""Loads Backstory's own archive: one COPY for each table, with new keys and the same ids."""

import base64
import io
import json
import struct
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any
from uuid import uuid4, uuid5

import numpy as np
from django.db import connection
from django.db.models import JSONField

from memory import limits
from memory.db import sql
from memory.language.tokenisers import TOKENISERS, UNKNOWN_VERSION
from memory.models import FACTS, BankAlias, Document, Entity, EntityAlias, FactType, MemoryUnit
from memory.providers.embedding import embedder_named
from memory.reading.messages import role_of
from memory.transfer.archive import Archive, Damaged, reading
from memory.transfer.destination import Arrival
from memory.transfer.exporting import BUFFER_BYTES, Progress
from memory.transfer.format import ADDED, MANIFEST, TABLES, VECTORS, Manifest, Table, Vector
from memory.units import validity
from memory.units.reindexing import reindex_if_outdated

Row = dict[str, Any]
BY_NAME = {table.name: table for table in TABLES}
COUNTED = ("documents", "mental_models", "directives", "webhooks")


class Loader:
    def __init__(self, archive: Archive, arrival: Arrival, progress: Progress) -> None:
        self.archive, self.arrival, self.progress = archive, arrival, progress
        with reading(MANIFEST):
            self.manifest = Manifest.model_validate(archive.manifest)
        self.keys: dict[str, dict[int, int]] = {name: {} for name in BY_NAME}  # the archive's keys to ours
        self.skipped: list[str] = []
        self.timelines: set[Any] = set()
        self.keeps_vectors = False

    def load(self) -> None:
        arrival, to = self.arrival, self.arrival.to
        with reading(MANIFEST):
            named = self.manifest.name if self.manifest.name != self.manifest.bank_id else ""
            arrival.adopt_settings(named, self.manifest.settings)
        self.keeps_vectors = to.data and self.adopt_model()
        for table in TABLES:
            if table.name in self.manifest.rows and to.has(table) and (table.merged or not to.merge):
                with reading(table.member):
                    self.load_table(table)
        with reading(f"{VECTORS}.jsonl"):
            self.copy_vectors()
        # Deleting the skipped documents also deletes all that was derived from them, as in their own bank.
        Document.objects.filter(bank=arrival.bank, external_id__in=self.skipped).delete()
        if not self.manifest.whole:
            sql.run(
                sql.load(__file__, "free_unobserved"),
                {"bank": arrival.bank.pk, "units": list(self.keys["memory_units"].values())},
            )
            validity.settle(arrival.bank.pk, self.timelines)
        if to.data:
            self.adopt_terms_version()
        self.count()

    def load_table(self, table: Table) -> None:
        if table.model is BankAlias:  # its names are shared with other banks, so each may be refused
            self.arrival.adopt_aliases([(row["alias"], row["is_primary"]) for row in self.rows(table)])
        else:
            self.copy(table)

    def adopt_terms_version(self) -> None:
        """Has the bank re-indexed if another tokeniser made the archive's terms."""
        bank, theirs = self.arrival.bank, self.manifest.terms_version
        bank.terms_version = min(bank.terms_version, theirs if theirs in TOKENISERS else UNKNOWN_VERSION)
        bank.save(update_fields=["terms_version"])
        reindex_if_outdated(bank)

    def adopt_model(self) -> bool:
        """Returns whether the archive's vectors come from an embedding model that this bank can use.

        A bank with no model yet adopts the archive's, if the server has it.
        """
        bank, theirs = self.arrival.bank, (self.manifest.embedding_model, self.manifest.embedding_dimensions)
        if not bank.embedding_model and embedder_named(theirs[0]) and self.manifest.rows.get(VECTORS):
            bank.embedding_model, bank.embedding_dimensions = theirs
            bank.save(update_fields=["embedding_model", "embedding_dimensions"])
        return bool(bank.embedding_model) and (bank.embedding_model, bank.embedding_dimensions) == theirs

    def lines(self, name: str) -> Iterator[bytes]:
        count, expected = 0, self.manifest.rows.get(name, 0)
        stream: Any = self.archive.open(f"{name}.jsonl")
        with io.BufferedReader(stream, BUFFER_BYTES) as lines:
            for line in iter(partial(lines.readline, limits.UNPACKED_BYTES), b""):
                if (count := count + 1) > expected:
                    break
                yield line
        if count != expected:
            raise Damaged(f"{name}.jsonl does not have the {expected} rows that the manifest says")

    def rows(self, table: Table) -> Iterator[Row]:
        rows = map(table.rows.validator.validate_json, self.lines(table.name))
        return (defaults | row for row in rows) if (defaults := ADDED.get(table.name)) else rows

    def copy(self, table: Table) -> None:
        """Loads one table with COPY. Whatever else needs the database is done before the COPY begins."""
        revise = getattr(self, f"revise_{table.name}", lambda: iter)()
        own, columns = self.keys[table.name], table.columns.split()
        fresh = iter(self.reserve(table) if "id" in columns else ())
        uuids: Any = table.model._base_manager.filter(bank=self.arrival.bank)
        taken = {uuid.int for uuid in uuids.values_list("uuid", flat=True)} if "uuid" in columns else set()
        parents = [(column, self.keys[parent]) for column, parent in table.parents.items()]
        as_json = [column.attname for column in table.fields if isinstance(column, JSONField)]
        fixed = {
            column.attname: column.get_default()
            for column in table.model._meta.concrete_fields
            if column not in table.fields and column.has_default() and not column.has_db_default()
        } | {"bank_id": self.arrival.bank.pk}
        names = ", ".join(f'"{name}"' for name in [*columns, *fixed])

        sql.plan_afresh()
        with (
            connection.cursor() as cursor,
            connection.wrap_database_errors,
            cursor.copy(f"COPY {table.name} ({names}) FROM STDIN") as stream,
        ):
            for row in revise(self.linked(table, parents)):
                if "id" in row:
                    if row["id"] in own:
                        raise Damaged(f"{table.member} has one id twice")
                    own[row["id"]] = key = next(fresh)
                    row["id"] = key
                if taken and row["uuid"].int in taken:
                    row["uuid"] = uuid4()
                for name in as_json:
                    row[name] = None if row[name] is None else json.dumps(row[name], allow_nan=False)
                stream.write_row([*map(row.get, columns), *fixed.values()])
        if table.name in COUNTED:
            self.arrival.counts[f"{table.name}_imported"] = self.manifest.rows[table.name]

    def linked(self, table: Table, parents: list[tuple[str, dict[int, int]]]) -> Iterator[Row]:
        """Yields a table's rows with their foreign keys mapped to this database's.

        A key of 0 stands for a row that was left out on purpose, whose children are left out too.
        """
        for row in self.rows(table):
            self.progress(1)
            for column, keys in parents:
                if (key := row[column]) is not None:
                    if key not in keys:
                        raise Damaged(f"{table.member} refers to a row that {table.parents[column]} lacks")
                    row[column] = keys[key]
                    if not row[column]:
                        break
            else:
                yield row

    def reserve(self, table: Table) -> list[int]:
        """Reserves primary keys for a table's rows.

        They are in ascending order, since the order of keys is the order in which rows were stored.
        """
        count = min(
            self.manifest.rows[table.name], self.archive.size_of(table.member) // len(table.columns) + 1
        )
        values = {"table": table.name, "count": count}
        return [row.key for row in sql.run(sql.load(__file__, "reserve_keys"), values)]

    def revise_documents(self) -> Callable[[Iterable[Row]], Iterator[Row]]:
        by_owner = defaultdict(list)
        for row in self.rows(BY_NAME["documents"]) if self.arrival.to.merge else ():
            by_owner[tuple(row["owner"])].append(row["external_id"])
        renamed = {}
        for owner, names in by_owner.items():
            for name, new in self.arrival.place(names, owner).items():
                renamed[name, owner] = new or str(uuid4())
                self.skipped += [] if new else [renamed[name, owner]]

        def revise(row: Row) -> Row:
            name = row["external_id"]
            return row | {"external_id": renamed.get((name, tuple(row["owner"])), name)}

        return partial(map, revise)

    def revise_memory_units(self) -> Callable[[Iterable[Row]], Iterator[Row]]:
        salt = uuid4()  # a timeline's id is unique across banks

        def revise(row: Row) -> Row:
            if not row["text"] or (row["origin"] in (*FACTS, "passage") and row["chunk_id"] is None):
                raise Damaged("memory_units.jsonl has a memory with no text, or with no source")
            row["role"] = row["role"] or role_of(row["speaker"])
            if row["timeline"]:
                row["timeline"] = uuid5(salt, row["timeline"].hex)
                self.timelines.add(row["timeline"])
            return row

        return partial(map, revise)

    def revise_memory_links(self) -> Callable[[Iterable[Row]], Iterator[Row]]:
        """Returns a filter that drops semantic links unless vectors are kept. New vectors bring their own."""
        return iter if self.keeps_vectors else partial(filter, lambda row: row["link_type"] != "semantic")

    def known_names(self) -> dict[str, int]:
        aliases = EntityAlias.objects.filter(bank=self.arrival.bank).values_list("key", "entity")
        return dict(Entity.objects.filter(bank=self.arrival.bank).values_list("key", "pk")) | dict(aliases)

    def revise_entities(self) -> Callable[[Iterable[Row]], Iterator[Row]]:
        known = self.known_names()

        def is_new(row: Row) -> bool:
            if row["key"] in known:
                self.keys["entities"][row["id"]] = known[row["key"]]
            return row["key"] not in known

        return partial(filter, is_new)

    def revise_unit_entities(self) -> Callable[[Iterable[Row]], Iterator[Row]]:
        """Returns a filter that drops duplicate links between a unit and an entity, when merging.

        Two of the archive's entities may be one in the bank that they join.
        """
        seen: set[int] = set()

        def is_new(row: Row) -> bool:
            size = len(seen)
            seen.add(row["unit_id"] << 64 | row["entity_id"])
            return len(seen) > size

        return partial(filter, is_new) if self.arrival.to.merge else iter

    def revise_entity_aliases(self) -> Callable[[Iterable[Row]], Iterator[Row]]:
        known = self.known_names() if self.arrival.to.merge else {}
        return partial(filter, lambda row: row["key"] not in known)

    def revise_llm_requests(self) -> Callable[[Iterable[Row]], Iterator[Row]]:
        """Returns a filter for the LLM requests to import.

        Without the history, it keeps only the requests that observation history refers to, and blanks their
        input and output.
        """
        if self.arrival.to.history:
            return iter
        cited = {row["request_id"] for row in self.rows(BY_NAME["observation_history"])}

        def is_cited(row: Row) -> bool:
            row["input"], row["output"] = None, ""
            if row["id"] not in cited:
                self.keys["llm_requests"][row["id"]] = 0
            return row["id"] in cited

        return partial(filter, is_cited)

    def copy_vectors(self) -> None:
        """Inserts an embedding row for every unit. Those with no usable vector are embedded later."""
        bank, waiting = self.arrival.bank, dict(self.keys["memory_units"])
        width = bank.embedding_dimensions
        with (
            connection.cursor() as cursor,
            connection.wrap_database_errors,
            cursor.copy("COPY embeddings (bank_id, unit_id, vector) FROM STDIN (FORMAT BINARY)") as stream,
        ):
            stream.set_types(["int8", "int8", "bytea"])
            for line in self.lines(VECTORS) if self.keeps_vectors and waiting else ():
                row = Vector.model_validate_json(line)
                data = base64.b64decode(row.vector, validate=True)
                if row.unit_id not in waiting or len(np.frombuffer(data, ">f2")) != width:
                    raise Damaged(f"{VECTORS}.jsonl has a vector of the wrong width, or for no memory")
                stream.write_row((bank.pk, waiting.pop(row.unit_id), struct.pack(">HH", width, 0) + data))
                self.progress(1)
            for unit in waiting.values():
                stream.write_row((bank.pk, unit, None))

    def count(self) -> None:
        counts, keys = self.arrival.counts, self.keys["memory_units"].values()
        counts["documents_imported"] -= len(self.skipped)
        units = MemoryUnit.objects.filter(bank=self.arrival.bank, pk__gte=min(keys, default=2**62))
        counts["facts_imported"] = units.filter(origin__in=FACTS).count()
        counts["observations_imported"] = units.filter(fact_type=FactType.OBSERVATION).count()
