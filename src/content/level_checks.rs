//! What can be wrong with a level that parses.

use super::{
    Content, Diagnostic, File, Level, Point, TileMap, Undeclared, checks::blame, limits, ron_text,
};

/// Something wrong with a level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelFault {
    pub field: &'static str,
    /// Which of that field's items, or for `tiles` which row.
    pub item: Option<usize>,
    pub text: String,
}

impl LevelFault {
    fn in_field(field: &'static str, text: impl Into<String>) -> Self {
        Self {
            field,
            item: None,
            text: text.into(),
        }
    }

    fn in_item(field: &'static str, index: usize, text: impl Into<String>) -> Self {
        Self {
            field,
            item: Some(index),
            text: text.into(),
        }
    }

    pub(super) fn within(&self, file: &File) -> Diagnostic {
        match self.item_text(file) {
            Some(item) => Diagnostic::on_part(file, item, &self.text),
            None => blame(file, self.field, &self.text),
        }
    }

    fn item_text<'a>(&self, file: &'a File) -> Option<&'a str> {
        let index = self.item?;
        let value_of = |fields: Vec<ron_text::Field<'a>>, name: &str| {
            fields
                .iter()
                .find(|field| field.name == name)
                .map(|field| field.value)
        };
        let mut list = value_of(ron_text::fields_of(file, "Level").ok()?, self.field)?;
        if self.field == "tiles" {
            list = value_of(ron_text::split(list, "TileMap").ok()?, "rows")?;
        }
        ron_text::split_list(list).ok()?.get(index).copied()
    }
}

impl Content {
    /// Lists what is wrong with a level, and spells out the ids in its spawns' props.
    pub fn check_level(&self, level: &mut Level, writer: &str) -> Vec<LevelFault> {
        let mut faults = Vec::new();
        let mut refuse = |field, text| faults.push(LevelFault::in_field(field, text));
        let (width, height) = level.arena();
        if level.title.is_empty() {
            refuse("title", "a level needs a `title`");
        }
        if level.mode.is_none() {
            refuse("mode", "a level needs a `mode`\nsuch as mode: \"coop\"");
        }
        if width.max(height) > limits::ARENA_PX as f32 {
            refuse(
                "tiles",
                "the arena is too large\nthe limit is 16,384 px a side",
            );
        }
        if level.wells.len() > limits::WELLS || level.zones.len() > limits::ZONES {
            refuse("zones", "a level is limited to 64 wells and 1,024 zones");
        }
        if level.medals.is_some_and(|medals| {
            medals.gold.0 > medals.silver.0 || medals.silver.0 > medals.bronze.0
        }) {
            refuse(
                "medals",
                "gold must take no longer than silver, and silver no longer than bronze",
            );
        }
        if level.lights.len() > limits::LIGHTS || level.layers.len() > limits::LAYERS {
            refuse(
                "lights",
                "a level is limited to 256 lights and 1,024 layers",
            );
        }
        for (index, start) in level.starts.iter().enumerate() {
            if let Err(text) = check_place(level, start.at) {
                faults.push(LevelFault::in_item("starts", index, text));
            }
        }
        self.check_spawns(level, writer, &mut faults);
        if let Some(map) = &level.tiles {
            check_map(level, map, &mut faults);
        }
        faults
    }

    fn check_spawns(&self, level: &mut Level, writer: &str, faults: &mut Vec<LevelFault>) {
        let mut total = 0;
        for index in 0..level.spawns.len() {
            let mut refuse = |text: &str| faults.push(LevelFault::in_item("spawns", index, text));
            if let Some(at) = level.spawns[index].at
                && let Err(text) = check_place(level, at)
            {
                refuse(&text);
            }
            let spawn = &mut level.spawns[index];
            if spawn.vel.is_some() && spawn.speed.is_some() {
                refuse("a spawn has both `vel` and `speed`\nkeep one of them");
            }
            if spawn.speed.is_some_and(|(least, most)| least.0 > most.0) {
                refuse("`speed` runs backwards\nwrite it as (least, most)");
            }
            let was_within_limit = total <= limits::ENTITIES;
            total += spawn.count.0 as usize;
            if was_within_limit && total > limits::ENTITIES {
                refuse("the level has too many bichos\nthe limit is 131,072");
            }
            let params = &self.logic(spawn.bicho).params;
            for fault in self.check_props(&mut spawn.props, params, Undeclared::Allowed, writer) {
                refuse(&fault.text);
            }
        }
    }
}

fn check_place(level: &Level, at: Point) -> Result<(), String> {
    let (width, height) = level.arena();
    if (0.0..=width).contains(&at.px().x) && (0.0..=height).contains(&at.px().y) {
        return Ok(());
    }
    Err(format!(
        "this is outside the arena\nthe arena is {width} × {height}"
    ))
}

/// How many columns and rows of the map's tiles the arena holds.
fn grid_size(level: &Level, map: &TileMap) -> (usize, usize) {
    let (width, height) = level.arena();
    (
        (width / map.size.0).ceil() as usize,
        (height / map.size.0).ceil() as usize,
    )
}

fn is_blank(glyph: char) -> bool {
    matches!(glyph, ' ' | '.')
}

fn check_map(level: &Level, map: &TileMap, faults: &mut Vec<LevelFault>) {
    let (columns, rows) = grid_size(level, map);
    if columns.saturating_mul(rows) > limits::TILES {
        faults.push(LevelFault::in_field(
            "tiles",
            "the map has too many tiles\nthe limit is 1,048,576",
        ));
    }
    if let Some(key) = map.legend.keys().find(|key| key.chars().count() != 1) {
        faults.push(LevelFault::in_field(
            "tiles",
            format!("the legend's key {key:?} is not one glyph"),
        ));
    }
    let known: Vec<char> = map.legend.keys().flat_map(|key| key.chars()).collect();
    for (index, row) in map.rows.iter().enumerate() {
        if let Some(glyph) = row
            .chars()
            .find(|glyph| !is_blank(*glyph) && !known.contains(glyph))
        {
            let text = format!("the glyph {glyph:?} is not in the legend\nadd it to `legend`");
            faults.push(LevelFault::in_item("tiles", index, text));
        }
    }
}

/// The first row that has tiles outside the level's `size`.
pub(super) fn cropped_row(level: &Level) -> Option<LevelFault> {
    let map = level.tiles.as_ref()?;
    let (columns, rows) = grid_size(level, map);
    let is_cropped = |(index, row): (usize, &String)| {
        let inside = if index < rows { columns } else { 0 };
        !row.chars().skip(inside).all(is_blank)
    };
    let row = map.rows.iter().enumerate().position(is_cropped)?;
    let text = format!(
        "tiles of this row are outside the arena, and are left out\nits `size` holds {columns} × {rows}"
    );
    Some(LevelFault::in_item("tiles", row, text))
}
