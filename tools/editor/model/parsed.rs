//! What a level's text means. A part that is wrong, or names an absent mod, is reported and left out.

use bicho::content::{
    Content, Level, Logic, Props, Spawn, Undeclared,
    ron_text::{self, BuildFault, Field},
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
pub struct ParsedLevel {
    pub level: Level,
    /// Its `props` and `params`.
    pub logic: Logic,
    /// For each [`List`], the index in the text of each item that could be read.
    text_indices: [Vec<usize>; 3],
    pub problems: Vec<Problem>,
    /// Spawns by their text, so that an edit parses only what it changed.
    spawn_cache: FxHashMap<String, Result<Spawn, String>>,
}

/// The fields that are not part of [`Level`], or that are read item by item.
const READ_APART: [&str; 8] = [
    "format", "extends", "script", "props", "params", "spawns", "starts", "zones",
];

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    ron_text::parse(text).map_err(|fault| fault.text)
}

impl ParsedLevel {
    /// Reads a text as the mod `writer` means it. After a change of `content`, start from a fresh value.
    pub fn read(&mut self, text: &str, content: &Content, writer: &str) {
        self.problems.clear();
        let block = Block::new(text);
        content.names.scope(writer, || {
            self.read_fields(&block);
            self.read_props(&block);
            self.read_spawns(&block);
            self.level.starts = self.read_list(&block, List::Starts, parse);
            self.level.zones = self.read_list(&block, List::Zones, parse);
        });

        let mut params = content.params_for(&self.level);
        params.extend(self.logic.params.clone());
        for fault in
            content.check_props(&mut self.logic.props, &params, Undeclared::Refused, writer)
        {
            self.problems.push(Problem {
                text: fault.text,
                item: None,
            });
        }
        for fault in content.check_level(&mut self.level, writer) {
            let list = List::ALL
                .into_iter()
                .find(|list| list.field() == fault.field);
            let item = list
                .zip(fault.item)
                .map(|(list, index)| self.item(list, index));
            self.problems.push(Problem {
                text: fault.text,
                item,
            });
        }
    }

    /// Leaves out one wrong field after another, until the rest make a level.
    fn read_fields(&mut self, block: &Block) {
        let mut fields: Vec<Field> = block
            .fields()
            .filter(|field| !READ_APART.contains(&field.name))
            .collect();
        self.level = loop {
            match ron_text::build(&fields, &READ_APART, |_, parse| parse()) {
                Ok(level) => break level,
                Err(BuildFault {
                    field: Some(index),
                    fault,
                }) => {
                    let field = fields.remove(index);
                    self.problems.push(Problem {
                        text: format!("{}: {}", field.name, fault.text),
                        item: None,
                    });
                }
                Err(BuildFault { field: None, .. }) => break Level::default(),
            }
        };
    }

    fn read_props(&mut self, block: &Block) {
        self.logic.props = Props::default();
        match block.get("props").map(parse) {
            Some(Ok(props)) => self.logic.props = props,
            Some(Err(text)) => self.problems.push(Problem { text, item: None }),
            None => {}
        }
        self.logic.params = block
            .get("params")
            .and_then(|params| parse(params).ok())
            .unwrap_or_default();
    }

    fn read_spawns(&mut self, block: &Block) {
        let mut cache = std::mem::take(&mut self.spawn_cache);
        self.level.spawns = self.read_list(block, List::Spawns, |text| match cache.get(text) {
            Some(known) => known.clone(),
            None => cache.entry(text.to_owned()).or_insert(parse(text)).clone(),
        });
        // Each step of a drag leaves a stale entry, so a cache that is mostly those is dropped.
        if cache.len() < 1000 + 4 * self.level.spawns.len() {
            self.spawn_cache = cache;
        }
    }

    fn read_list<T>(
        &mut self,
        level: &Block,
        list: List,
        mut read: impl FnMut(&str) -> Result<T, String>,
    ) -> Vec<T> {
        let text_indices = &mut self.text_indices[list as usize];
        text_indices.clear();
        let mut items = Vec::new();
        for (index, text) in level.child(list.field()).items().enumerate() {
            match read(text) {
                Ok(item) => {
                    items.push(item);
                    text_indices.push(index);
                }
                Err(text) => self.problems.push(Problem {
                    text,
                    item: Some(list.item(index)),
                }),
            }
        }
        items
    }

    /// The item in the text that an entry of one of `level`'s lists was read from.
    pub fn item(&self, list: List, index: usize) -> Item {
        list.item(self.text_indices[list as usize][index])
    }

    /// An item's index in `level`'s list, if it could be read.
    pub fn index(&self, item: Item) -> Option<usize> {
        self.text_indices[item.list as usize]
            .binary_search(&item.index)
            .ok()
    }
}
