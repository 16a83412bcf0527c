//! The menus, one file for each.

mod host;
mod join;
mod levels;
mod main;
mod mods;
mod replays;
mod seats;
mod settings;
mod shelf;
mod thumbnails;
mod title;

use std::collections::BTreeSet;

use egui::Ui;
pub(super) use replays::ReplaysPage;
pub(super) use settings::SettingsPage;

use super::{
    AppContext, Launch, ModLibrary,
    game::{CampaignEnding, Hosted},
    lang::{self, t},
    theme,
};

pub enum Page {
    Opening {
        seconds_shown: f32,
    },
    Main,
    Levels(levels::LevelPicker),
    Shelf(shelf::Shelf),
    Host(host::HostForm),
    Join(join::JoinPage),
    Mods(mods::ModsPage),
    Replays(ReplaysPage),
    Settings(settings::SettingsPage),
    Ending {
        ending: CampaignEnding,
        seconds_shown: f32,
    },
}
impl Page {
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Opening { .. } => "opening",
            Self::Main => "main",
            Self::Levels(_) => "levels",
            Self::Shelf(_) => "shelf",
            Self::Host(_) => "host",
            Self::Join(_) => "join",
            Self::Mods(_) => "mods",
            Self::Replays(_) => "replays",
            Self::Settings(_) => "settings",
            Self::Ending { .. } => "ending",
        }
    }
}

pub(super) fn show(
    page: &mut Page,
    ui: &mut Ui,
    context: &mut AppContext,
    library: &ModLibrary,
    hosted: Option<&Hosted>,
) -> Option<Launch> {
    let mut launch = None;
    let goes_back = match page {
        Page::Opening { seconds_shown } => title::opening(ui, context, seconds_shown),
        Page::Ending {
            ending,
            seconds_shown,
        } => title::ending(ui, context, ending, seconds_shown),
        Page::Main => return main::show(ui, context, library, hosted),
        Page::Levels(levels) => theme::page(ui, &t("Levels"), |ui| {
            launch = levels.show(ui, context, library)
        }),
        Page::Shelf(shelf) => theme::page(ui, &t("All games"), |ui| {
            launch = shelf.show(ui, context, library)
        }),
        Page::Host(form) => theme::page(ui, &t("Host"), |ui| {
            launch = form.show(ui, context, library)
        }),
        Page::Join(join) => theme::page(ui, &t("Join"), |ui| {
            launch = join.show(ui, context, &library.content)
        }),
        Page::Mods(mods) => theme::page(ui, &t("Mods"), |ui| {
            launch = mods.show(ui, context, library)
        }),
        Page::Replays(replays) => theme::page(ui, &t("Replays"), |ui| {
            launch = replays.show(ui, context, library)
        }),
        Page::Settings(settings) => settings.show_page(ui, context),
    };
    if goes_back && launch.is_none() {
        return Some(Launch::Page(Page::Main));
    }
    launch
}

/// The modes that can be hosted, by id and title, the stock game's first.
fn mode_choices(library: &ModLibrary) -> Vec<(String, String)> {
    let catalog = &library.content.catalog;
    let modes = catalog.games.iter().filter(|game| game.mode.is_some());
    modes
        .map(|game| {
            (
                game.id.clone(),
                lang::title_or(&game.title, &game.id, catalog),
            )
        })
        .collect()
}
/// A field for the port. Empty means 0, which is any free port.
fn port_field(ui: &mut Ui, port: &mut u16) {
    let mut text = if *port == 0 {
        String::new()
    } else {
        port.to_string()
    };
    if theme::field(ui, &mut text, &t("Any free port"), false).changed() {
        *port = if text.is_empty() {
            0
        } else {
            text.parse().unwrap_or(*port)
        };
    }
}

/// Takes a name out of a set that has it, and otherwise puts it in.
fn toggle(set: &mut BTreeSet<String>, name: &str) {
    if !set.remove(name) {
        set.insert(name.to_owned());
    }
}
