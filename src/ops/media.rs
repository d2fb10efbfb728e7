//! Reads a file as an image, a sound or plain bytes. Its bytes decide which, never its name.

use std::path::{Path, PathBuf};

use crate::context::Context;
use crate::error::Result;
use crate::{document, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Image,
    Audio,
    /// Text, which no client can show as an image.
    Svg,
    Other,
}

pub struct Media {
    pub path: PathBuf,
    pub medium: Medium,
    pub mime: &'static str,
    pub bytes: Vec<u8>,
    pub note: Option<String>,
    /// Of the file itself, however it was converted.
    pub reading: crate::seen::Reading,
}

pub fn read(context: &Context, path: &Path) -> Result<Media> {
    let place = context.resolver().readable(path)?;
    let (bytes, path) = (super::read::whole(context, &place)?, place.path);
    let reading = crate::seen::Reading::of_bytes(&bytes, 0, bytes.len() as u64);
    if let Some(picture) = document::picture(bytes.clone(), &context.job).map_err(|error| error.within(&path))? {
        return Ok(Media {
            path,
            medium: Medium::Image,
            mime: picture.mime,
            bytes: picture.bytes,
            note: picture.note,
            reading,
        });
    }
    let opening =
        text::decode(&bytes[..bytes.len().min(text::SNIFFED)], None).ok().map(|(text, _)| text.to_lowercase());
    let is_svg =
        |opening: &str| opening.trim_start().starts_with('<') && opening.contains("<svg") && !opening.contains("<html");
    let sniffed = infer::get(&bytes);
    let (medium, mime) = match (&opening, sniffed) {
        (Some(opening), _) if is_svg(opening) => (Medium::Svg, "image/svg+xml"),
        (_, Some(kind)) if kind.mime_type() == "audio/x-wav" => (Medium::Audio, "audio/wav"),
        (_, Some(kind)) if kind.mime_type() == "audio/x-flac" => (Medium::Audio, "audio/flac"),
        (_, Some(kind)) if kind.matcher_type() == infer::MatcherType::Audio => (Medium::Audio, kind.mime_type()),
        // A client may take any `image/` type for a picture to show.
        (_, Some(kind)) if kind.matcher_type() != infer::MatcherType::Image => (Medium::Other, kind.mime_type()),
        (Some(_), _) => (Medium::Other, "text/plain"),
        (None, _) => (Medium::Other, "application/octet-stream"),
    };
    let note = sniffed
        .filter(|kind| opening.is_none() && kind.matcher_type() == infer::MatcherType::Image)
        .map(|kind| format!("this is an image of type {}, which cannot be converted for viewing", kind.mime_type()));
    Ok(Media { path, medium, mime, bytes, note, reading })
}
