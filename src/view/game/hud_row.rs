//! One item of a HUD. From the top it has: a card's icon, a line of icons and text, a detail, a bar, a map, and the
//! items within it.

use std::sync::Arc;

use egui::{Align, Align2, Color32, Galley, Rect, Ui, Vec2, vec2};

use super::{buttons::PaintedButton, hud::clock, minimap};
use crate::{
    frame::Frame,
    view::{
        draw::{Atlas, Tint},
        input::key_names,
        lang,
        theme::{self, CYAN, FAINT, GOLD, TEXT},
    },
    world::{HudExtras, HudItem, TextSize, units::TICKS_PER_SECOND},
};

/// In points: between rows, and after the icons.
const ROW_GAP: f32 = 4.0;
const ICON_GAP: f32 = 5.0;
/// Between items that stand side by side.
const COLUMN_GAP: f32 = 10.0;
/// How much larger an icon is than the text beside it.
const ICON_EXTRA: f32 = 5.0;
const BAR_WIDTH: f32 = 190.0;
const BAR_HEIGHT: f32 = 10.0;
const CORNER_RADIUS: u8 = 5;
const DETAIL_SIZE: f32 = 14.0;
const CARD_WIDTH: f32 = 170.0;
const CARD_ICON: f32 = 84.0;
const DISABLED_OPACITY: f32 = 0.45;

#[derive(Default)]
pub(super) struct HudRow {
    pub icons: Vec<egui::Image<'static>>,
    pub text: String,
    pub detail: String,
    pub size: f32,
    pub color: Color32,
    pub bar: Option<f32>,
    pub boxed: bool,
    /// Without its children, which are in `children`.
    pub extras: HudExtras,
    pub children: Vec<HudRow>,
}

/// What painting needs, and what it finds out.
pub(super) struct HudPainter<'a> {
    pub ui: &'a mut Ui,
    /// What the HUD must not hide.
    pub bichos: &'a [Rect],
    pub frame: &'a Frame<'a>,
    pub scale: f32,
    pub wrap_width: f32,
    /// The names of the buttons that are about to be pressed.
    pub highlighted: &'a [&'a str],
    pub buttons: &'a mut Vec<PaintedButton>,
}

/// A row whose size is known.
struct Block<'a> {
    row: &'a HudRow,
    align: Align,
    /// Each with its size.
    parts: Vec<(Part<'a>, Vec2)>,
    padding: Vec2,
    size: Vec2,
}

enum Part<'a> {
    CardIcon(&'a egui::Image<'static>),
    Line(&'a [egui::Image<'static>], Arc<Galley>),
    Detail(Arc<Galley>),
    Bar(f32),
    Map,
    SideBySide(Vec<Block<'a>>),
    Child(Block<'a>),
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
        let extras = item
            .more
            .as_deref()
            .map_or_else(HudExtras::default, |more| HudExtras {
                children: Vec::new(),
                ..more.clone()
            });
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
        if let Some(since) = extras.timer {
            let ticks = frame.age.saturating_sub(since);
            let hundredths = ticks % TICKS_PER_SECOND * 100 / TICKS_PER_SECOND;
            words.push(format!(
                "{}.{hundredths:02}",
                clock(ticks / TICKS_PER_SECOND)
            ));
        }
        let mut detail = Vec::from_iter(
            extras
                .key
                .as_deref()
                .map(|key| format!("[{}]", key_names(&[key]))),
        );
        detail.extend(
            extras
                .detail
                .as_ref()
                .map(|text| lang::text(text, frame.catalog)),
        );

        let icon_count = item
            .icon
            .map_or(0, |_| item.count.unwrap_or(1).min(HudItem::MAX_ICONS));
        let icon_side = if extras.card {
            CARD_ICON
        } else {
            size + ICON_EXTRA
        };
        let mut icon = atlas.image(item.icon, icon_side);
        let mut color = item.color.map_or(TEXT, |color| Tint::from(color).into());
        if extras.disabled {
            icon = icon.tint(Color32::WHITE.gamma_multiply(DISABLED_OPACITY));
            color = color.gamma_multiply(DISABLED_OPACITY);
        }
        Self {
            icons: vec![icon; icon_count.into()],
            text: words.join(" "),
            detail: detail.join(" "),
            size,
            color,
            bar: item.bar,
            boxed: item.boxed,
            extras,
            children: item
                .children()
                .iter()
                .map(|child| Self::of(child, frame, atlas))
                .collect(),
        }
    }

    fn has_plate(&self) -> bool {
        self.boxed || self.extras.card || self.extras.selected || self.extras.button.is_some()
    }
}

impl HudPainter<'_> {
    /// Paints a row at the top, or the foot, of `room`, and takes its height from that. One with an offset goes by
    /// `whole` instead.
    pub fn stack(&mut self, row: &HudRow, room: &mut Rect, whole: Rect, align: Align2) {
        let block = self.lay_out(row, align.x(), self.wrap_width);
        if block.parts.is_empty() {
            return;
        }
        if let Some(offset) = row.extras.offset {
            let shift = vec2(offset.x.into(), offset.y.into()) * self.scale;
            let rect = align.align_size_within_rect(block.size, whole);
            return self.paint_clear_of_bichos(&block, rect.translate(shift));
        }
        self.paint_clear_of_bichos(&block, align.align_size_within_rect(block.size, *room));
        if align.y() == Align::Max {
            room.max.y -= block.size.y + ROW_GAP;
        } else {
            room.min.y += block.size.y + ROW_GAP;
        }
    }

    /// Words fade as a bicho comes under them. What can be pressed stays as it is.
    fn paint_clear_of_bichos(&mut self, block: &Block, rect: Rect) {
        const FAINTEST: f32 = 0.55;
        /// In points.
        const FADE_DISTANCE: f32 = 20.0;
        let gap_to = |bicho: &Rect| {
            rect.expand2(bicho.size() / 2.0)
                .distance_to_pos(bicho.center())
        };
        let gap = self.bichos.iter().map(gap_to).fold(FADE_DISTANCE, f32::min);
        let may_fade = block.row.children.is_empty() && block.row.extras.button.is_none();
        let opacity = egui::lerp(FAINTEST..=1.0, gap / FADE_DISTANCE);
        self.ui.set_opacity(if may_fade { opacity } else { 1.0 });
        self.paint(block, rect, false);
    }

    fn lay_out<'a>(&self, row: &'a HudRow, align: Align, wrap_width: f32) -> Block<'a> {
        let scale = self.scale;
        let is_pressable = row.extras.card || row.extras.button.is_some();
        let align = if is_pressable { Align::Center } else { align };
        let wrap_width = if row.extras.card {
            CARD_WIDTH * scale
        } else {
            wrap_width
        };

        let mut parts = self.own_parts(row, align, wrap_width);
        let children = row
            .children
            .iter()
            .map(|child| self.lay_out(child, align, wrap_width));
        let children: Vec<Block> = children.filter(|child| !child.parts.is_empty()).collect();
        if row.extras.is_column {
            parts.extend(children.into_iter().map(|child| {
                let size = child.size;
                (Part::Child(child), size)
            }));
        } else if !children.is_empty() {
            let width: f32 = children
                .iter()
                .map(|child| child.size.x + COLUMN_GAP * scale)
                .sum();
            let height = children
                .iter()
                .map(|child| child.size.y)
                .fold(0.0, f32::max);
            parts.push((
                Part::SideBySide(children),
                vec2(width - COLUMN_GAP * scale, height),
            ));
        }

        let padding = match row.has_plate() {
            true if is_pressable => vec2(10.0, 7.0) * scale,
            true => vec2(18.0, 8.0),
            false => vec2(0.0, 1.0),
        };
        let least_width = if row.extras.card { wrap_width } else { 0.0 };
        let width = parts
            .iter()
            .map(|(_, size)| size.x)
            .fold(least_width, f32::max);
        let height = parts.iter().map(|(_, size)| size.y + ROW_GAP).sum::<f32>() - ROW_GAP;
        Block {
            row,
            align,
            parts,
            padding,
            size: vec2(width, height) + 2.0 * padding,
        }
    }

    fn own_parts<'a>(
        &self,
        row: &'a HudRow,
        align: Align,
        wrap_width: f32,
    ) -> Vec<(Part<'a>, Vec2)> {
        let scale = self.scale;
        let lay_out_text = |text: &str, size: f32| {
            let font = egui::FontId::proportional((size * scale).round().max(12.0));
            let mut job = egui::text::LayoutJob::simple(
                text.to_owned(),
                font,
                Color32::PLACEHOLDER,
                wrap_width,
            );
            job.halign = align;
            self.ui.painter().layout_job(job)
        };
        let mut parts = Vec::new();
        let mut icons = &row.icons[..];
        if let Some(icon) = icons.first().filter(|_| row.extras.card) {
            parts.push((Part::CardIcon(icon), Vec2::splat(CARD_ICON * scale)));
            icons = &[];
        }
        if !row.text.is_empty() || !icons.is_empty() {
            let words = lay_out_text(&row.text, row.size);
            let text_size = if row.text.is_empty() {
                Vec2::ZERO
            } else {
                words.size()
            };
            let icons_size = self.icons_size(row, icons);
            let size = vec2(icons_size.x + text_size.x, icons_size.y.max(text_size.y));
            parts.push((Part::Line(icons, words), size));
        }
        if !row.detail.is_empty() {
            let words = lay_out_text(&row.detail, DETAIL_SIZE);
            parts.push((Part::Detail(words.clone()), words.size()));
        }
        if let Some(share) = row.bar {
            parts.push((
                Part::Bar(share),
                vec2((BAR_WIDTH * scale).min(wrap_width), BAR_HEIGHT),
            ));
        }
        if let Some(width) = row.extras.minimap {
            parts.push((Part::Map, minimap::size(self.frame, width.0 * scale)));
        }
        parts
    }

    fn icons_size(&self, row: &HudRow, icons: &[egui::Image]) -> Vec2 {
        if icons.is_empty() {
            return Vec2::ZERO;
        }
        let side = (row.size + ICON_EXTRA) * self.scale;
        vec2(icons.len() as f32 * side + ICON_GAP, side)
    }

    /// `outer` is at least the block's size.
    fn paint(&mut self, block: &Block, outer: Rect, is_on_plate: bool) {
        let row = block.row;
        if row.has_plate() {
            self.paint_plate(row, outer);
        }
        let is_on_plate = is_on_plate || row.has_plate();
        let mut room = outer.shrink2(block.padding);
        if !row.extras.card {
            room.min.y += (outer.height() - block.size.y) / 2.0;
        }
        for (part, size) in &block.parts {
            let rect = Align2([block.align, Align::Min]).align_size_within_rect(*size, room);
            room.min.y += size.y + ROW_GAP;
            match part {
                Part::CardIcon(icon) => self.paint_icon(icon, rect.center()),
                Part::Line(icons, words) => self.paint_line(row, icons, words, rect, is_on_plate),
                Part::Detail(words) => {
                    let color = FAINT.gamma_multiply(f32::from(row.color.a()) / 255.0);
                    self.paint_words(words, rect.min, color);
                }
                Part::Bar(share) => self.paint_bar(rect, *share, row.color),
                Part::Map => minimap::paint(self.ui.painter(), rect, self.frame),
                // The plates in a column are all as wide as it is.
                Part::Child(child) if child.row.has_plate() => {
                    self.paint(
                        child,
                        Rect::from_x_y_ranges(room.x_range(), rect.y_range()),
                        is_on_plate,
                    );
                }
                Part::Child(child) => self.paint(child, rect, is_on_plate),
                Part::SideBySide(children) => {
                    let mut corner = rect.min;
                    for child in children {
                        self.paint(
                            child,
                            Rect::from_min_size(corner, vec2(child.size.x, size.y)),
                            is_on_plate,
                        );
                        corner.x += child.size.x + COLUMN_GAP * self.scale;
                    }
                }
            }
        }
    }

    /// It fades with the text.
    fn paint_plate(&mut self, row: &HudRow, outer: Rect) {
        let mut plate = theme::plate().inner_margin(0);
        if row.extras.selected {
            plate = plate.stroke((2.0, GOLD));
        }
        if let Some(name) = &row.extras.button {
            self.buttons.push(PaintedButton {
                name: name.clone(),
                rect: outer,
            });
            if self.highlighted.contains(&name.as_str()) {
                self.ui.painter().rect_stroke(
                    outer.expand(2.0),
                    plate.corner_radius,
                    (2.0, CYAN),
                    egui::StrokeKind::Outside,
                );
            }
        }
        let opacity = if row.extras.disabled {
            1.0
        } else {
            f32::from(row.color.a()) / 255.0
        };
        self.ui
            .painter()
            .add(plate.multiply_with_opacity(opacity * 0.85).paint(outer));
    }

    fn paint_line(
        &self,
        row: &HudRow,
        icons: &[egui::Image],
        words: &Arc<Galley>,
        line: Rect,
        is_on_plate: bool,
    ) {
        if !is_on_plate && !row.text.is_empty() {
            let shade = Color32::from_black_alpha(row.color.a() / 3 * 2);
            self.ui
                .painter()
                .rect_filled(line.expand2(vec2(5.0, 0.0)), CORNER_RADIUS, shade);
        }
        let icons_size = self.icons_size(row, icons);
        for (index, icon) in icons.iter().enumerate() {
            self.paint_icon(
                icon,
                line.left_center() + vec2((index as f32 + 0.5) * icons_size.y, 0.0),
            );
        }
        self.paint_words(
            words,
            line.left_center() + vec2(icons_size.x, -words.size().y / 2.0),
            row.color,
        );
    }

    fn paint_icon(&self, icon: &egui::Image, centre: egui::Pos2) {
        icon.paint_at(
            self.ui,
            Rect::from_center_size(centre, icon.size().unwrap_or_default() * self.scale),
        );
    }

    fn paint_words(&self, words: &Arc<Galley>, top_left: egui::Pos2, color: Color32) {
        let origin = top_left - words.rect.min.to_vec2();
        let shadow = Color32::from_black_alpha(color.a());
        self.ui
            .painter()
            .galley(origin + Vec2::splat(1.5), words.clone(), shadow);
        self.ui.painter().galley(origin, words.clone(), color);
    }

    fn paint_bar(&self, track: Rect, share: f32, color: Color32) {
        let painter = self.ui.painter();
        let border = (1.0, color.gamma_multiply(0.6));
        painter.rect(
            track,
            CORNER_RADIUS,
            Color32::from_black_alpha(170),
            border,
            egui::StrokeKind::Outside,
        );
        // A server's NaN counts as empty.
        let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
        painter.rect_filled(
            track.with_max_x(track.left() + track.width() * share),
            CORNER_RADIUS,
            color,
        );
    }
}
