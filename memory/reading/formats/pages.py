"""Converts HTML, Word and PDF files to Markdown with markitdown.

Its converters are called directly, so that nothing is fetched from the network.
"""

import io
import re
from contextlib import closing

from memory import limits
from memory.reading.text import Section, Unreadable

AS_WRITTEN = {"escape_underscores": False, "escape_asterisks": False}
NAMED_PAGES = 10
PICTURE = re.compile(r"!\[([^\]\n]{0,2000})\]\(data:[^)\n]{0,200}\)")  # as markitdown leaves an embedded one
JUSTIFIED = re.compile(" {2,}")


def without_pictures(markdown: str) -> str:
    """Replaces each embedded picture in the Markdown with its description."""
    return PICTURE.sub(r"\1", markdown).strip()


def read_html(text: str) -> list[Section]:
    from markitdown.converters import HtmlConverter

    page = HtmlConverter().convert_string(text, **AS_WRITTEN)
    return [Section(without_pictures(page.markdown), " ".join((page.title or "").split()))]


def read_docx(data: bytes) -> list[Section]:
    from markitdown import ArchiveLimits, StreamInfo
    from markitdown.converters import DocxConverter

    most = limits.UNPACKED_BYTES
    room = ArchiveLimits(max_member_bytes=most, max_total_bytes=2 * most, max_compression_ratio=2000)
    document = DocxConverter().convert(io.BytesIO(data), StreamInfo(), archive_limits=room, **AS_WRITTEN)
    return [Section(without_pictures(document.markdown))]


def read_pdf(data: bytes) -> list[Section]:
    from markitdown import PdfLimits, StreamInfo
    from markitdown.converters import PdfConverter

    warning = ""
    if blank := pages_without_text(data):
        named = ", ".join(map(str, blank[:NAMED_PAGES])) + ("…" if len(blank) > NAMED_PAGES else "")
        warning = f"{len(blank)} page(s) have no text, and may be scans: {named}"
    most = limits.BODY_BYTES
    room = PdfLimits(max_input_bytes=limits.FILE_BYTES, max_total_chars=most, max_output_chars=most)
    document = PdfConverter().convert(io.BytesIO(data), StreamInfo(), pdf_limits=room)
    return [Section(JUSTIFIED.sub(" ", document.markdown.replace("\f", "\n\n")), warning=warning)]


def pages_without_text(data: bytes) -> list[int]:
    """Returns the numbers of a PDF's pages that have no text.

    Raises Unreadable if the PDF is locked, too long or has no text at all. PDFium is far quicker than the
    converter, so it checks first whether the file can be read.
    """
    import pypdfium2

    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise Unreadable("The PDF is locked with a password. Save a copy without one") from None
        raise
    with closing(pdf):
        if len(pdf) > limits.PDF_PAGES:
            raise Unreadable(f"The PDF has {len(pdf):,} pages, and the limit is {limits.PDF_PAGES:,}")
        blank = []
        for number, page in enumerate(pdf, 1):
            with closing(page):
                if not page.get_textpage().get_text_range().strip():
                    blank.append(number)
        if len(blank) == len(pdf):
            raise Unreadable("The PDF has no text, so it is probably a scan. Run OCR on it first")
        return blank
