//! The Mods screen: switches mods on and off, and shows their errors.

use egui::{RichText, Ui};

use super::Page;
use crate::{
    runtime::{ListedMod, Selection, Watcher},
    view::{
        AppContext, Launch, ModLibrary,
        lang::{self, t, tf},
        theme::{self, GOLD, RED},
    },
};

const MAX_PROBLEMS_SHOWN: usize = 5;

#[derive(Default)]
pub struct ModsPage {
    /// Notices when a mod is mended, added or removed.
    watcher: Option<Watcher>,
}

impl ModsPage {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        library: &ModLibrary,
    ) -> Option<Launch> {
        let watcher = self.watcher.get_or_insert_with(|| {
            let mut watcher = Watcher::new();
            watcher.watch(context.repository.folders(&Selection::default()));
            watcher
        });
        let mut needs_reload = watcher.wait(std::time::Duration::ZERO);
        theme::in_order(ui);
        let folder = context.repository.home.mods().display().to_string();
        theme::note(
            ui,
            &tf(
                "Your mods are in {1}. “bicho install FILE.zip” adds one, and “bicho new NAME” makes one.",
                &[&folder],
            ),
        );

        let mut mods: Vec<_> = library.mods.iter().collect();
        mods.sort_by_key(|(_, listed)| listed.bundled);
        let disabled = &mut context.settings.disabled_mods;
        for (index, (name, listed)) in mods.into_iter().enumerate() {
            let switch = show_mod(ui, library, name, listed, !disabled.contains(name));
            if switch.changed() {
                super::toggle(disabled, name);
                needs_reload = true;
            }
            if index == 0 {
                theme::first(switch);
            }
        }
        for warning in &library.content.warnings {
            ui.label(RichText::new(warning.to_string()).monospace().color(GOLD));
        }
        // Opening the page loads the library afresh.
        needs_reload.then(|| Launch::Page(Page::Mods(Self::default())))
    }
}

/// Returns the mod's switch.
fn show_mod(
    ui: &mut Ui,
    library: &ModLibrary,
    name: &str,
    listed: &ListedMod,
    mut is_on: bool,
) -> egui::Response {
    let manifest = listed.manifest.as_ref().ok();
    let version = manifest
        .map(|manifest| manifest.version.to_string())
        .unwrap_or_default();
    let origin = if listed.bundled {
        t("(comes with the game)")
    } else {
        String::new()
    };
    let label = format!("{}   {version}   {origin}", library.title(name));
    let switch = ui.checkbox(&mut is_on, RichText::new(label).size(20.0));
    ui.indent(name, |ui| {
        if let Some(manifest) = manifest {
            theme::note(ui, &lang::phrase(&manifest.about, &library.content.catalog));
        }
        if let Some(problems) = library.problems.get(name) {
            for problem in problems.0.iter().take(MAX_PROBLEMS_SHOWN) {
                ui.label(RichText::new(problem.to_string()).monospace().color(RED));
            }
        }
    });
    switch
}
