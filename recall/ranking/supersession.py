"""Puts what is true at the time asked about ahead of what it replaced, however the two are worded."""

from collections import defaultdict

import numpy as np

from recall.index.postings import Column
from recall.ranking.table import Table

SUPERSEDED = -3.0  # more than the boosts can make up


def supersession(table: Table, points: Column) -> Column:
    """Returns points that lift, on each timeline, the best of what holds to the best of them all.

    `points` is NaN for a candidate that is not ranked. If it is lifted, its points count as 0.
    """
    question, added = table.question, table.zeros.copy()
    rows = np.flatnonzero(table["timeline"].astype(bool) | ~np.isnan(table["valid_until"])).tolist()
    if not rows or (question.intent.looks_back and not question.window):
        return added
    time = min(question.window[1], question.today) if question.window else question.today
    judged_as = as_asked_about(table, points)
    timeline, begun, ended = (table[name][judged_as] for name in ("timeline", "valid_from", "valid_until"))
    has_ended = table["ends_at"][judged_as] <= question.now.timestamp()
    if question.window:
        has_ended &= ended <= question.window[1]
    holds = ~(begun > time + 1) & ~has_ended  # a day allows for any offset
    begun, is_ranked = np.nan_to_num(begun), ~np.isnan(points)
    timelines: dict[object, list[int]] = defaultdict(list)
    for row in rows:
        if timeline[row] or not np.isnan(ended[row]):
            timelines[timeline[row] or row].append(row)
    for members in map(np.array, timelines.values()):
        if not len(ranked := members[is_ranked[members]]):
            continue
        added[ranked[~holds[ranked]]] = SUPERSEDED
        if len(holding := members[holds[members]]):
            # One that began earlier holds only for the other things that it says.
            latest = holding[begun[holding] >= begun[holding].max() - 1]
            best = latest[np.nan_to_num(points[latest], nan=-np.inf).argmax()]
            added[best] = points[ranked].max() - np.nan_to_num(points[best])
    return added


def as_asked_about(table: Table, points: Column) -> Column:
    """Returns the row whose validity each has: for a passage partly on a timeline, its best fact's."""
    rows, facts = np.arange(len(table)), np.flatnonzero(table["is_fact"] & ~np.isnan(points))
    facts = facts[np.argsort(points[facts], kind="stable")]
    best = dict(zip(table["places"][facts].tolist(), facts.tolist(), strict=True))
    is_partly = table["is_passage"] & table["timeline"].astype(bool) & np.isnan(table["valid_until"])
    for row in np.flatnonzero(is_partly).tolist():
        rows[row] = best.get(table["places"][row], row)
    return rows
