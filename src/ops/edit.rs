//! Edits one file: all the edits in order, or none.

use std::path::PathBuf;

use super::write::{check_no_placeholder, check_not_a_cut_page, check_not_a_document, remember_encoding, target};
use crate::advice::{Term, advice};
use crate::change::{FileAttrs, Needs, Overwrite, Plan};
use crate::display::Shown;
use crate::error::{Code, Error, Result};
use crate::limits;
use crate::sandbox::{Links, Need, Place};
use crate::seen::Seen;
use crate::text::{Buffer, Edit, Encoding, has_placeholder};

#[derive(Debug, Default)]
pub struct Request {
    pub path: PathBuf,
    pub edits: Vec<Edit>,
    pub encoding: Option<Encoding>,
    pub create_if_missing: bool,
    pub backup: bool,
    /// Whether to go ahead despite a placeholder, or numbers that somebody else's change has outdated.
    pub force: bool,
}

pub fn plan(plan: &mut Plan, request: &Request) -> Result<()> {
    limits::check_items(request.edits.len(), "edits")?;
    if request.edits.is_empty() && !request.create_if_missing {
        return Err(Error::argument("The list of edits is empty").hint("Give at least one."));
    }
    let file = target(plan, &request.path)?;
    let old = match file.kind() {
        Some(_) => Some(plan.read(&file)?),
        None if request.create_if_missing => None,
        None => return Err(plan.not_found(&file)),
    };
    let old_bytes = old.as_ref().map_or(&[][..], |old| old);
    check_not_a_document(&file, old_bytes)?;
    // Line numbers and positions that come from an outdated read would hit other text.
    let was_read = plan.seen(&file.path).is_some_and(|seen| seen.was_read);
    if !request.force && was_read && request.edits.iter().any(Edit::is_positional) {
        plan.check_seen(&file, Needs::Unchanged)?;
    }
    // ASCII shows no encoding, so there a declaration says how to write what is added.
    let declared = || crate::text::xml_encoding(old_bytes).filter(|_| old_bytes.is_ascii());
    let encoding = request.encoding.or_else(|| plan.seen(&file.path)?.encoding).or_else(declared);
    let mut buffer = Buffer::new(old_bytes, encoding).map_err(|error| error.within(&file.path))?;
    plan.notes.extend(buffer.charset.note());
    for (number, edit) in (1..).zip(&request.edits) {
        plan.context.job.check()?;
        check_not_a_cut_page(plan, &file, edit.new_text())?;
        let which = format_args!("Edit {number} of {}", request.edits.len());
        let before = (!request.force && has_placeholder(edit.new_text())).then(|| buffer.text().to_owned());
        let note = edit.apply(&mut buffer, plan.context.settings.max_file_size).map_err(|mut error| {
            if error.code == Code::NoMatch && buffer.charset.guessed {
                let guess = format!("The file was read as {}, at a guess", buffer.charset.encoding.name());
                error = error.hint(advice![guess, "; ", Term::Encoding, " overrides that."]);
            }
            error.during(format_args!("{which} in {}", file.path.shown())).at(&file.path)
        })?;
        if let Some(before) = before {
            check_no_placeholder(&file, &before, buffer.text()).map_err(|error| error.during(which))?;
        }
        plan.notes.extend(note.map(|note| format!("edit {number} {note}").into()));
    }
    let new = buffer.into_bytes().map_err(|error| error.within(&file.path))?;
    match old {
        None => plan.create(&file, new.into(), FileAttrs::default(), true)?,
        Some(old) if *old == new => {
            plan.notes.push(format!("the edits leave {} as it was", file.path.shown()).into());
            return Ok(());
        }
        Some(old) => {
            if request.backup {
                back_up(plan, &file)?;
            }
            plan.remember(&file.path, |before| Some(Seen::after_edit(before, &old, &new)));
            plan.overwrite(&file, new.into(), Some(xxhash_rust::xxh3::xxh3_64(&old)), None)?;
        }
    }
    plan.preview_in(encoding);
    if let Some(encoding) = request.encoding {
        remember_encoding(plan, &file, encoding);
    }
    Ok(())
}

/// Copies a file to `PATH.bak`, or to the first `PATH.bak.N` that is free.
fn back_up(plan: &mut Plan, file: &Place) -> Result<()> {
    for number in 0_u64.. {
        let mut name = file.path.clone().into_os_string();
        name.push(if number == 0 { ".bak".to_owned() } else { format!(".bak.{number}") });
        let backup = plan
            .resolve(name.as_ref(), Links::Keep, Need::Change)
            .map_err(|error| error.during("The backup cannot be made"))?;
        if backup.kind().is_none() {
            plan.copy(file, &backup, Overwrite::Never)?;
            break;
        }
    }
    Ok(())
}
