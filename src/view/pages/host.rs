//! The Host screen: what to play, and who may come.

use std::collections::BTreeSet;

use egui::Ui;

use crate::{
    content::{Count, Mode},
    runtime::{HostOptions, ServerSpec},
    server::Config,
    view::{
        AppContext, Launch, Library,
        lang::{self, t},
        theme,
    },
};

#[derive(Default)]
pub struct HostForm {
    /// With none, the mode's usual number for someone alone, and otherwise none.
    bots: Option<u32>,
    seats: Option<u32>,
    password: String,
    forward: bool,
    levels: BTreeSet<String>,
    /// The mods that are not as they would be by default: the user's own on, the bundled ones off.
    switched: BTreeSet<String>,
}

/// A box that says whether a set holds a key.
fn member(ui: &mut Ui, set: &mut BTreeSet<String>, key: &str, default: bool, label: String) {
    if ui.checkbox(&mut (set.contains(key) != default), label).changed() && !set.remove(key) {
        set.insert(key.to_owned());
    }
}

impl HostForm {
    pub(super) fn show(&mut self, ui: &mut Ui, kit: &mut AppContext, library: &Library) -> Option<Launch> {
        let (content, settings, modes, active) =
            (&library.content, &mut kit.settings, super::modes(library), library.active());
        if !modes.iter().any(|(mode, _)| *mode == settings.mode) {
            settings.mode = crate::game::Plan::DEFAULT_MODE.into();
        }
        let (mode, mut listens) = (content.names.exact::<Mode>(&settings.mode)?, None);
        theme::columns(ui, |left, right| {
            let width = 110.0;
            listens = theme::first(theme::button(left, &t("Open the game to friends"))).clicked().then_some(true);
            listens = theme::button(left, &t("Play with bots only")).clicked().then_some(false).or(listens);
            left.add_space(6.0);
            if theme::row(left, &t("Mode"), width, |ui| theme::chooser(ui, &mut settings.mode, &modes)) {
                self.levels.clear();
            }
            theme::note(left, &lang::phrase(&content.catalog.modes[mode].about, &content.catalog));
            let counts = |counts: &[u32], usual: String| {
                [(None, usual)]
                    .into_iter()
                    .chain(counts.iter().map(|count| (Some(*count), count.to_string())))
                    .collect::<Vec<_>>()
            };
            theme::row(left, &t("Bots"), width, |ui| {
                theme::chooser(ui, &mut self.bots, &counts(&[0, 1, 2, 3, 5, 7, 11, 15, 31, 63], t("Only when alone")))
            });
            theme::row(left, &t("Seats"), width, |ui| {
                theme::chooser(
                    ui,
                    &mut self.seats,
                    &counts(&[128, 256, 2, 4, 8, 16, 32], Config::default().seats.0.to_string()),
                )
            });
            theme::row(left, &t("Port"), width, |ui| super::port(ui, &mut settings.port));
            theme::row(left, &t("Password"), width, |ui| theme::field(ui, &mut self.password, &t("None"), true));
            left.checkbox(&mut self.forward, t("Ask my router to forward the port (UPnP)"));
            theme::note(
                left,
                &t(
                    "This lets friends outside your home join. It is undone when the game ends. The lobby shows the addresses to copy.",
                ),
            );

            theme::section(right, &t("Levels"));
            theme::note(right, &t("With none ticked, the mode chooses."));
            for level in content.stages(mode) {
                member(
                    right,
                    &mut self.levels,
                    content.names.name(level),
                    false,
                    lang::phrase(&content.levels[level].title, &content.catalog),
                );
            }
            theme::section(right, &t("Mods"));
            theme::note(right, &t("The mode's own mod is always loaded. Guests download what they lack."));
            right.horizontal_wrapped(|ui| {
                for name in library.mods.keys().filter(|name| content.mod_named(name).is_some()) {
                    let title = library.mods[name]
                        .0
                        .manifest
                        .iter()
                        .map(|manifest| &manifest.title)
                        .find(|title| !title.is_empty());
                    let title = title.map_or_else(|| name.clone(), |title| lang::phrase(title, &content.catalog));
                    member(ui, &mut self.switched, name, active.contains(name), title);
                }
            });
        });
        let (listens, usual) = (listens?, Config::default());
        let config = Config {
            name: lang::tf("{1}'s game", &[&settings.name]),
            port: settings.port,
            password: self.password.clone(),
            seats: self.seats.map_or(usual.seats, Count),
            mode: Some(settings.mode.clone()),
            rotation: self.levels.iter().cloned().collect(),
            ..usual
        };
        let shelved = library
            .mods
            .keys()
            .filter(|name| active.contains(name) != self.switched.contains(*name))
            .cloned()
            .collect();
        let mut recipe = ServerSpec { config, shelved, alone: (!listens).then_some(1), ..ServerSpec::default() };
        recipe.overrides.bots = self.bots;
        recipe.overrides.max_players = self.seats;
        Some(Launch::Host(
            Box::new(HostOptions { spec: recipe, listens, lobby: listens, ..HostOptions::default() }),
            listens && self.forward,
        ))
    }
}
