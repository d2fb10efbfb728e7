//! What a change does, for a person or a model: a line for each step, and a diff for each change of content.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::change::{Content, Plan};
use crate::display;
use crate::document::{self, Format, editable_text};
use crate::error::Result;
use crate::job::Job;
use crate::permit::Permit;
use crate::sandbox::{DirCache, Kind};
use crate::text::diff::{self, DiffBudget};
use crate::text::{Encoding, decode, legacy_charset};

/// How much diff the history stores for one change, and the largest file that is compared only for its sake.
const STORED: u64 = 1 << 20;

/// Which diffs the caller wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diffs {
    None,
    Text(DiffBudget),
    /// As text, and in each file's own bytes too.
    Raw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Create,
    Modify,
    Append,
    Mkdir,
    Copy,
    Move,
    Delete,
    Restore,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Effect {
    pub action: Verb,
    #[serde(serialize_with = "display::serialize_path")]
    pub path: PathBuf,
    #[serde(rename = "type")]
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "display::serialize_some_path")]
    pub destination: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replacements: Option<usize>,
    /// The hunks of a unified diff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// Why a change of content has no diff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub no_diff: Option<String>,
    /// The hunks in the file's own bytes. UTF-16 has none, since a patch is split at single line feed bytes.
    #[serde(skip)]
    pub raw_diff: Option<Vec<u8>>,
    /// Whether either side is UTF-16.
    #[serde(skip)]
    pub is_wide: bool,
    /// For a file that a patch makes or removes.
    #[serde(skip)]
    pub is_executable: bool,
    /// Whether `detail` tells of a new mode, which its diff does not show.
    #[serde(skip)]
    pub changes_mode: bool,
    /// The encoding that the caller named for the file.
    #[serde(skip)]
    pub(in crate::change) encoding: Option<Encoding>,
}

impl Effect {
    pub(in crate::change) fn new(action: Verb, path: &Path, kind: Kind) -> Self {
        Self {
            action,
            path: path.to_owned(),
            kind,
            destination: None,
            detail: None,
            replacements: None,
            diff: None,
            no_diff: None,
            raw_diff: None,
            is_wide: false,
            is_executable: false,
            changes_mode: false,
            encoding: None,
        }
    }

    pub(in crate::change) fn detail(self, detail: String) -> Self {
        Self { detail: Some(detail), ..self }
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.path].into_iter().chain(&self.destination)
    }

    /// The step on one line, with each path as `spell` gives it.
    pub fn line(&self, spell: impl Fn(&Path) -> String, explains_no_diff: bool) -> String {
        let mut line = format!("{} {}", self.action, spell(&self.path));
        if let Some(destination) = &self.destination {
            line += &format!(" -> {}", spell(destination));
        }
        if let Some(detail) = &self.detail {
            line += &format!(" ({detail})");
        }
        if explains_no_diff && let Some(why) = &self.no_diff {
            line += &format!(" (no diff: {why})");
        }
        line
    }
}

impl fmt::Display for Verb {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A change in one line: what it does to its first few paths, and how many lines it adds and removes.
pub fn summary(effects: &[Effect], spell: impl Fn(&Path) -> String) -> String {
    let lines = || effects.iter().flat_map(|effect| &effect.diff).flat_map(|hunks| hunks.split('\n'));
    let [added, removed] = ['+', '-'].map(|sign| lines().filter(|line| line.starts_with(sign)).count());
    let counts = if added + removed > 0 { format!(" (+{added} -{removed})") } else { String::new() };
    let brief = |effect: &Effect| {
        let detail = effect.detail.clone().filter(|_| effect.diff.is_none());
        Effect {
            detail,
            destination: effect.destination.clone(),
            ..Effect::new(effect.action, &effect.path, effect.kind)
        }
        .line(&spell, false)
    };
    display::some_of(effects.iter().map(brief), 3) + &counts
}

/// How large a file or a tree is. `entries` counts the top too.
pub fn extent(kind: Kind, entries: u64, bytes: u64) -> String {
    match kind {
        Kind::Directory => format!("{}, {}", display::count(entries.saturating_sub(1), "entry"), display::size(bytes)),
        Kind::File | Kind::Link | Kind::Special => display::size(bytes),
    }
}

/// An effect whose diff has not been worked out yet.
pub struct Draft {
    pub effect: Effect,
    /// The old and the new content. For an append, the second is only what is added.
    pub sides: Option<(Content, Content)>,
}

impl Draft {
    /// The old and the new content, whole, or why they cannot be had.
    pub(super) fn load(&self, dirs: &mut DirCache, largest: u64) -> Result<[Arc<Vec<u8>>; 2], &'static str> {
        let (old, new) = self.sides.as_ref().ok_or("unreadable")?;
        let mut load = |content: &Content| match content.load(dirs, largest) {
            Ok(bytes) => bytes.filter(|bytes| bytes.len() as u64 <= largest).ok_or("too large"),
            Err(_) => Err("unreadable"),
        };
        let (old, new) = (load(old)?, load(new)?);
        let new =
            if self.effect.action == Verb::Append { [old.as_slice(), new.as_slice()].concat().into() } else { new };
        Ok([old, new])
    }
}

impl From<Effect> for Draft {
    fn from(effect: Effect) -> Self {
        Self { effect, sides: None }
    }
}

impl Plan<'_> {
    /// Sets the encoding in which the last step's diff is decoded.
    pub fn preview_in(&mut self, encoding: Option<Encoding>) {
        if let Some(draft) = self.drafts.last_mut() {
            draft.effect.encoding = encoding;
        }
    }

    /// Records how many matches the last step replaces.
    pub fn count_replacements(&mut self, matches: usize) {
        if let Some(draft) = self.drafts.last_mut() {
            draft.effect.replacements = Some(matches);
        }
    }

    /// The plan's effects, with the diffs that the caller wants and those that the history will store.
    pub(in crate::change) fn preview(&mut self, diffs: Diffs, stored: bool) -> Result<Vec<Effect>> {
        let net = if self.is_net { Some(self.net_of_steps()?) } else { None };
        let settings = &self.context.settings;
        let for_history = if stored && self.keeps { STORED.min(settings.undo_limit / 8) } else { 0 };
        let mut wanted = match diffs {
            Diffs::None => DiffBudget::bytes(0),
            Diffs::Text(budget) => budget,
            Diffs::Raw => DiffBudget::UNLIMITED,
        };
        let largest = if diffs == Diffs::None { for_history } else { settings.max_file_size };
        let mut to_store = DiffBudget::bytes(for_history as usize);
        let mut effects = Vec::new();
        for draft @ Draft { effect, sides } in net.as_ref().unwrap_or(&self.drafts) {
            self.context.job.check()?;
            self.context.job.working_on(&effect.path);
            let mut effect = effect.clone();
            if let Some(sides) = sides {
                // Most of a document's size is its pictures.
                let is_document =
                    for_history > 0 && Format::by_extension(effect.path.as_os_str()).is_some_and(Format::is_editable);
                let largest = if is_document { settings.max_file_size } else { largest };
                let largest = if wanted.is_spent() && to_store.is_spent() { None } else { Some(largest) };
                let size = [&sides.0, &sides.1].map(|side| side.rough_size(&mut self.resolver.dirs));
                let loaded = size.into_iter().filter(|size| Some(*size) <= largest).sum();
                let _permit = Permit::for_diff(loaded, &self.context.job)?;
                let is_raw = diffs == Diffs::Raw;
                let compared = compare(&mut effect, draft, &mut self.resolver.dirs, largest, is_raw, &self.context.job);
                effect.no_diff = compared.err().map(str::to_owned);
                let diff = effect.diff.as_deref().unwrap_or_default();
                wanted.spend(diff);
                to_store.spend(diff);
            }
            effects.push(effect);
        }
        Ok(effects)
    }
}

/// The effects with no more diff than the history stores.
pub fn storable(effects: &[Effect]) -> Vec<Effect> {
    let mut room = 2 * STORED as usize;
    let trim = |effect: &Effect| match room.checked_sub(effect.diff.as_ref().map_or(0, String::len)) {
        Some(left) => {
            room = left;
            effect.clone()
        }
        None => Effect { diff: None, no_diff: Some("too large".to_owned()), ..effect.clone() },
    };
    effects.iter().map(trim).collect()
}

/// Gives an effect its diff, or says why it has none.
fn compare(
    effect: &mut Effect,
    draft: &Draft,
    dirs: &mut DirCache,
    largest: Option<u64>,
    raw: bool,
    job: &Job,
) -> Result<(), &'static str> {
    let largest = largest.ok_or("too many before it")?;
    if matches!(draft.sides, Some((_, Content::Stream(_)))) {
        return Ok(());
    }
    let [old, new] = draft.load(dirs, largest)?;
    if let Some([old, new]) = document::texts_to_compare([&old, &new], effect.path.as_os_str(), job) {
        effect.diff = Some(diff::text_hunks(&old, &new).ok_or("too large")?);
        effect.raw_diff = effect.diff.clone().filter(|_| raw).map(String::into_bytes);
        return Ok(());
    }
    // An edit keeps the encoding, though a guess at the new bytes alone might differ.
    let keeps_charset = str::from_utf8(&new).is_err() || effect.encoding.is_some();
    decode(&new[..new.len().min(crate::text::SNIFFED)], effect.encoding).map_err(|_| "binary")?;
    let name = effect.path.file_name().unwrap_or_default();
    if keeps_charset
        && !Format::names_notebook(name)
        && let Some(charset) = legacy_charset(&old, effect.encoding)
        && legacy_charset(&new, Some(charset.encoding)).is_some()
    {
        // Decoding only the hunks spares a large file two copies.
        let hunks = diff::hunks(&old, &new).ok_or("too large")?;
        effect.diff = Some(charset.decode(&hunks).into_owned());
        effect.raw_diff = raw.then_some(hunks);
        return Ok(());
    }
    let (old_text, old_charset) = decode(&old, effect.encoding).map_err(|_| "binary")?;
    let (new_text, new_charset) = decode(&new, keeps_charset.then_some(old_charset.encoding)).map_err(|_| "binary")?;
    // A notebook is compared by its cells, unless only something else in it changes.
    let cells =
        |bytes| Format::names_notebook(name).then(|| editable_text(bytes, name, effect.encoding).ok()).flatten();
    let (old_text, new_text) =
        cells(&old).zip(cells(&new)).filter(|(old, new)| old != new).unwrap_or((old_text, new_text));
    effect.diff = Some(diff::text_hunks(&old_text, &new_text).ok_or("too large")?);
    effect.is_wide = old_charset.is_wide() || new_charset.is_wide();
    effect.raw_diff = if raw && !effect.is_wide { diff::hunks(&old, &new) } else { None };
    Ok(())
}
