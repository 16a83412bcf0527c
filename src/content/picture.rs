//! Decodes pictures, within the limits, whoever sent them.

use std::{collections::BTreeMap, io::Cursor, sync::Mutex};

use glam::UVec2;
use image::{
    AnimationDecoder, DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage,
    codecs::gif::GifDecoder, imageops,
};
use resvg::{tiny_skia, usvg};

use super::{File, Hash, limits::PICTURE_PX, svg, svg_cost};

/// A picture that is known to be within the limits, and can be drawn at any size.
pub enum PictureSource {
    Pixels(RgbaImage),
    Vector(Box<usvg::Tree>),
}

fn check_size(size: UVec2) -> Result<UVec2, String> {
    match size.max_element() {
        _ if size.min_element() == 0 => Err("this picture is empty".into()),
        ..=PICTURE_PX => Ok(size),
        _ => Err(format!(
            "this picture is {} × {}\nthe limit is 4,096 px a side",
            size.x, size.y
        )),
    }
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("this picture cannot be decoded: {error}")
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, String> {
    let reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .map_err(damaged)?;
    let decoder = reader.into_decoder().map_err(damaged)?;
    check_size(decoder.dimensions().into())?;
    Ok(decoder)
}

/// The size of a picture that is made of pixels, if that is within the limit.
pub(super) fn measure(bytes: &[u8]) -> Result<UVec2, String> {
    decoder(bytes).map(|decoder| decoder.dimensions().into())
}

impl PictureSource {
    pub fn open(bytes: &[u8]) -> Result<Self, String> {
        if image::guess_format(bytes).is_ok() {
            return decode_pixels(bytes).map(Self::Pixels);
        }
        let text = std::str::from_utf8(bytes)
            .map_err(|_| "this is not an SVG, PNG, JPEG, GIF, WebP or BMP picture")?;
        let tree = svg::parse(text)?;
        if !svg_cost::is_affordable(&tree, 1.0) {
            return Err(
                "this SVG would take too long to draw\nsimplify it, or export it as a PNG".into(),
            );
        }
        let source = Self::Vector(Box::new(tree));
        check_size(source.size())?;
        Ok(source)
    }

    /// Its own size, in px.
    pub fn size(&self) -> UVec2 {
        match self {
            Self::Pixels(image) => image.dimensions().into(),
            Self::Vector(tree) => tree.size().to_int_size().dimensions().into(),
        }
    }

    /// The most that it is worth enlarging, as a power of two. Pixels gain nothing by it, and an SVG may cost too much.
    pub fn max_scale(&self) -> u32 {
        let Self::Vector(tree) = self else { return 1 };
        let scales = (1..)
            .map(|doublings| 1 << doublings)
            .take_while(|scale| *scale <= PICTURE_PX);
        scales
            .take_while(|scale| svg_cost::is_affordable(tree, *scale as f32))
            .last()
            .unwrap_or(1)
    }

    /// Its pixels at a size, with alpha multiplied in.
    pub fn render(&self, size: UVec2) -> RgbaImage {
        match self {
            Self::Pixels(image) if size == self.size() => image.clone(),
            Self::Pixels(image) => imageops::thumbnail(image, size.x, size.y),
            Self::Vector(tree) => {
                let mut image = RgbaImage::new(size.x, size.y);
                let scale = size.as_vec2() / self.size().as_vec2();
                if let Some(mut pixels) =
                    tiny_skia::PixmapMut::from_bytes(&mut image, size.x, size.y)
                {
                    resvg::render(
                        tree,
                        tiny_skia::Transform::from_scale(scale.x, scale.y),
                        &mut pixels,
                    );
                }
                image
            }
        }
    }
}

fn decode_pixels(bytes: &[u8]) -> Result<RgbaImage, String> {
    let mut decoder = decoder(bytes)?;
    // A camera stores which way is up, and leaves the pixels as they were.
    let orientation = decoder
        .orientation()
        .unwrap_or(image::metadata::Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    let mut image = image.into_rgba8();
    for image::Rgba([red, green, blue, alpha]) in image.pixels_mut() {
        for channel in [red, green, blue] {
            *channel = (u16::from(*channel) * u16::from(*alpha) / 255) as u8;
        }
    }
    Ok(image)
}

/// A picture's pixels at its own size, with alpha multiplied in.
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    PictureSource::open(bytes).map(|source| source.render(source.size()))
}

/// Whether a file is a picture that clients can draw, and if so what they leave out of it. It remembers the good ones,
/// so that a reload skips them.
pub(super) fn check(file: &File) -> Result<Vec<&'static str>, String> {
    static KNOWN: Mutex<BTreeMap<Hash, Vec<&'static str>>> = Mutex::new(BTreeMap::new());
    if let Some(omissions) = KNOWN
        .lock()
        .ok()
        .and_then(|known| known.get(&file.hash()).cloned())
    {
        return Ok(omissions);
    }
    let omissions: Vec<&str> = match PictureSource::open(&file.bytes)? {
        PictureSource::Vector(_) => svg::omissions(file.text().unwrap_or_default())
            .into_iter()
            .collect(),
        PictureSource::Pixels(_) if is_animated(&file.bytes) => {
            vec![
                "only the first frame of this picture is drawn\nput its frames side by side, and give it a sheet",
            ]
        }
        PictureSource::Pixels(_) => Vec::new(),
    };
    if let Ok(mut known) = KNOWN.lock() {
        known.insert(file.hash(), omissions.clone());
    }
    Ok(omissions)
}

fn is_animated(bytes: &[u8]) -> bool {
    use image::codecs::{png::PngDecoder, webp::WebPDecoder};
    let input = Cursor::new(bytes);
    match image::guess_format(bytes) {
        Ok(ImageFormat::Gif) => {
            GifDecoder::new(input).is_ok_and(|gif| gif.into_frames().nth(1).is_some())
        }
        Ok(ImageFormat::WebP) => WebPDecoder::new(input).is_ok_and(|webp| webp.has_animation()),
        Ok(ImageFormat::Png) => PngDecoder::new(input)
            .and_then(|png| png.is_apng())
            .unwrap_or(false),
        _ => false,
    }
}
