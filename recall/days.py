"""A memory's times as a prompt gives them, with when it was said kept apart from when it happens."""

from memory.language.times import at_offset
from memory.models import MemoryUnit
from recall.memories import Memory


def days_of(memory: Memory | MemoryUnit) -> dict[str, str]:
    """Returns `said`, `until`, and either `planned_for` or `about`, where the memory has them."""
    times = memory.mentioned_at, memory.occurred_start, memory.occurred_end, memory.valid_until
    said, start, end, until = (
        f"{day:%Y-%m-%d}" if (day := at_offset(t, memory.utc_offset)) else "" for t in times
    )
    period = start if end in ("", start) else f"{start} to {end}"
    days = {"said": said, "planned_for" if said and start > said else "about": period, "until": until}
    return {name: day for name, day in days.items() if day}
