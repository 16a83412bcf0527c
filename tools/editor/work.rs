//! The level that is open: its text, what that means, and what is selected.

use std::{path::PathBuf, sync::Arc};

use bicho::{
    content::{BASE, Content, Id, Named, Walls},
    world::{Slot, units},
};
use glam::{IVec2, Vec2};

use crate::model::{
    document::Document,
    edits::{self, Edit, Item, List, Selection},
    preview::Preview,
    reading::Reading,
    syntax::Block,
};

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
    pub reading: Reading,
    pub preview: Preview,
    pub selection: Selection,
    /// The tick that the timeline is at.
    pub tick: u32,
}

impl Work {
    pub fn new(document: Document, path: Option<PathBuf>, writer: String, content: Arc<Content>) -> Self {
        let (saved, reading, preview, selection) =
            (document.bytes(), Reading::default(), Preview::default(), Selection::new());
        let mut work =
            Self { document, path, writer, saved, dirty: false, content, reading, preview, selection, tick: 0 };
        work.refresh();
        work
    }

    pub fn set_content(&mut self, content: Arc<Content>) {
        (self.content, self.reading) = (content, Reading::default());
        self.refresh();
    }

    /// Must follow any change of the text.
    pub fn refresh(&mut self) {
        self.reading.read(self.document.text(), &self.content, &self.writer);
        self.preview = Preview::new(&self.reading.level, &self.content);
        self.dirty = self.document.bytes() != self.saved;
    }

    pub fn apply(&mut self, edit: &Edit) {
        let version = self.document.version;
        self.document.replace(edit.apply(self.document.text()));
        if self.document.version != version {
            self.refresh();
        }
    }

    /// Undoes a step, or with `forward` redoes one.
    pub fn travel(&mut self, forward: bool) {
        let counts = |work: &Self| List::ALL.map(|list| edits::count(work.document.text(), list));
        let before = counts(self);
        if if forward { self.document.redo() } else { self.document.undo() } {
            // Once items have come or gone, the same places would mean other things.
            if counts(self) != before {
                self.selection.clear();
            }
            self.refresh();
        }
    }

    /// Adds items, and selects them.
    pub fn add(&mut self, items: &[(List, String)]) {
        self.selection.clear();
        for list in List::ALL {
            let own: Vec<String> = items.iter().filter(|(own, _)| *own == list).map(|(_, text)| text.clone()).collect();
            let first = edits::count(self.document.text(), list);
            self.selection.extend((first..first + own.len()).map(|index| (list, index)));
            self.apply(&Edit::Add(list, own));
        }
    }

    pub fn delete(&mut self) {
        let selection = std::mem::take(&mut self.selection);
        self.apply(&Edit::Remove(selection));
    }

    pub fn select_all(&mut self) {
        self.selection = List::ALL
            .into_iter()
            .flat_map(|list| (0..edits::count(self.document.text(), list)).map(move |index| (list, index)))
            .collect();
    }

    /// The selection as a level of its own, for the clipboard.
    pub fn copy(&self) -> String {
        let texts = edits::texts(self.document.text(), &self.selection);
        let add = |text: String, list: List| {
            Edit::Add(list, texts.iter().filter(|(own, _)| *own == list).map(|(_, item)| (*item).to_owned()).collect())
                .apply(&text)
        };
        edits::qualify(&List::ALL.into_iter().fold("Level(\n)\n".to_owned(), add), &self.content.names, &self.writer)
    }

    /// Adds the items of such a level, with the first at `to`, or else a little aside. Any other text is ignored.
    pub fn paste(&mut self, text: &str, to: Option<Vec2>) {
        if bicho::content::ron_text::split(text, "Level").is_err() {
            return;
        }
        let level = Block::new(text);
        let of = |list: List| {
            Block::new(level.get(list.field()).unwrap_or_default()).items().map(|item| (list, item)).collect::<Vec<_>>()
        };
        let items: Vec<(List, &str)> = List::ALL.into_iter().flat_map(of).collect();
        let from = items.iter().find_map(|(_, item)| edits::place_of(item));
        let by = to.zip(from).map(|(to, from)| to - from).filter(|by| *by != Vec2::ZERO).unwrap_or(Vec2::splat(32.0));
        self.add(&items.into_iter().map(|(list, item)| (list, edits::shifted(item, by))).collect::<Vec<_>>());
    }

    /// The bichos and the starts that begin inside a wall.
    pub fn walled_in(&self) -> impl Iterator<Item = Item> {
        let (world, places) = (&self.preview.world, &self.reading.places[List::Starts as usize]);
        let buried = |pos: IVec2| world.stage.blocks(pos, IVec2::ONE);
        let bichos = self.preview.bichos.iter().filter(move |(slot, _)| {
            world.shown(*slot).walls != Walls::Pass && buried(self.preview.start_of(*slot).pos)
        });
        let starts = self.reading.level.starts.iter().zip(places);
        let starts = starts.filter(move |(start, _)| start.area.is_none() && buried(units::place(start.at.px())));
        bichos.map(|(_, spawn)| self.item_of(*spawn)).chain(starts.map(|(_, place)| (List::Starts, *place)))
    }

    /// The spawn that a bicho of the preview comes from.
    pub fn item_of(&self, spawn: usize) -> Item {
        (List::Spawns, self.reading.places[List::Spawns as usize][spawn])
    }

    /// The selected bichos that are no part of a group.
    pub fn chosen(&self) -> Vec<(Slot, Item)> {
        let single = self.preview.bichos.iter().filter(|(_, spawn)| self.reading.level.spawns[*spawn].count.0 == 1);
        single
            .map(|(slot, spawn)| (*slot, self.item_of(*spawn)))
            .filter(|(_, item)| self.selection.contains(item))
            .collect()
    }

    /// An id as this level would write it.
    pub fn spell<T: Named>(&self, id: Id<T>) -> String {
        let (names, full) = (&self.content.names, self.content.names.name(id));
        let short = full
            .split_once(':')
            .filter(|(owner, stem)| [BASE, &self.writer].contains(owner) && names.find(stem, &self.writer) == Some(id));
        short.map_or(full, |(_, stem)| stem).to_owned()
    }
}
