"""Describes where an archive is imported: into a bank of its own, or merged into one that has documents."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal
from uuid import uuid4

from memory import aliases, limits
from memory.config import revised, unknown_settings
from memory.errors import Conflict, Invalid
from memory.forgetting.delete import delete
from memory.forgetting.targets import Targets, keys_of
from memory.models import Bank, Directive, Document, KnowledgeNode, MemoryUnit, MentalModel, Webhook
from memory.transfer.archive import Damaged
from memory.transfer.format import Parts

OnConflict = Literal["skip", "replace", "new-id"]
ON_CONFLICT: tuple[OnConflict, ...] = ("skip", "replace", "new-id")


@dataclass(frozen=True, kw_only=True)
class Destination(Parts):
    bank_id: str
    merge: bool = False
    on_conflict: OnConflict = "skip"  # when merging, for a document whose id the bank has
    aliases: Sequence[tuple[str, bool]] = ()  # those of a Hindsight bank, which its archive lacks
    may_take_aliases: bool = True  # false for a key that is limited to some banks

    def check(self) -> None:
        contents = (Document, MemoryUnit, MentalModel, KnowledgeNode, Directive, Webhook)
        bank = None if self.merge else Bank.objects.find(self.bank_id)
        if bank and any(model.objects.filter(bank=bank).exists() for model in contents):
            raise Conflict(
                f"Bank '{self.bank_id}' is not empty. Import into another bank, merge, or delete it first"
            )


@dataclass
class Arrival:
    """An import under way, in a transaction that holds the bank's lock."""

    bank: Bank
    to: Destination
    counts: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)

    def place(self, names: Sequence[str], owner: Sequence[str] = ()) -> dict[str, str | None]:
        """Applies `on_conflict` to the document ids in `names` that this owner has in the bank already.

        Returns each one's new id, or None to skip it. With "replace", it deletes the bank's own documents and
        returns an empty mapping.
        """
        existing = Document.objects.filter(bank=self.bank, external_id__in=names, owner=list(owner))
        taken = list(existing.values_list("external_id", flat=True)) if self.to.merge else []
        if self.to.on_conflict == "skip":
            self.counts["documents_skipped"] += len(taken)
            return dict.fromkeys(taken)
        if self.to.on_conflict == "new-id":
            return {name: f"{name[: limits.DOCUMENT_ID - 9]}@{uuid4().hex[:8]}" for name in taken}
        if taken:
            self.counts["documents_replaced"] += len(taken)
            delete(self.bank, lambda: Targets(documents=keys_of(existing)))
        return {}

    def adopt_aliases(self, given: Sequence[tuple[str, bool]]) -> None:
        """Gives the bank these aliases, each with whether it is the primary one, where the names are free."""
        left_out = len(given)
        for alias, is_primary in given if self.to.may_take_aliases else ():
            with suppress(Conflict, Invalid):
                aliases.add(self.bank, alias, is_primary)
                left_out -= 1
        if left_out:
            self.warnings.append(f"{left_out} alias(es) were left out, as taken or beyond the key's banks")

    def check_knowledge_base(self) -> None:
        """Raises Damaged unless every folder and page can be reached from the top, and is not too deep."""
        nodes = KnowledgeNode.objects.filter(bank=self.bank)
        folders, reached = [""], 0
        for _ in range(limits.FOLDER_DEPTH):
            level = list(nodes.filter(folder__in=folders).values_list("external_id", "model"))
            folders, reached = [name for name, model in level if model is None], reached + len(level)
        if reached != nodes.count():
            raise Damaged(f"its knowledge base is no tree of at most {limits.FOLDER_DEPTH} levels")

    def adopt_settings(self, name: str, settings: dict[str, Any]) -> None:
        """Gives the bank the archive's name and settings, unless merging or importing without settings.

        A setting that cannot be honoured is reported as a warning, and does not stop the rest.
        """
        if self.to.merge or not self.to.bank_config:
            return
        given = {key: value for key, value in settings.items() if value is not None}
        ignored = unknown_settings(given)
        for key in [key for key in given if key not in ignored]:
            try:
                self.bank.overrides = revised(self.bank.overrides, {key: given[key]})
            except Invalid:
                ignored.append(key)
        self.bank.name = name or self.bank.name
        self.bank.save(update_fields=["overrides", "name"])
        self.bank = self.bank.lock()
        if ignored:
            self.warnings.append(f"These settings were ignored: {', '.join(sorted(ignored))}")
