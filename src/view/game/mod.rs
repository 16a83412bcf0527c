//! The game screen: one connection, drawn, heard and steered.

pub(super) mod hud;
mod menu;
mod panels;

use std::collections::VecDeque;

use egui::{Align2, Context, Key, Rect, RichText, Ui, vec2};
use glam::Vec2;

use menu::{Cursor, Nudge};
pub use panels::Hosted;
use panels::{Console, NetGraph};

use super::{
    Kit, Progress,
    draw::{Camera, Comfort, Shape, Theatre, Tint, Viewer},
    input::Reading,
    lang::{self, t, tf},
    theme::{self, FAINT},
};
use crate::{
    client::{Client, Ending, Event, Live, Phase},
    content::{Color, View},
    net::{Time, message::Up},
    runtime::Connection,
    world::{Angle, Input, Outcome, Seat, Winner, World},
};

/// Why the game screen is done.
#[derive(Clone, Debug, PartialEq)]
pub enum Exit {
    Menu,
    Quit,
    Ended(Ending),
    /// A campaign has been won alone. With its title and its last words.
    Finished(String, String),
}

/// What has the keyboard, if the players do not.
#[derive(Default)]
struct Open {
    pause: bool,
    chat: Option<String>,
    console: bool,
}

impl Open {
    fn any(&self) -> bool {
        self.pause || self.console || self.chat.is_some()
    }
}

/// A player's name and colour.
type Who = (String, Color);

pub struct GameScreen {
    pub connection: Connection,
    state: State,
}

#[derive(Default)]
struct State {
    /// Escape leaves at once, with no menu.
    brief: bool,
    theatre: Theatre,
    open: Open,
    console: Console,
    graph: Option<NetGraph>,
    /// For each of this machine's players.
    aims: [Angle; 4],
    cursors: [Cursor; 4],
    /// Each player's part of the window, while it is split.
    cells: Vec<Rect>,
    /// The level's age when it was decided.
    decided_at: Option<u32>,
    /// The first player's last view.
    camera: Option<Camera>,
    /// Seconds since this screen first showed the level.
    seen_for: f32,
    /// Whom a spectator follows, counted among the living.
    watching: usize,
    /// The killer, if any, and the victim, and the seconds left to show them.
    feed: VecDeque<(Option<Who>, Who, f32)>,
    /// A campaign's title and ending, once its last level is won.
    ending: Option<(String, String)>,
}

impl GameScreen {
    pub fn new(connection: Connection) -> Self {
        Self { connection, state: State::default() }
    }

    /// One that Escape leaves at once, and that records no progress.
    pub fn playtest(connection: Connection) -> Self {
        Self { connection, state: State { brief: true, ..State::default() } }
    }

    /// `hosted` is the server, if this window runs it.
    pub fn frame(&mut self, ui: &mut Ui, kit: &mut Kit, hosted: Option<&Hosted>) -> Option<Exit> {
        let (egui, state, clock) = (ui.ctx().clone(), &mut self.state, &self.connection.clock);
        let (mut client, now) = (self.connection.client(), clock.now());
        kit.wishes.animating = true;
        match client.phase() {
            Phase::Ended(ending) => return Some(Exit::Ended(ending)),
            phase if client.live().is_none() => {
                if client.drops > 0 {
                    kit.canvas.cover(egui.content_rect(), Shape::Water(0.0), Tint::WHITE);
                }
                return waiting(&egui, &phase, hosted.is_some()).then_some(Exit::Menu);
            }
            _ => {}
        }
        let alone = hosted.is_some_and(|hosted| hosted.host.address.is_none());
        client
            .bundle
            .clone()
            .filter(|bundle| {
                client.live().is_some_and(|live| std::sync::Arc::ptr_eq(&live.world().catalog, &bundle.catalog))
            })
            .iter()
            .for_each(|bundle| kit.show(bundle));
        let mut exit = state.shortcuts(&egui, kit, &mut client, hosted.is_some());
        let paused = alone && (state.open.pause || kit.hidden);
        clock.set_paused(paused);
        (kit.wishes.animating, kit.seconds) = (!paused, if paused { 0.0 } else { kit.seconds });

        let inputs = state.steer(&egui, kit, client.live_mut()?, now);
        exit = exit.or(state.take_events(kit, client.live_mut()?, alone));
        let (area, margins) = state.draw(ui, kit, client.live_mut()?);
        state.menus(&egui, kit, &mut client, area, &inputs);
        state.extras(&egui, kit, client.live()?, area, margins);
        if let Some(line) = panels::chat(&egui, area, margins.bottom_left, &client, &mut state.open.chat, now) {
            client.send(&Up::Chat(line));
        }
        state.graph.iter_mut().for_each(|graph| graph.show(&egui, area, &client, now));
        if client.live()?.lobby && !state.open.pause {
            lobby(&egui, area, kit, &mut client, hosted);
        }
        if let Some(hosted) =
            hosted.filter(|hosted| state.brief && hosted.host.address.is_some() && hosted.host.status().guests == 0)
        {
            beside(&egui, area, |ui| hosted.invitation(ui));
        }
        if let Some(Hosted { host, .. }) = hosted {
            host.status().timing = state.open.console;
            Some(host.status().problems.clone())
                .filter(|problems| !problems.is_empty())
                .iter()
                .for_each(|problems| panels::problems(&egui, area, problems));
            state.open.console.then(|| state.console.show(&egui, area, &mut client, host));
        }
        if state.open.pause {
            exit = exit.or(state.pause(&egui, &mut client, hosted));
        }
        if !state.open.any() && egui.memory(|memory| memory.top_modal_layer().is_none()) {
            // The arrows and Space belong to the players, so no widget may keep the focus.
            egui.memory_mut(egui::Memory::stop_text_input);
        }
        exit
    }
}

impl Drop for GameScreen {
    fn drop(&mut self) {
        self.connection.clock.set_paused(false);
    }
}

impl State {
    /// The keys that are the screen's own.
    fn shortcuts(&mut self, egui: &Context, kit: &mut Kit, client: &mut Client, hosting: bool) -> Option<Exit> {
        let (live, free) =
            (client.live()?, !self.open.any() && egui.memory(|memory| memory.top_modal_layer().is_none()));
        let asked =
            egui.memory(|memory| memory.top_modal_layer()).is_some_and(|layer| layer.id != egui::Id::new("pause"));
        let pressed = |key: Key| egui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
        let (world, seat) = (live.world(), live.seats()[0]);
        let menu = world.screens.menu(seat).filter(|_| free).map(|menu| (menu.id.clone(), menu.closable));
        let uses_mouse = world.avatar(seat).controls.takes_aim()
            || world.catalog.modes[world.scene.mode].actions.iter().any(|action| action.key.starts_with("Mouse"));
        if free && menu.is_none() && !uses_mouse && !egui.is_pointer_over_egui() {
            kit.settings.full_screen ^=
                egui.input(|input| input.pointer.button_double_clicked(egui::PointerButton::Primary));
            kit.wishes.toggle_maximised = egui.input(|input| input.pointer.secondary_clicked());
        }
        kit.wishes.playing = free;
        kit.wishes.grab_mouse = free && menu.is_none() && !live.lobby && world.scene.view == View::FirstPerson;
        if pressed(Key::F3) {
            self.graph = self.graph.is_none().then(NetGraph::default);
        }
        if hosting && (free || self.open.console) && pressed(Key::F2) {
            self.open.console ^= true;
        }
        if free && menu.is_none() && pressed(Key::Enter) {
            self.open.chat = Some(String::new());
        }
        if (free || self.open.any()) && !asked && pressed(Key::Escape) {
            match menu {
                _ if self.open.any() => self.open = Open::default(),
                Some((menu, true)) => client.send(&Up::Choose { seat, menu, item: None }),
                _ if self.brief => return Some(Exit::Menu),
                _ => self.open.pause = true,
            }
        }
        None
    }

    /// Passes each player's input to the match, and returns it. One who is in a menu or typing stands still.
    fn steer(&mut self, egui: &Context, kit: &Kit, live: &mut Live, now: Time) -> Vec<Input> {
        live.advance(now);
        let (seats, mut inputs) = (live.seats().to_vec(), Vec::new());
        for (player, seat) in seats.iter().enumerate() {
            let (world, hover) = (live.world(), egui.pointer_hover_pos());
            let pointer =
                self.camera.zip(hover).map(|(camera, at)| camera.to_arena(at) - live.sight().place(seat.slot()));
            let reading = Reading {
                player,
                players: seats.len(),
                controls: world.avatar(*seat).controls,
                aim: self.aims[player],
                pointer,
                seconds: kit.seconds,
            };
            let still = Input { aim: self.aims[player], ..Input::default() };
            let input = if kit.wishes.playing { kit.devices.input(&kit.settings, world, reading) } else { still };
            let played = if world.screens.menu(*seat).is_some() { still } else { input };
            self.watching += usize::from(!world.exists(seat.slot()) && played.pressed & Input::FIRE != 0);
            self.aims[player] = played.aim;
            live.set_input(player, played, now);
            inputs.push(input);
        }
        inputs
    }

    fn take_events(&mut self, kit: &mut Kit, live: &mut Live, alone: bool) -> Option<Exit> {
        let (events, world, seats) = (live.take_events(), live.world(), live.seats());
        self.theatre.comfort = Comfort { no_shake: kit.settings.reduce_shake, no_flashes: kit.settings.reduce_flashes };
        self.theatre.advance(&live.sight(), kit.seconds);
        self.seen_for += kit.seconds;
        kit.audio.music(world.screens.music(seats[0]).or(world.scene.music));
        let who = |seat: Seat| (world.players[seat.index()].name.clone(), world.color_of(seat));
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
                Event::Feed { killer, victim } => {
                    self.feed.push_back((killer.filter(|killer| *killer != victim).map(who), who(victim), 4.0))
                }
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
    fn draw(&mut self, ui: &Ui, kit: &mut Kit, live: &mut Live) -> (Rect, hud::Margins) {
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
            self.cells.extend((grid.x > 1.0).then_some(cell));
            // A quarter of the window has no room for both a menu and the HUD.
            let covered = grid.y > 1.0 && world.screens.menu(own).is_some();
            let margins = if covered {
                hud::Margins::default()
            } else {
                hud::show(ui.ctx(), area, &sight, group, &kit.canvas.atlas, self.seen_for)
            };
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

    fn menus(&mut self, egui: &Context, kit: &mut Kit, client: &mut Client, area: Rect, inputs: &[Input]) {
        let (Some(live), mut choices) = (client.live(), Vec::new()) else { return };
        for (player, (seat, input)) in live.seats().iter().zip(inputs).enumerate() {
            let Some(menu) = live.world().screens.menu(*seat) else {
                self.cursors[player].close();
                continue;
            };
            let nudge = Nudge {
                input: *input,
                enter: player == 0 && kit.wishes.playing && kit.devices.was_pressed("Enter"),
                seconds: kit.seconds,
            };
            let half = if player < 2 { area.with_max_y(area.center().y) } else { area.with_min_y(area.center().y) };
            // Someone alone gets it on the side that their avatar is not on.
            let rightward = self
                .camera
                .is_some_and(|camera| camera.to_screen(live.sight().place(seat.slot())).x > area.center().x + 100.0);
            let side = if inputs.len() == 1 { usize::from(rightward) } else { player };
            let chosen = self.cursors[player].show(
                egui,
                (self.cells.get(player).copied().unwrap_or(if inputs.len() > 2 { half } else { area }), side),
                menu,
                &nudge,
                &live.world().catalog,
                &kit.canvas.atlas,
            );
            choices.extend(chosen.map(|item| Up::Choose { seat: *seat, menu: menu.id.clone(), item: Some(item) }));
        }
        for choice in choices {
            kit.audio.click();
            client.send(&choice);
        }
    }

    /// The kill feed, the mode's keys, the scoreboard and a campaign's last words.
    fn extras(&mut self, egui: &Context, kit: &Kit, live: &Live, area: Rect, margins: hud::Margins) {
        let world = live.world();
        self.feed.iter_mut().for_each(|(.., left)| *left -= kit.seconds);
        self.feed.retain(|(.., left)| *left > 0.0);
        self.feed.drain(..self.feed.len().saturating_sub(5));
        for (index, (killer, victim, left)) in self.feed.iter().enumerate() {
            hud::overlay(
                egui,
                ("feed", index),
                area,
                Align2::RIGHT_TOP,
                vec2(0.0, margins.top_right + index as f32 * 22.0),
                |ui| {
                    ui.multiply_opacity(left.min(1.0));
                    ui.horizontal(|ui| {
                        killer.iter().for_each(|(name, color)| _ = ui.label(theme::colored(name, *color).size(16.0)));
                        ui.add(kit.canvas.atlas.image(
                            kit.canvas.atlas.stock(if killer.is_some() { "icon_cross" } else { "spark" }),
                            17.0,
                        ));
                        ui.label(theme::colored(&victim.0, victim.1).size(16.0));
                    });
                },
            );
        }
        let mode = &world.catalog.modes[world.scene.mode];
        let key = |action: &crate::content::Action| {
            format!(
                "[{}] {}",
                kit.settings.keys_of(0, &action.name, Some(&action.key)).join(" "),
                lang::phrase(&action.label, &world.catalog)
            )
        };
        let watching =
            (!world.players[live.seats()[0].index()].playing).then(|| t("You are watching. Press Esc to join."));
        let lines: Vec<String> = mode.actions.iter().map(key).chain(watching).collect();
        if !lines.is_empty() {
            hud::overlay(egui, "keys", area, Align2::RIGHT_BOTTOM, vec2(0.0, -margins.bottom_right), |ui| {
                theme::strip().show(ui, |ui| ui.label(RichText::new(lines.join("\n")).size(15.0).color(FAINT)));
            });
        }
        let asked = kit.wishes.playing
            && (kit.devices.is_held("Tab")
                || kit.devices.pads.iter().any(|pad| pad.held.contains(&gilrs::Button::Select)));
        if (asked || world.outcome != Outcome::Running) && !self.open.pause {
            hud::board(egui, area, world, live.seats(), self.decided_at.unwrap_or(world.age()));
        }
        if let Some((_, words)) = &self.ending {
            hud::overlay(egui, "ending", area, Align2::CENTER_TOP, vec2(0.0, 60.0), |ui| {
                ui.set_width(640.0);
                theme::plate().show(ui, |ui| ui.add(egui::Label::new(words).wrap()));
            });
        }
    }

    fn pause(&mut self, egui: &Context, client: &mut Client, hosted: Option<&Hosted>) -> Option<Exit> {
        let live = client.live()?;
        let (world, mut exit, mut message) = (live.world(), None, None);
        let playing = world.players[live.seats()[0].index()].playing;
        egui::Modal::new(egui::Id::new("pause"))
            .frame(theme::pane())
            .backdrop_color(egui::Color32::from_black_alpha(150))
            .show(egui, |ui| {
                ui.set_width(400.0);
                ui.vertical_centered(|ui| {
                    theme::heading(ui, &lang::phrase(&world.scene.title, &world.catalog));
                    theme::note(ui, &lang::phrase(&world.scene.hint, &world.catalog));
                    if live.lobby && client.admin && theme::first(theme::button(ui, &t("Start the match"))).clicked() {
                        message = Some(Up::Command("start".into()));
                    }
                    let side = theme::button(ui, &if playing { t("Spectate") } else { t("Join") });
                    let resume = theme::button(ui, &t("Resume"));
                    theme::first(if playing { resume.clone() } else { side.clone() });
                    message = side.clicked().then_some(Up::Play(!playing)).or(message.take());
                    self.open.pause = !resume.clicked() && message.is_none();
                    exit = theme::button(ui, &t("Main menu")).clicked().then_some(Exit::Menu);
                    exit = theme::button(ui, &t("Quit to desktop")).clicked().then_some(Exit::Quit).or(exit.take());
                    hosted.iter().for_each(|hosted| hosted.invitation(ui));
                });
            });
        message.iter().for_each(|message| client.send(message));
        exit
    }
}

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

/// Shows how far joining has come. Returns whether the player gave up.
fn waiting(egui: &Context, phase: &Phase, local: bool) -> bool {
    let text = match phase {
        _ if local => return false,
        Phase::Loading(..) => t("Downloading the server's mods…"),
        Phase::Reconnecting => t("The connection was lost. Reconnecting: your seat is kept for a minute."),
        _ => t("Connecting…"),
    };
    // The dialog may come up in mid fight, and a shot must not press its button.
    egui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Space));
    let progress = |ui: &mut Ui| {
        if let Phase::Loading(done, total) = *phase {
            ui.add(egui::ProgressBar::new(done as f32 / total.max(1) as f32).text(format!(
                "{} / {} kB",
                done / 1000,
                total / 1000
            )));
        }
    };
    theme::dialog(egui, &text, &[&if *phase == Phase::Reconnecting { t("Main menu") } else { t("Cancel") }], progress)
        .is_some()
}

/// Who has gathered, how others can come, and the host's way to start.
fn lobby(egui: &Context, area: Rect, kit: &Kit, client: &mut Client, hosted: Option<&Hosted>) {
    let (players, mut start) =
        (client.live().map_or(0, |live| live.world().seats.len()), kit.devices.was_pressed("F5"));
    beside(egui, area, |ui| {
        theme::section(ui, &tf("Players here: {1}", &[&players.to_string()]));
        hosted.iter().for_each(|hosted| hosted.invitation(ui));
        if client.admin {
            start |= theme::button(ui, &t("Start the match (F5)")).clicked();
        } else {
            theme::note(ui, &t("Waiting for the host to start the match."));
        }
    });
    if start && client.admin {
        client.send(&Up::Command("start".into()));
    }
}

/// A plate at the right of the match, which takes clicks.
fn beside(egui: &Context, area: Rect, body: impl FnOnce(&mut Ui)) {
    let place = egui::Area::new(egui::Id::new("beside")).pivot(Align2::RIGHT_CENTER);
    place.fixed_pos(area.right_center() - vec2(12.0, 0.0)).show(egui, |ui| {
        theme::plate().show(ui, |ui| {
            ui.set_width(270.0);
            body(ui);
        })
    });
}
