"""Converts HTML and Word files to Markdown with markitdown.

Its converters are called directly, so that nothing is fetched from the network.
"""

import html
import io
import re
import warnings
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import lxml.html

from memory import limits
from memory.reading.hidden import word_pairs
from memory.reading.left_out import Counts, LeftOut
from memory.reading.text import Section, Unreadable

RAISED = "\ufdd0"  # a noncharacter, which stands around a superscript
AS_WRITTEN = {"escape_underscores": False, "escape_asterisks": False, "sup_symbol": RAISED}
EXPONENT = re.compile(rf"(?<=[\w)]){RAISED}([-−+]?(?:\d+|[a-z])){RAISED}")
WIDEST_CELL = 50  # columns
PICTURE = re.compile(r"!\[([^\]\n]{0,2000})\]\(data:[^)\n]{0,200}\)")  # as markitdown leaves an embedded one
CONTENT = {"main", "article", "blockquote", "figure", "table"}
BLOCKS = {"div", "ul", "ol", "dl", "section", "header", "aside", "form", "p"}
NAMED_AS_A_MENU = re.compile(
    r"(?i)(?:^|[\s_-])(?:footer|navbar|nav|breadcrumbs?|cookie|consent|share|social)(?:$|[\s_-])"
)
SKIP_LINK = re.compile(r"(?i)\s*(?:skip to|jump to|跳[到至转])")
MOSTLY_LINKS, LONGEST_FOOTER = 0.7, 600  # a share of characters, and a count


def parsed(page: str) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    return lxml.html.document_fromstring(page.encode(errors="replace") + b"<p>", parser)


def html_of(element: Any) -> str:
    return str(lxml.html.tostring(element, encoding="unicode"))


def text_of(fragment: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^<>]*+>", "", fragment)).split())


def markdown_of(page: str) -> str:
    """An embedded picture becomes its description, and an exponent gets a caret."""
    from markitdown.converters import HtmlConverter

    if re.search("(?i)<table", page):
        page = html_of(with_rows_filled(parsed(page)))
    markdown = HtmlConverter().convert_string(page, **AS_WRITTEN).markdown
    return PICTURE.sub(r"\1", EXPONENT.sub(r"^\1", markdown).replace(RAISED, "")).strip()


def with_rows_filled(page: Any) -> Any:
    """Copies the words of a cell that spans rows into each of them, since Markdown has no such cell."""

    def span(cell: Any, name: str) -> int:
        return int(given) if re.fullmatch(r"[1-9]\d{0,5}", given := cell.get(name, "")) else 1

    copied = 0
    for table in page.xpath("//table[.//*[@rowspan]]"):
        above: dict[int, tuple[Any, int]] = {}  # by its column, a cell and the row after its last
        for number, row in enumerate(table.xpath("tr|*/tr")):
            cells, column = row.xpath("td|th")[::-1], 0
            above = {at: one for at, one in above.items() if one[1] > number}
            while cells or column in above:
                if column in above:
                    cell = row.makeelement("td", colspan=str(span(above[column][0], "colspan")))
                    cell.text = " ".join(above[column][0].text_content().split())
                    if (copied := copied + len(cell.text) + 1) > limits.BODY_BYTES:
                        raise Unreadable("Its tables are too large, once merged cells are filled in")
                else:
                    cell = cells.pop()
                    above |= {column: (cell, number + span(cell, "rowspan"))} if cell.get("rowspan") else {}
                row.append(cell)
                column += min(span(cell, "colspan"), WIDEST_CELL)
    return page


def read_html(text: str) -> list[Section]:
    page = parsed(text)
    for unseen in page.xpath("//script|//style"):
        unseen.drop_tree()
    menus = list(menus_in(page.body, main_pairs(page))) if page.xpath("//a|//nav|//footer") else []
    if sum(map(length_of, menus)) == length_of(page.body):  # a page of links, such as bookmarks
        menus = []
    for menu in menus:
        menu.drop_tree()
    title = " ".join((page.findtext("head/title") or "").split())
    return [
        Section(
            markdown_of(html_of(page) if menus else text), title, left_out=Counts({LeftOut.MENU: len(menus)})
        )
    ]


def main_pairs(page: Any) -> set[int]:
    with warnings.catch_warnings(action="ignore"):  # of a proxy library that it would download with
        import trafilatura

    return set(word_pairs(trafilatura.extract(html_of(page), fast=True, favor_recall=True) or ""))


def menus_in(root: Any, main: set[int]) -> Iterator[Any]:
    """Yields what the page calls a menu or its footer, and what looks like one and is not in its main text.

    trafilatura finds the main text. It also drops prose at times, so its word alone is not enough.
    """
    waiting = [(one, False) for one in root]
    while waiting:
        element, in_content = waiting.pop()
        if not isinstance(element.tag, str) or not (length := length_of(element)):
            continue
        role = element.get("role")
        if is_called_a_menu(element, in_content) or looks_like_a_menu(element, in_content, length, main):
            yield element
        elif element.tag != "p":
            waiting += [(one, in_content or element.tag in CONTENT or role == "main") for one in element]


def is_called_a_menu(element: Any, in_content: bool) -> bool:
    if element.tag == "a" and element.get("href", "").startswith("#"):
        return bool(SKIP_LINK.match(element.text_content()))
    is_footer = element.tag == "footer" and not in_content
    return is_footer or element.tag == "nav" or element.get("role") in ("navigation", "contentinfo")


def looks_like_a_menu(element: Any, in_content: bool, length: int, main: set[int]) -> bool:
    if element.tag not in BLOCKS or not main or element.xpath(".//main|.//article|.//h1"):
        return False
    names = f"{element.get('id')} {element.get('class')}"
    is_named = length <= LONGEST_FOOTER and NAMED_AS_A_MENU.search(names)
    if is_named or (not in_content and sum(map(length_of, element.iter("a"))) >= MOSTLY_LINKS * length):
        pairs = word_pairs(" ".join(element.itertext()))
        return 2 * sum(pair in main for pair in pairs) < len(pairs)
    return False


def length_of(element: Any) -> int:
    return len("".join(element.text_content().split()))


def read_docx(data: bytes) -> list[Section]:
    from markitdown import ArchiveLimits, StreamInfo
    from markitdown.converters import DocxConverter

    most = limits.UNPACKED_BYTES
    room = ArchiveLimits(max_member_bytes=most, max_total_bytes=2 * most, max_compression_ratio=2000)
    converter = DocxConverter()
    # It has no public way to stop at the HTML that it makes.
    converter._html_converter = SimpleNamespace(convert_string=lambda page, **_: markdown_of(page))
    return [Section(converter.convert(io.BytesIO(data), StreamInfo(), archive_limits=room))]
