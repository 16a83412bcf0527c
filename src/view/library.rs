//! All the mods that the menus offer, with what is wrong with those that do not load.

use std::{
    collections::{BTreeMap, BTreeSet},
    iter::repeat,
    sync::Arc,
};

use crate::{
    content::{Content, Diagnostics},
    runtime::{ListedMod, ModRepository, Selection},
    script::Scripts,
};

pub struct Library {
    /// Every mod that is switched on and loads, together.
    pub content: Arc<Content>,
    /// Every mod by name, each with why it does not load.
    pub mods: BTreeMap<String, (ListedMod, Option<Diagnostics>)>,
}

impl Library {
    /// `extra` are mods that the command line names. `stock` stands in if nothing loads.
    pub fn load(shelf: &ModRepository, disabled: &BTreeSet<String>, extra: &[String], stock: Arc<Content>) -> Self {
        let load = |selection: &Selection| {
            let content = shelf.load(selection)?.content;
            Scripts::new(content.clone()).map(|_| content)
        };
        let mut mods: BTreeMap<_, _> =
            shelf.list().into_iter().map(|(name, shelved)| (name, (shelved, None))).collect();
        let shelved = mods.keys().filter(|name| !disabled.contains(*name)).cloned().collect();
        let wanted = Selection { shelved, mods: extra.to_vec(), ..Selection::default() };
        let content = load(&wanted).unwrap_or_else(|_| {
            // They are added one by one, so that a broken mod takes no other with it.
            let mut good = Selection::default();
            let mut content = load(&good).unwrap_or(stock);
            for (name, given) in wanted.shelved.iter().zip(repeat(false)).chain(extra.iter().zip(repeat(true))) {
                let mut tried = good.clone();
                if given { &mut tried.mods } else { &mut tried.shelved }.push(name.clone());
                match load(&tried) {
                    Ok(loaded) => (content, good) = (loaded, tried),
                    Err(problems) => {
                        mods.get_mut(name).into_iter().for_each(|(_, failure)| *failure = Some(problems.clone()))
                    }
                }
            }
            content
        });
        Self { content, mods }
    }

    /// The user's own mods that are switched on and load. They are part of every game that is started here.
    pub fn active(&self) -> Vec<String> {
        let own =
            self.mods.iter().filter(|(name, (shelved, _))| !shelved.bundled && self.content.mod_named(name).is_some());
        own.map(|(name, _)| name.clone()).collect()
    }
}
