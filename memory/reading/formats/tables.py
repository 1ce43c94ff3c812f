"""Finds the tables in some rows of cells, each with its title and its header, if it has those.

Each row becomes a paragraph that names its columns, so that it can be recalled alone.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, zip_longest

import regex

from memory.language.lexicon import words
from memory.reading.text import Section

Row = list[str]  # with no empty cell at its end

SAMPLE, MAX_TITLE_ROWS = 60, 10  # rows
KINDS = regex.compile(
    r"(?P<year>(?:19|20)\d\d)|(?P<date>\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}\b.{0,20}|\d\d?:\d\d.{0,8})"
    r"|(?P<number>[-+(]?\p{Sc}? ?\d[\d.,' ]*+[)%\p{Sc}元]?)|(?P<address>\S++(?<=@.*)|https?://\S++)"
)
COLUMN_WORDS = words("""
    id no name title date time day month year type kind category status city country address email phone note
    notes comment description item product price cost amount total quantity qty count value owner author age
    role team department company customer task text question answer url code sku unit who what when where
""")
CHINESE_COLUMN = regex.compile(
    r".{0,4}(?:姓名|名称|名字|编号|序号|日期|时间|类型|类别|状态|城市|地址|邮箱|电话|备注|说明|描述|商品|产品|项目"
    r"|价格|单价|金额|数量|年龄|性别|部门|职位|公司|客户|内容|问题|负责人)"
)


def tables_in(rows: Sequence[Row], sheet: str = "") -> list[Section]:
    """Any text above a header is the title, which becomes the rows' context."""
    sections = []
    for table in split_tables(rows) or [[]]:
        title, header, body = parts_of(table)
        lines = [sentence(header, row) for row in body if row != header] or [sentence([], header)]
        warning = "; ".join(doubts_about(header, body))
        sections.append(
            Section("\n\n".join(lines), title, {"sheet": sheet} if sheet else {}, warning=warning)
        )
    return sections


def split_tables(rows: Sequence[Row]) -> list[list[Row]]:
    """Empty rows part two tables only if a new header follows them."""
    tables: list[list[Row]] = []
    for block in (list(run) for is_filled, run in groupby(rows, bool) if is_filled):
        if not tables or (len(block) > 1 and is_another_table(tables[-1], block)):
            # A title may stand apart above its table.
            is_titled = (
                tables and len(tables[-1]) > 2 and width_of(tables[-1][-1]) == 1 < width_of(tables[-1][-2])
            )
            tables.append([tables[-1].pop()] if is_titled else [])
        tables[-1] += block
    return tables


def is_another_table(above: list[Row], block: list[Row]) -> bool:
    _, old_header, old_body = parts_of(above[:SAMPLE])
    _, header, body = parts_of(block[:SAMPLE])
    if not (old_body and header and body) or header == old_header or len(old_header or old_body[0]) == 1:
        return False
    old, new = kinds_of(old_body), kinds_of(body)
    heads_typed = [at for at in typed_under_text(header, body) if old.get(at) != new.get(at)]
    heads_typed += [
        at
        for at, kind in old.items()
        if kind != "text" == new.get(at) == kind_of("".join(header[at : at + 1]))
    ]
    named = sum(map(is_column_name, header))
    is_named = 2 * named >= len(header) and not any(has_column_names(row) for row in old_body)
    return bool(heads_typed) or is_named or (len(header) > usual_width(old_body) >= len(old_header))


def parts_of(rows: list[Row]) -> tuple[str, Row, list[Row]]:
    """Returns a table's title, its header and its other rows."""
    if not rows:
        return "", [], []
    at = first_full_row(rows)
    while (
        at + 2 < len(rows)
        and at < MAX_TITLE_ROWS
        and is_header_below(rows[at], rows[at + 1], rows[at + 2 : at + SAMPLE])
    ):
        at += 1
    above, header, body = rows[:at], rows[at], rows[at + 1 :]
    if is_a_form(rows[at:]):
        header, body = [row[0].rstrip(":：") for row in rows[at:]], [["".join(row[1:]) for row in rows[at:]]]
    elif body and not is_header(header, body[:SAMPLE]):
        header, body = [], [header, *body]
    elif above and has_merged_cells(above[-1]):
        pairs = zip_longest(above.pop(), header, fillvalue="")
        header = [" ".join(dict.fromkeys(filter(None, names))) for names in pairs]
    return " ".join(cell for row in above for cell in dict.fromkeys(row) if cell), header, body


def is_a_form(rows: Sequence[Row]) -> bool:
    """Returns whether the names are in the first column, each with one value beside it."""
    if not 2 < len(rows) <= SAMPLE or max(map(len, rows)) != 2 or is_column_name(rows[0][-1]):
        return False
    named = [row[0].endswith((":", "：")) or is_column_name(row[0]) for row in rows]
    return named[0] and 3 * sum(named) >= 2 * len(rows) and len({row[0] for row in rows}) == len(rows)


def width_of(row: Row) -> int:
    return sum(map(bool, row))


def usual_width(rows: Sequence[Row]) -> int:
    counts = Counter(width for width in map(width_of, rows[:SAMPLE]) if width > 1)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def first_full_row(rows: list[Row]) -> int:
    """Returns the first row with several filled cells, and over half as many as rows usually have."""
    least = max(1, usual_width(rows) / 2)
    at = next((n for n, row in enumerate(rows[: MAX_TITLE_ROWS + 1]) if width_of(row) > least), 0)
    return at if at < len(rows) - 1 else 0


def is_header_below(row: Row, below: Row, body: Sequence[Row]) -> bool:
    """Returns whether a row is only a title of several cells, or the upper half of a header."""
    if any(kind_of(cell) not in ("text", "year") for cell in below if cell) or width_of(below) < max(
        2, width_of(row) / 2
    ):
        return False
    if len(below) < len(row) and not has_merged_cells(row):
        return False
    typed, is_named = typed_under_text(below, body), has_column_names(below)
    if has_column_names(row) and not has_merged_cells(row):
        return is_named and len(below) > len(row)
    is_all_typed = len(typed) == sum(kind != "text" for kind in kinds_of(body).values()) > 0
    return is_named or is_all_typed or (len(row) < len(below) <= usual_width(body))


def is_header(row: Row, body: Sequence[Row]) -> bool:
    if typed_under_text(row, body) or has_column_names(row):
        return True
    if len(row) == 1 and not usual_width(body):
        return has_its_own_case(row, body)
    kinds = kinds_of(body)
    numbers = [int(cell) for cell in row if cell.isdecimal() and len(cell) < 9]
    is_of_years = len(numbers) == 2 and all(kind_of(str(one)) == "year" for one in numbers)
    counts_up = (len(numbers) > 2 or is_of_years) and all(b - a == 1 for a, b in pairwise(numbers))
    is_alike = any(kind_of(cell) == kinds.get(at) != "text" for at, cell in enumerate(row) if cell)
    recurs = any(
        cell and cell == other for one in body if one != row for cell, other in zip(row, one, strict=False)
    )
    return counts_up or not (is_alike or recurs)


def has_column_names(row: Row) -> bool:
    return 2 * sum(map(is_column_name, row)) >= max(width_of(row), 1)


def is_column_name(cell: str) -> bool:
    parts = regex.split(r"[\s_-]+", cell.lower().rstrip(".:"))
    is_english = len(parts) <= 3 and (
        parts[-1] in COLUMN_WORDS or parts[-1].removesuffix("s") in COLUMN_WORDS
    )
    return is_english or bool(CHINESE_COLUMN.fullmatch(cell))


def has_its_own_case(row: Row, body: Sequence[Row]) -> bool:
    return any(
        case(" ".join(row)) and not any(case(" ".join(one)) for one in body)
        for case in (str.islower, str.isupper)
    )


def has_merged_cells(row: Row) -> bool:
    return any(one and one == other for one, other in pairwise(row))


def kind_of(cell: str) -> str:
    return str(found.lastgroup) if (found := KINDS.fullmatch(cell)) else "text"


def kinds_of(rows: Sequence[Row]) -> dict[int, str]:
    """Returns what most of each column's cells are."""
    columns = enumerate(zip_longest(*rows[:SAMPLE], fillvalue=""))
    return {
        at: Counter(map(kind_of, filter(None, own))).most_common(1)[0][0] for at, own in columns if any(own)
    }


def typed_under_text(row: Row, body: Sequence[Row]) -> list[int]:
    """Returns the columns of numbers, dates or addresses in which this row has a word."""
    kinds = kinds_of(body)
    return [at for at, cell in enumerate(row) if cell and kind_of(cell) == "text" != kinds.get(at, "text")]


def doubts_about(header: Row, body: Sequence[Row]) -> Iterator[str]:
    if not (header and body):
        return
    sample = body[:SAMPLE]
    is_sure = any(map(is_column_name, header)) or set(kinds_of(sample).values()) != {"text"}
    if not (is_sure or has_its_own_case(header, sample)):
        yield "A table's first row was taken as its column names. If it has none, add a row of names above it"
    if any(
        not header[at] and not any(row[at : at + 1] > [""] for row in sample)
        for at in range(2, len(header) - 2)
    ):
        yield "An empty column parts a table. If those are two tables, put one below the other"
    if wider := sum(len(row) > len(header) for row in body):
        yield f"{wider} row(s) have more cells than their header, so a value may be under the wrong name"


def sentence(header: list[str], row: list[str]) -> str:
    """Returns a row as `name = value` pairs, since `name: value` would be read as a speaker's turn."""
    pairs = (pair for pair, _ in groupby(zip_longest(header, row, fillvalue="")))  # a merged cell comes once
    text = "; ".join(f"{name} = {cell}" if name else cell for name, cell in pairs if cell)
    return text if not text or text.endswith((".", "!", "?", "。")) else f"{text}."
