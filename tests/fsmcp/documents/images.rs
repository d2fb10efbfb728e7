//! The bytes decide what goes out as an image, and it goes out in a size that clients take.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::fixtures;
use crate::support::{Client, Scratch, Value, json};

/// The first block for a file with a misleading name, and the notes.
fn view(scratch: &Scratch, client: &mut Client, bytes: &[u8]) -> (Value, String) {
    scratch.put("media.jpg", bytes);
    let mut reply = client.ok("read_media_file", json!({"path": "media.jpg"}));
    (reply.message["result"]["content"][0].take(), reply.text)
}

fn decoded(data: &Value) -> Vec<u8> {
    BASE64_STANDARD.decode(data.as_str().unwrap()).unwrap()
}

#[test]
fn a_small_image_goes_out_as_it_is_or_converted() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    for (format, sent) in
        [("png", "png"), ("jpeg", "jpeg"), ("gif", "gif"), ("webp", "webp"), ("bmp", "png"), ("tiff", "png")]
    {
        let bytes = fixtures::image(format, 8, 6);
        let (block, notes) = view(&scratch, &mut client, &bytes);
        assert_eq!((&block["type"], &block["mimeType"]), (&json!("image"), &json!(format!("image/{sent}"))));
        assert_eq!(fixtures::dimensions(&decoded(&block["data"])), (8, 6));
        assert_eq!((decoded(&block["data"]) == bytes, notes.is_empty()), (format == sent, format == sent));
    }
}

#[test]
fn a_large_image_is_scaled_and_turned_upright() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    let (block, notes) = view(&scratch, &mut client, &fixtures::sideways_jpeg(2500, 20));
    let pixels = image::load_from_memory(&decoded(&block["data"])).unwrap().into_rgb8();
    assert!(pixels.dimensions() == (16, 2000) && pixels.get_pixel(8, 10)[0] > 200 && notes.contains("scaled down"));
    let (block, notes) = view(&scratch, &mut client, &fixtures::noisy_png(500, 480));
    assert!(decoded(&block["data"]).len() <= 700_000 && !notes.is_empty());
}

#[test]
fn nothing_else_goes_out_as_an_image() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    let svg = "<?xml version='1.0'?>\n<svg xmlns='http://www.w3.org/2000/svg'/>";
    assert_eq!(view(&scratch, &mut client, svg.as_bytes()).0["text"], svg);
    let (sound, _) = view(&scratch, &mut client, b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0");
    assert_eq!((&sound["type"], &sound["mimeType"]), (&json!("audio"), &json!("audio/wav")));
    let (page, _) = view(&scratch, &mut client, b"Please sign in");
    assert_eq!(decoded(&page["resource"]["blob"]), b"Please sign in");
    scratch.put("cut.png", &fixtures::noisy_png(40, 40)[..900]);
    assert!(client.refused("read_media_file", json!({"path": "cut.png"})).contains("damaged"));
}
