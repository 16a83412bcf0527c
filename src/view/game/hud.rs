//! What lies over the arena: scripts' items, lives and score, and the level's opening words.

use egui::{Align, Align2, Context, Id, Rect, Ui, vec2};

use super::{
    buttons::PaintedButton,
    hud_row::{HudPainter, HudRow},
};
use crate::{
    content::View,
    frame::{BichoFigure, Frame, Participant},
    view::{
        draw::{Atlas, Camera, Tint},
        lang::{self, tf},
        theme::{CYAN, FAINT, GOLD, RED, TEXT},
    },
    world::{Anchor, HudItem, Outcome, Seat},
};

/// Between the HUD and the edges of its area, in points.
const MARGIN: f32 = 12.0;
/// More lives than this are shown as a number.
const MAX_HEARTS: i32 = 8;

/// Lays a few widgets over the match, at a corner or a side of an area. They take no input.
pub fn overlay(
    egui: &Context,
    id: &str,
    area: Rect,
    align: Align2,
    offset: egui::Vec2,
    body: impl FnOnce(&mut Ui),
) {
    egui::Area::new(Id::new(id))
        .order(egui::Order::Middle)
        .interactable(false)
        .fade_in(false)
        .constrain(false)
        .pivot(align)
        .fixed_pos(align.pos_in_rect(&area.shrink(MARGIN)) + offset)
        .show(egui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().item_spacing = vec2(6.0, 4.0);
            ui.spacing_mut().interact_size = egui::Vec2::ZERO;
            body(ui);
        });
}

/// Minutes and seconds.
pub fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Whose HUD it is.
pub struct HudViewers<'a> {
    /// The players who share the area.
    pub seats: &'a [Seat],
    /// Small print for the bottom right.
    pub notes: &'a [String],
    /// The title, the hint and the notes fade as these seconds grow.
    pub seen_for: f32,
    /// The names of the buttons that are about to be pressed.
    pub highlighted: &'a [&'a str],
}

/// A view's part of the window, and what the arena takes of that.
#[derive(Clone, Copy)]
pub struct Space {
    pub pane: Rect,
    /// A first-person view has none.
    pub camera: Option<Camera>,
}

impl Space {
    fn arena(self) -> Rect {
        self.camera.map_or(self.pane, |camera| camera.area)
    }

    /// Where the bichos that can be shot are on the screen. Among a crowd, nothing could keep clear of them.
    fn bichos(self, frame: &Frame) -> Vec<Rect> {
        const CROWD: usize = 300;
        let Some(camera) = self.camera.filter(|_| frame.bichos.len() < CROWD) else {
            return Vec::new();
        };
        let shootable = frame
            .bichos
            .iter()
            .filter(|figure| frame.catalog.bichos[figure.kind].shootable);
        let on_screen = |figure: &BichoFigure| {
            Rect::from_min_max(
                camera.to_screen(figure.pos - figure.half),
                camera.to_screen(figure.pos + figure.half),
            )
        };
        shootable.map(on_screen).collect()
    }
    /// The width beside the arena, if the HUD fits in that.
    fn side_margin(self) -> Option<f32> {
        const NARROWEST: f32 = 150.0;
        Some(self.arena().left() - self.pane.left()).filter(|width| *width >= NARROWEST)
    }

    /// The arena, with those of its margins that have room for the HUD.
    pub fn usable(self) -> Rect {
        const LOWEST: f32 = 48.0;
        if self.side_margin().is_some() || self.arena().top() - self.pane.top() >= LOWEST {
            self.pane
        } else {
            self.arena()
        }
    }
}

/// The heights that the HUD takes in two corners.
#[derive(Clone, Copy, Debug, Default)]
pub struct Margins {
    pub top_right: f32,
    pub bottom_left: f32,
}

fn is_part_of_window(egui: &Context, area: Rect) -> bool {
    area.width() < egui.content_rect().width() * 0.51
}

/// How much smaller things are drawn in a part of a split window.
pub(super) fn scale_in(egui: &Context, area: Rect) -> f32 {
    if !is_part_of_window(egui, area) {
        return 1.0;
    }
    (area.width() / 900.0)
        .min(area.height() / 560.0)
        .clamp(0.62, 1.0)
}

pub fn show(
    egui: &Context,
    space: Space,
    frame: &Frame,
    viewers: &HudViewers,
    atlas: &Atlas,
) -> (Margins, Vec<PaintedButton>) {
    let area = space.usable();
    let is_split = is_part_of_window(egui, area) && frame.scene.view != View::Arena;
    let scale = if is_split { scale_in(egui, area) } else { 1.0 };
    let mut hud = Hud {
        frame,
        atlas,
        viewers,
        is_split,
        scale,
        side_margin: space.side_margin(),
        bichos: space.bichos(frame),
        rows: Vec::new(),
        buttons: Vec::new(),
    };
    for participant in viewers
        .seats
        .iter()
        .filter_map(|seat| frame.participant(*seat))
    {
        hud.add_player(participant);
    }
    hud.add_script_items();
    hud.add_notes();
    hud.add_opening_words();

    let mut ui = Ui::new(
        egui.clone(),
        Id::new(("hud", viewers.seats)),
        egui::UiBuilder::new().max_rect(area),
    );
    for anchor in [
        Anchor::TopLeft,
        Anchor::Top,
        Anchor::Center,
        Anchor::Bottom,
        Anchor::BottomRight,
    ] {
        hud.paint_stack(&mut ui, area, anchor);
    }
    let margins = Margins {
        top_right: hud.paint_stack(&mut ui, area, Anchor::TopRight),
        bottom_left: hud.paint_stack(&mut ui, area, Anchor::BottomLeft),
    };
    (margins, hud.buttons)
}

struct Hud<'a> {
    frame: &'a Frame<'a>,
    atlas: &'a Atlas,
    viewers: &'a HudViewers<'a>,
    /// It is in a part of a split window.
    is_split: bool,
    scale: f32,
    side_margin: Option<f32>,
    bichos: Vec<Rect>,
    rows: Vec<(Anchor, HudRow)>,
    buttons: Vec<PaintedButton>,
}

impl Hud<'_> {
    fn add(&mut self, mut anchor: Anchor, row: HudRow) {
        // In a part of a split window a menu may take the bottom left, up to the middle.
        if anchor == Anchor::Bottom && self.is_split && self.has_menu() {
            anchor = Anchor::BottomRight;
        }
        // Words go beside the arena where there is room. What a script has laid out stays where it is.
        if self.side_margin.is_some() && row.children.is_empty() && row.extras.offset.is_none() {
            anchor = match anchor {
                Anchor::Top => Anchor::TopRight,
                Anchor::Bottom => Anchor::BottomRight,
                other => other,
            };
        }
        self.rows.push((anchor, row));
    }

    fn has_menu(&self) -> bool {
        self.viewers
            .seats
            .iter()
            .any(|seat| self.frame.screens.menu(*seat).is_some())
    }

    fn has_ended(&self) -> bool {
        self.frame.outcome != Outcome::Running
    }

    /// Where players share the area, what is one player's alone stands under their name.
    fn is_under_name(&self, key: &str, item: &HudItem) -> bool {
        self.viewers.seats.len() > 1
            && item.at == Anchor::TopLeft
            && !self.frame.screens.common_hud().contains(&(key, item))
    }

    fn add_player(&mut self, participant: &Participant) {
        let Self { frame, atlas, .. } = *self;
        let player = participant.player;
        let heart = |size: f32| atlas.image(atlas.stock("heart"), size);
        if self.viewers.seats.len() > 1 || self.is_split {
            self.add(
                Anchor::TopLeft,
                HudRow::plain(
                    player.name.clone(),
                    16.0,
                    Tint::from(participant.color).into(),
                ),
            );
        }
        if frame.mode().shows_lives && player.playing {
            let mut row = HudRow::plain(String::new(), 23.0, TEXT);
            if player.lives > MAX_HEARTS {
                row.icons = vec![heart(28.0)];
                row.text = format!("× {}", player.lives);
            } else {
                row.icons = vec![heart(28.0); player.lives.max(0) as usize];
            }
            self.add(Anchor::TopLeft, row);
        }
        if frame.mode().shows_score && player.playing {
            self.add(
                Anchor::TopLeft,
                HudRow::plain(tf("Score {1}", &[&player.score.to_string()]), 21.0, GOLD),
            );
        }
        // In first person, a player does not see the bar over their own head.
        let health = participant
            .avatar
            .as_ref()
            .and_then(|avatar| avatar.extras.health);
        if let Some(health) = health.filter(|_| frame.scene.view == View::FirstPerson) {
            let number = HudRow::plain(health.left.to_string(), 21.0, RED);
            self.add(
                Anchor::TopLeft,
                HudRow {
                    bar: Some(health.share()),
                    icons: vec![heart(26.0)],
                    ..number
                },
            );
        }
        for (key, item) in frame.screens.hud(participant.seat) {
            if self.is_under_name(key, item) {
                self.add(Anchor::TopLeft, HudRow::of(item, frame, atlas));
            }
        }
    }

    fn add_script_items(&mut self) {
        let screens = self.frame.screens;
        let mut items = if self.viewers.seats.is_empty() {
            screens.common_hud()
        } else {
            Vec::new()
        };
        items.extend(
            self.viewers
                .seats
                .iter()
                .flat_map(|seat| screens.hud(*seat)),
        );
        items.retain(|(key, item)| !self.is_under_name(key, item));
        items.sort_by_key(|(key, _)| *key);
        items.dedup();
        for (_, item) in items {
            // After the end, the scoreboard has the middle.
            if !(self.has_ended() && item.at == Anchor::Center) {
                self.add(item.at, HudRow::of(item, self.frame, self.atlas));
            }
        }
    }

    fn add_notes(&mut self) {
        const BRIGHT_SECONDS: f32 = 12.0;
        const FADE_SECONDS: f32 = 4.0;
        let opacity =
            (1.0 - (self.viewers.seen_for - BRIGHT_SECONDS) / FADE_SECONDS).clamp(0.6, 1.0);
        for note in self.viewers.notes {
            self.add(
                Anchor::BottomRight,
                HudRow::plain(note.clone(), 15.0, FAINT.gamma_multiply(opacity)),
            );
        }
    }

    /// The level's title and hint, for as long as they take to read. A small part of a window has no room for them.
    fn add_opening_words(&mut self) {
        const MIN_SECONDS: f32 = 3.5;
        const LETTERS_PER_SECOND: f32 = 28.0;
        const FADE_SECONDS: f32 = 0.5;
        let Frame { scene, catalog, .. } = *self.frame;
        let seconds_left =
            MIN_SECONDS + scene.hint.len() as f32 / LETTERS_PER_SECOND - self.viewers.seen_for;
        if seconds_left <= 0.0 || self.has_ended() || self.scale <= 0.75 || self.has_menu() {
            return;
        }
        let opacity = (seconds_left / FADE_SECONDS).min(1.0);
        self.add(
            Anchor::Top,
            HudRow::plain(
                lang::phrase(&scene.title, catalog),
                if self.side_margin.is_some() {
                    24.0
                } else {
                    36.0
                },
                CYAN.gamma_multiply(opacity),
            ),
        );
        let hint = HudRow::plain(
            lang::phrase(&scene.hint, catalog),
            if self.side_margin.is_some() {
                16.0
            } else {
                20.0
            },
            TEXT.gamma_multiply(opacity),
        );
        self.add(
            Anchor::Top,
            HudRow {
                boxed: self.side_margin.is_none(),
                ..hint
            },
        );
    }

    /// Paints the rows at one anchor, and returns the height that they take.
    fn paint_stack(&mut self, ui: &mut Ui, area: Rect, anchor: Anchor) -> f32 {
        let align = match anchor {
            Anchor::TopLeft => Align2::LEFT_TOP,
            Anchor::Top | Anchor::Center => Align2::CENTER_TOP,
            Anchor::TopRight => Align2::RIGHT_TOP,
            Anchor::BottomLeft => Align2::LEFT_BOTTOM,
            Anchor::Bottom => Align2::CENTER_BOTTOM,
            Anchor::BottomRight => Align2::RIGHT_BOTTOM,
        };
        let is_crowded = anchor == Anchor::TopLeft && self.viewers.seats.len() > 2;
        let scale = if is_crowded { 0.7 } else { self.scale };
        let mut room = area.shrink(MARGIN);
        if anchor == Anchor::Center {
            room.min.y = area.top() + area.height() * 0.32;
        }
        let whole = room;
        let mut rows: Vec<&HudRow> = self
            .rows
            .iter()
            .filter(|(at, _)| *at == anchor)
            .map(|(_, row)| row)
            .collect();
        if align.y() == Align::Max {
            // They are laid from the bottom up.
            rows.reverse();
        }
        /// What is in the middle keeps clear of the bars in both corners.
        const CORNERS: f32 = 470.0;
        let wrap_width = match self.side_margin {
            Some(width) if align.x() != Align::Center => width - 2.0 * MARGIN,
            _ => (room.width() - CORNERS * scale).clamp(240.0, 720.0),
        };
        let mut painter = HudPainter {
            ui,
            wrap_width,
            frame: self.frame,
            bichos: &self.bichos,
            scale,
            highlighted: self.viewers.highlighted,
            buttons: &mut self.buttons,
        };
        for row in rows {
            painter.stack(row, &mut room, whole, align);
        }
        whole.height() - room.height()
    }
}
