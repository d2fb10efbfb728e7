//! Edits one file: all the edits in order, or none.

use std::path::PathBuf;

use super::write::{check_not_a_cut_page, check_not_a_document, target};
use crate::change::{FileAttrs, Plan};
use crate::display::Shown;
use crate::error::{Error, Result};
use crate::limits;
use crate::sandbox::{Links, Need, Place};
use crate::text::{Buffer, Edit, Encoding};

#[derive(Debug, Default)]
pub struct Request {
    pub path: PathBuf,
    pub edits: Vec<Edit>,
    pub encoding: Option<Encoding>,
    pub create_if_missing: bool,
    pub backup: bool,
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
    let mut buffer = Buffer::new(old_bytes, request.encoding).map_err(|error| error.within(&file.path))?;
    plan.notes.extend(buffer.charset.note());
    for (number, edit) in (1..).zip(&request.edits) {
        plan.context.job.check()?;
        check_not_a_cut_page(plan, &file, edit.new_text())?;
        let which = format_args!("Edit {number} of {}", request.edits.len());
        let applied = edit.apply(&mut buffer, plan.context.settings.max_file_size);
        let note =
            applied.map_err(|error| error.during(format_args!("{which} in {}", file.path.shown())).at(&file.path))?;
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
            plan.overwrite(&file, new.into(), Some(xxhash_rust::xxh3::xxh3_64(&old)), None)?;
        }
    }
    plan.preview_in(request.encoding);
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
            plan.copy(file, &backup, false)?;
            break;
        }
    }
    Ok(())
}
