//! Parses an SVG without reading any other file, and lists what it holds that is not drawn.

use std::{collections::BTreeSet, sync::Arc};

use image::ImageFormat;
use resvg::usvg::{ImageKind, Options, Tree, roxmltree};

use super::picture;

/// How deep one SVG may be embedded in others.
const MAX_DEPTH: u32 = 3;

pub(super) fn parse(text: &str) -> Result<Tree, String> {
    parse_at_depth(text, 0)
}

fn parse_at_depth(text: &str, depth: u32) -> Result<Tree, String> {
    let mut options = Options::default();
    options.image_href_resolver.resolve_string = Box::new(|_, _| None);
    options.image_href_resolver.resolve_data =
        Box::new(move |_, bytes, _| embedded_image(bytes, depth));
    Tree::from_str(text, &options).map_err(|error| format!("this SVG is damaged: {error}"))
}

/// A picture in a `data:` URL, if it is within the limits.
fn embedded_image(bytes: Arc<Vec<u8>>, depth: u32) -> Option<ImageKind> {
    let Ok(format) = image::guess_format(&bytes) else {
        let text = std::str::from_utf8(&bytes)
            .ok()
            .filter(|_| depth < MAX_DEPTH)?;
        return parse_at_depth(text, depth + 1).ok().map(ImageKind::SVG);
    };
    picture::measure(&bytes).ok()?;
    match format {
        ImageFormat::Png => Some(ImageKind::PNG(bytes)),
        ImageFormat::Jpeg => Some(ImageKind::JPEG(bytes)),
        ImageFormat::Gif => Some(ImageKind::GIF(bytes)),
        ImageFormat::WebP => Some(ImageKind::WEBP(bytes)),
        _ => None,
    }
}

/// What a browser would show of an SVG and the game does not: for each, a message and on a second line what to do.
pub(super) fn omissions(text: &str) -> BTreeSet<&'static str> {
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    let Ok(document) = roxmltree::Document::parse_with_options(text, options) else {
        return BTreeSet::new();
    };
    document.descendants().filter_map(omission).collect()
}

fn omission(node: roxmltree::Node) -> Option<&'static str> {
    match node.tag_name().name() {
        // Fonts differ between machines, so text would too.
        "text" | "flowRoot" => Some("the text in this SVG is not drawn\nconvert it to paths"),
        "foreignObject" => Some(
            "the HTML in this SVG is not drawn\nconvert it to paths, or export the picture as a PNG",
        ),
        "animate" | "animateMotion" | "animateTransform" | "set" | "script" => Some(
            "the animation in this SVG is not played\ndraw its frames side by side, and give it a sheet",
        ),
        "image" | "feImage" | "use" => {
            let link = node
                .attributes()
                .find(|attribute| attribute.name() == "href")?
                .value()
                .trim();
            if link.starts_with("data:") {
                is_left_out(link).then_some(
                    "an image in this SVG is not drawn\nembed it as a PNG, JPEG, GIF or WebP of up to 4,096 px a side",
                )
            } else {
                (!link.starts_with('#')).then_some(
                    "this SVG links to another file, which is not read\nembed what it shows",
                )
            }
        }
        _ => None,
    }
}

/// Whether a `data:` URL gives nothing to draw, found by trying it alone.
fn is_left_out(url: &str) -> bool {
    let url = url
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('"', "&quot;");
    let alone = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg"><image width="1" height="1" href="{url}"/></svg>"#
    );
    !parse(&alone).is_ok_and(|tree| tree.root().has_children())
}
