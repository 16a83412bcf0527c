//! What a level's text means. A part that is wrong, or names an absent mod, is reported and left out.

use bicho::content::{
    Content, Level, Logic, Props, Spawn,
    ron_text::{self, Field},
};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::{
    edits::{Item, List},
    syntax::Block,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub text: String,
    pub item: Option<Item>,
}

#[derive(Default)]
pub struct Reading {
    pub level: Level,
    /// Its `props` and `params`.
    pub logic: Logic,
    /// For each of the level's spawns, starts and zones, its place in the text's list.
    pub places: [Vec<usize>; 3],
    pub problems: Vec<Problem>,
    /// Spawns by their text, so that an edit parses only what it changed.
    known: FxHashMap<String, Result<Spawn, String>>,
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    ron_text::parse(text).map_err(|fault| fault.text)
}

impl Reading {
    /// Reads a text as the mod `writer` means it. After a change of `content`, use a fresh reading.
    pub fn read(&mut self, text: &str, content: &Content, writer: &str) {
        content.names.scope(writer, || self.read_fields(text));
        let mut params = content.params_for(&self.level);
        params.extend(self.logic.params.clone());
        let props = content
            .check_props(&mut self.logic.props, &params, false, writer)
            .into_iter()
            .map(|(_, text)| (text, None));
        let place = |list: List, index: usize| (list, self.places[list as usize][index]);
        let faults = content.check_level(&mut self.level, writer).into_iter().map(|fault| {
            let list = List::ALL.into_iter().find(|list| list.field() == fault.field);
            (fault.text, list.zip(fault.item).map(|(list, index)| place(list, index)))
        });
        let found: Vec<Problem> = props.chain(faults).map(|(text, item)| Problem { text, item }).collect();
        self.problems.extend(found);
    }

    fn read_fields(&mut self, text: &str) {
        let block = Block::new(text);
        let all = block
            .entries
            .iter()
            .map(|entry| block.pair(entry))
            .map(|(name, value)| Field { name, value: &text[value] });
        let apart = ["format", "extends", "script", "props", "params", "spawns", "starts", "zones"];
        let mut fields: Vec<Field> = all.filter(|field| !apart.contains(&field.name)).collect();
        self.problems.clear();
        self.level = loop {
            match ron_text::build(&fields, &apart, |_, parse| parse()) {
                Ok(level) => break level,
                Err((Some(index), fault)) => self
                    .problems
                    .push(Problem { text: format!("{}: {}", fields.remove(index).name, fault.text), item: None }),
                Err((None, _)) => break Level::default(),
            }
        };
        let props = block.get("props").map_or(Ok(Props::default()), parse);
        self.logic.props = props.unwrap_or_else(|text| {
            self.problems.push(Problem { text, item: None });
            Props::default()
        });
        self.logic.params = block.get("params").and_then(|params| parse(params).ok()).unwrap_or_default();

        let mut known = std::mem::take(&mut self.known);
        self.level.spawns = self.items(&block, List::Spawns, |text| {
            known.get(text).cloned().unwrap_or_else(|| known.entry(text.to_owned()).or_insert(parse(text)).clone())
        });
        self.known = if known.len() < 1000 + 4 * self.level.spawns.len() { known } else { FxHashMap::default() };
        self.level.starts = self.items(&block, List::Starts, parse);
        self.level.zones = self.items(&block, List::Zones, parse);
    }

    fn items<T>(&mut self, level: &Block, list: List, mut read: impl FnMut(&str) -> Result<T, String>) -> Vec<T> {
        let (block, places, mut items) =
            (Block::new(level.get(list.field()).unwrap_or_default()), &mut self.places[list as usize], Vec::new());
        places.clear();
        for (index, text) in block.items().enumerate() {
            match read(text) {
                Ok(item) => {
                    items.push(item);
                    places.push(index);
                }
                Err(text) => self.problems.push(Problem { text, item: Some((list, index)) }),
            }
        }
        items
    }

    /// An item's place among those of the level, if it could be read.
    pub fn index(&self, (list, place): Item) -> Option<usize> {
        self.places[list as usize].binary_search(&place).ok()
    }
}
