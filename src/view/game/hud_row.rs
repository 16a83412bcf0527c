//! One row of a HUD: icons, then text, and under those a bar.

use std::sync::Arc;

use egui::{Align, Align2, Color32, Galley, Rect, Ui, Vec2, vec2};

use super::hud::clock;
use crate::{
    frame::Frame,
    view::{
        draw::{Atlas, Tint},
        lang,
        theme::{self, TEXT},
    },
    world::{HudItem, TextSize, units::TICKS_PER_SECOND},
};

/// In points: between rows, and after the icons.
const ROW_GAP: f32 = 4.0;
const ICON_GAP: f32 = 5.0;
/// How much larger an icon is than the text beside it.
const ICON_EXTRA: f32 = 5.0;
const BAR_WIDTH: f32 = 190.0;
const BAR_HEIGHT: f32 = 10.0;
const CORNER_RADIUS: u8 = 5;

#[derive(Default)]
pub(super) struct HudRow {
    pub icons: Vec<egui::Image<'static>>,
    pub text: String,
    pub size: f32,
    pub color: Color32,
    pub bar: Option<f32>,
    pub boxed: bool,
}

impl HudRow {
    pub fn plain(text: String, size: f32, color: Color32) -> Self {
        Self {
            text,
            size,
            color,
            ..Self::default()
        }
    }

    pub fn of(item: &HudItem, frame: &Frame, atlas: &Atlas) -> Self {
        let size = match item.size {
            TextSize::Small => 15.0,
            TextSize::Normal => 21.0,
            TextSize::Large => 38.0,
        };
        let mut words = Vec::from_iter(
            item.text
                .as_ref()
                .map(|text| lang::text(text, frame.catalog)),
        );
        if let Some(until) = item.countdown {
            let seconds = until.saturating_sub(frame.age).div_ceil(TICKS_PER_SECOND);
            words.push(if seconds < 60 {
                seconds.to_string()
            } else {
                clock(seconds)
            });
        }
        let icons = if item.icon.is_some() {
            item.count.unwrap_or(1).min(HudItem::MAX_ICONS)
        } else {
            0
        };
        Self {
            icons: vec![atlas.image(item.icon, size + ICON_EXTRA); icons.into()],
            text: words.join(" "),
            size,
            color: item.color.map_or(TEXT, |color| Tint::from(color).into()),
            bar: item.bar,
            boxed: item.boxed,
        }
    }

    /// Paints it at the top, or the foot, of `room`, and takes its height from that.
    pub fn paint(&self, ui: &Ui, room: &mut Rect, align: Align2, scale: f32) {
        let words = self.lay_out_text(ui, room.width(), align.x(), scale);
        let icon_side = (self.size + ICON_EXTRA) * scale;
        let mut icons_size = Vec2::ZERO;
        if !self.icons.is_empty() {
            icons_size = vec2(self.icons.len() as f32 * icon_side + ICON_GAP, icon_side);
        }
        let text_height = if self.text.is_empty() {
            0.0
        } else {
            words.size().y
        };
        let line_size = vec2(icons_size.x + words.size().x, text_height.max(icons_size.y));
        let bar_size = if self.bar.is_some() {
            vec2(BAR_WIDTH * scale, BAR_HEIGHT + ROW_GAP)
        } else {
            Vec2::ZERO
        };
        let inner_size = vec2(line_size.x.max(bar_size.x), line_size.y + bar_size.y);
        if inner_size.y <= 0.0 {
            return;
        }

        let padding = if self.boxed {
            vec2(18.0, 8.0)
        } else {
            vec2(0.0, 1.0)
        };
        let outer = align.align_size_within_rect(inner_size + 2.0 * padding, *room);
        if align.y() == Align::Max {
            room.max.y -= outer.height() + ROW_GAP;
        } else {
            room.min.y += outer.height() + ROW_GAP;
        }
        let inner = outer.shrink2(padding);
        let line = Align2([align.x(), Align::Min]).align_size_within_rect(line_size, inner);
        self.paint_back(ui, outer, line);

        for (index, icon) in self.icons.iter().enumerate() {
            let centre = line.left_center() + vec2((index as f32 + 0.5) * icon_side, 0.0);
            icon.paint_at(
                ui,
                Rect::from_center_size(centre, icon.size().unwrap_or_default() * scale),
            );
        }
        let origin = line.left_center() + vec2(icons_size.x, -words.size().y / 2.0)
            - words.rect.min.to_vec2();
        let shadow = Color32::from_black_alpha(self.color.a());
        ui.painter()
            .galley(origin + Vec2::splat(1.5), words.clone(), shadow);
        ui.painter().galley(origin, words, self.color);
        if let Some(share) = self.bar {
            let track = Align2([align.x(), Align::Max])
                .align_size_within_rect(vec2(bar_size.x, BAR_HEIGHT), inner);
            self.paint_bar(ui, track, share);
        }
    }

    fn lay_out_text(&self, ui: &Ui, room_width: f32, align: Align, scale: f32) -> Arc<Galley> {
        /// What is in the middle keeps clear of the bars in both corners.
        const CORNERS: f32 = 470.0;
        let font = egui::FontId::proportional((self.size * scale).round().max(12.0));
        let wrap_width = (room_width - CORNERS * scale).clamp(240.0, 720.0);
        let mut job = egui::text::LayoutJob::simple(
            self.text.clone(),
            font,
            Color32::PLACEHOLDER,
            wrap_width,
        );
        job.halign = align;
        ui.painter().layout_job(job)
    }

    /// It fades with the text.
    fn paint_back(&self, ui: &Ui, outer: Rect, line: Rect) {
        let alpha = self.color.a();
        if self.boxed {
            let opacity = f32::from(alpha) / 255.0 * 0.85;
            ui.painter().add(
                theme::plate()
                    .inner_margin(0)
                    .multiply_with_opacity(opacity)
                    .paint(outer),
            );
        } else if !self.text.is_empty() {
            let shade = Color32::from_black_alpha(alpha / 3 * 2);
            ui.painter()
                .rect_filled(line.expand2(vec2(5.0, 0.0)), CORNER_RADIUS, shade);
        }
    }

    fn paint_bar(&self, ui: &Ui, track: Rect, share: f32) {
        let border = (1.0, self.color.gamma_multiply(0.6));
        ui.painter().rect(
            track,
            CORNER_RADIUS,
            Color32::from_black_alpha(170),
            border,
            egui::StrokeKind::Outside,
        );
        // A server's NaN counts as empty.
        let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
        ui.painter().rect_filled(
            track.with_max_x(track.left() + track.width() * share),
            CORNER_RADIUS,
            self.color,
        );
    }
}
