"""The units of the query's time window. It adds candidates, and never takes any away."""

from memory.db import sql
from memory.language.dates import Window
from recall.search.statement import Arm

READ_PER_HIT = 10


def temporal_arm(window: Window, limit: int) -> Arm:
    values = {
        "window_start": window.start,
        "window_end": window.end,
        "most_in_window": READ_PER_HIT * limit,
        "temporal_limit": limit,
    }
    return Arm("temporal", sql.load(__file__, "temporal"), values)
