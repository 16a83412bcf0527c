//! The Join screen: an address, the games on this network, favourites and recent servers.

use egui::{Align2, FontId, Response, Sense, Ui, vec2};

use crate::{
    content::Content,
    net::DEFAULT_PORT,
    runtime::lan::{Browser, Sighting},
    view::{
        AppContext, Launch, Settings,
        lang::{self, t, tf},
        theme::{self, FAINT, TEXT},
    },
};

pub struct Join {
    browser: Browser,
}

/// The settings' address, with their port unless it has its own.
fn address(settings: &Settings) -> Option<String> {
    let (address, port) = (settings.address.trim(), settings.port);
    match address.trim_matches(['[', ']']).parse::<std::net::IpAddr>() {
        _ if address.is_empty() => None,
        _ if port == DEFAULT_PORT || port == 0 => Some(address.to_owned()),
        Ok(ip) => Some(std::net::SocketAddr::new(ip, port).to_string()),
        Err(_) => Some(if address.contains(':') { address.to_owned() } else { format!("{address}:{port}") }),
    }
}

/// Joins, if Enter was pressed in the address field.
pub(super) fn entered(field: &Response, settings: &Settings) -> Option<Launch> {
    address(settings)
        .filter(|_| field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter)))
        .map(|address| Launch::Join(address, String::new()))
}

impl Join {
    pub(super) fn new(settings: &Settings) -> Self {
        Self { browser: Browser::start(Self::named(settings)) }
    }

    fn named(settings: &Settings) -> Vec<String> {
        settings.favourites.iter().chain(&settings.recent).cloned().collect()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, kit: &mut AppContext, content: &Content) -> Option<Launch> {
        let (settings, findings) = (&mut kit.settings, self.browser.findings());
        let mut launch = theme::row(ui, &t("Address"), 90.0, |ui| {
            let field = theme::field(ui, &mut settings.address, &t("A friend's address"), false);
            let launch = entered(&field, settings);
            theme::first(field);
            let clicked = ui.add_enabled(address(settings).is_some(), egui::Button::new(t("Join"))).clicked();
            launch.or(address(settings).filter(|_| clicked).map(|address| Launch::Join(address, String::new())))
        });
        let named = |addresses: &[String]| {
            addresses
                .iter()
                .map(|address| (address.clone(), findings.named.get(address).cloned().flatten()))
                .collect::<Vec<_>>()
        };
        let nearby = findings.nearby.iter().map(|game| (game.address.to_string(), Some(game.clone()))).collect();
        for (title, games, none) in [
            (t("On this network"), nearby, t("Looking for games…")),
            (t("Favourites"), named(&settings.favourites), t("Choose a game's star to keep it here.")),
            (t("Recent"), named(&settings.recent), t("None yet.")),
        ] {
            theme::section(ui, &title);
            games.is_empty().then(|| theme::note(ui, &none));
            for (address, sighting) in games {
                ui.horizontal(|ui| {
                    if row(ui, &address, sighting.as_ref(), content).clicked() {
                        launch = Some(Launch::Join(address.clone(), String::new()));
                    }
                    let kept = settings.favourites.contains(&address);
                    if ui.button(if kept { "★" } else { "☆" }).clicked() {
                        settings.favourites.retain(|other| *other != address);
                        settings.favourites.extend((!kept).then_some(address));
                        self.browser.follow(Self::named(settings));
                    }
                });
            }
        }
        launch
    }
}

fn row(ui: &mut Ui, address: &str, sighting: Option<&Sighting>, content: &Content) -> Response {
    let response = ui.allocate_response(vec2(ui.available_width() - 64.0, 50.0), Sense::click());
    theme::paint_frame(ui, &response, false);
    let (name, about, figures) = match sighting.map(|sighting| (&sighting.info, sighting.ping.as_millis().to_string()))
    {
        Some((Ok(info), ping)) => {
            // A mod that is not installed here is known only by its ids.
            let (names, catalog) = (&content.names, &content.catalog);
            let title = |title: Option<&String>, id: &str| {
                title
                    .filter(|title| !title.is_empty())
                    .map_or_else(|| id.to_owned(), |title| lang::phrase(title, catalog))
            };
            let mode = title(names.exact(&info.mode).map(|mode| &catalog.modes[mode].title), &info.mode);
            let level = title(names.exact(&info.level).map(|level| &content.levels[level].title), &info.level);
            let figures =
                tf("{1} of {2} players, {3} ms", &[&info.players.to_string(), &info.seats.to_string(), &ping]);
            (
                format!("{}{}", info.name, if info.password { format!(" ({})", t("Password")) } else { String::new() }),
                format!("{mode}: {level}   {address}"),
                figures,
            )
        }
        Some((Err(_), _)) => (address.to_owned(), t("Another version of the game"), String::new()),
        None => (address.to_owned(), t("No answer yet"), String::new()),
    };
    let (rect, painter) =
        (response.rect.shrink2(vec2(12.0, 5.0)), ui.painter().with_clip_rect(response.rect.intersect(ui.clip_rect())));
    painter.text(rect.left_top(), Align2::LEFT_TOP, name, FontId::proportional(19.0), TEXT);
    painter.text(rect.left_bottom(), Align2::LEFT_BOTTOM, about, FontId::proportional(14.0), FAINT);
    painter.text(rect.right_center(), Align2::RIGHT_CENTER, figures, FontId::proportional(17.0), TEXT);
    response
}
