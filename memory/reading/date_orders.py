"""Decides, for a whole text or a whole column, whether dates in digits have the day or the month first."""

from collections import defaultdict
from dataclasses import replace

import regex

from memory.language.message_times import DIGIT_DATE, ORDERS, UNKNOWN_ORDER, day_of, order_of
from memory.reading.passages import Passage

COLUMN_NAME = regex.compile(r"(?r)(?:^|; )([^;=\n]{1,100}) = ")


def with_date_orders(passages: list[Passage], given: str) -> tuple[list[Passage], list[str]]:
    """Returns the passages, each with the order of its first such date, and a warning if one is ambiguous.

    In running text that gives no sign, a date is read by the convention of its language. A table has no
    language to go by.
    """
    columns: dict[str, list[regex.Match[str]]] = defaultdict(list)
    first: dict[int, tuple[str, regex.Match[str]]] = {}
    for index, passage in enumerate(passages):
        for found in DIGIT_DATE.finditer(passage.body):
            if found["mark"] == "/" or len(found["year"]) == 4:  # or else it may be a version
                column = column_of(passage, found.start())
                columns[column].append(found)
                first.setdefault(index, (column, found))
    whole = given or order_of(found for dates in columns.values() for found in dates)
    orders = {}
    for column, dates in columns.items():
        own = given or order_of(dates)
        orders[column] = own if own in ORDERS else whole if whole in ORDERS else own if column else ""
    ambiguous = sum(
        orders[column] == UNKNOWN_ORDER and not day_of(found, "") for column, found in first.values()
    )
    warning = (
        f"{ambiguous} row(s) have a date that could have the day or the month first, so it was not read."
        " Give a date_order of DMY or MDY"
    )
    ordered = [
        replace(one, date_order=orders[first[n][0]]) if n in first else one for n, one in enumerate(passages)
    ]
    return ordered, [warning] if ambiguous else []


def column_of(passage: Passage, place: int) -> str:
    """Returns a name for the column of a table in which a place lies, or an empty string in running text."""
    if passage.table_header:
        cell = passage.body.count("|", passage.body.rfind("\n", 0, place), place)
        return f"{passage.table_header}{cell}"
    name = COLUMN_NAME.match(passage.body, 0, place)
    return name[1] if name else ""
