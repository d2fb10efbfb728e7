//! The text of a PowerPoint file: slides in the order shown, each with its title first and its notes last.

use roxmltree::Node;

use super::numbering::LEVELS;
use super::package::Package;
use super::write_row;
use super::xml::Element;
use crate::document::begin_section;
use crate::document::failure::{Failure, Parsed};

pub fn text(bytes: &[u8]) -> Parsed<String> {
    let mut package = Package::open(bytes)?;
    let main = package.main_part()?;
    let parts = package.relations(&main)?;
    package.read(&main, |package, root| {
        if root.name() != "presentation" {
            return Err(Failure::Damaged);
        }
        let mut text = String::new();
        // Part names reflect the order in which slides were created. Only this list has the order shown.
        for (index, slide) in root.at(&["sldIdLst"]).into_iter().flat_map(Element::elements).enumerate() {
            write_slide(package, parts.target_of(slide).ok_or(Failure::Damaged)?, index + 1, &mut text)?;
        }
        Ok(text)
    })
}

fn write_slide(package: &mut Package<'_>, part: &str, number: usize, text: &mut String) -> Parsed<()> {
    package.read(part, |_, slide| {
        let hidden = if matches!(slide.value("show"), Some("0" | "false")) { " (hidden)" } else { "" };
        begin_section(text, format_args!("Slide {number}{hidden}"));
        let mut shapes = shapes_of(slide);
        shapes.sort_by_key(|shape| !is_title(*shape));
        for shape in shapes {
            write_shape(shape, text);
        }
        Ok(())
    })?;
    let related = package.relations(part)?;
    // Diagrams and charts keep their words in parts of their own.
    for part in related.of_kind("diagramData").chain(related.of_kind("chart")) {
        _ = package.read(part, |_, root| {
            for body in root.descendants().filter(|node| matches!(node.name(), "t" | "rich")) {
                write_body(body, "", text);
            }
            for series in root.descendants().filter(|node| node.name() == "ser") {
                write_series(series, text);
            }
            Ok(())
        });
    }
    for part in related.of_kind("notesSlide") {
        package.read(part, |_, page| {
            let mut notes = String::new();
            let bodies = shapes_of(page).into_iter().filter(|shape| placeholder(*shape) == Some("body"));
            for body in bodies.filter_map(|shape| shape.at(&["txBody"])) {
                write_body(body, "", &mut notes);
            }
            if !notes.is_empty() {
                text.push_str(&format!("Notes: {notes}"));
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn shapes_of<'a>(page: Node<'a, 'a>) -> Vec<Node<'a, 'a>> {
    page.at(&["cSld", "spTree"]).map(Element::elements).unwrap_or_default()
}

/// Which of the layout's slots a shape fills.
fn placeholder<'a>(shape: Node<'a, 'a>) -> Option<&'a str> {
    Some(shape.at(&["nvSpPr", "nvPr", "ph"])?.value("type").unwrap_or("obj"))
}

fn is_title<'a>(shape: Node<'a, 'a>) -> bool {
    matches!(placeholder(shape), Some("title" | "ctrTitle"))
}

fn write_shape<'a>(shape: Node<'a, 'a>, text: &mut String) {
    if shape.name() == "grpSp" {
        for member in shape.elements() {
            write_shape(member, text);
        }
    } else if let Some(table) = shape.at(&["graphic", "graphicData", "tbl"]) {
        for row in table.all("tr") {
            let cells = row.all("tc").map(|cell| {
                let mut content = String::new();
                for body in cell.all("txBody") {
                    write_body(body, "", &mut content);
                }
                content
            });
            write_row(&cells.collect::<Vec<_>>(), text);
        }
    } else if let Some(body) = shape.at(&["txBody"]) {
        match placeholder(shape) {
            Some("sldNum") => {}
            // These get their bullets from the master slide.
            Some("obj" | "body") => write_body(body, "- ", text),
            _ => write_body(body, if is_title(shape) { "# " } else { "" }, text),
        }
    }
}

/// Writes one line for each paragraph. One with no bullet setting of its own begins with `usual_mark`.
fn write_body<'a>(body: Node<'a, 'a>, usual_mark: &str, text: &mut String) {
    let mut counts = [0_u32; LEVELS];
    for paragraph in body.all("p") {
        let pieces = paragraph.elements().into_iter().flat_map(|piece| piece.descendants());
        let words: String = pieces
            .filter_map(|piece| match piece.name() {
                "t" => piece.text(),
                "br" => Some(" "),
                _ => None,
            })
            .collect();
        if words.trim().is_empty() {
            continue;
        }
        let depth =
            paragraph.at(&["pPr"]).and_then(|rules| rules.value("lvl")?.parse().ok()).unwrap_or(0).min(LEVELS - 1);
        let rule = |name| paragraph.at(&["pPr", name]);
        let earlier = counts[depth];
        counts[depth..].fill(0);
        let mark = if let Some(numbered) = rule("buAutoNum") {
            counts[depth] = earlier + 1;
            let start: u32 = numbered.value("startAt").and_then(|start| start.parse().ok()).unwrap_or(1);
            &format!("{}. ", start.saturating_add(earlier))
        } else if rule("buChar").is_some() {
            "- "
        } else if rule("buNone").is_some() && usual_mark == "- " {
            ""
        } else {
            usual_mark
        };
        text.push_str(&format!("{}{mark}{}\n", "  ".repeat(depth), words.trim()));
    }
}

/// Writes one series of a chart as a row of categories over a row of values.
fn write_series<'a>(series: Node<'a, 'a>, text: &mut String) {
    let values = |names: &[&str]| -> Vec<String> {
        let holders = series.elements().into_iter().filter(|holder| names.contains(&holder.name()));
        let values = holders.flat_map(|holder| holder.descendants()).filter(|node| node.name() == "v");
        values.map(|value| value.text().unwrap_or_default().to_owned()).collect()
    };
    for (heading, cells) in
        [(String::new(), values(&["cat", "xVal"])), (values(&["tx"]).join(" "), values(&["val", "yVal"]))]
    {
        if !cells.is_empty() {
            write_row(&[vec![heading], cells].concat(), text);
        }
    }
}
