//! Tells an author about files that look like content, and are not loaded.

use super::Kind;

const PICTURES: [&str; 15] = [
    "svg", "png", "jpg", "jpeg", "gif", "webp", "bmp", "svgz", "tga", "tif", "tiff", "ico", "avif",
    "heic", "qoi",
];
const RECORDINGS: [&str; 15] = [
    "wav", "ogg", "flac", "mp3", "opus", "oga", "m4a", "aac", "aif", "aiff", "wma", "mid", "midi",
    "xm", "mod",
];

/// Whether a folder at the top of a mod has a name that belongs under `content/`, or is a slip for one that is loaded.
pub fn is_misplaced_folder(name: &str) -> bool {
    let is_kind = Kind::ALL
        .into_iter()
        .any(|kind| kind != Kind::Script && kind.folder() == name);
    is_kind || matches!(name, "script" | "test" | "contents" | "text" | "patches")
}

/// For a file that is not loaded, a message and on a second line what would work. A README, or the source of a drawing,
/// gets none.
pub fn advice(inner: &str) -> Option<String> {
    let inner = inner.to_lowercase();
    let (stem, extension) = inner.rsplit_once('.')?;
    let top = inner.split_once('/').map(|(top, _)| top);
    let is_script = matches!(extension, "lua" | "luau") && !inner.ends_with(".d.luau");
    let advice = match (top, extension) {
        (Some("tests"), _) if is_script && !inner.starts_with("tests/fixtures/") => {
            "tests go straight in tests/, and the scripts that they require in tests/support/"
        }
        (Some("tests"), _) => return None,
        _ if is_script => "scripts go in scripts/",
        // The top of the folder is where people keep their notes and their tools' files.
        (None, _) => return None,
        (_, "txt") if stem.ends_with(".ron") || stem.ends_with(".lua") => {
            "remove the .txt from its name"
        }
        (_, "ron") => "definitions go in a folder of content/, such as content/levels/",
        (_, "json") => {
            "JSON goes in content/data/, or beside its picture if it is a sheet of Aseprite's"
        }
        (_, "yaml" | "yml" | "toml" | "csv" | "xml") => {
            "definitions and data are RON: write it as a .ron file"
        }
        (_, "tmx" | "tmj" | "tsx" | "ldtk") => {
            "a level's tiles are rows in its RON, which the editor can draw"
        }
        (_, "ttf" | "otf" | "woff" | "woff2") => {
            "mods cannot add fonts: draw lettering as a picture"
        }
        _ if PICTURES.contains(&extension) => {
            "pictures go in content/sprites/, as SVG, PNG, JPEG, GIF, WebP or BMP"
        }
        _ if RECORDINGS.contains(&extension) => {
            "recordings go in content/sounds/, as WAV, Ogg Vorbis, FLAC or MP3"
        }
        _ => return None,
    };
    Some(format!("this file is not loaded\n{advice}"))
}
