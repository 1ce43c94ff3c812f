"""What an action would change, worked out for the page that asks first."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from backstory.models import digest
from memory.curation.effects import Effects, rehearse
from memory.forgetting.delete import delete
from memory.forgetting.preview import EXAMPLES, Preview, preview
from memory.forgetting.targets import Targets
from memory.models import Bank, MemoryUnit

LISTED = 2000  # memories, where somebody chose each passage


@dataclass(frozen=True)
class Previews:
    deletes: Sequence[tuple[Bank, Preview]] = field(default_factory=list)
    effects: Sequence[tuple[Bank, Effects]] = field(default_factory=list)

    @property
    def mark(self) -> str:
        """Returns a digest of all that the page shows, so that only what was seen is carried out."""
        going = [
            (sorted(one.memories_by_origin.items()), one.documents, [unit.pk for unit in one.examples])
            for _bank, one in self.deletes
        ]
        changing = [
            (change.unit.pk, change.before, change.after)
            for _bank, one in self.effects
            for change in one.changes
        ]
        return digest(repr([going, changing]))


def preview_deletes(deletes: Sequence[tuple[Bank, Targets]]) -> Previews:
    going = [
        (bank, preview(bank, targets, examples=LISTED if targets.passages else EXAMPLES))
        for bank, targets in deletes
    ]
    others = [
        (bank, effects)
        for (bank, targets), (_bank, found) in zip(deletes, going, strict=True)
        if (effects := holding_again(bank, targets, found.examples)).changes
    ]
    return Previews(going, others)


def holding_again(bank: Bank, targets: Targets, going: Sequence[MemoryUnit]) -> Effects:
    """Returns the changes that a small delete makes to the timelines which it takes memories from."""
    if len(going) >= EXAMPLES or not any(unit.timeline for unit in going):
        return Effects([], 0)
    units = MemoryUnit.objects.in_bank_of(list(going)).filter(pk__in=[unit.pk for unit in going])
    changes = rehearse(bank, units, lambda: delete(bank, lambda: targets)).changes
    return Effects([change for change in changes if change.after], 0)
