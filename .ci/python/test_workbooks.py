"""Opens psm's workbooks with openpyxl and LibreOffice. PSM names the binary."""

import csv
import subprocess

import openpyxl
import pytest
from test_formats import run

AWKWARD = """
rules {
    row  :: I("box", {6, 3, 4}) element("storey", name: "=1+1") repeat("x", {2}) room;
    room :: split("y", {0.2, ~1}) { element("slab", type: "@type") appearance("material", "+oak") slab.,
                                    element("space", name: "=HYPERLINK(\\"x\\")") void() room. };
}
report("-1", 2);
schedule("=Rooms/[a]: a name that is far too long", elements("space")).by(name: piece.name, code: "007", tall: true)
    .sum(area: piece.planArea(), cost: 100 * piece.planArea());
schedule("quantities", elements("slab")).by(depth: piece.sy, text: "façade\\n_x0041_ <&>");
schedule("Empty", elements("door")).by(width: piece.sx);
"""


def rows(sheet):
    return [[cell.value for cell in row] for row in sheet.iter_rows()]


def test_a_model_with_elements_gets_its_lists_without_asking(tmp_path):
    summary = run(tmp_path, "examples/house.psm", "-o", "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["Quantities", "Doors", "Windows", "Rooms", "Materials"]
    assert rows(book["Windows"]) == [
        ["type", "width m", "height m", "count", "area m²"],
        ["W1", 1.2, 1.2, 9, 12.96],
        ["total", None, None, 9, 12.96],
    ]
    assert rows(book["Rooms"])[1][-3:] == pytest.approx([2.7, 6.57 * 4.57, 2.7 * 6.57 * 4.57])
    assert rows(book["Materials"])[-1][-1] == pytest.approx(sum(row["volume"] for row in summary["materials"]))
    quantities = rows(book["Quantities"])
    assert quantities[0] == ["elements", "type", "count", "volume m³", "area m²"]
    assert ["bricks.buy", 1, summary["reports"]["bricks.buy"]["sum"], None, None] in quantities
    total = next(row for row in quantities if row[0] == "total")
    assert total[1:3] == pytest.approx([summary["solids"]["count"], summary["solids"]["volume"]])


def test_text_stays_text_in_both_readers(tmp_path):
    (tmp_path / "main.psm").write_text(AWKWARD)
    run(tmp_path, tmp_path / "main.psm", "-o", "a.xlsx", "-o", "again.xlsx")
    assert (tmp_path / "a.xlsx").read_bytes() == (tmp_path / "again.xlsx").read_bytes()
    book, long_name = openpyxl.load_workbook(tmp_path / "a.xlsx"), "=Rooms__a__ a name that is far "
    assert book.sheetnames == ["Quantities", long_name, "quantities (2)", "Empty", "Rooms", "Materials"]
    assert not [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]
    assert rows(book[long_name])[:2] == [
        ["name", "code", "tall", "count", "area m²", "cost"],
        ['=HYPERLINK("x")', "007", True, 3, 24, 2400],
    ]

    every_sheet = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", every_sheet, "a.xlsx"], cwd=tmp_path, check=True)

    def shown(name):
        with (tmp_path / f"a-{name}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file))

    assert shown("Rooms")[1] == ["space 1", '=HYPERLINK("x")', "=1+1", "", "2.800", "8.000", "22.400"]
    assert shown("Materials")[1:] == [["+oak", "slab", "@type", "3", "4.800"], ["total", "", "", "3", "4.800"]]
    assert shown("quantities (2)")[1] == ["0.200", "façade\n_x0041_ <&>", "3"]
