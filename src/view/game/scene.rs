//! Shows the match: its events, each player's view, and what lies over them.

use egui::{Align2, Rect, Ui, vec2};
use glam::Vec2;

use super::{CampaignEnding, Exit, GameState, Recorded, board, hud};
use crate::{
    content::View,
    frame::{Event, Frame},
    view::{
        AppContext, Progress,
        draw::{Camera, Fill, Tint, Viewer},
        lang::{self, t, tf},
        theme,
    },
    world::{Outcome, Seat, Winner, units},
};

/// After a death, the view stays where it happened for this long, and then follows someone else.
const DEATH_VIEW_SECONDS: f32 = 4.0;

/// One view's part of the window.
#[derive(Clone, Copy)]
pub(super) struct Pane {
    pub rect: Rect,
    /// A first-person view has none.
    pub camera: Option<Camera>,
    /// Its player's avatar is well to the right in it.
    pub is_avatar_on_right: bool,
}

/// Where the match has been drawn.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub area: Rect,
    pub margins: hud::Margins,
    /// What the first player looks at, while they are not in the arena.
    pub focus: Option<Vec2>,
    /// Where the scoreboard goes, if not in the middle.
    pub board: Option<Rect>,
}

/// What stops a player who has won this level from going on with its campaign: its end, or a world that is closed.
fn campaign_ending(frame: &Frame, progress: &Progress) -> Option<CampaignEnding> {
    let catalog = frame.catalog;
    let level = frame.scene.level;
    let campaign = catalog
        .campaigns
        .all
        .iter()
        .find(|campaign| campaign.levels.contains(&level))?;
    let Some(next) = campaign
        .levels
        .iter()
        .skip_while(|other| **other != level)
        .nth(1)
    else {
        return Some(CampaignEnding {
            title: lang::phrase(&campaign.title, catalog),
            words: lang::phrase(&campaign.ending, catalog),
        });
    };
    let world = progress
        .closed_world(campaign, catalog)
        .filter(|world| world.first == *next)?;
    let missing = world.medals.0 - progress.points(campaign, catalog);
    Some(CampaignEnding {
        title: lang::phrase(&world.title, catalog),
        words: tf(
            "Medal points still needed for this world: {1}. Win earlier levels faster: bronze gives 1, silver 2 and gold 3.",
            &[&missing.to_string()],
        ),
    })
}

fn is_playing(frame: &Frame, seat: Seat) -> bool {
    frame
        .participant(seat)
        .is_some_and(|participant| participant.player.playing)
}

impl GameState {
    /// Lets a frame's time pass for effects and music.
    pub(super) fn advance(&mut self, context: &mut AppContext, frame: &Frame, seats: &[Seat]) {
        self.renderer.comfort = context.settings.comfort();
        self.kill_feed.advance(context.seconds);
        self.renderer.advance(frame, context.seconds);
        // The opening words wait until a menu that the level begins with has been answered.
        if self.seen_for > 1.0 || seats.iter().all(|seat| frame.screens.menu(*seat).is_none()) {
            self.seen_for += context.seconds;
        }
        context
            .audio
            .music(frame.screens.music(seats[0]).or(frame.scene.music));
    }

    pub(super) fn handle_event(
        &mut self,
        context: &mut AppContext,
        event: &Event,
        frame: &Frame,
        seats: &[Seat],
    ) -> Option<Exit> {
        self.renderer.handle_event(event, frame);
        context
            .audio
            .handle_event(event, frame, &self.renderer, Some(seats[0]));
        self.kill_feed.handle_event(event, frame);
        if let Some(recorded) = &mut self.recorded {
            recorded.handle_event(event, frame, seats[0]);
        }
        match *event {
            Event::Turned { seat, aim } => {
                let player = seats.iter().position(|own| *own == seat)?;
                self.aims[player] = aim;
            }

            Event::Ended(outcome) => {
                self.decided_at = Some(frame.age);
                let is_won = matches!(
                    outcome,
                    Outcome::Won(Winner::Everyone | Winner::EveryoneWithHelp)
                );
                if is_won && !self.is_playtest && is_playing(frame, seats[0]) {
                    let ticks = (outcome == Outcome::Won(Winner::Everyone)).then_some(frame.age);
                    self.achievement =
                        context
                            .progress
                            .record_win(frame.scene.level, ticks, frame.catalog);
                    self.ending = campaign_ending(frame, &context.progress);
                }
            }
            Event::Began => {
                // On another try at the same level, its opening words have been read.
                let is_retry = self.level.replace(frame.scene.level) == Some(frame.scene.level)
                    && self.decided_at.is_none();
                if !is_retry {
                    self.seen_for = 0.0;
                }
                self.achievement = Default::default();
                self.decided_at = None;
                return self
                    .ending
                    .take()
                    .filter(|_| self.is_alone)
                    .map(Exit::Finished);
            }
            _ => {}
        }
        None
    }

    /// After a round, its last shot takes the place of the match, beside the results.
    pub(super) fn draw_last_shot(&mut self, ui: &Ui, context: &mut AppContext) -> Option<Layout> {
        let last_shot = &mut self.recorded.as_mut()?.last_shot;
        let shot = last_shot.as_mut()?;
        let window = ui.ctx().content_rect();
        let (pane, board) = window.split_left_right_at_x(window.right() - board::WIDTH);
        context.canvas.cover(board, Fill::Box, Tint::BLACK);
        if shot.show(ui, context, pane).is_err() {
            *last_shot = None;
        }
        Some(Layout {
            area: window,
            margins: hud::Margins::default(),
            focus: None,
            board: Some(board),
        })
    }

    /// Draws the match and its HUD. Where each player has a view of their own, the window is split.
    pub(super) fn draw(
        &mut self,
        ui: &Ui,
        context: &mut AppContext,
        frame: &Frame,
        seats: &[Seat],
    ) -> Layout {
        let window = ui.ctx().content_rect();
        self.panes.clear();
        if frame.scene.view == View::Arena || seats.len() == 1 {
            return self.draw_pane(ui, context, frame, seats, window);
        }
        let size = window.size() / vec2(2.0, seats.len().div_ceil(2) as f32);
        let mut layouts = Vec::new();
        for (index, seat) in seats.iter().enumerate() {
            let place = vec2((index % 2) as f32, (index / 2) as f32);
            let rect = Rect::from_min_size(window.min + size * place, size);
            layouts.push(self.draw_pane(ui, context, frame, &[*seat], rect));
            if let Some(participant) = frame.participant(*seat) {
                ui.painter().rect_stroke(
                    rect,
                    0,
                    (2.0, Tint::from(participant.color)),
                    egui::StrokeKind::Inside,
                );
            }
        }
        Layout {
            area: window,
            ..layouts[0]
        }
    }

    /// `seats` share the view, and it follows the first of them.
    fn draw_pane(
        &mut self,
        ui: &Ui,
        context: &mut AppContext,
        frame: &Frame,
        seats: &[Seat],
        rect: Rect,
    ) -> Layout {
        let player = self.panes.len();
        let own = frame.participant(seats[0]);
        let is_in_action = own.is_some_and(|own| {
            let has_just_died = own
                .seconds_out
                .is_some_and(|seconds| seconds < DEATH_VIEW_SECONDS);
            own.avatar.is_some() || (own.player.playing && has_just_died)
        });
        let living = frame.avatars().count().max(1);
        let watched = frame
            .avatars()
            .nth(self.watching % living)
            .map(|(participant, _)| participant);
        // One whose sight is limited is told of nothing elsewhere.
        let is_in_action =
            is_in_action || own.is_some_and(|own| own.sight.is_some() && own.seconds_out.is_some());
        let followed = if is_in_action { own } else { watched };

        let viewer = Viewer {
            area: rect,
            seat: followed.map(|followed| followed.seat),
        };
        let camera = self
            .renderer
            .draw(frame, viewer, &mut context.canvas, ui.painter());
        let players = player..player + seats.len();
        if let Some(camera) = camera {
            for (pointer, seat) in self.pointers[players.clone()].iter().zip(seats) {
                pointer.draw(frame, *seat, camera, &mut context.canvas);
            }
            if let Some(overlay) = self.debug_overlay.as_mut().filter(|_| player == 0) {
                overlay.paint(ui.painter(), frame, camera);
            }
        }
        let area = camera.map_or(rect, |camera| camera.area);
        let on_screen = camera
            .zip(own)
            .map(|(camera, own)| camera.to_screen(own.pos));
        let is_avatar_on_right =
            on_screen.is_some_and(|at| at.x > area.center().x + area.width() / 10.0);
        self.panes.push(Pane {
            rect,
            camera,
            is_avatar_on_right,
        });

        let space = hud::Space { pane: rect, camera };
        let notes = notes(context, frame, player, seats);
        let viewers = hud::HudViewers {
            seats,
            notes: &notes,
            seen_for: self.seen_for,
            highlighted: &self.buttons.highlighted(players),
        };
        let (margins, buttons) = hud::show(ui.ctx(), space, frame, &viewers, &context.canvas.atlas);
        if player == 0 {
            self.buttons.painted = buttons;
        }
        // With nobody in range to follow, it asks to be told of the middle of the arena.
        let looks_at = followed.map_or(units::px(frame.stage.size) / 2.0, |followed| followed.pos);
        Layout {
            area: space.usable(),
            margins,
            focus: (!is_in_action).then(|| looks_at.round()),
            board: None,
        }
    }

    /// A player's last view.
    pub(super) fn camera_of(&self, player: usize) -> Option<Camera> {
        self.panes.get(player).or(self.panes.first())?.camera
    }

    /// The kill feed, the scoreboard and a campaign's last words.
    pub(super) fn draw_reports(
        &mut self,
        ui: &Ui,
        context: &AppContext,
        frame: &Frame,
        layout: Layout,
    ) {
        let area = layout.area;
        let corner = area.right_top() + vec2(-12.0, 12.0 + layout.margins.top_right);
        self.kill_feed.show(ui, corner, &context.canvas.atlas);

        let devices = &context.devices;
        let holds_select = devices
            .pads
            .iter()
            .any(|pad| pad.held.contains(&gilrs::Button::Select));
        let wants_board = context.wishes.playing && (devices.is_held("Tab") || holds_select);
        let is_held = self.recorded.as_ref().is_some_and(Recorded::holds_results);
        let has_results = frame.outcome != Outcome::Running && !is_held;
        if (wants_board || has_results) && !self.open.pause {
            board::show(
                ui.ctx(),
                layout.board.unwrap_or(area),
                frame,
                &board::Board {
                    ticks: self.decided_at.unwrap_or(frame.age),
                    achievement: &self.achievement,
                    shows_ping: !self.is_alone,
                    waits: self.is_alone && has_results,
                },
            );
        }
        if let Some(ending) = &self.ending {
            hud::overlay(
                ui.ctx(),
                "ending",
                area,
                Align2::CENTER_TOP,
                vec2(0.0, 60.0),
                |ui| {
                    ui.set_width(640.0);
                    theme::plate().show(ui, |ui| ui.add(egui::Label::new(&ending.words).wrap()));
                },
            );
        }
    }
}

/// The keys that a view's players have for the mode's actions, or how a spectator joins. `first` is the place of its
/// first player among those at this machine.
fn notes(context: &AppContext, frame: &Frame, first: usize, seats: &[Seat]) -> Vec<String> {
    if !is_playing(frame, seats[0]) {
        return vec![t("You are watching. Press Esc to join.")];
    }
    if frame.screens.menu(seats[0]).is_some() {
        return Vec::new();
    }
    let players = frame
        .players
        .iter()
        .filter(|one| one.is_local)
        .count()
        .max(first + seats.len());
    let hints_of = |player: usize| {
        let controller = context.devices.controller_of(player, players);
        controller.action_hints(&context.settings, frame.mode(), frame.catalog)
    };
    if seats.len() == 1 {
        return hints_of(first);
    }
    let line = |(player, seat): (usize, &Seat)| {
        let hints = hints_of(player);
        let name = &frame.participant(*seat)?.player.name;
        (!hints.is_empty()).then(|| format!("{name}: {}", hints.join("  ")))
    };
    (first..).zip(seats).filter_map(line).collect()
}
