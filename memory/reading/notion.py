"""Reads Notion's export, in which each page or database is a file that has its id in its name."""

from collections.abc import Iterator, Sequence

import regex

from memory.reading.formats import pages, spreadsheets
from memory.reading.text import Section, decode
from memory.reading.zips import Member

PAGE = regex.compile(r"(?i)(?:.*/)?(?P<title>[^/]*?) ?(?P<id>[0-9a-f]{32})(?:_all)?\.(?P<suffix>md|html|csv)")
ID_IN_A_LINK = regex.compile(r"\]\((?!https?:)[^()\s]*[0-9a-f]{32}[^()\s]*\)")


def pages_among(members: Sequence[Member]) -> Iterator[Section]:
    """A database's `_all` file has the rows that its view hides too, and sorts after it."""
    found = {
        page["id"]: (page, member)
        for member in sorted(members, key=lambda member: member.name)
        if (page := PAGE.fullmatch(member.name))
    }
    for key, (page, member) in found.items():
        text, suffix = decode(member.read()), page["suffix"].lower()
        if suffix == "csv":
            text = "\n\n".join(table.text for table in spreadsheets.read_csv(text))
        text = pages.markdown_of(text) if suffix == "html" else text
        yield Section(ID_IN_A_LINK.sub("]", text), page["title"], conversation=f"notion/{key}")
