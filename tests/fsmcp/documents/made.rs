//! New Word and Excel files.

use super::{lines_of, parts_of};
use crate::support::{Scratch, json};

fn made(name: &str, content: &str) -> Vec<u8> {
    let scratch = Scratch::new();
    scratch.serve(&[]).ok("write_file", json!({"path": name, "content": content}));
    scratch.bytes(name)
}

#[test]
fn markdown_becomes_a_word_file() {
    let bytes = made("a.docx", "# A & B\n\nSee **this** [site](https://example.org/?a&b).\n\n- one\n  - two\n\n3. x\n");
    let expected = ["# A & B", "See this site (https://example.org/?a&b).", "- one", "  - two", "3. x"];
    assert_eq!(lines_of("a.docx", &bytes), expected);
    assert!(parts_of(&bytes)["word/document.xml"].contains("<w:b/></w:rPr><w:t xml:space=\"preserve\">this<"));
}

#[test]
fn csv_becomes_a_workbook_without_formulas_however_it_was_saved() {
    for csv in ["02134,=cmd(),15%\n\n\"a,b\",2,2024-02-29\n", "\u{feff}02134;=cmd();15%\r\n\r\na,b;2;2024-02-29"] {
        let bytes = made("a.xlsx", csv);
        assert_eq!(lines_of("a.xlsx", &bytes)[2..], ["| 1 | 02134 | =cmd() | 15% |", "| 3 | a,b | 2 | 2024-02-29 |"]);
        let sheet = &parts_of(&bytes)["xl/worksheets/sheet1.xml"];
        assert!(!sheet.contains("<f>") && sheet.contains("<v>0.15<") && sheet.contains("<v>45351<"), "{sheet}");
    }
}

#[test]
fn text_under_another_documents_name_is_refused() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    for path in ["a.pdf", "a.pptx", "a.odt", "a.doc", "a.xls", "a.XLSM", "a.rtf", "a.epub"] {
        assert!(client.refused("write_file", json!({"path": path, "content": "x"})).contains("takes Markdown"));
        assert!(!scratch.path(path).exists());
    }
}

#[test]
fn a_comma_between_semicolons_is_a_decimal_mark_or_stays_text() {
    assert_eq!(lines_of("a.xlsx", made("a.xlsx", "a;1,234;12,5\n"))[2], "| 1 | a | 1.234 | 12.5 |");
    assert_eq!(lines_of("a.xlsx", made("a.xlsx", "sep=;\r\n1\u{a0}234,5;a, b, c\r\n"))[2], "| 1 | 1234.5 | a, b, c |");
    for csv in ["a;1.234;12,5\r\n", "\"a\";\"1.234\";\"12,5\"\r\n"] {
        let sheet = &parts_of(&made("a.xlsx", csv))["xl/worksheets/sheet1.xml"];
        assert!(sheet.contains("<v>1234<") && sheet.contains("<v>12.5<"), "{sheet}");
    }
    assert!(!parts_of(&made("a.xlsx", "a;1,234\n"))["xl/worksheets/sheet1.xml"].contains("<v>"));
}
