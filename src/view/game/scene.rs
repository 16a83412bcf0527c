//! Shows the match: its events, each player's view, and what lies over them.

use egui::{Align2, Rect, Ui, vec2};
use glam::Vec2;

use super::{Exit, State, board, hud};
use crate::{
    client::{Event, Predictor},
    content::{Action, View},
    view::{
        AppContext, Progress,
        draw::{Comfort, Tint, Viewer},
        input::key_names,
        lang::{self, t},
        theme,
    },
    world::{Outcome, Seat, Winner, World},
};

/// Notes a won level. Returns its campaign's title and ending, if it was the last.
fn record_win(world: &World, progress: &mut Progress) -> Option<(String, String)> {
    let (names, level) = (&world.catalog.names, world.scene.level);
    if progress.best.len() < 10_000 && names.name(level).len() < 200 {
        let best = progress.best.entry(names.name(level).to_owned()).or_insert(u32::MAX);
        *best = world.age().min(*best);
    }
    let campaign = world.catalog.campaigns.all.iter().find(|campaign| campaign.levels.contains(&level))?;
    let next = campaign.levels.iter().skip_while(|other| **other != level).nth(1);
    progress.reached.extend(
        [&level].into_iter().chain(next).map(|level| names.name(*level).to_owned()).filter(|id| id.len() < 200),
    );
    next.is_none()
        .then(|| (lang::phrase(&campaign.title, &world.catalog), lang::phrase(&campaign.ending, &world.catalog)))
}

impl State {
    pub(super) fn take_events(&mut self, kit: &mut AppContext, live: &mut Predictor, alone: bool) -> Option<Exit> {
        let (events, world, seats) = (live.take_events(), live.world(), live.seats());
        self.theatre.comfort = Comfort { no_shake: kit.settings.reduce_shake, no_flashes: kit.settings.reduce_flashes };
        self.theatre.advance(&live.sight(), kit.seconds);
        // The opening words wait until a menu that the level begins with has been answered.
        if self.seen_for > 1.0 || seats.iter().all(|seat| world.screens.menu(*seat).is_none()) {
            self.seen_for += kit.seconds;
        }
        kit.audio.music(world.screens.music(seats[0]).or(world.scene.music));

        for event in &events {
            self.theatre.take(event, world);
            kit.audio.take(event, world, &self.theatre, Some(seats[0]));
            if let Event::Ended(_) = event {
                self.decided_at = Some(world.age());
            }
            match *event {
                Event::Turned(seat, aim) => {
                    seats.iter().position(|own| *own == seat).into_iter().for_each(|player| self.aims[player] = aim)
                }
                Event::Feed { killer, victim } => self.feed.push(world, killer, victim),
                Event::Ended(Outcome::Won(Winner::Everyone))
                    if !self.brief && world.players[seats[0].index()].playing =>
                {
                    self.ending = record_win(world, &mut kit.progress)
                }
                Event::Began => {
                    (self.seen_for, self.decided_at) = (0.0, None);
                    if let Some((title, words)) = self.ending.take().filter(|_| alone) {
                        return Some(Exit::Finished(title, words));
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// Draws the match and its HUD. Returns the area that it covers, and what the HUD takes of that.
    pub(super) fn draw(&mut self, ui: &Ui, kit: &mut AppContext, live: &mut Predictor) -> (Rect, hud::Margins) {
        let (sight, window, seats) = (live.sight(), ui.ctx().content_rect(), live.seats());
        let (world, mut result) = (sight.world, (window, hud::Margins::default()));
        // Where each player has a view of their own, the window is split.
        let groups: Vec<&[Seat]> =
            if world.scene.view == View::Arena { vec![seats] } else { seats.chunks(1).collect() };
        let grid = vec2(groups.len().min(2) as f32, groups.len().div_ceil(2) as f32);
        let mut focus = None;
        self.cells.clear();
        for (index, group) in groups.into_iter().enumerate() {
            let cell = Rect::from_min_size(
                window.min + window.size() / grid * vec2((index % 2) as f32, (index / 2) as f32),
                window.size() / grid,
            );
            let (own, gone) = (group[0], world.entities[group[0].index()].gone);
            let here = world.exists(own.slot())
                || (world.players[own.index()].playing && gone > world.scene.started && world.tick.since(gone) < 240);
            let others: Vec<Seat> = world.living().collect();
            let seat = if here { Some(own) } else { others.get(self.watching % others.len().max(1)).copied() };
            let camera = self.theatre.draw(
                &sight,
                Viewer { area: cell.shrink(grid.x - 1.0), seat },
                &mut kit.canvas,
                ui.painter(),
            );
            let area = camera.map_or(cell, |camera| camera.area);
            let at = camera.map(|camera| camera.to_screen(sight.place(own.slot())));
            self.cells.push((cell, at.is_some_and(|at| at.x > area.center().x + area.width() / 10.0)));
            let notes = Self::notes(kit, world, index, own);
            let own_hud = hud::Personal { seats: group, notes: &notes, seen_for: self.seen_for };
            let margins = hud::show(ui.ctx(), area, &sight, &own_hud, &kit.canvas.atlas);
            if grid.x > 1.0 {
                ui.painter().rect_stroke(cell, 0, (2.0, Tint::from(world.color_of(own))), egui::StrokeKind::Inside);
            }
            if index == 0 {
                self.camera = camera;
                result = (if grid.x > 1.0 { window } else { area }, margins);
                // With nobody in sight to follow, it asks to be told of the middle of the arena.
                focus = (!here).then(|| {
                    seat.map_or(crate::world::units::px(world.stage.size) / 2.0, |seat| sight.place(seat.slot()))
                });
            }
        }
        live.focus = focus.map(Vec2::round);
        result
    }

    /// The keys that one of this machine's players has for the mode's actions, and how a spectator joins.
    fn notes(kit: &AppContext, world: &World, player: usize, seat: Seat) -> Vec<String> {
        if !world.players[seat.index()].playing {
            return vec![t("You are watching. Press Esc to join.")];
        }
        let line = |action: &Action| {
            let keys = kit.settings.keys_of(player, &action.name, Some(&action.key));
            (!keys.is_empty())
                .then(|| format!("[{}] {}", key_names(&keys), lang::phrase(&action.label, &world.catalog)))
        };
        let actions = &world.catalog.modes[world.scene.mode].actions;
        actions.iter().filter(|_| world.screens.menu(seat).is_none()).filter_map(line).collect()
    }

    /// The kill feed, the scoreboard and a campaign's last words.
    pub(super) fn extras(&mut self, ui: &Ui, kit: &AppContext, live: &Predictor, area: Rect, margins: hud::Margins) {
        let (egui, world) = (ui.ctx(), live.world());
        self.feed.show(ui, area.right_top() + vec2(-12.0, 12.0 + margins.top_right), &kit.canvas.atlas, kit.seconds);
        let asked = kit.wishes.playing
            && (kit.devices.is_held("Tab")
                || kit.devices.pads.iter().any(|pad| pad.held.contains(&gilrs::Button::Select)));
        if (asked || world.outcome != Outcome::Running) && !self.open.pause {
            board::show(egui, area, world, live.seats(), self.decided_at.unwrap_or(world.age()));
        }
        if let Some((_, words)) = &self.ending {
            hud::overlay(egui, "ending", area, Align2::CENTER_TOP, vec2(0.0, 60.0), |ui| {
                ui.set_width(640.0);
                theme::plate().show(ui, |ui| ui.add(egui::Label::new(words).wrap()));
            });
        }
    }
}
