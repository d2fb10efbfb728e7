//! A workbook of one sheet, from CSV. It never holds a formula.

use super::{RELATIONS, package};
use crate::document::edit::workbook::text_cell;
use crate::document::edit::{Edited, refuse};
use crate::document::sheet::typed::{FORMATS, typed};
use crate::document::sheet::{MOST_COLUMNS, MOST_ROWS, column_letters};

const NAMESPACE: &str = "xmlns=\"http://schemas.openxmlformats.org/spreadsheetml/2006/main\"";

pub(super) fn from_csv(text: &str) -> Edited<Vec<u8>> {
    let (first, later) = text.split_once('\n').unwrap_or((text, ""));
    if ["| ", "--- Sheet", "```"].iter().any(|opening| first.starts_with(opening)) {
        return refuse(
            "a new workbook takes CSV, and this is Markdown",
            "Give just the rows, with commas between cells.",
        );
    }
    let (rows, widths) = match first.trim_end().as_bytes() {
        // Excel's way to name the delimiter.
        [b's', b'e', b'p', b'=', delimiter] => rows_of(later, Some(*delimiter))?,
        _ => rows_of(text, delimiter_of(text))?,
    };
    let columns: String = (1..)
        .zip(widths)
        .map(|(at, width)| format!("<col min=\"{at}\" max=\"{at}\" width=\"{}\" customWidth=\"1\"/>", width + 2))
        .collect();
    let columns = if columns.is_empty() { columns } else { format!("<cols>{columns}</cols>") };
    let workbook = format!(
        "<workbook {NAMESPACE} xmlns:r=\"{RELATIONS}\"><sheets><sheet name=\"Sheet1\" sheetId=\"1\" r:id=\"r1\"/></sheets></workbook>"
    );
    let sheet = format!("<worksheet {NAMESPACE}>{columns}<sheetData>{rows}</sheetData></worksheet>");
    let parts = [
        ("workbook.xml", "spreadsheetml.sheet.main", workbook),
        ("worksheets/sheet1.xml", "spreadsheetml.worksheet", sheet),
        ("styles.xml", "spreadsheetml.styles", styles()),
    ];
    package("xl", &parts, &[])
}

fn delimiter_of(text: &str) -> Option<u8> {
    let marks =
        |line: &str, mark: u8| line.split('"').step_by(2).flat_map(str::bytes).filter(|byte| *byte == mark).count();
    // A title may stand alone on the first line.
    text.lines().take(10).find_map(|line| {
        [b',', b';', b'\t'].into_iter().filter(|mark| marks(line, *mark) > 0).max_by_key(|mark| marks(line, *mark))
    })
}

/// The XML of the rows, and the width of each column in characters.
fn rows_of(text: &str, delimiter: Option<u8>) -> Edited<(String, Vec<usize>)> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter.unwrap_or(b','))
        .from_reader(text.as_bytes());
    let mut rows = String::new();
    let mut widths = Vec::<usize>::new();
    let mut number = 0;
    let mut record = csv::StringRecord::new();
    // Where a comma is the decimal mark, cells are parted by semicolons or tabs.
    let decimal_comma = regex::Regex::new(
        r#"(?m)(?:^|[;\t])"?-?[0-9][0-9. \u{a0}\u{202f}]*,(?:[0-9]{1,2}|[0-9]{4,})%?"?(?:[;\t\r]|$)"#,
    )?;
    let has_decimal_commas = delimiter.is_some_and(|mark| mark != b',') && decimal_comma.is_match(text);
    let value_of = |text: &str| match text.trim() {
        text if has_decimal_commas => typed(&with_decimal_point(text), false),
        text if delimiter == Some(b';') && text.contains(',') && !text.contains('.') => None,
        text => typed(text, false),
    };
    let mut end: usize = 0;
    while reader.read_record(&mut record)? {
        // The reader passes over blank lines, which are rows too.
        let rest = &text[end.saturating_sub(1)..];
        let skipped = &rest[..rest.find(|c| c != '\r' && c != '\n').unwrap_or(0)];
        number += (skipped.matches('\n').count() + usize::from(end == 0)).max(1);
        end = text.floor_char_boundary(reader.position().byte() as usize);
        if number > MOST_ROWS as usize || record.len() > MOST_COLUMNS as usize {
            return refuse("it is past Excel's limit of 1,048,576 rows or 16,384 columns", "Split it.");
        }
        widths.resize(widths.len().max(record.len()), 8);
        rows += &format!("<row r=\"{number}\">");
        for (column, text) in record.iter().enumerate().filter(|(_, text)| !text.is_empty()) {
            widths[column] = widths[column].max(text.chars().count().min(60));
            let name = format!("{}{number}", column_letters(column as u32));
            rows += &match value_of(text) {
                Some((value, format)) => {
                    let style = FORMATS.iter().position(|known| *known == format).unwrap_or(0);
                    format!("<c r=\"{name}\" s=\"{style}\"><v>{value}</v></c>")
                }
                None => text_cell(text, "").map(|(kind, content)| format!("<c r=\"{name}\"{kind}>{content}</c>"))?,
            };
        }
        rows += "</row>";
    }

    Ok((rows, widths))
}

/// `1.234,5` and `1 234,5` become `1,234.5`.
fn with_decimal_point(number: &str) -> String {
    let swapped = |mark| match mark {
        ',' => '.',
        '.' | '\u{a0}' | '\u{202f}' => ',',
        ' ' if number.contains(',') => ',',
        other => other,
    };
    number.chars().map(swapped).collect()
}

/// One cell style for each of `FORMATS`.
fn styles() -> String {
    let styles = FORMATS.map(|format| {
        format!(
            "<xf numFmtId=\"{format}\" fontId=\"0\" fillId=\"0\" borderId=\"0\" xfId=\"0\" applyNumberFormat=\"1\"/>"
        )
    });
    format!(
        "<styleSheet {NAMESPACE}><fonts count=\"1\"><font><sz val=\"11\"/><name val=\"Calibri\"/></font></fonts>\
         <fills count=\"2\"><fill><patternFill patternType=\"none\"/></fill><fill><patternFill patternType=\"gray125\"/></fill></fills>\
         <borders count=\"1\"><border/></borders><cellStyleXfs count=\"1\"><xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\"/></cellStyleXfs>\
         <cellXfs count=\"{}\">{}</cellXfs><cellStyles count=\"1\"><cellStyle name=\"Normal\" xfId=\"0\" builtinId=\"0\"/></cellStyles></styleSheet>",
        styles.len(),
        styles.concat()
    )
}
