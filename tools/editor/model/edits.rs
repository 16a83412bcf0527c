//! Every edit, as a value, and what it does to a level's text.

use std::collections::{BTreeMap, BTreeSet};

use bicho::content::{Kind, Names, Point, ron_text};
use glam::{IVec2, Vec2};

use super::syntax::{self, Block, Splice, newline_of, quoted, spliced};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    Spawns,
    Starts,
    Zones,
}

impl List {
    pub const ALL: [Self; 3] = [Self::Spawns, Self::Starts, Self::Zones];

    pub fn field(self) -> &'static str {
        match self {
            Self::Spawns => "spawns",
            Self::Starts => "starts",
            Self::Zones => "zones",
        }
    }

    pub fn item(self, index: usize) -> Item {
        Item { list: self, index }
    }
}

/// A spawn, a start or a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Item {
    pub list: List,
    /// In the text's list, which counts the items that cannot be read too.
    pub index: usize,
}

pub type ItemSet = BTreeSet<Item>;

/// What happens to a field or a prop.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// To this RON text.
    Set(String),
    Remove,
}

impl Change {
    fn text(&self) -> Option<&str> {
        match self {
            Self::Set(text) => Some(text),
            Self::Remove => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct FieldChange {
    pub name: &'static str,
    pub change: Change,
}

impl FieldChange {
    pub fn set(name: &'static str, text: impl Into<String>) -> Self {
        Self {
            name,
            change: Change::Set(text.into()),
        }
    }

    pub fn remove(name: &'static str) -> Self {
        Self {
            name,
            change: Change::Remove,
        }
    }

    fn apply(&self, text: &str) -> String {
        syntax::set(text, self.name, self.change.text())
    }
}

#[derive(Clone, Debug)]
pub enum Edit {
    /// One of the level's own fields.
    Field(FieldChange),
    Prop {
        /// A spawn, or with `None` the level.
        owner: Option<Item>,
        key: String,
        change: Change,
    },
    Items(BTreeMap<Item, Vec<FieldChange>>),
    Move(ItemSet, Vec2),
    /// Appends items, as RON texts.
    Add(List, Vec<String>),
    Remove(ItemSet),
    /// Puts a tile, or nothing, on squares of a map of this many columns and rows.
    Paint {
        squares: Vec<IVec2>,
        tile: Option<String>,
        grid: IVec2,
    },
}

/// A number with no more digits than it needs, to a 64th.
pub fn number(value: f32) -> String {
    // Adding zero turns -0 into 0.
    ((f64::from(value) * 64.0).round() / 64.0 + 0.0).to_string()
}

pub fn pair(value: Vec2) -> String {
    format!("({}, {})", number(value.x), number(value.y))
}

/// The text of each item in one of a level's lists.
pub fn item_texts(level: &str, list: List) -> Vec<&str> {
    Block::new(level).child(list.field()).items().collect()
}
pub fn place_of(item: &str) -> Option<Vec2> {
    ron_text::parse::<Option<Point>>(Block::new(item).get("at")?)
        .ok()?
        .map(Point::px)
}

/// An item's text, moved, if it has a place.
pub fn shifted(item: &str, by: Vec2) -> String {
    place_of(item).map_or_else(
        || item.to_owned(),
        |at| syntax::set(item, "at", Some(&pair(at + by))),
    )
}

/// Applies the splices that `change` gives for each of these items, which are relative to the item's list.
fn change_items(
    text: &str,
    items: &ItemSet,
    change: impl Fn(&Block, Item) -> Vec<Splice>,
) -> String {
    let level = Block::new(text);
    let mut splices = Vec::new();
    for list in List::ALL {
        let mut own_items = items.range(list.item(0)..=list.item(usize::MAX)).peekable();
        // Scanning a long list that has nothing to change would slow a drag.
        let (Some(_), Some(list_text)) = (own_items.peek(), level.get(list.field())) else {
            continue;
        };
        let block = Block::new(list_text);
        let offset = ron_text::offset_in(text, list_text);
        for item in own_items.filter(|item| block.is_list() && item.index < block.entries.len()) {
            for splice in change(&block, *item) {
                splices.push(Splice::new(
                    splice.range.start + offset..splice.range.end + offset,
                    splice.text,
                ));
            }
        }
    }
    spliced(text, splices)
}

/// Replaces the text of each of these items.
fn rewrite(text: &str, items: &ItemSet, new_text: impl Fn(&str, Item) -> String) -> String {
    change_items(text, items, |block, item| {
        vec![block.replacement(item.index, new_text(block.item(item.index), item))]
    })
}

impl Edit {
    pub fn apply(&self, text: &str) -> String {
        match self {
            Self::Field(change) => change.apply(text),
            Self::Prop { owner, key, change } => {
                let set_prop = |old: &str| syntax::set_key(old, "props", key, change.text());
                match owner {
                    Some(item) => rewrite(text, &ItemSet::from([*item]), |old, _| set_prop(old)),
                    None => set_prop(text),
                }
            }
            Self::Items(changes) => {
                rewrite(text, &changes.keys().copied().collect(), |old, item| {
                    changes[&item]
                        .iter()
                        .fold(old.to_owned(), |text, change| change.apply(&text))
                })
            }
            Self::Move(items, by) => rewrite(text, items, |old, _| shifted(old, *by)),
            Self::Remove(items) => {
                change_items(text, items, |block, item| block.removal(item.index))
            }
            Self::Add(list, items) => append(text, list.field(), items, "    ", newline_of(text)),
            Self::Paint {
                squares,
                tile,
                grid,
            } => paint(text, squares, tile.as_deref(), *grid).unwrap_or_else(|| text.to_owned()),
        }
    }
}

/// Adds to the list in a field of a struct that is indented by `indent`, making the list if need be.
pub fn append(text: &str, field: &str, items: &[String], indent: &str, newline: &str) -> String {
    let outer = Block::new(text);
    let empty = format!("[{newline}{indent}]");
    let list_text = outer
        .get(field)
        .filter(|list| *list != "[]")
        .unwrap_or(&empty);
    let list = Block::new(list_text);
    if items.is_empty() || !list.is_list() {
        return text.to_owned();
    }
    let longer = spliced(list_text, list.appending(items, newline));
    outer.with(field, Some(&longer), newline)
}

/// The characters that stand for tiles in a map's rows.
struct Legend(BTreeMap<String, String>);

impl Legend {
    fn of(map: &str) -> Self {
        let entries = Block::new(map)
            .get("legend")
            .and_then(|legend| ron_text::parse(legend).ok());
        Self(entries.unwrap_or_default())
    }

    fn first_unused(&self, mut glyphs: impl Iterator<Item = char>) -> char {
        glyphs
            .find(|glyph| !self.0.contains_key(&glyph.to_string()))
            .unwrap_or('.')
    }

    fn glyph_of(&self, tile: &str) -> Option<char> {
        let (glyph, _) = self.0.iter().find(|(_, id)| *id == tile)?;
        glyph.chars().next()
    }
}

/// Gives `None` if the level has no map that can be painted on.
fn paint(text: &str, squares: &[IVec2], tile: Option<&str>, grid: IVec2) -> Option<String> {
    let level = Block::new(text);
    let newline = newline_of(text);
    let mut map = level.get("tiles")?.to_owned();

    let legend = Legend::of(&map);
    let blank = legend.first_unused(". ".chars());
    let glyph = match tile {
        None => blank,
        Some(tile) => legend.glyph_of(tile).unwrap_or_else(|| {
            let candidates = "#=+%@&"
                .chars()
                .chain('A'..='Z')
                .chain('a'..='z')
                .chain('\u{100}'..);
            let glyph = legend.first_unused(candidates);
            map = syntax::set_key(&map, "legend", &glyph.to_string(), Some(&quoted(tile)));
            glyph
        }),
    };

    // A map may leave out its last rows.
    let rows_needed = squares
        .iter()
        .map(|square| square.y + 1)
        .max()
        .unwrap_or(0)
        .clamp(0, grid.y) as usize;
    let rows_missing = rows_needed.saturating_sub(Block::new(&map).child("rows").entries.len());
    let blank_row = quoted(&blank.to_string().repeat(grid.x as usize));
    map = append(
        &map,
        "rows",
        &vec![blank_row; rows_missing],
        "        ",
        newline,
    );

    let rows_text = Block::new(&map).get("rows")?;
    let rows = Block::new(rows_text);
    if !rows.is_list() || rows.entries.len() < rows_needed {
        return None;
    }
    let mut changed_rows = BTreeMap::<usize, Vec<char>>::new();
    for square in squares
        .iter()
        .filter(|square| square.cmpge(IVec2::ZERO).all() && square.cmplt(grid).all())
    {
        let column = square.x as usize;
        let row = changed_rows
            .entry(square.y as usize)
            .or_insert_with_key(|index| {
                ron_text::parse::<String>(rows.item(*index))
                    .unwrap_or_default()
                    .chars()
                    .collect()
            });
        row.resize(row.len().max(column + 1), blank);
        row[column] = glyph;
    }
    let splices = changed_rows
        .into_iter()
        .map(|(index, row)| rows.replacement(index, quoted(&String::from_iter(row))));
    let map = syntax::set(&map, "rows", Some(&spliced(rows_text, splices.collect())));
    Some(level.with("tiles", Some(&map), newline))
}

/// Gives a level's own ids their prefix, so that it means the same in another mod.
pub fn qualify(text: &str, names: &Names, owner: &str) -> String {
    let mut splices = Vec::new();
    let mut qualify = |literal: Option<&str>, kind: Kind| {
        let Some(literal) = literal else { return };
        // A picture may name a cell of its sheet, after a `#`.
        let stem = literal
            .trim_matches('"')
            .split('#')
            .next()
            .unwrap_or_default();
        if names.of(kind).contains(&format!("{owner}:{stem}")) {
            let inside_quote = ron_text::offset_in(text, literal) + 1;
            splices.push(Splice::insertion(inside_quote, format!("{owner}:")));
        }
    };
    let level = Block::new(text);
    qualify(level.get("mode"), Kind::Mode);
    qualify(level.get("goal"), Kind::Goal);
    qualify(level.get("music"), Kind::Sound);
    qualify(level.get("backdrop"), Kind::Sprite);
    qualify(level.get("script"), Kind::Script);
    qualify(level.get("extends"), Kind::Level);
    for spawn in level.child("spawns").items() {
        qualify(Block::new(spawn).get("bicho"), Kind::Bicho);
    }
    for field in level.child("tiles").child("legend").fields() {
        qualify(Some(field.value), Kind::Tile);
    }
    spliced(text, splices)
}
