//! The panels of the game screen: chat, the net graph, the host's console, and diagnostics.

use std::{collections::VecDeque, time::Duration};

use egui::{Align2, Color32, Context, Key, Rect, RichText, Ui, vec2};

use super::hud::overlay;
use crate::{
    client::Client,
    content::Diagnostic,
    net::{Time, message::Up, text::LONGEST_CHAT},
    runtime::{Host, lan, upnp::Forwarding},
    view::{
        lang::{self, t, tf},
        theme::{self, CYAN, FAINT, GOLD, RED},
    },
};

/// Shows recent chat and, while `draft` is open, the line being typed. Returns a line to send.
pub(super) fn chat(
    egui: &Context,
    area: Rect,
    lift: f32,
    client: &Client,
    draft: &mut Option<String>,
    now: Time,
) -> Option<String> {
    let catalog = &client.bundle.as_ref()?.catalog;
    let recent = client
        .chat
        .iter()
        .rev()
        .take(if draft.is_some() { 12 } else { 5 })
        .take_while(|line| draft.is_some() || now < line.at + Duration::from_secs(9));
    let (lines, mut sent): (Vec<_>, _) = (recent.collect(), None);
    let place =
        egui::Area::new(egui::Id::new("chat")).interactable(draft.is_some()).fade_in(false).pivot(Align2::LEFT_BOTTOM);
    place.fixed_pos(area.left_bottom() + vec2(12.0, -12.0 - lift)).show(egui, |ui| {
        ui.set_width(if draft.is_some() { 440.0 } else { 330.0 });
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(5.0, 2.0), 0.0);
        for line in lines.into_iter().rev() {
            // The words have a column of their own, so a wrapped line can never pass for another speaker's.
            theme::strip().show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    let words = RichText::new(lang::text(&line.text, catalog)).size(16.0);
                    ui.label(
                        line.speaker
                            .as_ref()
                            .map_or(RichText::new("•").color(GOLD), |(name, color)| {
                                theme::colored(&format!("{name}:"), *color)
                            })
                            .size(16.0),
                    );
                    ui.add(egui::Label::new(if line.speaker.is_some() { words } else { words.color(GOLD) }).wrap());
                });
            });
        }
        if let Some(text) = draft {
            let edit = egui::TextEdit::singleline(text)
                .char_limit(LONGEST_CHAT)
                .hint_text(t("Say something, or /help"))
                .desired_width(f32::INFINITY);
            let response = ui.add(edit);
            if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                sent = draft.take();
            } else {
                response.request_focus();
            }
        }
    });
    sent.filter(|line| !line.trim().is_empty())
}

/// The link's last ten seconds, ten samples a second.
#[derive(Default)]
pub(super) struct NetGraph {
    /// The time, the ping in ms, and the totals of bytes down, bytes up and lost datagrams.
    samples: VecDeque<(Time, f32, [u64; 3])>,
}

impl NetGraph {
    pub fn show(&mut self, egui: &Context, area: Rect, client: &Client, now: Time) {
        let Some((link, live)) = client.link().zip(client.live()) else { return };
        if self.samples.back().is_none_or(|(at, ..)| now >= *at + Duration::from_millis(100)) {
            self.samples.push_back((
                now,
                link.round_trip().as_secs_f32() * 1000.0,
                [link.received.bytes, link.sent.bytes, link.lost()],
            ));
            self.samples.retain(|(at, ..)| now < *at + Duration::from_secs(10));
        }
        let (Some(first), Some(last)) = (self.samples.front(), self.samples.back()) else { return };
        let rate = |index: usize| {
            last.2[index].saturating_sub(first.2[index]) as f32 / (last.0 - first.0).as_secs_f32().max(0.1)
        };
        let (whole, tenths) = (|value: f32| format!("{value:.0}"), |value: f32| format!("{value:.1}"));
        let (health, frames) = (live.health, 1.0 / egui.input(|input| input.unstable_dt).max(0.001));
        let text = [
            tf("ping {1} ms, {2} fps", &[&whole(last.1), &whole(frames)]),
            tf("down {1} B/s, up {2} B/s", &[&whole(rate(0)), &whole(rate(1))]),
            tf("lost {1} datagrams/s", &[&tenths(rate(2))]),
            tf("ahead by {1} ticks", &[&live.tick().since(live.world().tick).to_string()]),
            tf("correction {1} px", &[&tenths(health.correction)]),
            tf("{1} checks, {2} desyncs", &[&health.checks.to_string(), &health.desyncs.to_string()]),
        ]
        .join("\n");
        overlay(egui, "net graph", area, Align2::LEFT_CENTER, egui::Vec2::ZERO, |ui| {
            theme::plate().show(ui, |ui| {
                ui.monospace(text);
                let (response, painter) = ui.allocate_painter(vec2(240.0, 64.0), egui::Sense::hover());
                let at = |index: usize, share: f32| {
                    response.rect.left_bottom() + vec2(index as f32 * 2.4, -64.0 * share.min(1.0))
                };
                for (index, (before, after)) in self.samples.iter().zip(self.samples.iter().skip(1)).enumerate() {
                    let color = if after.2[2] > before.2[2] { RED } else { CYAN.gamma_multiply(0.5) };
                    painter.line_segment(
                        [at(index, 0.0), at(index, after.2[0].saturating_sub(before.2[0]) as f32 / 1000.0)],
                        (2.0, color),
                    );
                    painter.line_segment([at(index, before.1 / 300.0), at(index + 1, after.1 / 300.0)], (1.5, GOLD));
                }
            });
        });
    }
}

/// Runs Lua in the match, and shows each mod's time.
#[derive(Default)]
pub(super) struct Console {
    line: String,
    last: String,
    log: VecDeque<(String, Color32)>,
}

impl Console {
    pub fn show(&mut self, egui: &Context, area: Rect, client: &mut Client, host: &Host) {
        self.log.extend(
            client
                .replies
                .drain(..)
                .filter(|_| !self.last.is_empty())
                .map(|reply| reply.map_or_else(|text| (text, RED), |text| (text, theme::TEXT))),
        );
        self.log.drain(..self.log.len().saturating_sub(14));
        let status = host.status().clone();
        egui::Area::new(egui::Id::new("console"))
            .order(egui::Order::Foreground)
            .fixed_pos(area.left_top() + vec2(12.0, 12.0))
            .show(egui, |ui| {
                theme::plate().fill(theme::NIGHT).show(ui, |ui| {
                    ui.set_width(area.width() - 56.0);
                    ui.spacing_mut().item_spacing.y = 2.0;
                    let times =
                        status.times.iter().map(|(name, time)| format!("{name} {:.0} µs", time.as_secs_f32() * 1e6));
                    let summary = tf(
                        "A tick takes {1} µs. In handlers: {2}",
                        &[&status.load.tick_mean_us.to_string(), &times.collect::<Vec<_>>().join(", ")],
                    );
                    ui.label(RichText::new(summary).monospace().color(GOLD));
                    self.log
                        .iter()
                        .filter(|(text, _)| !text.is_empty())
                        .for_each(|(text, color)| _ = ui.label(RichText::new(text).monospace().color(*color)));
                    if ui.input(|input| input.key_pressed(Key::ArrowUp)) {
                        self.line.clone_from(&self.last);
                    }
                    let edit = egui::TextEdit::singleline(&mut self.line)
                        .font(egui::TextStyle::Monospace)
                        .char_limit(3000)
                        .hint_text(t("Lua, such as: #game.bichos()"));
                    let response = ui.add(edit.desired_width(f32::INFINITY));
                    if response.lost_focus()
                        && ui.input(|input| input.key_pressed(Key::Enter))
                        && !self.line.trim().is_empty()
                    {
                        self.last = std::mem::take(&mut self.line);
                        self.log.push_back((format!("> {}", self.last), FAINT));
                        client.send(&Up::Command(format!("lua {}", self.last)));
                    }
                    response.request_focus();
                });
            });
    }
}

/// Shows what is wrong with the mods, until it is mended.
pub(super) fn problems(egui: &Context, area: Rect, problems: &[Diagnostic]) {
    overlay(egui, "problems", area, Align2::CENTER_BOTTOM, vec2(0.0, -60.0), |ui| {
        egui.move_to_top(ui.layer_id());
        theme::plate().fill(theme::NIGHT).stroke((1.5, RED)).show(ui, |ui| {
            ui.set_max_width(area.width() - 80.0);
            problems.iter().take(3).for_each(|problem| {
                _ = ui.add(egui::Label::new(RichText::new(problem.to_string()).monospace()).wrap())
            });
            ui.label(
                RichText::new(tf(
                    "Problems: {1}. Mend the file and save it; the game goes on.",
                    &[&problems.len().to_string()],
                ))
                .small()
                .color(RED),
            );
        });
    });
}

/// A server that this window runs.
pub struct Hosted {
    pub host: Host,
    /// Declared after `host`, so that the port stays open until the players have been told goodbye.
    forwarding: Option<Forwarding>,
    addresses: Vec<String>,
}

impl Hosted {
    /// With `forward`, asks the router to forward its port.
    pub fn new(host: Host, forward: bool) -> Self {
        let reachable = |bound: std::net::SocketAddr| match bound.ip().is_unspecified() {
            true => Some(lan::own_addresses())
                .filter(|found| !found.is_empty())
                .unwrap_or(vec![std::net::Ipv4Addr::LOCALHOST.into()])
                .into_iter()
                .take(4)
                .map(|ip| std::net::SocketAddr::new(ip, bound.port()).to_string())
                .collect(),
            false => vec![bound.to_string()],
        };
        let forwarding = host.address.filter(|_| forward).map(|address| Forwarding::start(address.port(), None));
        Self { addresses: host.address.map(reachable).unwrap_or_default(), forwarding, host }
    }

    /// Lists the addresses that friends can join, each a button that copies it.
    pub fn invitation(&self, ui: &mut Ui) {
        let Some(port) = self.host.address.map(|address| address.port().to_string()) else { return };
        let outside = self.forwarding.as_ref().map(Forwarding::result);
        theme::note(ui, &t("Friends can join at these addresses. Choose one to copy it."));
        for address in outside.iter().flatten().flatten().map(ToString::to_string).chain(self.addresses.iter().cloned())
        {
            if ui.button(RichText::new(&address).size(15.0)).clicked() {
                ui.ctx().copy_text(address);
            }
        }
        theme::note(
            ui,
            &match outside {
                Some(None) => t("Asking the router to forward the port…"),
                Some(Some(Ok(_))) => t("The router forwards the port. The first address works from the internet."),
                Some(Some(Err(_))) => tf(
                    "The router did not forward the port. For friends outside your home, forward UDP port {1} to this machine by hand.",
                    &[&port],
                ),
                None => {
                    tf("For friends outside your home, forward UDP port {1} on your router to this machine.", &[&port])
                }
            },
        );
    }
}
