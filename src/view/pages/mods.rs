//! The Mods screen: switches mods on and off, and shows their errors.

use egui::{RichText, Ui};

use super::Page;
use crate::{
    runtime::Watcher,
    view::{
        AppContext, Launch, Library,
        lang::{self, t, tf},
        theme::{self, GOLD, RED},
    },
};

#[derive(Default)]
pub struct Mods {
    /// Notices when a mod is mended, added or removed.
    watcher: Option<Watcher>,
}

impl Mods {
    pub(super) fn show(&mut self, ui: &mut Ui, kit: &mut AppContext, library: &Library) -> Option<Launch> {
        if self.watcher.is_none() {
            self.watcher = Some(Watcher::new());
            self.watcher.iter_mut().for_each(|watcher| watcher.watch(kit.shelf.folders(&Default::default())));
        }
        theme::in_order(ui);
        let mut stale = self.watcher.as_mut().is_some_and(|watcher| watcher.wait(std::time::Duration::ZERO));
        theme::note(
            ui,
            &tf(
                "Your mods are in {1}. “bicho install FILE.zip” adds one, and “bicho new NAME” makes one.",
                &[&kit.shelf.home.mods().display().to_string()],
            ),
        );
        let mut mods: Vec<_> = library.mods.iter().collect();
        mods.sort_by_key(|(_, (shelved, _))| shelved.bundled);
        for (index, (name, (shelved, problems))) in mods.into_iter().enumerate() {
            let (manifest, disabled, catalog) =
                (shelved.manifest.as_ref().ok(), &mut kit.settings.disabled_mods, &library.content.catalog);
            let title = manifest
                .map(|manifest| lang::phrase(&manifest.title, catalog))
                .filter(|title| !title.is_empty())
                .unwrap_or_else(|| name.clone());
            let version = manifest.map(|manifest| manifest.version.to_string()).unwrap_or_default();
            let label = format!(
                "{title}   {version}   {}",
                if shelved.bundled { t("(comes with the game)") } else { String::new() }
            );
            let switch = ui.checkbox(&mut !disabled.contains(name), RichText::new(label).size(20.0));
            if switch.changed() {
                stale = disabled.remove(name) || disabled.insert(name.clone());
            }
            (index == 0).then(|| theme::first(switch));
            ui.indent(name, |ui| {
                manifest.iter().for_each(|manifest| theme::note(ui, &lang::phrase(&manifest.about, catalog)));
                problems
                    .iter()
                    .flat_map(|problems| &problems.0)
                    .take(5)
                    .for_each(|problem| _ = ui.label(RichText::new(problem.to_string()).monospace().color(RED)));
            });
        }
        library
            .content
            .warnings
            .iter()
            .for_each(|warning| _ = ui.label(RichText::new(warning.to_string()).monospace().color(GOLD)));
        stale.then(|| Launch::Page(Page::Mods(Self::default())))
    }
}
