//! The text of Word, Excel and PowerPoint files, with Markdown's marks for headings, lists and tables.

pub mod docx;
mod numbering;
mod package;
pub mod pptx;
pub mod xlsx;
mod xml;

/// Writes one row of a table on one line.
fn write_row(cells: &[String], text: &mut String) {
    text.push('|');
    for cell in cells {
        text.push(' ');
        for (index, line) in cell.lines().map(str::trim).filter(|line| !line.is_empty()).enumerate() {
            text.push_str(if index == 0 { "" } else { "<br>" });
            text.push_str(&line.replace('|', "\\|"));
        }
        text.push_str(" |");
    }
    text.push('\n');
}

#[cfg(test)]
mod tests;
