//! The Join screen: an address, the games on this network, favourites and recent servers.

use egui::{Align2, FontId, Response, Sense, Ui, vec2};

use crate::{
    content::Content,
    net::{DEFAULT_PORT, message::ServerInfo},
    runtime::{
        invite::Invite,
        lan::{Browser, Sighting},
    },
    view::{
        AppContext, Launch, Settings, Wishes,
        lang::{self, t, tf},
        theme::{self, FAINT, TEXT},
    },
};

pub struct JoinPage {
    browser: Browser,
    /// An address or an invite. Only an address is remembered.
    typed: String,
}

/// A server in one of the lists.
struct Listing {
    address: String,
    /// Its last answer, if it has given one.
    sighting: Option<Sighting>,
}

/// The words on a server's row.
struct RowText {
    name: String,
    about: String,
    figures: String,
}

/// The settings' address, with their port unless it has its own.
fn typed_address(settings: &Settings) -> Option<String> {
    let address = settings.address.trim();
    let port = settings.port;
    if address.is_empty() {
        return None;
    }
    if port == DEFAULT_PORT || port == 0 {
        return Some(address.to_owned());
    }
    Some(
        match address.trim_matches(['[', ']']).parse::<std::net::IpAddr>() {
            Ok(ip) => std::net::SocketAddr::new(ip, port).to_string(),
            Err(_) if address.contains(':') => address.to_owned(),
            Err(_) => format!("{address}:{port}"),
        },
    )
}

fn remembered_addresses(settings: &Settings) -> Vec<String> {
    settings
        .favourites
        .iter()
        .chain(&settings.recent)
        .cloned()
        .collect()
}

impl JoinPage {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            browser: Browser::start(remembered_addresses(settings)),
            typed: settings.address.clone(),
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        content: &Content,
    ) -> Option<Launch> {
        let settings = &mut context.settings;
        let mut chosen = ui
            .horizontal(|ui| self.address_field(ui, settings, &mut context.wishes))
            .inner;
        theme::note(
            ui,
            &t("An invite contacts its relay and its host, who learns your address."),
        );

        let findings = self.browser.findings();
        let listing = |address: &String| Listing {
            address: address.clone(),
            sighting: findings.named.get(address).cloned().flatten(),
        };
        let favourites: Vec<Listing> = settings.favourites.iter().map(listing).collect();
        let recent = settings.recent.iter().map(listing).collect();
        let nearby = findings.nearby.iter().map(|game| Listing {
            address: game.address.to_string(),
            sighting: Some(game.clone()),
        });
        for (title, listings, when_empty) in [
            (
                t("On this network"),
                nearby.collect(),
                t("Looking for games…"),
            ),
            (
                t("Favourites"),
                favourites,
                t("Choose a game's star to keep it here."),
            ),
            (t("Recent"), recent, t("None yet.")),
        ] {
            theme::section(ui, &title);
            if listings.is_empty() {
                theme::note(ui, &when_empty);
            }
            for listing in listings {
                ui.horizontal(|ui| {
                    if server_button(ui, describe(&listing, content)).clicked() {
                        chosen = Some(listing.address.clone());
                    }
                    self.favourite_button(ui, settings, &listing.address);
                });
            }
        }
        chosen.map(Launch::join)
    }

    fn favourite_button(&mut self, ui: &mut Ui, settings: &mut Settings, address: &String) {
        let is_favourite = settings.favourites.contains(address);
        if !ui.button(if is_favourite { "★" } else { "☆" }).clicked() {
            return;
        }
        if is_favourite {
            settings.favourites.retain(|other| other != address);
        } else {
            settings.favourites.push(address.clone());
        }
        self.browser.follow(remembered_addresses(settings));
    }

    /// Returns the address or the invite when the player asks to join it. An invite that is pasted needs no asking.
    fn address_field(
        &mut self,
        ui: &mut Ui,
        settings: &mut Settings,
        wishes: &mut Wishes,
    ) -> Option<String> {
        let pasted = ui.input(|input| {
            input.events.iter().find_map(|event| match event {
                egui::Event::Paste(text) => Invite::find(text).map(|_| text.clone()),
                _ => None,
            })
        });
        let edit = egui::TextEdit::singleline(&mut self.typed)
            .hint_text(t("Paste an invite, or type an address"));
        let field = ui.add(
            edit.margin(vec2(8.0, 5.0))
                .desired_width(ui.available_width() - 200.0),
        );
        let was_entered = theme::was_entered(&field);
        if ui.button(t("Paste")).clicked() {
            wishes.paste = true;
            self.typed.clear();
            field.request_focus();
        }
        theme::first(field);
        let target = if Invite::find(&self.typed).is_some() {
            Some(self.typed.clone())
        } else {
            settings.address.clone_from(&self.typed);
            typed_address(settings)
        };
        let was_clicked = ui
            .add_enabled(target.is_some(), egui::Button::new(t("Join")))
            .clicked();
        pasted.or(target.filter(|_| was_entered || was_clicked))
    }
}
fn describe(listing: &Listing, content: &Content) -> RowText {
    let unknown = |about: String| RowText {
        name: listing.address.clone(),
        about,
        figures: String::new(),
    };
    let Some(sighting) = &listing.sighting else {
        return unknown(t("No answer yet"));
    };
    let Ok(info) = &sighting.info else {
        return unknown(t("Another version of the game"));
    };
    let mut name = info.name.clone();
    if info.password {
        name += &format!(" ({})", t("Password"));
    }
    let ping = sighting.ping.as_millis().to_string();
    RowText {
        name,
        about: format!("{}   {}", mode_and_level(info, content), listing.address),
        figures: tf(
            "{1} of {2} players, {3} ms",
            &[&info.players.to_string(), &info.seats.to_string(), &ping],
        ),
    }
}

/// A mod that is not installed here is known only by its ids.
fn mode_and_level(info: &ServerInfo, content: &Content) -> String {
    let catalog = &content.catalog;
    let mode_title = content
        .names
        .exact(&info.mode)
        .map_or("", |mode| &catalog.modes[mode].title);
    let level_title = content
        .names
        .exact(&info.level)
        .map_or("", |level| &content.levels[level].title);
    format!(
        "{}: {}",
        lang::title_or(mode_title, &info.mode, catalog),
        lang::title_or(level_title, &info.level, catalog)
    )
}

fn server_button(ui: &mut Ui, text: RowText) -> Response {
    let response = ui.allocate_response(vec2(ui.available_width() - 64.0, 50.0), Sense::click());
    theme::paint_frame(ui, &response, false);
    let rect = response.rect.shrink2(vec2(12.0, 5.0));
    let painter = ui
        .painter()
        .with_clip_rect(response.rect.intersect(ui.clip_rect()));
    painter.text(
        rect.left_top(),
        Align2::LEFT_TOP,
        text.name,
        FontId::proportional(19.0),
        TEXT,
    );
    painter.text(
        rect.left_bottom(),
        Align2::LEFT_BOTTOM,
        text.about,
        FontId::proportional(14.0),
        FAINT,
    );
    painter.text(
        rect.right_center(),
        Align2::RIGHT_CENTER,
        text.figures,
        FontId::proportional(17.0),
        TEXT,
    );
    response
}
