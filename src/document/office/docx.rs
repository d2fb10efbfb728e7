//! The text of a Word file as it reads with all changes accepted, then its notes, comments, headers and footers.

use std::collections::HashMap;

use roxmltree::Node;

use super::numbering::{LEVELS, Numbering};
use super::package::{Package, Relations};
use super::write_row;
use super::xml::Element;
use crate::document::failure::{Failure, Parsed};
use crate::document::{begin_section, end_paragraph};

/// Word's own limit.
const MOST_COLUMNS: usize = 63;

pub fn text(bytes: &[u8]) -> Parsed<String> {
    let mut package = Package::open(bytes)?;
    let main = package.main_part()?;
    let parts = package.relations(&main)?;
    // Without styles and numbering the words are still right, so a fault in those parts is passed over.
    let mut writer = Writer::default();
    if let Some(part) = parts.of_kind("styles").next() {
        writer.styles = package.read(part, |_, root| Ok(styles(root))).unwrap_or_default();
    }
    if let Some(part) = parts.of_kind("numbering").next() {
        writer.numbering = package.read(part, |_, root| Ok(Numbering::new(root))).unwrap_or_default();
    }

    let mut text = writer.part(&mut package, &main)?;
    for (kind, title) in [
        ("footnotes", "Footnotes"),
        ("endnotes", "Endnotes"),
        ("comments", "Comments"),
        ("header", "Header"),
        ("footer", "Footer"),
    ] {
        let mut seen = Vec::new();
        for part in parts.of_kind(kind) {
            let content = writer.part(&mut package, part).unwrap_or_else(|_| "[this part is damaged]\n".to_owned());
            if !content.is_empty() && !seen.contains(&content) {
                begin_section(&mut text, title);
                text.push_str(&content);
                seen.push(content);
            }
        }
    }
    if text.is_empty() && parts.of_kind("image").next().is_some() { Err(Failure::Scan) } else { Ok(text) }
}

/// What a paragraph or its style says of its place in the outline and in a list.
#[derive(Clone, Default)]
struct Role {
    style: Option<String>,
    /// From 0. Body text is 9.
    outline: Option<usize>,
    list: Option<String>,
    depth: Option<usize>,
}

impl Role {
    fn of<'a>(owner: Node<'a, 'a>) -> Self {
        let number = |path| owner.setting(path).and_then(|number| number.parse().ok());
        Self {
            style: owner.setting(&["pPr", "pStyle"]).or(owner.setting(&["basedOn"])).map(str::to_owned),
            outline: number(&["pPr", "outlineLvl"]),
            list: owner.setting(&["pPr", "numPr", "numId"]).map(str::to_owned),
            depth: number(&["pPr", "numPr", "ilvl"]),
        }
    }

    fn inherit(mut self, styles: &HashMap<String, Self>) -> Self {
        // Bounded, since style inheritance may be cyclic.
        for _ in 0..16 {
            let Some(base) = self.style.take().and_then(|style| styles.get(&style).cloned()) else { break };
            let (outline, list) = (self.outline.or(base.outline), self.list.or(base.list));
            self = Self { style: base.style, outline, list, depth: self.depth.or(base.depth) };
        }
        self
    }
}

fn styles<'a>(root: Node<'a, 'a>) -> HashMap<String, Role> {
    let roles = root.all("style").filter_map(|style| {
        // Ids are translated, but the names of built-in styles are always English.
        let name = style.setting(&["name"]).unwrap_or_default().to_lowercase();
        let heading = name.strip_prefix("heading ").and_then(|level| level.parse::<usize>().ok()?.checked_sub(1));
        let role = Role::of(style);
        let outline = role.outline.or(heading).or((name == "title").then_some(0));
        Some((style.value("styleId")?.to_owned(), Role { outline, ..role }))
    });
    roles.collect()
}

#[derive(Default)]
struct Writer {
    styles: HashMap<String, Role>,
    numbering: Numbering,
    links: Relations,
    in_list: bool,
}

impl Writer {
    fn part(&mut self, package: &mut Package<'_>, part: &str) -> Parsed<String> {
        self.links = package.relations(part)?;
        package.read(part, |_, root| match root.name() {
            "document" | "footnotes" | "endnotes" | "comments" | "hdr" | "ftr" => Ok(self.content(root)),
            _ => Err(Failure::Damaged),
        })
    }

    fn content<'a>(&mut self, parent: Node<'a, 'a>) -> String {
        let mut text = String::new();
        self.blocks(parent, &mut text);
        text
    }

    fn blocks<'a>(&mut self, parent: Node<'a, 'a>, text: &mut String) {
        for block in parent.elements() {
            match block.name() {
                "p" => self.paragraph(block, text),
                "tbl" => self.table(block, text),
                "footnote" | "endnote" | "comment" => {
                    let author = block.value("author").map(|author| format!("{author}: ")).unwrap_or_default();
                    let content = self.content(block);
                    if !content.is_empty() {
                        text.push_str(&format!("{}: {author}{}", note_mark(block), content.trim_start()));
                    }
                }
                "del" | "moveFrom" => {}
                _ => self.blocks(block, text),
            }
        }
    }

    fn paragraph<'a>(&mut self, paragraph: Node<'a, 'a>, text: &mut String) {
        let (mut words, mut boxes) = (String::new(), Vec::new());
        self.inline(paragraph, &mut words, &mut boxes);
        let role = Role::of(paragraph).inherit(&self.styles);
        let depth = role.depth.unwrap_or(0);
        let deleted = words.is_empty() && paragraph.at(&["pPr", "rPr", "del"]).is_some();
        let label = role.list.filter(|_| !deleted).and_then(|list| self.numbering.next(&list, depth));
        if !words.trim().is_empty() {
            let heading = role.outline.filter(|level| *level < LEVELS);
            let is_item = label.is_some() && heading.is_none();
            if !(self.in_list && is_item) {
                end_paragraph(text);
            }
            self.in_list = is_item;
            match heading {
                Some(level) => text.push_str(&format!("{} ", "#".repeat(level + 1))),
                None if is_item => text.push_str(&"  ".repeat(depth)),
                None => {}
            }
            if let Some(label) = label {
                text.push_str(&label);
                text.push(' ');
            }
            text.push_str(words.trim_matches('\n').trim_end());
            text.push('\n');
        }
        for content in boxes {
            self.blocks(content, text);
        }
    }

    /// Gathers the words of a paragraph, and the text boxes anchored in it.
    fn inline<'a>(&self, parent: Node<'a, 'a>, words: &mut String, boxes: &mut Vec<Node<'a, 'a>>) {
        for piece in parent.elements() {
            match piece.name() {
                "t" => words.push_str(piece.text().unwrap_or_default()),
                "tab" | "ptab" => words.push('\t'),
                "br" | "cr" => words.push('\n'),
                "noBreakHyphen" => words.push('-'),
                "footnoteReference" | "endnoteReference" | "commentReference" => words.push_str(&note_mark(piece)),
                "docPr" => {
                    let description = piece.value("descr").filter(|description| !description.is_empty());
                    if let Some(description) = description {
                        words.push_str(&format!("[image: {description}]"));
                    }
                }
                "txbxContent" => boxes.push(piece),
                "hyperlink" => {
                    let start = words.len();
                    self.inline(piece, words, boxes);
                    let address = self.links.target_of(piece).filter(|address| !address.contains(&words[start..]));
                    if let Some(address) = address {
                        words.push_str(&format!(" ({address})"));
                    }
                }
                "pPr" | "rPr" | "del" | "moveFrom" | "rt" => {}
                _ => self.inline(piece, words, boxes),
            }
        }
    }

    fn table<'a>(&mut self, table: Node<'a, 'a>, text: &mut String) {
        let columns = |owner: Node<'a, 'a>, path| {
            owner.setting(path).and_then(|count| count.parse::<usize>().ok()).unwrap_or(0).min(MOST_COLUMNS)
        };
        end_paragraph(text);
        for row in table.all("tr").filter(|row| row.at(&["trPr", "del"]).is_none()) {
            // Empty cells fill out the merged ones, so that each value stays under its heading.
            let mut cells = vec![String::new(); columns(row, &["trPr", "gridBefore"])];
            for cell in row.all("tc") {
                cells.push(self.content(cell));
                cells.extend((1..columns(cell, &["tcPr", "gridSpan"])).map(|_| String::new()));
            }
            write_row(&cells, text);
        }
        self.in_list = false;
    }
}

/// The mark that ties a note to the place that refers to it.
fn note_mark<'a>(note: Node<'a, 'a>) -> String {
    let kind = match note.name().trim_end_matches("Reference") {
        "endnote" => "e",
        "comment" => "c",
        _ => "",
    };
    format!("[^{kind}{}]", note.value("id").unwrap_or_default())
}
