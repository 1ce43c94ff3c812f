"""Converts a PDF to text with markitdown, and undoes what only its layout did."""

import io
from collections import Counter
from contextlib import closing

import regex

from memory import limits
from memory.language.lexicon import is_common_word
from memory.reading.left_out import Counts, LeftOut
from memory.reading.text import Section, Unreadable

NAMED_PAGES = 10
JUSTIFIED = regex.compile(" {2,}")
BROKEN_WORD = regex.compile(r"(?<!\p{L})(?P<start>\p{L}++)[-\u00ad\u2010] ?\n{1,2}(?P<end>\p{Ll}{2,}+)")
WRAPPED_CHINESE = regex.compile(r"(?<=[^\n]{20}[\p{Han}，、])\n(?=\p{Han})")
RULE = regex.compile(r"(?m)^ *+([=_*-])(?: ?\1){2,}+ *+$")  # Markdown would make a heading of the line above
# A page that ends on a short line with a number, such as a total, would otherwise head the next page.
LAST_FIGURE = regex.compile(r"\f(?<=[\n\f][^\n\f]{0,30}\d[^\n\f.。]{0,10}\f)(?!\p{Ll})")
LEAST_PAGES = 3  # that a running header or footer is on


def read(data: bytes) -> list[Section]:
    from markitdown import PdfLimits, StreamInfo
    from markitdown.converters import PdfConverter

    warning = ""
    if blank := pages_without_text(data):
        named = ", ".join(map(str, blank[:NAMED_PAGES])) + ("…" if len(blank) > NAMED_PAGES else "")
        warning = f"{len(blank)} page(s) have no text, and may be scans: {named}"
    most = limits.BODY_BYTES
    room = PdfLimits(max_input_bytes=limits.FILE_BYTES, max_total_chars=most, max_output_chars=most)
    document = PdfConverter().convert(io.BytesIO(data), StreamInfo(), pdf_limits=room)
    pages, repeats = without_running_lines(JUSTIFIED.sub(" ", document.markdown).split("\f"))
    text = with_words_joined(
        LAST_FIGURE.sub("\n\n---\f", "\f".join(RULE.sub("", one) for one in pages)).replace("\f", "\n\n")
    )
    return [Section(text, warning=warning, left_out=Counts({LeftOut.MENU: repeats}))]


def without_running_lines(pages: list[str]) -> tuple[list[str], int]:
    """Keeps only the first of a line that opens or ends most pages, but for the page's number."""
    lines = [page.strip().split("\n") for page in pages if page.strip()]
    removed = 0
    for at in (0, -1):
        keys = [
            regex.sub(rf"(?<![\d.,]){n}(?![\d.,])", "#", own[at], count=1) for n, own in enumerate(lines, 1)
        ]
        counts, seen = Counter(keys), set()
        for key, own in zip(keys, lines, strict=True):
            if (
                counts[key] >= max(LEAST_PAGES, len(lines) / 2)
                and len(own) > 1
                and (key in seen or key == "#")
            ):
                del own[at]
                removed += 1
            seen.add(key)
    return ["\n".join(own).strip() for own in lines], removed


def with_words_joined(text: str) -> str:
    """A hyphen stays where the document has it elsewhere, or where only the two halves are words."""
    words = set(regex.findall(r"\p{L}++(?:-\p{L}++)?", text.lower()))

    def joined(found: regex.Match[str]) -> str:
        start, end = found["start"], found["end"]
        is_word = (start + end).lower() in words or is_common_word(start + end)
        is_compound = f"{start}-{end}".lower() in words or (
            not is_word
            and (
                start.isupper()
                or (min(len(start), len(end)) > 2 and is_common_word(start) and is_common_word(end))
            )
        )
        return f"{start}{'-' * is_compound}{end}"

    return WRAPPED_CHINESE.sub("", BROKEN_WORD.sub(joined, text))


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
