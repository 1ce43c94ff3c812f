"""Reads CSV and Excel files.

Each row becomes a paragraph that names its columns, so that it can be recalled alone.
"""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import datetime, time
from itertools import zip_longest
from typing import Any

from memory import limits
from memory.reading.text import Section, Unreadable

DELIMITERS = ",;\t|"
SNIFFED_LINES, SNIFFED_CHARACTERS = 60, 50_000
MAX_TITLE_ROWS = 10
EXCELS_HINT = re.compile(r'"?sep=(.)"?\n')
DIGITS = 15  # the significant digits that Excel shows

csv.field_size_limit(limits.BODY_BYTES)


def read_csv(text: str) -> list[Section]:
    hint = EXCELS_HINT.match(text)
    text, delimiter = (text[hint.end() :], hint[1]) if hint else (text, delimiter_of(text))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    # An unclosed quote would take all the rows after it into one cell.
    if text.count('"') % 2 and (line := unclosed_quote(text, delimiter)):
        raise Unreadable(f"A quotation mark on line {line} is never closed")
    return [table(reader)]


def delimiter_of(text: str) -> str:
    import clevercsv

    sample = "\n".join(
        [line for line in text[:SNIFFED_CHARACTERS].split("\n") if line.strip()][:SNIFFED_LINES]
    )
    dialect = clevercsv.Sniffer().detect(sample, delimiters=list(DELIMITERS), method="consistency")
    return str((dialect and dialect.delimiter) or "\0")


def unclosed_quote(text: str, delimiter: str) -> int | None:
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True), 0
    try:
        for _ in reader:
            line = reader.line_num
    except csv.Error:
        return line + 1
    return None


def read_xlsx(data: bytes) -> Iterator[Section]:
    import openpyxl

    with (
        warnings.catch_warnings(action="ignore"),  # openpyxl warns of styles and extensions that it drops
        closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
    ):
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs write the wrong dimensions
            yield table((map(shown, row) for row in sheet.iter_rows()), sheet.title)


def shown(cell: Any) -> Any:
    """Returns a cell's value, formatted where that changes its meaning: percentages and leading zeros."""
    if type(cell.value) in (int, float):
        if cell.number_format.endswith("%"):
            return f"{100 * cell.value:.{DIGITS}g}%"
        if re.fullmatch("00+", cell.number_format) and cell.value == int(cell.value):
            return f"{int(cell.value):0{len(cell.number_format)}d}"
    return cell.value


def read_xls(data: bytes) -> Iterator[Section]:
    import xlrd

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment if cell.value >= 1 else moment.time()
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    with xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), ragged_rows=True) as book:
        for sheet in book:
            yield table((map(value, row) for row in sheet.get_rows()), sheet.name)


def table(cells: Iterable[Iterable[Any]], sheet: str = "") -> Section:
    """Returns a table as a section, with a paragraph for each row.

    Any text above the header is the title, which becomes the rows' context.
    """
    rows = list(filled_rows(cells))
    at = header_of(rows)
    title = " ".join(cell for row in rows[:at] for cell in row if cell)
    header, body = rows[at] if rows else [], rows[at + 1 :]
    lines = [sentence(header, row) for row in body if row != header] or [sentence([], header)]
    return Section("\n\n".join(lines), title, {"sheet": sheet} if sheet else {})


def filled_rows(cells: Iterable[Iterable[Any]]) -> Iterator[list[str]]:
    count = 0
    for values in cells:
        row = [words(value) for value in values]
        if (count := count + len(row)) > limits.TABLE_CELLS:
            raise Unreadable(f"A table has at most {limits.TABLE_CELLS:,} cells")
        while row and not row[-1]:
            row.pop()
        if row:
            yield row


def header_of(rows: list[list[str]]) -> int:
    """Returns the index of the header row.

    That is the first row with more than one filled cell, and more than half as many as rows usually have.
    """
    widths = [sum(map(bool, row)) for row in rows[:SNIFFED_LINES]]
    counts = Counter(width for width in widths if width > 1)
    usual = max(counts, key=lambda width: (counts[width], width), default=0)
    at = next((n for n, width in enumerate(widths[: MAX_TITLE_ROWS + 1]) if width > max(1, usual / 2)), 0)
    return at if at < len(rows) - 1 else 0


def sentence(header: list[str], row: list[str]) -> str:
    """Returns a row as `name = value` pairs, since `name: value` would be read as a speaker's turn."""
    text = "; ".join(
        f"{name} = {cell}" if name else cell for name, cell in zip_longest(header, row, fillvalue="") if cell
    )
    return text if not text or text.endswith((".", "!", "?", "。")) else f"{text}."


def words(value: Any) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    elif isinstance(value, float):
        value = f"{value:.{DIGITS}g}"
    elif isinstance(value, bool):
        value = str(value).upper()
    return "" if value is None else " ".join(str(value).split())
