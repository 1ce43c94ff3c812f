"""Reads the cells of CSV and Excel files."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Any

from memory import limits
from memory.reading.formats.tables import Row, has_column_names, tables_in
from memory.reading.text import Section, Unreadable

DELIMITERS = ",;\t|"
SNIFFED_LINES, SNIFFED_CHARACTERS = 60, 50_000
EXCELS_HINT = re.compile(r'"?sep=(.)"?\n')
FENCE = re.compile(r"(?m)^```\w*$")  # of a table that was copied from a chat
DIGITS = 15  # the significant digits that Excel shows
AMOUNT = re.compile(r"\W?(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:[.,]\d\d?)?) ?\W?")
CURRENCY = re.compile(r"[€£¥￥₹₩₽]|(?<!\[)\$")  # `[$` only opens a locale
# openpyxl gives neither of these when it streams a sheet's saved values.
MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
UNSAVED_FORMULA = re.compile(
    rb'<(?:\w+:)?c r="(\w+)"(?![^>]* t="str")[^>]*+><(?:\w+:)?f\b(?:[^>]*/>|[^>]*+>[^<]*+</[\w:]++>)'
    rb"(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></[\w:]++>)?</"
)

Merge = tuple[int, int, int, int]  # its first row, the row after it, and likewise its columns

csv.field_size_limit(limits.BODY_BYTES)


def read_csv(text: str) -> list[Section]:
    text = FENCE.sub("", text)
    hint = EXCELS_HINT.match(text)
    text, delimiter = (text[hint.end() :], hint[1]) if hint else (text, delimiter_of(text))
    if '"' in text and (line := unclosed_quote(text, delimiter)):
        raise Unreadable(f"A quotation mark on line {line} is never closed")
    return tables_in(rows_of(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)))


def delimiter_of(text: str) -> str:
    import clevercsv

    lines = [line for line in text[:SNIFFED_CHARACTERS].split("\n") if line.strip()][:SNIFFED_LINES]
    dialect = clevercsv.Sniffer().detect("\n".join(lines), delimiters=list(DELIMITERS), method="consistency")
    delimiter = (dialect and dialect.delimiter) or "\0"
    return "\0" if delimiter in ",;" and is_one_column(lines, delimiter) else str(delimiter)


def is_one_column(lines: list[str], mark: str) -> bool:
    """Returns whether the marks are only those of prose, of "Surname, Name" or of amounts."""
    if mark not in lines[0] and all(AMOUNT.fullmatch(line.strip()) for line in lines[1:]):
        return True
    rows = list(csv.reader(lines, delimiter=mark))
    if any(cell[:1] not in (" ", "") for row in rows for cell in row[1:]):
        return False
    if any(len(row) > 1 and has_column_names(list(map(str.strip, row))) for row in rows[:3]):
        return False
    usual, count = Counter(map(len, rows)).most_common(1)[0]
    return usual == 1 or count < 0.8 * len(rows) or (len(rows[0]) == 1 and has_column_names(rows[0]))


def unclosed_quote(text: str, delimiter: str) -> int | None:
    """Returns the line of a quotation mark that would take the rows after it into one cell."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            next(reader)
        except StopIteration:
            return None
        except csv.Error as error:
            if reader.line_num > line or "end of data" in str(error):
                return line


def read_xlsx(data: bytes) -> Iterator[Section]:
    import openpyxl
    from openpyxl.utils import range_boundaries

    with (
        warnings.catch_warnings(action="ignore"),  # openpyxl warns of styles and extensions that it drops
        closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
    ):
        sheet: Any
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs write the wrong dimensions
            with sheet._get_source() as source:
                xml = source.read()
            ranges: Any = (range_boundaries(one.decode()) for one in MERGED.findall(xml))
            merges = [(top - 1, bottom, left - 1, right) for left, top, right, bottom in ranges]
            rows = rows_of(map(shown, row) for row in sheet.iter_rows())
            first, *others = tables_in(with_merges(rows, merges), sheet.title)
            if unsaved := UNSAVED_FORMULA.findall(xml):
                warning = (
                    f"{len(unsaved)} formula(s) have no saved value, such as {unsaved[0].decode()}, so their"
                    " cells are empty. Open the file in a spreadsheet and save it"
                )
                first = replace(first, warning="; ".join(filter(None, [first.warning, warning])))
            yield from (first, *others)


def shown(cell: Any) -> Any:
    """Returns a cell's value, formatted where that changes its meaning: percentages, leading zeros, money."""
    if type(cell.value) in (int, float):
        if cell.number_format.endswith("%"):
            return f"{100 * cell.value:.{DIGITS}g}%"
        if re.fullmatch("00+", cell.number_format) and cell.value == int(cell.value):
            return f"{int(cell.value):0{len(cell.number_format)}d}"
        if currency := CURRENCY.search(cell.number_format):
            return f"{currency[0]}{words(cell.value)}"
    return cell.value


def read_xls(data: bytes) -> Iterator[Section]:
    import xlrd

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment if cell.value >= 1 else moment.time()
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    options = {"logfile": io.StringIO(), "ragged_rows": True, "formatting_info": True}
    with xlrd.open_workbook(file_contents=data, **options) as book:
        for sheet in book:
            rows = rows_of(map(value, row) for row in sheet.get_rows())
            yield from tables_in(with_merges(rows, sheet.merged_cells), sheet.name)


def rows_of(cells: Iterable[Iterable[Any]]) -> list[Row]:
    rows, count = [], 0
    for values in cells:
        row = [words(value) for value in values]
        count = within_limit(count + len(row))
        while row and not row[-1]:
            row.pop()
        rows.append(row)
    return rows


def within_limit(cells: int) -> int:
    if cells > limits.TABLE_CELLS:
        raise Unreadable(f"A table has at most {limits.TABLE_CELLS:,} cells")
    return cells


def with_merges(rows: list[Row], merges: Iterable[Merge]) -> list[Row]:
    """Gives a merged cell's value to each cell that it covers, but for a row that has nothing else."""
    width, count = max(map(len, rows), default=0), 0
    for top, bottom, left, right in merges:
        if top < len(rows) and left < len(rows[top]) and (value := rows[top][left]):
            right = left + 1 if sum(map(bool, rows[top])) == 1 else min(right, width)
            for row in filter(None, rows[top:bottom]):
                count = within_limit(count + right)
                row += [""] * (right - len(row))
                row[left:right] = [value] * (right - left)
    return rows


def words(value: Any) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    elif isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
        value = f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    elif isinstance(value, float):
        value = f"{value:.{DIGITS}g}"
    elif isinstance(value, bool):
        value = str(value).upper()
    return "" if value is None else " ".join(str(value).split())
