//! Decodes SVG and PNG pictures, within the limits, whoever sent them.

use std::{collections::BTreeSet, io::Cursor, sync::Mutex};

use image::{ImageDecoder, RgbaImage, codecs::png::PngDecoder};
use resvg::{tiny_skia, usvg};

use super::{File, Hash, limits::PICTURE_PX, svg_cost};

enum Opened<'a> {
    Png(Box<PngDecoder<Cursor<&'a [u8]>>>),
    Svg(Box<usvg::Tree>),
}

fn open(bytes: &[u8]) -> Result<(Opened<'_>, u32, u32), String> {
    let (opened, (width, height)) = if bytes.starts_with(b"\x89PNG") {
        let png = PngDecoder::new(Cursor::new(bytes)).map_err(|error| format!("this PNG is damaged: {error}"))?;
        let size = png.dimensions();
        (Opened::Png(Box::new(png)), size)
    } else {
        let mut options = usvg::Options::default();
        options.image_href_resolver.resolve_string = Box::new(|_, _| None);
        options.image_href_resolver.resolve_data = Box::new(|_, _, _| None);
        let text = std::str::from_utf8(bytes).map_err(|_| "this is neither a PNG nor an SVG picture")?;
        let tree = usvg::Tree::from_str(text, &options).map_err(|error| format!("this SVG is damaged: {error}"))?;
        let size = tree.size().to_int_size().dimensions();
        if !svg_cost::is_affordable(&tree) {
            return Err("this SVG would take too long to draw\nsimplify it, or export it as a PNG".into());
        }
        (Opened::Svg(Box::new(tree)), size)
    };
    if width.max(height) > PICTURE_PX {
        return Err(format!("this picture is {width} × {height}\nthe limit is 4,096 px a side"));
    }
    Ok((opened, width, height))
}

/// Whether a file is a picture that clients can draw. Remembers the good ones, so that a reload skips them.
pub(super) fn check(file: &File) -> Result<(), String> {
    static GOOD: Mutex<BTreeSet<Hash>> = Mutex::new(BTreeSet::new());
    if GOOD.lock().is_ok_and(|good| good.contains(&file.hash())) {
        return Ok(());
    }
    if let (Opened::Png(_), ..) = open(&file.bytes)? {
        decode(&file.bytes)?;
    }
    GOOD.lock().iter_mut().for_each(|good| _ = good.insert(file.hash()));
    Ok(())
}

/// A picture's pixels, with alpha multiplied in.
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    match open(bytes)? {
        (Opened::Png(png), ..) => {
            let decoded = image::DynamicImage::from_decoder(png);
            let mut image = decoded.map_err(|error| format!("this PNG is damaged: {error}"))?.into_rgba8();
            for image::Rgba([r, g, b, a]) in image.pixels_mut() {
                [*r, *g, *b] = [*r, *g, *b].map(|channel| (u16::from(channel) * u16::from(*a) / 255) as u8);
            }
            Ok(image)
        }
        (Opened::Svg(tree), width, height) => {
            let mut pixels = tiny_skia::Pixmap::new(width, height).ok_or("this picture is empty")?;
            resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());
            RgbaImage::from_raw(width, height, pixels.take()).ok_or_else(|| "this picture is empty".into())
        }
    }
}
