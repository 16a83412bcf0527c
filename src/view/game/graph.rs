//! The net graph.

use std::{collections::VecDeque, time::Duration};

use egui::{Align2, Context, Rect, vec2};

use super::hud::overlay;
use crate::{
    client::Client,
    net::Time,
    view::{
        lang::tf,
        theme::{self, CYAN, GOLD, RED},
    },
};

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
