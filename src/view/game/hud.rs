//! What lies over the arena: scripts' items, lives and score, and the level's opening words.

use egui::{Align, Align2, Color32, Context, Id, Rect, Ui, vec2};

use crate::{
    client::RenderState,
    view::{
        draw::{Atlas, Tint},
        lang::{self, tf},
        theme::{self, CYAN, FAINT, GOLD, RED, TEXT},
    },
    world::{Anchor, HudItem, Outcome, Seat, TextSize, units::TICKS_PER_SECOND},
};

/// Lays a few widgets over the match, at a corner or a side of an area. They take no input.
pub fn overlay(
    egui: &Context,
    id: impl std::hash::Hash + std::fmt::Debug,
    area: Rect,
    align: Align2,
    offset: egui::Vec2,
    body: impl FnOnce(&mut Ui),
) {
    let place =
        egui::Area::new(Id::new(id)).order(egui::Order::Middle).interactable(false).fade_in(false).constrain(false);
    place.pivot(align).fixed_pos(align.pos_in_rect(&area.shrink(12.0)) + offset).show(egui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size) = (vec2(6.0, 4.0), vec2(0.0, 0.0));
        body(ui);
    });
}

/// Minutes and seconds.
pub fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// One line of a stack: icons, then text, then a bar.
#[derive(Default)]
struct Line {
    icons: Vec<egui::Image<'static>>,
    text: String,
    size: f32,
    color: Color32,
    bar: Option<f32>,
    boxed: bool,
}

impl Line {
    fn plain(text: String, size: f32, color: Color32) -> Self {
        Self { text, size, color, ..Self::default() }
    }

    fn of(item: &HudItem, sight: &RenderState, atlas: &Atlas) -> Self {
        let size = [(TextSize::Small, 15.0), (TextSize::Large, 38.0)]
            .into_iter()
            .find(|(size, _)| *size == item.size)
            .map_or(21.0, |(_, size)| size);
        let left = item.countdown.map(|until| until.saturating_sub(sight.world.age()).div_ceil(TICKS_PER_SECOND));
        let words = item
            .text
            .iter()
            .map(|text| lang::text(text, &sight.world.catalog))
            .chain(left.map(|left| if left < 60 { left.to_string() } else { clock(left) }));
        let icons = item.icon.map_or(0, |_| item.count.unwrap_or(1).min(HudItem::MAX_ICONS));
        Self {
            icons: vec![atlas.image(item.icon, size + 5.0); icons.into()],
            text: words.collect::<Vec<_>>().join(" "),
            size,
            color: item.color.map_or(TEXT, |color| Tint::from(color).into()),
            bar: item.bar,
            boxed: item.boxed,
        }
    }

    /// Paints it at the top, or the foot, of `room`, and takes its height from that.
    fn paint(&self, ui: &Ui, room: &mut Rect, align: Align2, scale: f32) {
        let (painter, pad) = (ui.painter(), if self.boxed { vec2(18.0, 8.0) } else { vec2(0.0, 1.0) });
        let mut job = egui::text::LayoutJob::simple(
            self.text.clone(),
            egui::FontId::proportional((self.size * scale).round().max(12.0)),
            Color32::PLACEHOLDER,
            // What is in the middle keeps clear of the bars in the corners.
            (room.width() - 470.0 * scale).clamp(240.0, 720.0),
        );
        job.halign = align.x();
        let (words, step) = (painter.layout_job(job), (self.size + 5.0) * scale);
        let icons = self.icons.len() as f32 * step + if self.icons.is_empty() { 0.0 } else { 5.0 };
        let line =
            vec2(icons + words.size().x, if self.text.is_empty() { 0.0 } else { words.size().y }.max(icons.min(step)));
        let bar = self.bar.map_or(egui::Vec2::ZERO, |_| vec2(190.0 * scale, 14.0));
        let size = vec2(line.x.max(bar.x), line.y + bar.y) + 2.0 * pad;
        if size.y <= 2.0 * pad.y {
            return;
        }
        let upward = align.y() == Align::Max;
        let rect =
            Align2([align.x(), if upward { Align::Max } else { Align::Min }]).align_size_within_rect(size, *room);
        if upward {
            room.max.y -= size.y + 4.0
        } else {
            room.min.y += size.y + 4.0
        }
        if self.boxed {
            painter.add(
                theme::plate()
                    .inner_margin(0)
                    .multiply_with_opacity(f32::from(self.color.a()) / 255.0 * 0.85)
                    .paint(rect),
            );
        }
        let row = Align2([align.x(), Align::Min]).align_size_within_rect(line, rect.shrink2(pad));
        if !self.boxed && !self.text.is_empty() {
            painter.rect_filled(row.expand2(vec2(5.0, 0.0)), 5, Color32::from_black_alpha(self.color.a() / 3 * 2));
        }
        for (index, icon) in self.icons.iter().enumerate() {
            let size = icon.size().unwrap_or_default() * scale;
            icon.paint_at(ui, Rect::from_center_size(row.left_center() + vec2((index as f32 + 0.5) * step, 0.0), size));
        }
        let origin = row.left_center() + vec2(icons, -words.size().y / 2.0) - words.rect.min.to_vec2();
        painter.galley(origin + vec2(1.5, 1.5), words.clone(), Color32::from_black_alpha(self.color.a()));
        painter.galley(origin, words, self.color);
        if let Some(share) = self.bar {
            let track = Align2([align.x(), Align::Max]).align_size_within_rect(vec2(bar.x, 10.0), rect.shrink2(pad));
            painter.rect(
                track,
                5,
                Color32::from_black_alpha(170),
                (1.0, self.color.gamma_multiply(0.6)),
                egui::StrokeKind::Outside,
            );
            painter.rect_filled(
                track.with_max_x(track.left() + track.width() * if share > 0.0 { share.min(1.0) } else { 0.0 }),
                5,
                self.color,
            );
        }
    }
}

/// Whose HUD it is.
pub struct Personal<'a> {
    /// The players who share the area.
    pub seats: &'a [Seat],
    /// Small print for the bottom right.
    pub notes: &'a [String],
    /// The title, the hint and the notes fade as these seconds grow.
    pub seen_for: f32,
}

/// How much smaller things are drawn in a part of a split window.
pub(super) fn scale_in(egui: &Context, area: Rect) -> f32 {
    let shares = area.size() / egui.content_rect().size();
    if shares.x > 0.51 { 1.0 } else { (area.width() / 900.0).min(area.height() / 560.0).clamp(0.62, 1.0) }
}

pub fn show(
    egui: &Context,
    area: Rect,
    sight: &RenderState,
    &Personal { seats, notes, seen_for }: &Personal,
    atlas: &Atlas,
) -> Margins {
    let (world, mut lines) = (sight.world, Vec::<(Anchor, Line)>::new());
    let (mode, common) = (&world.catalog.modes[world.scene.mode], world.screens.common_hud());
    // Where players share the area, what is one player's alone stands under their name.
    let personal =
        |entry: &(&str, &HudItem)| seats.len() > 1 && entry.1.at == Anchor::TopLeft && !common.contains(entry);
    // A part of a split window has smaller lines, and a small part has no title or hint.
    let split = area.width() < egui.content_rect().width() * 0.51 && world.scene.view != crate::content::View::Arena;
    let scale = if split { scale_in(egui, area) } else { 1.0 };
    for seat in seats {
        let (player, traits) = (&world.players[seat.index()], world.traits(seat.slot()));
        let mut own = Vec::from_iter(
            (seats.len() > 1 || split)
                .then(|| Line::plain(player.name.clone(), 16.0, Tint::from(world.color_of(*seat)).into())),
        );
        if mode.shows_lives && player.playing {
            let (hearts, count) = if player.lives > 8 {
                (1, format!("× {}", player.lives))
            } else {
                (player.lives.max(0) as usize, String::new())
            };
            own.push(Line {
                icons: vec![atlas.image(atlas.stock("heart"), 28.0); hearts],
                ..Line::plain(count, 23.0, TEXT)
            });
        }
        own.extend(
            (mode.shows_score && player.playing)
                .then(|| Line::plain(tf("Score {1}", &[&player.score.to_string()]), 21.0, GOLD)),
        );
        if world.scene.view == crate::content::View::FirstPerson
            && world.exists(seat.slot())
            && world.avatar(*seat).health_bar
        {
            let bar = Some(traits.health as f32 / traits.max_health.max(1) as f32);
            own.push(Line {
                bar,
                icons: vec![atlas.image(atlas.stock("heart"), 26.0)],
                ..Line::plain(traits.health.to_string(), 21.0, RED)
            });
        }
        own.extend(world.screens.hud(*seat).into_iter().filter(personal).map(|(_, item)| Line::of(item, sight, atlas)));
        lines.extend(own.into_iter().map(|line| (Anchor::TopLeft, line)));
    }
    let mut items: Vec<(&str, &HudItem)> = if seats.is_empty() {
        common.clone()
    } else {
        seats.iter().flat_map(|seat| world.screens.hud(*seat)).filter(|entry| !personal(entry)).collect()
    };
    items.sort_by_key(|(key, _)| *key);
    items.dedup();
    let ended = world.outcome != Outcome::Running;
    lines.extend(
        items
            .into_iter()
            .filter(|(_, item)| !ended || item.at != Anchor::Center)
            .map(|(_, item)| (item.at, Line::of(item, sight, atlas))),
    );

    let (shown_for, hint) =
        (3.5 + world.scene.hint.len() as f32 / 28.0, lang::phrase(&world.scene.hint, &world.catalog));
    let left = ((shown_for - seen_for) * 2.0).min(1.0);
    let faint = FAINT.gamma_multiply((1.0 - (seen_for - 12.0) / 4.0).clamp(0.6, 1.0));
    lines.extend(notes.iter().map(|note| (Anchor::BottomRight, Line::plain(note.clone(), 15.0, faint))));
    if left > 0.0 && !ended && scale > 0.75 && seats.iter().all(|seat| world.screens.menu(*seat).is_none()) {
        lines.push((
            Anchor::Top,
            Line::plain(lang::phrase(&world.scene.title, &world.catalog), 36.0, CYAN.gamma_multiply(left)),
        ));
        lines.push((Anchor::Top, Line { boxed: true, ..Line::plain(hint, 20.0, TEXT.gamma_multiply(left)) }));
    }
    // In a part of a split window a menu may take the bottom left, up to the middle.
    if split && seats.iter().any(|seat| world.screens.menu(*seat).is_some()) {
        lines.iter_mut().filter(|(at, _)| *at == Anchor::Bottom).for_each(|(at, _)| *at = Anchor::BottomRight);
    }
    let ui = Ui::new(egui.clone(), Id::new(("hud", seats)), egui::UiBuilder::new().max_rect(area));
    let stack = |at: Anchor, align: Align2| {
        let scale = if at == Anchor::TopLeft && seats.len() > 2 { 0.7 } else { scale };
        let mut room = area.shrink(12.0);

        room.min.y = if at == Anchor::Center { area.top() + area.height() * 0.32 } else { room.min.y };
        let own = lines.iter().filter(|(anchor, _)| *anchor == at).map(|(_, line)| line);
        // The foot's items are laid from the bottom up.
        let ordered: Vec<&Line> = if align.y() == Align::Max { own.rev().collect() } else { own.collect() };
        ordered.into_iter().for_each(|line| line.paint(&ui, &mut room, align, scale));
        area.height() - 24.0 - room.height()
    };
    for (at, align) in [
        (Anchor::TopLeft, Align2::LEFT_TOP),
        (Anchor::Top, Align2::CENTER_TOP),
        (Anchor::Center, Align2::CENTER_TOP),
        (Anchor::Bottom, Align2::CENTER_BOTTOM),
        (Anchor::BottomRight, Align2::RIGHT_BOTTOM),
    ] {
        stack(at, align);
    }
    Margins {
        top_right: stack(Anchor::TopRight, Align2::RIGHT_TOP),
        bottom_left: stack(Anchor::BottomLeft, Align2::LEFT_BOTTOM),
    }
}

/// The heights that the HUD takes in two corners.
#[derive(Clone, Copy, Debug, Default)]
pub struct Margins {
    pub top_right: f32,
    pub bottom_left: f32,
}
