//! The Host screen: what to play, and who may come.

use std::collections::BTreeSet;

use egui::Ui;

use crate::{
    content::{Count, Id, Mode},
    game::Plan,
    runtime::{HostOptions, ServerSpec},
    server::Config,
    view::{
        AppContext, Launch, ModLibrary, Settings,
        lang::{self, t},
        theme,
    },
};

const LABEL_WIDTH: f32 = 110.0;
const BOT_COUNTS: [u32; 10] = [0, 1, 2, 3, 5, 7, 11, 15, 31, 63];
/// In the order in which they follow the default, which is 64.
const SEAT_COUNTS: [u32; 7] = [128, 256, 2, 4, 8, 16, 32];

#[derive(Default)]
pub struct HostForm {
    /// With none, the mode's usual number for someone alone, and otherwise none.
    bots: Option<u32>,
    seats: Option<u32>,
    password: String,
    forward_port: bool,
    levels: BTreeSet<String>,
    /// The mods that are not as they would be by default: the user's own on, the bundled ones off.
    toggled_mods: BTreeSet<String>,
}

/// Who the game is for.
#[derive(Clone, Copy, PartialEq)]
enum Audience {
    Friends,
    BotsOnly,
}

impl HostForm {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        library: &ModLibrary,
    ) -> Option<Launch> {
        let settings = &mut context.settings;
        if !super::mode_choices(library)
            .iter()
            .any(|(mode, _)| *mode == settings.mode)
        {
            settings.mode = Plan::DEFAULT_MODE.into();
        }
        let mode = library.content.names.exact::<Mode>(&settings.mode)?;
        let mut audience = None;
        theme::columns(ui, |left, right| {
            if theme::first(theme::button(left, &t("Open the game to friends"))).clicked() {
                audience = Some(Audience::Friends);
            }
            if theme::button(left, &t("Play with bots only")).clicked() {
                audience = Some(Audience::BotsOnly);
            }
            left.add_space(6.0);
            self.show_options(left, settings, library, mode);
            self.show_levels(right, library, mode);
            self.show_mods(right, library);
        });
        Some(self.launch(audience?, settings, library))
    }

    fn show_options(
        &mut self,
        ui: &mut Ui,
        settings: &mut Settings,
        library: &ModLibrary,
        mode: Id<Mode>,
    ) {
        let catalog = &library.content.catalog;
        let modes = super::mode_choices(library);
        if theme::row(ui, &t("Mode"), LABEL_WIDTH, |ui| {
            theme::chooser(ui, &mut settings.mode, &modes)
        }) {
            self.levels.clear();
        }
        theme::note(ui, &lang::phrase(&catalog.modes[mode].about, catalog));
        let bots = count_choices(t("Only when alone"), &BOT_COUNTS);
        theme::row(ui, &t("Bots"), LABEL_WIDTH, |ui| {
            theme::chooser(ui, &mut self.bots, &bots)
        });
        let seats = count_choices(Config::default().seats.0.to_string(), &SEAT_COUNTS);
        theme::row(ui, &t("Seats"), LABEL_WIDTH, |ui| {
            theme::chooser(ui, &mut self.seats, &seats)
        });
        theme::row(ui, &t("Port"), LABEL_WIDTH, |ui| {
            super::port_field(ui, &mut settings.port)
        });
        theme::row(ui, &t("Password"), LABEL_WIDTH, |ui| {
            theme::field(ui, &mut self.password, &t("None"), true)
        });
        ui.checkbox(
            &mut self.forward_port,
            t("Ask my router to forward the port (UPnP)"),
        );
        let explanation = t(
            "This lets friends outside your home join. It is undone when the game ends. The lobby shows the addresses to copy.",
        );
        theme::note(ui, &explanation);
    }

    fn show_levels(&mut self, ui: &mut Ui, library: &ModLibrary, mode: Id<Mode>) {
        let content = &library.content;
        theme::section(ui, &t("Levels"));
        theme::note(ui, &t("With none ticked, the mode chooses."));
        for level in content.stages(mode) {
            let id = content.names.name(level);
            let mut is_chosen = self.levels.contains(id);
            if ui
                .checkbox(
                    &mut is_chosen,
                    lang::phrase(&content.levels[level].title, &content.catalog),
                )
                .changed()
            {
                super::toggle(&mut self.levels, id);
            }
        }
    }

    fn show_mods(&mut self, ui: &mut Ui, library: &ModLibrary) {
        theme::section(ui, &t("Mods"));
        theme::note(
            ui,
            &t("The mode's own mod is always loaded. Guests download what they lack."),
        );
        let chosen = self.chosen_mods(library);
        ui.horizontal_wrapped(|ui| {
            for name in library
                .mods
                .keys()
                .filter(|name| library.content.mod_named(name).is_some())
            {
                if ui
                    .checkbox(&mut chosen.contains(name), library.title(name))
                    .changed()
                {
                    super::toggle(&mut self.toggled_mods, name);
                }
            }
        });
    }

    fn chosen_mods(&self, library: &ModLibrary) -> Vec<String> {
        let defaults = library.active();
        let is_chosen =
            |name: &&String| defaults.contains(name) != self.toggled_mods.contains(*name);
        library.mods.keys().filter(is_chosen).cloned().collect()
    }

    fn launch(&self, audience: Audience, settings: &Settings, library: &ModLibrary) -> Launch {
        let is_open = audience == Audience::Friends;
        let defaults = Config::default();
        let config = Config {
            name: lang::tf("{1}'s game", &[&settings.name]),
            port: settings.port,
            password: self.password.clone(),
            seats: self.seats.map_or(defaults.seats, Count),
            mode: Some(settings.mode.clone()),
            rotation: self.levels.iter().cloned().collect(),
            skill: settings.skill,
            ..defaults
        };
        let mut spec = ServerSpec {
            config,
            listed_mods: self.chosen_mods(library),
            ..ServerSpec::default()
        };
        spec.alone = if is_open { None } else { Some(1) };
        spec.overrides.bots = self.bots;
        spec.overrides.max_players = self.seats;
        let options = HostOptions {
            spec,
            listens: is_open,
            lobby: is_open,
            ..HostOptions::default()
        };
        Launch::Host {
            options: Box::new(options),
            forward_port: is_open && self.forward_port,
        }
    }
}

/// The choices of a number that may be left at its default.
fn count_choices(default_label: String, counts: &[u32]) -> Vec<(Option<u32>, String)> {
    let mut choices = vec![(None, default_label)];
    choices.extend(counts.iter().map(|count| (Some(*count), count.to_string())));
    choices
}
