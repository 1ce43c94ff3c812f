"""Loads an archive that Hindsight exported.

The order is: settings → documents and facts → invalidated facts → observations and mental models.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TypeVar
from uuid import UUID, uuid4

from django.utils import timezone
from pydantic import BaseModel

from memory import limits
from memory.curation.memories import decide
from memory.db import sql
from memory.db.bulk_insert import bulk_insert
from memory.models import (
    Directive,
    DocumentItem,
    FactType,
    KnowledgeNode,
    MemoryUnit,
    MentalModel,
    MentalModelSource,
    MentalModelVersion,
    Origin,
    UnitSource,
    Webhook,
)
from memory.models.operations import ACTIVE
from memory.reading.attachments import Attached, placeholder_of
from memory.retain.attachments import save_attachments
from memory.transfer import hindsight_format as theirs
from memory.transfer.archive import Archive, Damaged, reading
from memory.transfer.destination import Arrival
from memory.transfer.exporting import Progress
from memory.transfer.format import MANIFEST
from memory.transfer.hindsight_documents import link_causes, store_documents
from memory.units import validity
from memory.units.saving import Draft, apply_draft, insert_units

DOCUMENT = re.compile(r"documents/[^/]+\.json")
INVALIDATED = "data/invalidated_memory_units.json"
OPERATIONS = "data/async_operations.json"
BATCH_BYTES = 2**19
OBSERVATIONS_PER_BATCH = 500

Row = TypeVar("Row", bound=BaseModel)


class HindsightLoader:
    def __init__(self, archive: Archive, arrival: Arrival, progress: Progress) -> None:
        self.archive, self.arrival, self.progress = archive, arrival, progress
        with reading(MANIFEST):
            self.manifest = theirs.Manifest.model_validate(archive.manifest)
        self.facts: dict[str, list[int]] = {}  # fact keys by document, in Hindsight's order; 0 if left out
        self.names: dict[str, str] = {}  # the id here of each document that was stored, by its id there

    def load(self) -> None:
        to = self.arrival.to
        with reading("banks.json"):
            for bank in self.rows("banks.json", theirs.Bank):
                named = bank.name if bank.name != self.archive.bank_id else ""
                self.arrival.adopt_settings(named, bank.settings)
        if to.data:
            self.load_documents()
            with reading("attachments.json"):
                self.load_attachments()
            with reading("observations.json"):
                self.load_observations()
            self.free_unobserved()
        if to.data and not to.merge:
            with reading("mental_models.json"):
                self.load_mental_models()
            with reading("knowledge_pages.json"):
                self.load_knowledge_base()
        if to.bank_config and not to.merge:
            self.load_rules()
            self.arrival.adopt_aliases(to.aliases)
        self.report_left_out()

    def rows(self, member: str, shape: type[Row]) -> Iterator[Row]:
        return map(shape.model_validate, self.archive.elements(member))

    def load_documents(self) -> None:
        members = sorted(filter(DOCUMENT.fullmatch, self.archive.members))
        if len(members) != self.manifest.document_count:
            raise Damaged(
                f"it has {len(members)} of the {self.manifest.document_count} documents that it lists"
            )
        withdrawn = defaultdict(list)
        with reading(INVALIDATED):
            for fact in self.rows(INVALIDATED, theirs.InvalidatedFact):
                withdrawn[fact.document_id].append(fact)
        batch, size = [], 0
        for member in members:
            with reading(member):
                data = self.archive.read(member)
                batch.append(theirs.Document.model_validate_json(data))
                if (size := size + len(data)) > BATCH_BYTES or member == members[-1]:
                    self.store(batch, withdrawn)
                    batch, size = [], 0

    def store(
        self, documents: list[theirs.Document], withdrawn: dict[str, list[theirs.InvalidatedFact]]
    ) -> None:
        bank, counts = self.arrival.bank, self.arrival.counts
        placed = self.arrival.place([document.id for document in documents])
        batch = [
            (
                name,
                document,
                [fact for fact in (*document.facts, *withdrawn[document.id]) if fact.text.strip()],
            )
            for document in documents
            if (name := placed.get(document.id, document.id))
        ]
        sql.plan_afresh()
        became = store_documents(bank, batch)
        link_causes(bank, documents, became)
        for name, document, _ in batch:
            self.names[document.id] = name
            self.facts[document.id] = [became[id(f)].pk if id(f) in became else 0 for f in document.facts]
            for fact in withdrawn[document.id]:
                if unit := became.get(id(fact)):
                    decide(bank, unit, "invalidated", fact.invalidated_at, fact.invalidation_reason)
                    counts["invalidated_memories_imported"] += 1
            counts["facts_imported"] += sum(map(bool, self.facts[document.id]))
        counts["documents_imported"] += len(batch)
        self.progress(len(documents))

    def load_attachments(self) -> None:
        """Gives each attachment to the item of its document that has its placeholder."""
        bank, unplaced = self.arrival.bank, 0
        for row in self.rows("attachments.json", theirs.Attachment):
            if row.document_id not in self.names:
                continue
            data = self.archive.read(row.entry, limits.BODY_BYTES)
            one = Attached(kind=row.kind, media_type=row.media_type, filename=row.filename, data=data)
            own = DocumentItem.objects.filter(bank=bank, document__external_id=self.names[row.document_id])
            holders = own.filter(document__owner=[], content__contains=placeholder_of(one.sha256))
            save_attachments(bank, [(item, one) for item in holders.values_list("pk", flat=True)])
            unplaced += not holders.exists()
        if unplaced:
            self.arrival.warnings.append(f"{unplaced} attachment(s) were left out, since no text has them")

    def load_knowledge_base(self) -> None:
        bank = self.arrival.bank
        models = MentalModel.objects.filter(bank=bank)
        for row in self.rows("knowledge_pages.json", theirs.KnowledgePage):
            node = KnowledgeNode(bank=bank, external_id=row.id, folder=row.parent_id)
            if row.kind == "folder":
                node.folder_name = row.name
            elif models.filter(external_id=row.mental_model_id).update(name=row.name):
                node.model = models.get(external_id=row.mental_model_id)
            else:
                self.arrival.warnings.append(
                    f"Knowledge page '{row.id}' was left out: it has no mental model"
                )
                continue
            node.save()

    def load_observations(self) -> None:
        observations, seen = self.rows("observations.json", theirs.Observation), 0
        while batch := list(islice(observations, OBSERVATIONS_PER_BATCH)):
            with_keys = ((one, self.sources(one)) for one in batch if one.text.strip())
            sourced = [(one, keys) for one, keys in with_keys if all(keys)]
            self.store_observations(sourced)
            self.arrival.counts["observations_imported"] += len(sourced)
            self.arrival.counts["observations_skipped"] += len(batch) - len(sourced)
            self.progress(len(batch))
            seen += len(batch)
        if seen < self.manifest.observation_count:
            raise Damaged(
                f"it has {seen} of the {self.manifest.observation_count} observations that it lists"
            )

    def sources(self, observation: theirs.Observation) -> set[int]:
        """Returns the primary keys of an observation's source facts, with 0 for any that is missing.

        An observation with a missing source is skipped, since it could not be deleted along with that source.
        """
        found = (
            self.facts.get(s.document_id, [])[s.fact_index : s.fact_index + 1] for s in observation.sources
        )
        return {keys[0] if keys else 0 for keys in found} or {0}

    def store_observations(self, sourced: list[tuple[theirs.Observation, set[int]]]) -> None:
        bank, units, drafts = self.arrival.bank, [], []
        same_id = MemoryUnit.objects.filter(bank=bank, uuid__in=[one.source_id for one, _ in sourced])
        taken = set(same_id.values_list("uuid", flat=True))
        for one, _ in sourced:
            draft = Draft(
                text=one.text,
                origin=Origin.CONSOLIDATION,
                fact_type=FactType.OBSERVATION,
                mentioned_at=one.mentioned_at,
                occurred=one.occurred,
            )
            uuid = uuid4() if one.source_id in taken else one.source_id
            unit = MemoryUnit(
                bank=bank, uuid=uuid, tags=one.tags, proof_count=one.proof_count, created_at=one.created_at
            )
            validity.begin_with(unit, [apply_draft(unit, draft)])
            units.append(unit)
            drafts.append(draft)
        insert_units(bank, units, drafts)
        pairs = [
            (unit.pk, key) for unit, (_, keys) in zip(units, sourced, strict=True) for key in sorted(keys)
        ]
        bulk_insert([UnitSource(bank=bank, unit_id=unit, source_id=source) for unit, source in pairs])
        cited = MemoryUnit.objects.in_bank(bank).filter(
            pk__in=[source for _, source in pairs], consolidated_at=None
        )
        cited.update(consolidated_at=timezone.now())

    def free_unobserved(self) -> None:
        """Marks imported facts that have no observation to be consolidated again.

        It does so only if observations were left behind, since consolidating again costs LLM calls.
        """
        complete = self.manifest.archive_type == "bank" or self.manifest.observation_count
        if self.arrival.counts["observations_skipped"] or not complete:
            sql.run(
                sql.load(__file__, "free_unobserved"),
                {"bank": self.arrival.bank.pk, "units": list(chain.from_iterable(self.facts.values()))},
            )

    def load_mental_models(self) -> None:
        """Imports the mental models.

        A model's text is kept only if memories that it was written from are here, so that it can be deleted
        with them.
        """
        bank, unwritten = self.arrival.bank, 0
        for row in self.rows("mental_models.json", theirs.MentalModel):
            cited = []
            for memory in (memory for found in row.reflect_response.based_on.values() for memory in found):
                with suppress(ValueError):
                    cited.append(UUID(memory.id or ""))
            read = MemoryUnit.objects.filter(bank=bank, uuid__in=cited if row.content.strip() else ())
            model = MentalModel.objects.create(
                bank=bank,
                external_id=row.id,
                trigger={name: value for name, value in row.trigger.items() if value is not None},
                last_refreshed_at=row.last_refreshed_at or row.created_at if read else None,
                **row.model_dump(include={"name", "source_query", "tags", "max_tokens", "created_at"}),
            )
            if read:
                version = MentalModelVersion.objects.create(bank=bank, model=model, content=row.content)
                bulk_insert([MentalModelSource(bank=bank, version=version, unit=unit) for unit in read])
            if row.ignored:
                names = ", ".join(sorted(row.ignored))
                self.arrival.warnings.append(f"These parts of mental model '{row.id}' were ignored: {names}")
            unwritten += not read
            self.arrival.counts["mental_models_imported"] += 1
        if unwritten:
            self.arrival.warnings.append(f"{unwritten} mental model(s) cite no memory, and need a refresh")

    def load_rules(self) -> None:
        for name, shape, model in (
            ("directives", theirs.Directive, Directive),
            ("webhooks", theirs.Webhook, Webhook),
        ):
            with reading(f"{name}.json"):
                for row in self.rows(f"{name}.json", shape):
                    model.objects.create(bank=self.arrival.bank, **row.model_dump())
                    self.arrival.counts[f"{name}_imported"] += 1

    def report_left_out(self) -> None:
        with reading(OPERATIONS):
            retains = (
                row for row in self.rows(OPERATIONS, theirs.Operation) if "retain" in row.operation_type
            )
            if any(row.status in ACTIVE for row in retains):
                self.arrival.warnings.append(
                    "Some retains still waited in Hindsight's queue, and are not here"
                )
        if self.arrival.to.history:
            self.arrival.warnings.append("Hindsight's audit log and LLM requests were left out")
