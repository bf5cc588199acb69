//! CSV as spreadsheets save it.

use psm_import::Table;
use psm_model::AttributeValue::{self, Boolean, Number, Text};

fn column(text: &str, heading: &str) -> Vec<Option<AttributeValue>> {
    let table = Table::parse(text).unwrap();
    let at = table.column(heading).unwrap_or_else(|| panic!("no {heading} in {text:?}"));
    (0..table.row_count()).map(|row| table.cell(row, at).cloned()).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_table() {
    for text in [
        "room,net area\n\"Café, \"\"big\"\"\",1250.5\nhall,2000\n",
        "Room,Net Area\r\n\"Café, \"\"big\"\"\",\"1,250.50\"\r\nhall,\"2,000\"\r\n,\r\n",
        "ROOM;NET_AREA;;\r\n\"Cafe\u{301}, \"\"big\"\"\";1.250,5;;\r\n\r\nhall;2.000;;",
        "room\tnet area\r\"Café, \"\"big\"\"\"\t1\u{202f}250,5\r hall \t 2000",
        "sep=,\nroom,net area;\n\"Café, \"\"big\"\"\",\"1250,5\"\nhall,2E+03\n",
        "\n\"room\";\"net, area\"\n\"Café, \"\"big\"\"\";1'250.5\nhall;2'000\n",
    ] {
        assert_eq!(column(text, "netArea"), [Some(Number(1250.5)), Some(Number(2000.0))], "{text:?}");
        assert_eq!(column(text, "room"), [Some(Text("Café, \"big\"".into())), Some(Text("hall".into()))], "{text:?}");
    }
}

#[test]
fn only_what_is_plainly_a_number_becomes_one() {
    let found = column("a\n0,215\n-3\n25%\nTRUE\n007\n1.2.04\n3 4\ninf\n12345678901234567\n=1+1\n", "a");
    let texts = ["007", "1.2.04", "3 4", "inf", "12345678901234567", "=1+1"].map(|text| Text(text.into()));
    let expected = [Number(0.215), Number(-3.0), Number(0.25), Boolean(true)].into_iter().chain(texts);
    assert_eq!(found, Vec::from_iter(expected.map(Some)));
}

#[test]
fn a_row_knows_its_line() {
    for end in ["\n", "\r\n", "\r"] {
        let table = Table::parse(&["a;b", "1;\"two", "lines\"", "", "3"].join(end)).unwrap();
        assert_eq!([table.line(0), table.line(1)], [2, 5], "{end:?}");
        assert_eq!(table.cell(1, 1), None);
    }
}
