//! The level that is open: its text, what that means, and what is selected.

use std::{path::PathBuf, sync::Arc};

use bicho::{
    content::{BASE, Content, Id, Named, Walls, ron_text},
    world::units,
};
use glam::{IVec2, Vec2};

use crate::model::{
    document::Document,
    edits::{self, Edit, Item, ItemSet, List},
    parsed::ParsedLevel,
    preview::{Preview, SelectedBicho},
};

/// How far aside a copy lands, in px, if it is not pasted at the pointer.
const PASTE_OFFSET: Vec2 = Vec2::splat(32.0);

pub struct Work {
    pub document: Document,
    /// Where it is saved. A new level has no place yet, and neither has a copy of one that comes with the game.
    pub path: Option<PathBuf>,
    /// The mod whose ids need no prefix.
    pub writer: String,
    /// The file as it was last read or written.
    pub saved: Vec<u8>,
    pub dirty: bool,
    pub content: Arc<Content>,
    pub parsed: ParsedLevel,
    pub preview: Preview,
    pub selection: ItemSet,
    /// The tick that the timeline is at.
    pub tick: u32,
}

impl Work {
    pub fn new(
        document: Document,
        path: Option<PathBuf>,
        writer: String,
        content: Arc<Content>,
    ) -> Self {
        let mut work = Self {
            saved: document.bytes(),
            document,
            path,
            writer,
            dirty: false,
            content,
            parsed: ParsedLevel::default(),
            preview: Preview::default(),
            selection: ItemSet::new(),
            tick: 0,
        };
        work.refresh();
        work
    }

    pub fn set_content(&mut self, content: Arc<Content>) {
        self.content = content;
        self.parsed = ParsedLevel::default();
        self.refresh();
    }

    /// Must follow any change of the text.
    pub fn refresh(&mut self) {
        self.parsed
            .read(self.document.text(), &self.content, &self.writer);
        self.preview = Preview::new(&self.parsed.level, &self.content);
        self.dirty = self.document.bytes() != self.saved;
    }

    pub fn apply(&mut self, edit: &Edit) {
        let version = self.document.version;
        self.document.replace(edit.apply(self.document.text()));
        if self.document.version != version {
            self.refresh();
        }
    }

    pub fn undo(&mut self) {
        self.step_history(Document::undo);
    }

    pub fn redo(&mut self) {
        self.step_history(Document::redo);
    }

    fn step_history(&mut self, step: fn(&mut Document) -> bool) {
        let counts_before = List::ALL.map(|list| self.count(list));
        if !step(&mut self.document) {
            return;
        }
        // Once items have come or gone, the same indices would mean other things.
        if List::ALL.map(|list| self.count(list)) != counts_before {
            self.selection.clear();
        }
        self.refresh();
    }

    /// How many items a list has in the text, readable or not.
    fn count(&self, list: List) -> usize {
        edits::item_texts(self.document.text(), list).len()
    }

    /// Adds an item, and selects it alone.
    pub fn add(&mut self, list: List, text: String) {
        self.selection.clear();
        self.append_and_select(list, vec![text]);
    }

    fn append_and_select(&mut self, list: List, texts: Vec<String>) {
        let first = self.count(list);
        self.selection
            .extend((first..first + texts.len()).map(|index| list.item(index)));
        self.apply(&Edit::Add(list, texts));
    }

    pub fn delete(&mut self) {
        let selection = std::mem::take(&mut self.selection);
        self.apply(&Edit::Remove(selection));
    }

    pub fn select_all(&mut self) {
        for list in List::ALL {
            self.selection
                .extend((0..self.count(list)).map(|index| list.item(index)));
        }
    }

    pub fn select_all_if_none(&mut self) {
        if self.selection.is_empty() {
            self.select_all();
        }
    }

    /// The selection as a level of its own.
    fn selection_as_level(&self) -> String {
        let mut level = "Level(\n)\n".to_owned();
        for list in List::ALL {
            let texts = edits::item_texts(self.document.text(), list)
                .into_iter()
                .enumerate();
            let selected = texts.filter(|(index, _)| self.selection.contains(&list.item(*index)));
            level =
                Edit::Add(list, selected.map(|(_, text)| text.to_owned()).collect()).apply(&level);
        }
        level
    }

    /// The selection for the clipboard, with ids that mean the same in any mod.
    pub fn copy(&self) -> String {
        edits::qualify(
            &self.selection_as_level(),
            &self.content.names,
            &self.writer,
        )
    }

    pub fn duplicate(&mut self) {
        self.paste(&self.selection_as_level(), None);
    }

    /// Adds the items of a level's text, with the first at `to`, or else a little aside. Any other text is ignored.
    pub fn paste(&mut self, text: &str, to: Option<Vec2>) {
        if ron_text::split(text, "Level").is_err() {
            return;
        }
        let lists = List::ALL.map(|list| edits::item_texts(text, list));
        let from = lists
            .iter()
            .flatten()
            .find_map(|item| edits::place_of(item));
        let offset = match (from, to) {
            (Some(from), Some(to)) if from != to => to - from,
            _ => PASTE_OFFSET,
        };
        self.selection.clear();
        for (list, items) in List::ALL.into_iter().zip(lists) {
            self.append_and_select(
                list,
                items
                    .into_iter()
                    .map(|item| edits::shifted(item, offset))
                    .collect(),
            );
        }
    }

    /// The bichos and the starts that begin inside a wall.
    pub fn walled_in(&self) -> impl Iterator<Item = Item> {
        let world = &self.preview.world;
        let is_buried = |pos: IVec2| world.stage.blocks(pos, IVec2::ONE);
        let bichos = self
            .preview
            .bichos
            .iter()
            .filter(move |bicho| {
                world.shown(bicho.slot).walls != Walls::Pass
                    && is_buried(self.preview.start_of(bicho.slot).pos)
            })
            .map(|bicho| self.parsed.item(List::Spawns, bicho.spawn));
        let starts = self
            .parsed
            .level
            .starts
            .iter()
            .enumerate()
            .filter(move |(_, start)| {
                start.area.is_none() && is_buried(units::place(start.at.px()))
            })
            .map(|(index, _)| self.parsed.item(List::Starts, index));
        bichos.chain(starts)
    }

    /// The selected bichos that are no part of a group.
    pub fn selected_bichos(&self) -> Vec<SelectedBicho> {
        self.preview
            .bichos
            .iter()
            .filter(|bicho| self.parsed.level.spawns[bicho.spawn].count.0 == 1)
            .map(|bicho| SelectedBicho {
                slot: bicho.slot,
                item: self.parsed.item(List::Spawns, bicho.spawn),
            })
            .filter(|bicho| self.selection.contains(&bicho.item))
            .collect()
    }

    /// All that is loaded of a kind, the stock game's first.
    pub fn ids<T: Named>(&self) -> Vec<Id<T>> {
        let mut ids: Vec<Id<T>> = self.content.names.ids().collect();
        ids.sort_by_key(|id| self.content.logic(*id).owner.0);
        ids
    }

    /// An id as this level would write it: with no prefix, if it means the same without.
    pub fn spell<T: Named>(&self, id: Id<T>) -> String {
        let names = &self.content.names;
        let full = names.name(id);
        match full.split_once(':') {
            Some((owner, stem))
                if [BASE, &self.writer].contains(&owner)
                    && names.find(stem, &self.writer) == Some(id) =>
            {
                stem.to_owned()
            }
            _ => full.to_owned(),
        }
    }
}
