"""A file as people save it reads as a clean one does, or gets a message that names the cause."""

import json
from datetime import date

import pytest
import xlwt

from memory.reading.files import read_file
from memory.reading.text import Unreadable
from tests.support.documents import chatgpt_export, pdf, saved, word, workbook, zipped

NOTES = "# 笔记\n\n张伟对花生过敏，他住在北京。\nAna keeps bees.\n"
CSV = 'name,city,note\n张伟,北京,"对花生过敏, 不吃辣"\nAna,Ghent,keeps bees\n'
ROWS = "name = 张伟; city = 北京; note = 对花生过敏, 不吃辣.\n\nname = Ana; city = Ghent; note = keeps bees."


def texts(name, data, encoding=""):
    return [section.text for section in read_file(name, data, encoding)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "gb18030"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings_make_no_difference(encoding, ending):
    assert texts("notes.MD", NOTES.replace("\n", ending).encode(encoding)) == [NOTES]
    assert texts("people.csv", CSV.replace("\n", ending).encode(encoding)) == [ROWS]


def test_an_encoding_is_detected_or_can_be_given():
    assert texts("a.txt", "José lives in São Paulo.".encode("cp1252")) == ["José lives in São Paulo."]
    assert texts("a.txt", "Mieszka w Łodzi.".encode("cp1250"), "cp1250") == ["Mieszka w Łodzi."]


@pytest.mark.parametrize(
    "saved_as",
    [
        CSV.replace(",", ";").replace("; 不", ", 不"),
        CSV.replace(",", "\t").replace("\t 不", ", 不").replace('"', ""),
        "sep=|\n" + CSV.replace(",", "|").replace("| 不", ", 不"),
        "\n\n" + CSV.replace("\n", "\n,,\n\n"),
        "Staff list 2026\n\n" + CSV,
        "Staff list 2026,,\nPrinted on Monday,,\n" + CSV,
        CSV.replace("\n", ",,\n"),
        CSV.replace("Ana,Ghent,", " Ana , Ghent, "),
        CSV + "name,city,note",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved_as):
    assert texts("people.csv", saved_as.encode()) == [ROWS]


def test_a_title_becomes_the_rows_context_and_decimal_commas_stay():
    [section] = read_file("a.csv", b"Prices\nitem;price\ntea;3,50\njam;4,20\n")
    assert (section.title, section.text) == (
        "Prices",
        "item = tea; price = 3,50.\n\nitem = jam; price = 4,20.",
    )


def test_excel_gives_what_its_cells_show():
    rows = [
        ["Orders"],
        [],
        ["who", "day", "share", "zip", "paid"],
        ["Ana", date(2026, 3, 9), 0.25, 501, True],
    ]
    book = workbook(March=rows, Empty=[], Notes=[["Call Ben."]])
    book["March"]["C4"].number_format, book["March"]["D4"].number_format = "0%", "00000"
    assert [(s.metadata["sheet"], s.title, s.text) for s in read_file("a.xlsx", saved(book))] == [
        ("March", "Orders", "who = Ana; day = 2026-03-09; share = 25%; zip = 00501; paid = TRUE."),
        ("Notes", "", "Call Ben."),
    ]


def test_the_older_excel_format_and_what_is_named_like_it():
    sheet = (book := xlwt.Workbook()).add_sheet("A")
    for column, (name, value) in enumerate({"who": "Ana", "age": 41}.items()):
        sheet.write(0, column, name), sheet.write(1, column, value)
    assert texts("a.xls", saved(book)) == texts("a.xls", b"who\tage\nAna\t41") == ["who = Ana; age = 41."]


def test_html_word_and_pdf_give_their_words():
    html = b"<head><title>Bees</title></head><body><script>x()</script><p>Ana &amp; Ben keep my_bees.</p>"
    assert [(s.title, s.text) for s in read_file("a.html", html)] == [("Bees", "Ana & Ben keep my_bees.")]
    assert texts("a.docx", word("张伟对花生过敏。", "Ana keeps bees.")) == [
        "张伟对花生过敏。\n\nAna keeps bees."
    ]
    [section] = read_file("no suffix", pdf("Ana keeps bees.", "", "Ben plays the oboe."))
    assert " ".join(section.text.split()) == "Ana keeps bees. Ben plays the oboe."
    assert section.warning == "1 page(s) have no text, and may be scans: 2"


def said(section):
    return [tuple(json.loads(line).values()) for line in section.text.split("\n")]


def test_chatgpts_export_keeps_the_shown_branch_with_speakers_and_times():
    export = chatgpt_export(bees=["I keep bees.", "How many?"], empty=[])
    [chat] = read_file("conversations.json", export)
    assert read_file("export.zip", zipped({"user.json": "{}", "x/conversations.json": export})) == [chat]
    assert (chat.conversation, chat.title) == ("chatgpt/bees", "Bees")
    assert said(chat) == [
        ("User", "I keep bees.", "2024-06-01T12:00:00+00:00"),
        ("Assistant", "How many?", "2024-06-01T12:01:00+00:00"),
    ]


def test_claudes_export_keeps_attachments_and_leaves_out_reasoning():
    blocks = [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": "Noted."}]
    messages = [
        {"sender": "human", "text": "Read this.", "attachments": [{"extracted_content": "Ana keeps bees."}]},
        {
            "sender": "assistant",
            "text": "Hmm. Noted.",
            "content": blocks,
            "created_at": "2025-01-02T03:05:00.1Z",
        },
    ]
    export = [{"uuid": "u", "name": "Bees", "created_at": "2025-01-02T03:04:00Z", "chat_messages": messages}]
    assert said(read_file("conversations.json", json.dumps(export).encode())[0]) == [
        ("User", "Read this.", "2025-01-02T03:04:00+00:00"),
        ("", "# Attachment\n\nAna keeps bees.", "2025-01-02T03:04:00+00:00"),
        ("Assistant", "Noted.", "2025-01-02T03:05:00.100000+00:00"),
    ]


UNREADABLE = {
    "scan.pdf": (pdf("", ""), "probably a scan"),
    "locked.pdf": (pdf("Secret.", password="pw"), "locked with a password"),
    "cut.pdf": (pdf("Text.")[:200], "damaged"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
    "old.doc": (b"\xd0\xcf\x11\xe0" + bytes(600), "older Office format"),
    "cut.docx": (word("Text.")[:3000], "damaged"),
    "slides.pptx": (zipped({"ppt/presentation.xml": ""}), "not a Word or Excel file"),
    "photo.png": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
    "picture.html": (b'<img src="data:image/png;base64,AAAA">', "no text"),
    "empty.txt": (b"", "no text"),
    "blank.csv": (b",,\n\n", "no text"),
    "quote.csv": (b'a,b\n1,2\n3,"four\n5,6\n', "line 3 is never closed"),
    "bad.json": (b'[{"role": "user",\n "content": }]', "line 2"),
    "bad.jsonl": (b'{"a": 1}\n\n{"a": ', "line 3"),
    "deep.json": (b"[" * 100_000, "nested too deeply"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_a_file_that_cannot_be_read_gets_its_cause(name):
    with pytest.raises(Unreadable, match=UNREADABLE[name][1]):
        read_file(name, UNREADABLE[name][0])


@pytest.mark.parametrize(
    ("limit", "name", "data", "cause"),
    [
        ("FILE_BYTES", "a.txt", b"abc", "over the limit"),
        ("UNPACKED_BYTES", "a.docx", word("a"), "unpacks to over"),
        ("PDF_PAGES", "a.pdf", pdf("a", "b", "c"), "3 pages, and the limit is 2"),
        ("TABLE_CELLS", "a.csv", b"a,b\n1,2", "at most 2 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_past_a_limit_is_refused(monkeypatch, limit, name, data, cause):
    monkeypatch.setattr(f"memory.limits.{limit}", 2)
    with pytest.raises(Unreadable, match=cause):
        read_file(name, data)
