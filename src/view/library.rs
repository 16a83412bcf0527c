//! All the mods that the menus offer, with what is wrong with those that do not load.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use crate::{
    content::{Content, Diagnostics},
    runtime::{ListedMod, ModRepository, Selection},
    script::Scripts,
};

pub struct ModLibrary {
    /// Every mod that is switched on and loads, together.
    pub content: Arc<Content>,
    /// Every installed or bundled mod, by name.
    pub mods: BTreeMap<String, ListedMod>,
    /// Why a mod that is switched on does not load, by its name.
    pub problems: BTreeMap<String, Diagnostics>,
}

impl ModLibrary {
    pub fn stock_only(stock: Arc<Content>) -> Self {
        Self {
            content: stock,
            mods: BTreeMap::new(),
            problems: BTreeMap::new(),
        }
    }

    /// `extra` are mods that the command line names. `stock` stands in if nothing loads.
    pub fn load(
        repository: &ModRepository,
        disabled: &BTreeSet<String>,
        extra: &[String],
        stock: Arc<Content>,
    ) -> Self {
        let mut library = Self {
            mods: repository.list(),
            ..Self::stock_only(stock)
        };
        let everything = Selection {
            listed_mods: library
                .mods
                .keys()
                .filter(|name| !disabled.contains(*name))
                .cloned()
                .collect(),
            mods: extra.to_vec(),
            ..Selection::default()
        };
        if library.try_load(repository, &everything).is_ok() {
            return library;
        }

        // The mods are added one by one, so that a broken mod takes no other with it.
        let mut working = Selection::default();
        _ = library.try_load(repository, &working);
        for name in everything.listed_mods {
            working.listed_mods.push(name.clone());
            if let Err(problems) = library.try_load(repository, &working) {
                working.listed_mods.pop();
                library.problems.insert(name, problems);
            }
        }
        for name in everything.mods {
            working.mods.push(name.clone());
            if let Err(problems) = library.try_load(repository, &working) {
                working.mods.pop();
                library.problems.insert(name, problems);
            }
        }
        library
    }

    /// Replaces the content, if the selection's files and scripts all load.
    fn try_load(
        &mut self,
        repository: &ModRepository,
        selection: &Selection,
    ) -> Result<(), Diagnostics> {
        let content = repository.load(selection)?.content;
        Scripts::new(content.clone())?;
        self.content = content;
        Ok(())
    }

    /// The user's own mods that are switched on and load. They are part of every game that is started here.
    pub fn active(&self) -> Vec<String> {
        let is_active =
            |name: &&String| !self.is_bundled(name) && self.content.mod_named(name).is_some();
        self.mods.keys().filter(is_active).cloned().collect()
    }

    /// The mods that load and have a game on the shelf.
    pub fn with_games(&self) -> Vec<String> {
        let games = &self.content.catalog.games;
        let has_game = |name: &&String| {
            games
                .iter()
                .any(|game| game.id.split(':').next() == Some(name))
        };
        self.mods.keys().filter(has_game).cloned().collect()
    }

    /// Whether a mod comes with the game.
    pub fn is_bundled(&self, name: &str) -> bool {
        self.mods.get(name).is_some_and(|listed| listed.bundled)
    }

    /// What players call a mod: its title, or else its name.
    pub fn title(&self, name: &str) -> String {
        let listed = self
            .mods
            .get(name)
            .and_then(|listed| listed.manifest.as_ref().ok());
        let loaded = self
            .content
            .mods
            .iter()
            .map(|loaded| &loaded.manifest)
            .find(|manifest| manifest.name == name);
        let title = listed.or(loaded).map_or("", |manifest| &manifest.title);
        super::lang::title_or(title, name, &self.content.catalog)
    }
}
