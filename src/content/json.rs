//! The JSON that mods may hold: data files, and the sheets that Aseprite exports.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use super::{Clip, Count, File, Num, Props, Sprite, Value};

fn parse<'a, T: Deserialize<'a>>(file: &'a File) -> Result<T, String> {
    let text = file.text().map_err(|problem| problem.message)?;
    serde_json::from_str(text).map_err(|error| error.to_string())
}

pub(super) fn read_data(file: &File) -> Result<Value, String> {
    Ok(plain_value(parse(file)?))
}

/// Lua has no null: a key that holds one is left out, and in a list it is false.
fn plain_value(json: serde_json::Value) -> Value {
    match json {
        serde_json::Value::Null => Value::Bool(false),
        serde_json::Value::Bool(value) => Value::Bool(value),
        serde_json::Value::Number(number) => Value::Number(number.as_f64().unwrap_or_default()),
        serde_json::Value::String(text) => Value::Text(text),
        serde_json::Value::Array(items) => {
            Value::List(items.into_iter().map(plain_value).collect())
        }
        serde_json::Value::Object(entries) => {
            let present = entries.into_iter().filter(|(_, value)| !value.is_null());
            Value::Map(Props(
                present
                    .map(|(key, value)| (key, plain_value(value)))
                    .collect(),
            ))
        }
    }
}

#[derive(Deserialize)]
struct AsepriteSheet {
    frames: Frames,
    meta: Meta,
}

#[derive(Deserialize)]
struct Frame {
    frame: Rectangle,
    #[serde(default)]
    trimmed: bool,
    /// In milliseconds.
    duration: u16,
}

#[derive(Clone, Copy, Deserialize)]
struct Rectangle {
    #[serde(default)]
    x: u32,
    #[serde(default)]
    y: u32,
    w: u32,
    h: u32,
}

#[derive(Deserialize)]
struct Meta {
    size: Rectangle,
    #[serde(default, rename = "frameTags")]
    tags: Vec<Tag>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: String,
    /// How many times it plays, as text. Without it, for ever.
    repeat: Option<String>,
}

/// Aseprite writes them as an array, or as an object whose order is theirs.
struct Frames(Vec<Frame>);

impl<'de> Deserialize<'de> for Frames {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Frames {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an array or an object of frames")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut input: A) -> Result<Self, A::Error> {
        while let Some(frame) = input.next_element()? {
            self.0.push(frame);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut input: A) -> Result<Self, A::Error> {
        while let Some((IgnoredAny, frame)) = input.next_entry()? {
            self.0.push(frame);
        }
        Ok(self)
    }
}

/// The sheet that an export of Aseprite's describes. Its tags become clips.
pub(super) fn read_sheet(file: &File) -> Result<Sprite, String> {
    const MAX_SIDE: u32 = 64;
    let sheet: AsepriteSheet =
        parse(file).map_err(|error| format!("this is no sheet of Aseprite's: {error}"))?;
    let Frames(frames) = sheet.frames;
    let size = frames.first().ok_or("this sheet has no frames")?.frame;
    let whole = sheet.meta.size;
    let columns = whole.w / size.w.max(1);
    let rows = whole.h / size.h.max(1);
    let cell_of = |Frame { frame, trimmed, .. }: &Frame| {
        let is_on_grid = !trimmed
            && (frame.w, frame.h) == (size.w, size.h)
            && frame.x.is_multiple_of(size.w)
            && frame.y.is_multiple_of(size.h);
        let column = frame
            .x
            .checked_div(size.w)
            .filter(|column| *column < columns)?;
        let row = frame.y.checked_div(size.h).filter(|row| *row < rows)?;
        is_on_grid.then(|| (row * columns + column) as u16)
    };
    if columns > MAX_SIDE || rows > MAX_SIDE {
        return Err("a sheet is limited to 64 columns and 64 rows\nexport it as Packed".into());
    }
    let cells: Option<Vec<u16>> = frames.iter().map(cell_of).collect();
    let fills_picture = (columns * size.w, rows * size.h) == (whole.w, whole.h);
    let cells = cells
        .filter(|_| fills_picture)
        .ok_or("its frames are not on a grid\nexport it with no padding, and without Trim Cels")?;

    let mut durations = vec![0; (columns * rows) as usize];
    for (cell, frame) in cells.iter().zip(&frames) {
        durations[usize::from(*cell)] = frame.duration;
    }
    let mut clips = BTreeMap::new();
    for tag in sheet.meta.tags {
        let played = cells
            .get(tag.from..=tag.to)
            .ok_or_else(|| format!("the tag {:?} has frames that the sheet lacks", tag.name))?;
        clips.insert(tag.name.to_lowercase(), clip(&tag, played));
    }
    if clips.is_empty() {
        clips.insert(
            "idle".to_owned(),
            Clip {
                cells,
                ..Clip::default()
            },
        );
    }
    Ok(Sprite {
        columns: Count(columns),
        rows: Count(rows),
        fps: Num(0.0),
        crisp: true,
        clips,
        durations,
    })
}

fn clip(tag: &Tag, frames: &[u16]) -> Clip {
    let mut cells = frames.to_vec();
    if tag.direction.ends_with("reverse") {
        cells.reverse();
    }
    if tag.direction.starts_with("pingpong") && cells.len() > 2 {
        let way_back: Vec<u16> = cells[1..cells.len() - 1].iter().rev().copied().collect();
        cells.extend(way_back);
    }
    Clip {
        cells,
        once: tag.repeat.as_deref() == Some("1"),
        ..Clip::default()
    }
}
