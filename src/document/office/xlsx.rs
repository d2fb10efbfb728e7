//! The text of an Excel file: each sheet under its name, a line a row, formulas as their last results.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::package::Package;
use super::write_row;
use crate::document::begin_section;
use crate::document::failure::{Failure, Parsed};

/// Excel's own limit.
const MOST_COLUMNS: u32 = 16_384;
/// The serial number of the year 10000, which Excel shows as no date either.
const END_OF_DATES: f64 = 2_958_466.0;

pub fn text(bytes: &[u8]) -> Parsed<String> {
    Package::open(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut text = String::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        let hidden = if sheet.visible == SheetVisible::Visible { "" } else { " (hidden)" };
        begin_section(&mut text, format_args!("Sheet: {}{hidden}", sheet.name));
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        // Read cell by cell, because a dense grid would span the two furthest cells.
        let mut cells = workbook.worksheet_cells_reader(&sheet.name)?;
        let mut rows = BTreeMap::<u32, Vec<(u32, String)>>::new();
        while let Some(cell) = cells.next_cell_with_formula()? {
            let (row, column) = cell.pos;
            let shown = match cell.formula {
                // A file that no spreadsheet program has opened yet holds no results.
                Some(formula) if cell.value == DataRef::Empty => format!("={formula}"),
                _ => shown(cell.value),
            };
            if !shown.is_empty() && column < MOST_COLUMNS {
                rows.entry(row).or_default().push((column, shown));
            }
        }
        write_rows(rows, &mut text);
    }
    if text.is_empty() { Err(Failure::Damaged) } else { Ok(text) }
}

/// Leaves out the rows and columns that are wholly empty.
fn write_rows(rows: BTreeMap<u32, Vec<(u32, String)>>, text: &mut String) {
    let mut used = vec![false; MOST_COLUMNS as usize];
    for (column, _) in rows.values().flatten() {
        used[*column as usize] = true;
    }
    let columns: Vec<_> = (0..MOST_COLUMNS).filter(|column| used[*column as usize]).collect();
    for row in rows.into_values() {
        let mut cells = Vec::new();
        for (column, shown) in row {
            let place = columns.partition_point(|earlier| *earlier < column);
            cells.resize(cells.len().max(place + 1), String::new());
            cells[place] = shown;
        }
        write_row(&cells, text);
    }
}

fn shown(value: DataRef<'_>) -> String {
    match value {
        DataRef::Float(number) => decimal(number),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::DateTime(moment) => date(moment),
        other => Data::from(other).to_string(),
    }
}

/// Excel keeps 15 digits. More would show 0.1 + 0.2 as 0.30000000000000004.
fn decimal(number: f64) -> String {
    let rounded = format!("{number:.14e}").parse().unwrap_or(number);
    if rounded == 0.0 || (1e-9..1e21).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

fn date(moment: ExcelDateTime) -> String {
    let days = moment.as_f64();
    if moment.is_duration() {
        let (sign, seconds) = (if days < 0.0 { "-" } else { "" }, (days.abs() * 86_400.0).round() as u64);
        return format!("{sign}{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    if !(0.0..END_OF_DATES).contains(&days) {
        return decimal(days);
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let (date, time) = (format!("{year:04}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
    match (hour, minute, second) {
        _ if days < 1.0 => time,
        (0, 0, 0) => date,
        _ => format!("{date} {time}"),
    }
}
