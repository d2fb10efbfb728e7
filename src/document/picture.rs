//! Validates an image, and scales, rotates and converts one that clients would refuse.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{
    AnimationDecoder, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Rgb, RgbImage,
};
use memchr::memmem;

use super::failure::{Failure, Parsed};
use crate::display::size;
use crate::limits::DOCUMENT_BYTES;

const MOST_PIXELS_A_SIDE: u32 = 2000;
const MOST_BYTES: usize = 700_000;

#[derive(Debug)]
pub struct Picture {
    pub mime: &'static str,
    pub bytes: Vec<u8>,
    /// What was done to it, if anything.
    pub note: Option<String>,
}

impl Picture {
    /// Reads what [`fit`] made of `original`.
    pub(super) fn from_reply(original: Vec<u8>, reply: &[u8]) -> Option<Self> {
        let (note, bytes) = match memchr::memchr(b'\n', reply) {
            Some(end) => (Some(String::from_utf8_lossy(&reply[..end]).into_owned()), reply[end + 1..].to_vec()),
            None => (None, original),
        };
        Some(Self { mime: format_of(&bytes)?.to_mime_type(), bytes, note })
    }
}

pub fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Tiff, WebP};
    image::guess_format(bytes).ok().filter(|format| match format {
        // Text can start with "BM" too, but cannot go on with the size of a bitmap header.
        Bmp => matches!(bytes.get(14..18), Some([12 | 16 | 40 | 52 | 56 | 64 | 108 | 124, 0, 0, 0])),
        other => matches!(other, Png | Jpeg | Gif | WebP | Tiff),
    })
}

/// Nothing if the image can go out as it is. Otherwise a note, a newline and the image to send.
pub fn fit(bytes: &[u8]) -> Parsed<Vec<u8>> {
    let format = format_of(bytes).filter(|format| is_whole(*format, bytes)).ok_or(Failure::Damaged)?;
    let (mut image, orientation) = decode(format, bytes).map_err(|error| match error {
        ImageError::Limits(_) => Failure::Unpacked,
        ImageError::Unsupported(_) => Failure::Unsupported,
        _ => Failure::Damaged,
    })?;
    let (width, height) = (image.width(), image.height());
    let longest = width.max(height);
    if width.min(height) == 0 {
        return Err(Failure::Damaged);
    }
    if longest <= MOST_PIXELS_A_SIDE
        && bytes.len() <= MOST_BYTES
        && !matches!(format, ImageFormat::Bmp | ImageFormat::Tiff)
    {
        if format == ImageFormat::Gif {
            // The client gets the later frames too.
            GifDecoder::new(Cursor::new(bytes))?.into_frames().try_for_each(|frame| frame.map(drop))?;
        }
        return Ok(Vec::new());
    }

    let mut side = longest.min(MOST_PIXELS_A_SIDE);
    image = scaled(&image, side);
    image.apply_orientation(orientation);
    let (mut new_format, mut encoded) = encode(&image, format != ImageFormat::Jpeg)?;
    let mut shown = (image.width(), image.height());
    while encoded.len() > MOST_BYTES {
        // Size goes with area, but falls faster in a grainy picture, which scaling also smooths.
        side = (f64::from(side) * (MOST_BYTES as f64 / encoded.len() as f64).sqrt().clamp(0.7, 0.92)) as u32;
        let smaller = scaled(&image, side);
        shown = (smaller.width(), smaller.height());
        (new_format, encoded) = encode(&smaller, false)?;
    }

    let describe = |format, (width, height), bytes: &[u8]| {
        format!("{width}x{height} {} ({})", format!("{format:?}").to_uppercase(), size(bytes.len() as u64))
    };
    let note = format!(
        "{}{} from {} to {}; the file is unchanged",
        if side < longest { "scaled down" } else { "converted" },
        if orientation == Orientation::NoTransforms { "" } else { " and turned upright" },
        describe(format, (width, height), bytes),
        describe(new_format, shown, &encoded),
    );
    Ok([note.as_bytes(), b"\n", &encoded].concat())
}

/// Whether the image is not truncated. Decoders tolerate that, and clients do not.
fn is_whole(format: ImageFormat, bytes: &[u8]) -> bool {
    match format {
        ImageFormat::Png => memmem::rfind(bytes, b"IEND\xAE\x42\x60\x82").is_some(),
        ImageFormat::Jpeg => {
            // Skip the segments before the scan, since an embedded thumbnail has its own end-of-image marker.
            let mut rest = &bytes[2..];
            while let [0xFF, 0xC0..=0xD9 | 0xDB..=0xFE, high, low, ..] = rest {
                rest = rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default();
            }
            memmem::find(rest, b"\xFF\xD9").is_some()
        }
        ImageFormat::WebP => {
            let declared = bytes.get(4..).and_then(<[u8]>::first_chunk).map(|length| u32::from_le_bytes(*length));
            declared.is_some_and(|length| u64::from(length) + 8 <= bytes.len() as u64)
        }
        _ => true,
    }
}

fn decode(format: ImageFormat, bytes: &[u8]) -> Result<(DynamicImage, Orientation), ImageError> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(DOCUMENT_BYTES);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits.clone());
    let mut decoder = reader.into_decoder()?;
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok((DynamicImage::from_decoder(decoder)?, orientation))
}

/// At most `side` pixels each way, with 8 bits a channel.
fn scaled(image: &DynamicImage, side: u32) -> DynamicImage {
    if image.width().max(image.height()) > side {
        return scaled(&image.resize(side.max(1), side.max(1), FilterType::Triangle), u32::MAX);
    }
    match image.color() {
        color if color.has_alpha() => image.to_rgba8().into(),
        color if color.has_color() => image.to_rgb8().into(),
        _ => image.to_luma8().into(),
    }
}

/// PNG keeps the text in a screenshot sharp, so it is preferred if the source is lossless and it fits.
fn encode(image: &DynamicImage, try_lossless: bool) -> Parsed<(ImageFormat, Vec<u8>)> {
    let mut encoded = Vec::new();
    if try_lossless {
        image.write_to(Cursor::new(&mut encoded), ImageFormat::Png)?;
        if encoded.len() <= MOST_BYTES {
            return Ok((ImageFormat::Png, encoded));
        }
        encoded.clear();
    }
    JpegEncoder::new_with_quality(&mut encoded, 80).encode_image(&on_white(image))?;
    Ok((ImageFormat::Jpeg, encoded))
}

/// JPEG has no transparency, and merely dropping it would leave dark drawings on black.
fn on_white(image: &DynamicImage) -> RgbImage {
    let Some(layered) = image.as_rgba8() else { return image.to_rgb8() };
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = layered.get_pixel(x, y).0.map(u16::from);
        Rgb([red, green, blue].map(|channel| (255 - (255 - channel) * alpha / 255) as u8))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::fixtures;

    fn fitted(bytes: Vec<u8>) -> (Picture, RgbImage) {
        let reply = fit(&bytes).unwrap();
        let picture = Picture::from_reply(bytes, &reply).unwrap();
        let pixels = image::load_from_memory(&picture.bytes).unwrap().to_rgb8();
        (picture, pixels)
    }

    #[test]
    fn small_common_images_go_out_untouched_unless_cut_short() {
        for (kind, mime) in [("png", "image/png"), ("jpg", "image/jpeg"), ("gif", "image/gif"), ("webp", "image/webp")]
        {
            let bytes = fixtures::image(kind, 2000, 8);
            let (picture, _) = fitted(bytes.clone());
            assert_eq!((picture.mime, &picture.bytes, picture.note), (mime, &bytes, None));
            for length in [bytes.len() - 4, bytes.len() / 2] {
                assert_eq!(fit(&bytes[..length]), Err(Failure::Damaged), "{kind} cut to {length}");
            }
        }
    }

    #[test]
    fn other_kinds_become_png() {
        for kind in ["bmp", "tiff"] {
            let (picture, pixels) = fitted(fixtures::image(kind, 4, 2));
            assert_eq!((picture.mime, pixels.dimensions(), pixels[(0, 0)].0), ("image/png", (4, 2), [255, 0, 0]));
            assert!(picture.note.unwrap().starts_with(&format!("converted from 4x2 {}", kind.to_uppercase())));
        }
    }

    #[test]
    fn a_large_photo_is_scaled_and_turned() {
        let (picture, pixels) = fitted(fixtures::sideways_jpeg(2500, 20));
        assert_eq!((picture.mime, pixels.dimensions()), ("image/jpeg", (16, 2000)));
        assert!(pixels[(8, 10)][0] > 200 && pixels[(8, 1990)][2] > 200, "red on top and blue below");
        assert!(picture.note.unwrap().starts_with("scaled down and turned upright from 2500x20 JPEG"));
    }

    #[test]
    fn a_heavy_image_ends_within_the_byte_limit() {
        let (picture, pixels) = fitted(fixtures::noisy_png(500, 500));
        assert_eq!((picture.mime, pixels.dimensions()), ("image/jpeg", (500, 500)));
        assert!(picture.bytes.len() <= MOST_BYTES);
    }

    #[test]
    fn transparency_becomes_white() {
        assert_eq!(on_white(&DynamicImage::new_rgba8(1, 1))[(0, 0)].0, [255; 3]);
    }

    #[test]
    fn a_huge_claim_is_refused_before_decoding() {
        let mut bytes = fixtures::image("bmp", 1, 1);
        bytes[18..26].copy_from_slice(&[60_000_u32.to_le_bytes(); 2].concat());
        assert_eq!(fit(&bytes), Err(Failure::Unpacked));
    }

    #[test]
    fn lookalikes_are_no_images() {
        for bytes in [&b"BMW service history, 2019 to 2024"[..], b"RIFF\x24\0\0\0WAVEfmt ", b"P1 is first", b""] {
            assert_eq!(format_of(bytes), None);
        }
    }
}
