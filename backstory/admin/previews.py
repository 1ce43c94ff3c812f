"""What an action would change, worked out for the page that asks first."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from backstory.models import digest
from memory.curation.effects import Effects
from memory.forgetting.preview import Preview
from memory.models import Bank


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
