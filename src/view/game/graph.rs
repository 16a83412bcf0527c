//! The net graph.

use std::{collections::VecDeque, time::Duration};

use egui::{Align2, Context, Rect, vec2};

use super::hud::overlay;
use crate::{
    client::{Client, Predictor},
    net::Time,
    view::{
        lang::{t, tf},
        theme::{self, CYAN, GOLD, RED},
    },
};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(100);
const SPAN: Duration = Duration::from_secs(10);
const PLOT_SIZE: egui::Vec2 = vec2(240.0, 64.0);
/// What reaches the top of the plot.
const FULL_PING_MS: f32 = 300.0;
const FULL_BYTES_PER_SAMPLE: f32 = 1000.0;

/// The ping, and the link's totals so far.
struct LinkSample {
    at: Time,
    ping_ms: f32,
    bytes_down: u64,
    bytes_up: u64,
    lost: u64,
}

/// The link's last seconds.
#[derive(Default)]
pub(super) struct NetGraph {
    samples: VecDeque<LinkSample>,
}

impl NetGraph {
    pub fn show(
        &mut self,
        egui: &Context,
        area: Rect,
        client: &Client,
        is_direct: Option<bool>,
        now: Time,
    ) {
        let Some((link, predictor)) = client.link().zip(client.predictor()) else {
            return;
        };
        if self
            .samples
            .back()
            .is_none_or(|last| now >= last.at + SAMPLE_INTERVAL)
        {
            self.samples.push_back(LinkSample {
                at: now,
                ping_ms: link.round_trip().as_secs_f32() * 1000.0,
                bytes_down: link.received.bytes,
                bytes_up: link.sent.bytes,
                lost: link.lost(),
            });
            self.samples.retain(|sample| now < sample.at + SPAN);
        }
        let fps = 1.0 / egui.input(|input| input.unstable_dt).max(0.001);
        overlay(
            egui,
            "net graph",
            area,
            Align2::LEFT_CENTER,
            egui::Vec2::ZERO,
            |ui| {
                theme::plate().show(ui, |ui| {
                    ui.monospace(self.figures(predictor, fps).unwrap_or_default());
                    match is_direct {
                        Some(true) => _ = ui.monospace(t("by invite, direct")),
                        Some(false) => _ = ui.monospace(t("by invite, through the relay")),
                        None => {}
                    }
                    self.plot(ui);
                });
            },
        );
    }

    fn figures(&self, predictor: &Predictor, fps: f32) -> Option<String> {
        let first = self.samples.front()?;
        let last = self.samples.back()?;
        let seconds = (last.at - first.at).as_secs_f32().max(0.1);
        let rate = |total: fn(&LinkSample) -> u64| {
            total(last).saturating_sub(total(first)) as f32 / seconds
        };
        let whole = |value: f32| format!("{value:.0}");
        let tenths = |value: f32| format!("{value:.1}");
        let down = rate(|sample| sample.bytes_down);
        let up = rate(|sample| sample.bytes_up);
        let lead = predictor.tick().since(predictor.world().tick);
        let stats = predictor.stats;
        let lines = [
            tf("ping {1} ms, {2} fps", &[&whole(last.ping_ms), &whole(fps)]),
            tf("down {1} B/s, up {2} B/s", &[&whole(down), &whole(up)]),
            tf(
                "lost {1} datagrams/s",
                &[&tenths(rate(|sample| sample.lost))],
            ),
            tf("ahead by {1} ticks", &[&lead.to_string()]),
            tf("correction {1} px", &[&tenths(stats.correction)]),
            tf(
                "crowd off by up to {1} px",
                &[&predictor.view_error().to_string()],
            ),
            tf(
                "{1} checks, {2} desyncs",
                &[&stats.checks.to_string(), &stats.desyncs.to_string()],
            ),
        ];
        Some(lines.join("\n"))
    }

    /// Bars for the bytes down, in red where something was lost, and a line for the ping.
    fn plot(&self, ui: &mut egui::Ui) {
        let (response, painter) = ui.allocate_painter(PLOT_SIZE, egui::Sense::hover());
        let step = PLOT_SIZE.x * SAMPLE_INTERVAL.div_duration_f32(SPAN);
        let at = |index: usize, share: f32| {
            response.rect.left_bottom() + vec2(index as f32 * step, -PLOT_SIZE.y * share.min(1.0))
        };
        for (index, (before, after)) in self
            .samples
            .iter()
            .zip(self.samples.iter().skip(1))
            .enumerate()
        {
            let color = if after.lost > before.lost {
                RED
            } else {
                CYAN.gamma_multiply(0.5)
            };
            let bytes = after.bytes_down.saturating_sub(before.bytes_down) as f32;
            painter.line_segment(
                [at(index, 0.0), at(index, bytes / FULL_BYTES_PER_SAMPLE)],
                (2.0, color),
            );
            let ping = [
                at(index, before.ping_ms / FULL_PING_MS),
                at(index + 1, after.ping_ms / FULL_PING_MS),
            ];
            painter.line_segment(ping, (1.5, GOLD));
        }
    }
}
