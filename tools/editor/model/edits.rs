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
        ["spawns", "starts", "zones"][self as usize]
    }
}

/// A spawn, a start or a zone, by its place in the text's list.
pub type Item = (List, usize);
pub type Selection = BTreeSet<Item>;

/// Values are RON text, and `None` takes a field out.
#[derive(Clone, Debug)]
pub enum Edit {
    Field(&'static str, Option<String>),
    /// One of the level's props, or of a spawn's.
    Prop(Option<Item>, String, Option<String>),
    Items(BTreeMap<Item, Vec<(&'static str, Option<String>)>>),
    Move(Selection, Vec2),
    Add(List, Vec<String>),
    Remove(Selection),
    /// Puts a tile, or nothing, on squares of a map of this many columns and rows.
    Paint {
        squares: Vec<IVec2>,
        tile: Option<String>,
        grid: IVec2,
    },
}

/// A number with no more digits than it needs, to a 64th.
pub fn number(value: f32) -> String {
    ((f64::from(value) * 64.0).round() / 64.0 + 0.0).to_string()
}

pub fn pair(value: Vec2) -> String {
    format!("({}, {})", number(value.x), number(value.y))
}

/// The texts of some items.
pub fn texts<'a>(text: &'a str, selection: &Selection) -> Vec<(List, &'a str)> {
    let level = Block::new(text);
    let of = |list: List| {
        Block::new(level.get(list.field()).unwrap_or_default())
            .items()
            .enumerate()
            .filter(|(index, _)| selection.contains(&(list, *index)))
            .map(|(_, item)| (list, item))
            .collect::<Vec<_>>()
    };
    List::ALL.into_iter().flat_map(of).collect()
}

/// How many items a list has.
pub fn count(text: &str, list: List) -> usize {
    Block::new(Block::new(text).get(list.field()).unwrap_or_default()).entries.len()
}

pub fn place_of(item: &str) -> Option<Vec2> {
    ron_text::parse::<Option<Point>>(Block::new(item).get("at")?).ok()?.map(Point::px)
}

/// An item's text, moved, if it has a place.
pub fn shifted(item: &str, by: Vec2) -> String {
    place_of(item).map_or_else(|| item.to_owned(), |at| syntax::set(item, "at", Some(&pair(at + by))))
}

/// Applies the splices that `change` gives for each of these items.
fn change_items(
    text: &str,
    items: impl Iterator<Item = Item> + Clone,
    change: impl Fn(&Block, &str, Item) -> Vec<Splice>,
) -> String {
    let (level, mut splices) = (Block::new(text), Vec::new());
    for (list, value) in List::ALL
        .into_iter()
        .filter(|list| items.clone().any(|item| item.0 == *list))
        .filter_map(|list| Some((list, level.get(list.field())?)))
    {
        let (block, offset) = (Block::new(value), ron_text::offset_in(text, value));
        let own = items.clone().filter(|item| item.0 == list && block.is_list() && item.1 < block.entries.len());
        let changes = own.flat_map(|item| change(&block, &value[block.entries[item.1].clone()], item));
        splices.extend(changes.map(|(range, new)| (range.start + offset..range.end + offset, new)));
    }
    spliced(text, splices)
}

fn rewrite(text: &str, items: impl Iterator<Item = Item> + Clone, new: impl Fn(&str, Item) -> String) -> String {
    change_items(text, items, |block, old, item| vec![(block.entries[item.1].clone(), new(old, item))])
}

impl Edit {
    pub fn apply(&self, text: &str) -> String {
        match self {
            Self::Field(field, value) => syntax::set(text, field, value.as_deref()),
            Self::Prop(None, key, value) => syntax::set_key(text, "props", key, value.as_deref()),
            Self::Prop(Some(item), key, value) => {
                rewrite(text, [*item].into_iter(), |old, _| syntax::set_key(old, "props", key, value.as_deref()))
            }
            Self::Items(changes) => rewrite(text, changes.keys().copied(), |old, item| {
                changes[&item]
                    .iter()
                    .fold(old.to_owned(), |text, (field, value)| syntax::set(&text, field, value.as_deref()))
            }),
            Self::Move(selection, by) => rewrite(text, selection.iter().copied(), |old, _| shifted(old, *by)),
            Self::Remove(selection) => {
                change_items(text, selection.iter().copied(), |block, _, item| block.removal(item.1))
            }
            Self::Add(list, items) => append(text, list.field(), items, "    ", newline_of(text)),
            Self::Paint { squares, tile, grid } => paint(text, squares, tile.as_deref(), *grid),
        }
    }
}

/// Adds to the list in a field of a struct that is indented by `indent`, making the list if need be.
pub fn append(text: &str, field: &str, items: &[String], indent: &str, newline: &str) -> String {
    let (outer, empty) = (Block::new(text), format!("[{newline}{indent}]"));
    let list = outer.get(field).filter(|list| *list != "[]").unwrap_or(&empty);
    if items.is_empty() || !Block::new(list).is_list() {
        text.to_owned()
    } else {
        outer.with(field, Some(&spliced(list, Block::new(list).appending(items, newline))), newline)
    }
}

fn paint(text: &str, squares: &[IVec2], tile: Option<&str>, grid: IVec2) -> String {
    let (level, newline) = (Block::new(text), newline_of(text));
    let Some(mut map) = level.get("tiles").map(str::to_owned) else { return text.to_owned() };
    let legend: BTreeMap<String, String> =
        Block::new(&map).get("legend").and_then(|legend| ron_text::parse(legend).ok()).unwrap_or_default();
    let free = |glyph: &char| !legend.contains_key(&glyph.to_string());
    let empty = ['.', ' '].into_iter().find(free).unwrap_or('.');
    let known = legend.iter().find(|(_, id)| Some(id.as_str()) == tile).and_then(|(glyph, _)| glyph.chars().next());
    let glyph = tile
        .and_then(|_| known.or("#=+%@&".chars().chain('A'..='Z').chain('a'..='z').chain('\u{100}'..).find(free)))
        .unwrap_or(empty);
    if known.is_none() && tile.is_some() {
        map = syntax::set_key(&map, "legend", &glyph.to_string(), tile.map(quoted).as_deref());
    }
    let height = squares.iter().map(|square| square.y + 1).max().unwrap_or(0).clamp(0, grid.y) as usize;
    let missing = height.saturating_sub(Block::new(Block::new(&map).get("rows").unwrap_or_default()).entries.len());
    map = append(&map, "rows", &vec![quoted(&empty.to_string().repeat(grid.x as usize)); missing], "        ", newline);

    let Some(list) = Block::new(&map).get("rows").filter(|list| Block::new(list).is_list()) else {
        return text.to_owned();
    };
    let (block, mut rows) = (Block::new(list), BTreeMap::<usize, Vec<char>>::new());
    for square in squares
        .iter()
        .filter(|square| square.cmpge(IVec2::ZERO).all() && square.cmplt(grid).all())
        .map(|square| square.as_uvec2())
    {
        let old = || {
            ron_text::parse::<String>(&list[block.entries[square.y as usize].clone()])
                .unwrap_or_default()
                .chars()
                .collect()
        };
        let row = rows.entry(square.y as usize).or_insert_with(old);
        row.resize(row.len().max(square.x as usize + 1), empty);
        row[square.x as usize] = glyph;
    }
    let list = spliced(
        list,
        rows.into_iter().map(|(index, row)| (block.entries[index].clone(), quoted(&String::from_iter(row)))).collect(),
    );
    level.with("tiles", Some(&syntax::set(&map, "rows", Some(&list))), newline)
}

/// Gives a level's own ids their prefix, so that it means the same in another mod.
pub fn qualify(text: &str, names: &Names, owner: &str) -> String {
    let (level, mut ids) = (Block::new(text), Vec::new());
    let fields = [
        ("mode", Kind::Mode),
        ("goal", Kind::Goal),
        ("music", Kind::Sound),
        ("backdrop", Kind::Sprite),
        ("script", Kind::Script),
        ("extends", Kind::Level),
    ];
    ids.extend(fields.into_iter().filter_map(|(field, kind)| Some((level.get(field)?, kind))));
    ids.extend(
        Block::new(level.get("spawns").unwrap_or_default())
            .items()
            .filter_map(|spawn| Some((Block::new(spawn).get("bicho")?, Kind::Bicho))),
    );
    let legend = level.get("tiles").and_then(|map| Block::new(map).get("legend")).unwrap_or_default();
    let entries = Block::new(legend);
    ids.extend(entries.entries.iter().map(|entry| (&legend[entries.pair(entry).1], Kind::Tile)));
    let own = |(id, kind): &(&str, Kind)| {
        names.of(*kind).contains(&format!("{owner}:{}", id.trim_matches('"').split('#').next().unwrap_or_default()))
    };
    let starts = ids.into_iter().filter(own).map(|(id, _)| ron_text::offset_in(text, id) + 1);
    spliced(text, starts.map(|start| (start..start, format!("{owner}:"))).collect())
}
