"""Tables, pages and PDFs as they really come."""

import io
from datetime import timedelta

import docx
import pytest

from memory.reading.files import read_file
from memory.reading.text import Unreadable
from tests.memory.reading.test_formats import in_file
from tests.support.documents import pdf, saved, word, workbook

ANA, BEN = "name = Ana; city = Ghent; age = 34.", "name = Ben; city = Oslo; age = 51."
STAFF = "name,city,age\nAna,Ghent,34\nBen,Oslo,51\n"


def rows(name, data):
    sections = read_file(name, data.encode() if isinstance(data, str) else data)
    return [row for section in sections for row in section.text.split("\n\n")]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (f"Report,March 2024\n{STAFF}", [ANA, BEN]),
        (f"Report,March 2024,draft\n\n{STAFF}", [ANA, BEN]),
        ("月报,三月\n姓名,年龄\n张伟,34\n", ["姓名 = 张伟; 年龄 = 34."]),
        ("Ana,Ghent,34\nBen,Oslo,51\n", ["Ana; Ghent; 34.", "Ben; Oslo; 51."]),
        ("Ana,Ghent\nBen,Oslo\nCy,Ghent\n", ["Ana; Ghent.", "Ben; Oslo.", "Cy; Ghent."]),
        ("Region,2023,2024\nNorth,5,7\n", ["Region = North; 2023 = 5; 2024 = 7."]),
        (f"{STAFF}\nPrices\n\nfruit,kilos\nfig,4\n", [ANA, BEN, "fruit = fig; kilos = 4."]),
        (
            "name,city\nAna,Ghent\n\nproduct,owner\ntea,Ben\n",
            ["name = Ana; city = Ghent.", "product = tea; owner = Ben."],
        ),
        (
            f"{STAFF}\nCy,Lyon,unknown\nDi,Bern,7\n",
            [ANA, BEN, "name = Cy; city = Lyon; age = unknown.", "name = Di; city = Bern; age = 7."],
        ),
        (
            "Buy milk, eggs\nCall Ana\nFix door, gate, roof\n",
            ["Buy milk, eggs.", "Call Ana.", "Fix door, gate, roof."],
        ),
        (
            f"{STAFF},,\nproduct,colour,maker\nChair,red,Ikea\n",
            [ANA, BEN, "product = Chair; colour = red; maker = Ikea."],
        ),
        ("name,Ana\ncity,Ghent\nage,34\n", [ANA]),
        ("Region,2022,2023\nNorth,1990,2010\n", ["Region = North; 2022 = 1990; 2023 = 2010."]),
        ("name\nRoth, Ines\nVos, Karin\n", ["name = Roth, Ines.", "name = Vos, Karin."]),
        ("amount\n1,200\n3,400\n", ["amount = 1,200.", "amount = 3,400."]),
        ('item,size\npipe,2" wide\n"a" b,3\n', ['item = pipe; size = 2" wide.', "item = a b; size = 3."]),
    ],
)
def test_a_table_has_the_right_names_for_its_cells(table, expected):
    assert rows("a.csv", table) == expected


def test_a_doubt_about_a_table_is_told():
    assert "taken as its column names" in read_file("a.csv", b"Ana,Ghent\nBen,Oslo\n")[0].warning
    assert "1 row(s) have more cells" in read_file("a.csv", f"{STAFF}Cy,Lyon,x,3\n".encode())[0].warning
    assert "two tables" in read_file("a.csv", b"name,age,,item,price\nAna,31,,Chair,20\n")[0].warning
    with pytest.raises(Unreadable, match="line 2 is never closed"):
        read_file("a.csv", b'a,b\n1,"one\n2,two\n3,"three\n')


def test_merged_cells_reach_all_that_they_cover_and_an_unsaved_formula_is_told():
    cells = [["Sales"], ["Team", "Q1", None], [None, "won", "lost"], ["North", 1, 2], [None, 3, "=B5+1"]]
    book = workbook(A=cells)
    for merged in ("A1:C1", "B2:C2", "A2:A3", "A4:A5"):
        book["A"].merge_cells(merged)
    [section] = read_file("a.xlsx", saved(book))
    assert section.text == "Team = North; Q1 won = 1; Q1 lost = 2.\n\nTeam = North; Q1 won = 3."
    assert section.title == "Sales" and "1 formula(s) have no saved value, such as C5" in section.warning


def test_a_page_loses_its_menus_and_keeps_its_prose():
    links = "".join(f'<li><a href="/{n}">Shop floor {n}</a></li>' for n in range(9))
    prose = "".join(
        f"<p>Rye dough needs a cooler oven, as trial number {n} of ours has shown again.</p>"
        for n in range(9)
    )
    page = (
        f'<a href="#m">Skip to content</a><nav>Home</nav><div><ul>{links}</ul></div>'
        f"<div><h1>Rye</h1>{prose}</div>"
        "<aside>We close on Mondays.</aside><footer>Privacy</footer>"
    )
    text = " ".join(rows("a.html", page))
    assert text.count("Rye dough") == 9 and "Mondays" in text
    assert not [word for word in ("Skip", "Home", "Shop floor", "Privacy") if word in text]
    assert "Shop floor 3" in rows("bookmarks.html", f"<ul>{links}</ul>")[0]


def test_a_pdf_loses_what_only_its_layout_did():
    pages = [
        f"Annual report {n}\nThe conser-\nvatory is damp-\nfree, part {'abc'[n - 1]}." for n in (1, 2, 3)
    ]
    text = " ".join(rows("a.pdf", pdf(*pages)))
    assert text.count("conservatory is damp-free") == 3 and text.count("Annual report") == 1
    receipt = "Varnish 31.10\n=========\nTOTAL 43.50\n=========\nPaid by card"
    for name, data in [("a.pdf", pdf(receipt)), ("a.txt", receipt)]:
        assert any("43.50" in one.text for one in in_file(name, data))


@pytest.mark.parametrize(
    "title", ["Tidewatch: Forecasting Floods from Gauges", "潮汐：基于港口水位的洪水预测"]
)
def test_a_title_with_a_colon_has_no_speaker(title):
    assert {one.speaker for one in in_file("a.txt", f"{title}\n\nIt was trained on readings.")} == {""}


def test_an_outline_is_cut_at_its_items_under_their_parents():
    notes = "".join(
        f"\t- The pump in field number {n} was serviced, and it needs a new valve soon.\n" for n in range(20)
    )
    found = in_file("a.md", f"- Village\n{notes}- Buy stamps.\n")
    assert len(found) > 5 and {one.heading for one in found[:-1]} == {"Village"}
    assert (found[-1].heading, found[-1].text) == ("", "- Buy stamps.")


def test_a_cells_format_keeps_its_meaning():
    book = workbook(A=[["time", "cost"], [timedelta(hours=37.5), 20]])
    book["A"]["B2"].number_format = "#,##0.00 [$€-407]"
    assert rows("a.xlsx", saved(book)) == ["time = 37:30:00; cost = €20."]


def test_an_exponent_and_a_cell_that_spans_rows_keep_their_meaning_on_a_page_and_in_word():
    table = "<table><tr><th>Day<th>Who<tr><td rowspan=2>Mon<td>Ana<tr><td>Bob</table>"
    document = docx.Document(io.BytesIO(word()))
    line = document.add_paragraph()
    for at, part in enumerate(["10", "6", " units on the 1", "st"]):
        line.add_run(part).font.superscript = bool(at % 2)
    grid = document.add_table(3, 2)
    for place, text in {(0, 0): "Day", (0, 1): "Who", (1, 0): "Mon", (1, 1): "Ana", (2, 1): "Bob"}.items():
        grid.cell(*place).text = text
    grid.cell(1, 0).merge(grid.cell(2, 0))
    page = f"<p>10<sup>6</sup> units on the 1<sup>st</sup></p>{table}"
    for found in (rows("a.html", page), rows("a.docx", saved(document))):
        assert found[0] == "10^6 units on the 1st" and found[1].endswith("| Mon | Ana |\n| Mon | Bob |")


def test_a_total_at_a_pages_foot_stays_off_the_next_page():
    found = in_file("a.pdf", pdf("Invoice 71\nTotal due: 120 EUR", "Invoice 93\nTotal due: 340 EUR"))
    assert [("120" in one.text, "93" in one.text) for one in found] == [(True, False), (False, True)]
