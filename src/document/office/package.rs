//! The zip container of an Office file: its parts, and the relations that lead from one to another.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use memchr::memmem;
use roxmltree::{Document, Node};
use zip::ZipArchive;

use super::xml::Element;
use crate::document::failure::{Failure, Parsed};
use crate::document::format::OLE_MAGIC;
use crate::limits::DOCUMENT_BYTES;

pub struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Parsed<Self> {
        if bytes.starts_with(OLE_MAGIC) {
            let stream: Vec<_> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
            return Err(if memmem::find(bytes, &stream).is_some() { Failure::Encrypted } else { Failure::OldOffice });
        }
        let mut archive = ZipArchive::new(Cursor::new(bytes))?;
        // `zip` holds each entry to its declared size, so the sum bounds what any reader can unpack.
        let mut unpacked = 0_u64;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index)?;
            unpacked = unpacked.saturating_add(entry.size());
            if entry.encrypted() {
                return Err(Failure::Encrypted);
            }
        }
        if unpacked > DOCUMENT_BYTES { Err(Failure::Unpacked) } else { Ok(Self(archive)) }
    }

    /// The name of the part that holds the document, the workbook or the presentation.
    pub fn main_part(&mut self) -> Parsed<String> {
        Ok(self.relations("")?.of_kind("officeDocument").next().ok_or(Failure::Damaged)?.to_owned())
    }

    /// Gives the root element of an XML part to `read`.
    pub fn read<T>(
        &mut self,
        part: &str,
        read: impl for<'x> FnOnce(&mut Self, Node<'x, 'x>) -> Parsed<T>,
    ) -> Parsed<T> {
        let mut bytes = Vec::new();
        self.0.by_index(self.find(part).ok_or(Failure::Damaged)?)?.read_to_end(&mut bytes)?;
        // A byte order mark switches this to UTF-16, the only other encoding allowed.
        let (xml, ..) = encoding_rs::UTF_8.decode(&bytes);
        read(self, Document::parse(&xml)?.root_element())
    }

    fn find(&self, part: &str) -> Option<usize> {
        let in_any_case = || self.0.file_names_raw().position(|name| name.eq_ignore_ascii_case(part.as_bytes()));
        self.0.index_for_name(part).or_else(in_any_case)
    }

    pub fn relations(&mut self, part: &str) -> Parsed<Relations> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let list = resolve(folder, &format!("_rels/{name}.rels"));
        if self.find(&list).is_none() {
            return Ok(Relations::default());
        }
        self.read(&list, |_, root| {
            let relations = root.all("Relationship").filter_map(|relation| {
                let target = relation.value("Target")?;
                let external = relation.value("TargetMode") == Some("External");
                let kind = relation.value("Type")?.rsplit('/').next()?.to_owned();
                let target = if external { target.to_owned() } else { resolve(folder, target) };
                Some((relation.value("Id")?.to_owned(), Relation { kind, target }))
            });
            Ok(Relations(relations.collect()))
        })
    }
}

fn resolve(folder: &str, target: &str) -> String {
    let start = if target.starts_with('/') { "" } else { folder };
    let mut names = Vec::new();
    for name in start.split('/').chain(target.split('/')) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop(),
            _ => names.push(name),
        }
    }
    names.join("/")
}

struct Relation {
    kind: String,
    target: String,
}

/// By id.
#[derive(Default)]
pub struct Relations(BTreeMap<String, Relation>);

impl Relations {
    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.0.values().filter(move |relation| relation.kind == kind).map(|relation| relation.target.as_str())
    }

    /// The part or address that an element's `r:id` leads to.
    pub fn target_of<'x>(&self, element: Node<'x, 'x>) -> Option<&str> {
        Some(&self.0.get(element.relation()?)?.target)
    }
}
