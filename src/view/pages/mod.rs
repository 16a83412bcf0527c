//! The menus, one file for each.

mod host;
mod join;
mod levels;
mod main;
mod mods;
mod settings;
mod thumbnails;
mod title;

use egui::Ui;

use super::{AppContext, Launch, Library, game::Hosted, lang};
use crate::content::Mode;

pub enum Page {
    /// With the seconds that it has been up.
    Opening(f32),
    Main,
    Levels(levels::Levels),
    Host(host::HostForm),
    Join(join::Join),
    Mods(mods::Mods),
    Settings(settings::Rebinding),
    /// A campaign's title and its last words, and the seconds that they have been up.
    Ending(String, String, f32),
}

impl Page {
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Opening(_) => "opening",
            Self::Main => "main",
            Self::Levels(_) => "levels",
            Self::Host(_) => "host",
            Self::Join(_) => "join",
            Self::Mods(_) => "mods",
            Self::Settings(_) => "settings",
            Self::Ending(..) => "ending",
        }
    }
}

pub(super) fn show(
    page: &mut Page,
    ui: &mut Ui,
    kit: &mut AppContext,
    library: &Library,
    hosted: Option<&Hosted>,
) -> Option<Launch> {
    let mut launch = None;
    let back = match page {
        Page::Opening(seconds) => title::opening(ui, kit, seconds),
        Page::Ending(title, words, seconds) => title::ending(ui, kit, title, words, seconds),
        Page::Main => return main::show(ui, kit, library, hosted),
        Page::Levels(levels) => {
            super::theme::page(ui, &lang::t("Campaign"), |ui| launch = levels.show(ui, kit, library))
        }
        Page::Host(form) => super::theme::page(ui, &lang::t("Host"), |ui| launch = form.show(ui, kit, library)),
        Page::Join(join) => {
            super::theme::page(ui, &lang::t("Join"), |ui| launch = join.show(ui, kit, &library.content))
        }
        Page::Mods(mods) => super::theme::page(ui, &lang::t("Mods"), |ui| launch = mods.show(ui, kit, library)),
        Page::Settings(rebinding) => {
            rebinding.listen(ui, kit);
            super::theme::page(ui, &lang::t("Settings"), |ui| rebinding.show(ui, kit, library))
        }
    };
    launch.or(back.then_some(Launch::Page(Page::Main)))
}

/// The modes that can be hosted, by id and title, the stock game's first.
fn modes(library: &Library) -> Vec<(String, String)> {
    let (content, catalog) = (&library.content, &library.content.catalog);
    let mut ids: Vec<_> = content.names.ids::<Mode>().filter(|mode| !catalog.modes[*mode].hidden).collect();
    ids.sort_by_key(|mode| content.logic(*mode).owner.0);
    let title = |mode| Some(lang::phrase(&catalog.modes[mode].title, catalog)).filter(|title| !title.is_empty());
    ids.into_iter()
        .map(|mode| {
            (content.names.name(mode).to_owned(), title(mode).unwrap_or_else(|| content.names.name(mode).to_owned()))
        })
        .collect()
}

/// A field for the port.
fn port(ui: &mut Ui, port: &mut u16) {
    let mut text = if *port == 0 { String::new() } else { port.to_string() };
    if super::theme::field(ui, &mut text, &lang::t("Any free port"), false).changed() {
        *port = if text.is_empty() { 0 } else { text.parse().unwrap_or(*port) };
    }
}
