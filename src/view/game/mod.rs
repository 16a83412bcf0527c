//! The game screen: one connection, drawn, heard and steered.

pub(super) mod board;
mod buttons;
pub(super) mod chat;
mod console;
mod controls;
mod debug_overlay;
mod ghost;
mod graph;
mod hosted;
pub(super) mod hud;
mod hud_row;
mod kill_feed;
mod last_shot;
mod lobby;
mod menu;
mod minimap;
mod pause;
mod pointer;
mod prompts;
mod recorded;
mod scene;

use std::sync::Arc;

use buttons::HudButtons;
use console::Console;
use egui::{Context, Rect, Ui};
use graph::NetGraph;
pub use hosted::Hosted;
pub(super) use kill_feed::KillFeed;
pub(super) use menu::MenuCursor;
use pointer::Pointer;
use recorded::Recorded;
use scene::{Layout, Pane};

use super::{
    AppContext,
    draw::{Fill, MatchRenderer, Tint},
    progress::Achievement,
};
use crate::{
    client::{Client, Ending, Phase, Predictor},
    content::{Id, Level},
    net::{MAX_LOCAL_PLAYERS, Time, message::ClientMessage},
    runtime::{Connection, Home, replays::Recording},
    world::{Angle, Input, units},
};

/// Why the game screen is done.
#[derive(Clone, Debug, PartialEq)]
pub enum Exit {
    Menu,
    Quit,
    Ended(Ending),
    /// A campaign has been won alone.
    Finished(CampaignEnding),
}

/// In the player's language.
#[derive(Clone, Debug, PartialEq)]
pub struct CampaignEnding {
    pub title: String,
    pub words: String,
}

/// What has the keyboard, if the players do not.
#[derive(Default)]
struct OpenPanels {
    pause: bool,
    /// With the line that is being typed.
    chat: Option<String>,
    console: bool,
    overlay: Option<pause::Overlay>,
}

impl OpenPanels {
    fn any(&self) -> bool {
        self.pause || self.console || self.chat.is_some() || self.overlay.is_some()
    }
}

pub struct GameScreen {
    pub connection: Connection,
    state: GameState,
}

#[derive(Default)]
struct GameState {
    /// Escape leaves at once, with no menu, and no progress is recorded.
    is_playtest: bool,
    /// The server is this window's, and nobody else can join it.
    is_alone: bool,
    is_in_lobby: bool,
    /// For a connection by invite: whether it is direct.
    is_direct: Option<bool>,
    renderer: MatchRenderer,
    open: OpenPanels,
    console: Console,
    graph: Option<NetGraph>,
    /// For each of this machine's players.
    aims: [Angle; MAX_LOCAL_PLAYERS],
    cursors: [MenuCursor; MAX_LOCAL_PLAYERS],
    pointers: [Pointer; MAX_LOCAL_PLAYERS],
    buttons: HudButtons,
    debug_overlay: Option<debug_overlay::DebugOverlay>,
    panes: Vec<Pane>,
    /// The level's age when it was decided.
    decided_at: Option<u32>,

    /// Seconds since this screen first showed the level.
    seen_for: f32,
    /// Whom a spectator follows, counted among the living.
    watching: usize,
    kill_feed: KillFeed,
    /// A playtest has none.
    recorded: Option<Recorded>,
    /// The level that last began.
    level: Option<Id<Level>>,
    achievement: Achievement,
    /// Once a campaign's last level is won, or the last before a closed world.
    ending: Option<CampaignEnding>,
}

impl GameScreen {
    /// `recording` is the one that the connection's client feeds.
    pub fn new(connection: Connection, recording: Recording, home: &Home) -> Self {
        Self {
            connection,
            state: GameState {
                recorded: Some(Recorded::new(recording, home.clone())),
                ..GameState::default()
            },
        }
    }

    /// One that Escape leaves at once, and that records no progress.
    pub fn playtest(connection: Connection) -> Self {
        Self {
            connection,
            state: GameState {
                is_playtest: true,
                ..GameState::default()
            },
        }
    }

    /// Runs one frame: input, then the match, then what lies over it. `hosted` is the server, if this window runs it.
    pub fn update(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        hosted: Option<&Hosted>,
    ) -> Option<Exit> {
        let egui = ui.ctx().clone();
        let state = &mut self.state;
        let mut client = self.connection.client();
        let now = self.connection.clock.now();
        context.wishes.animating = true;
        match client.phase() {
            Phase::Playing => {}
            Phase::Ended(ending) => return Some(Exit::Ended(ending)),
            phase => {
                if client.drops > 0 {
                    context
                        .canvas
                        .cover(egui.content_rect(), Fill::Water(0.0), Tint::WHITE);
                }
                let has_given_up = hosted.is_none() && prompts::waiting(&egui, &phase);
                return has_given_up.then_some(Exit::Menu);
            }
        }
        // After a reload the new files come before the new snapshot, and must wait for it.
        if let Some(bundle) = &client.bundle
            && Arc::ptr_eq(&client.predictor()?.world().catalog, &bundle.catalog)
        {
            context.show(bundle);
        }

        state.follow_lobby(context, &mut client);
        state.is_direct = state
            .graph
            .as_ref()
            .and_then(|_| self.connection.is_direct());
        let mut exit = state.handle_shortcuts(&egui, context, &mut client, hosted.is_some());
        state.is_alone = hosted.is_some_and(|hosted| hosted.host.address.is_none());
        let is_paused =
            state.is_alone && (state.open.pause || state.open.overlay.is_some() || context.hidden);
        self.connection.clock.set_paused(is_paused);
        if is_paused {
            context.wishes.animating = false;
            context.seconds = 0.0;
        }
        state.press_buttons(&egui, context, &mut client);
        let inputs = state.apply_inputs(&egui, context, client.predictor_mut()?, now);

        let layout = state.show_match(ui, context, client.predictor_mut()?, &mut exit);
        state.show_script_menus(&egui, context, &mut client, layout.area, &inputs);
        state.show_panels(&egui, &mut client, layout, hosted, now);
        state.dismiss_results(context, &mut client, &inputs);
        if state.open.pause {
            exit = exit.or(state.show_pause_menu(&egui, &mut client, hosted));
        } else {
            state.show_overlay(&egui, context, &mut client, hosted);
        }
        if state.players_have_keyboard(&egui) {
            // The arrows and Space belong to the players, so no widget may keep the focus.
            egui.memory_mut(egui::Memory::stop_text_input);
        }
        exit
    }
}

impl GameState {
    fn players_have_keyboard(&self, egui: &Context) -> bool {
        !self.open.any() && egui.memory(|memory| memory.top_modal_layer().is_none())
    }

    /// Results wait for someone who plays alone, until they fire. One who is still firing must not dismiss them unseen.
    fn dismiss_results(&self, context: &AppContext, client: &mut Client, inputs: &[Input]) {
        const MIN_TICKS: u32 = units::TICKS_PER_SECOND;
        let age = client
            .predictor()
            .map_or(0, |predictor| predictor.world().age());
        let is_paused = client
            .predictor()
            .is_some_and(|predictor| predictor.world().pause.is_on);
        let have_been_seen = self
            .decided_at
            .is_some_and(|decided| is_paused || age >= decided + MIN_TICKS);
        let has_fired = inputs.iter().any(|input| input.pressed & Input::FIRE != 0);
        let has_clicked = context.wishes.playing && context.devices.was_pressed("MouseLeft");
        if self.is_alone && have_been_seen && (has_fired || has_clicked) {
            client.send(&ClientMessage::Continue);
        }
    }

    /// Sets `exit` if an event calls for that.
    fn show_match(
        &mut self,
        ui: &Ui,
        context: &mut AppContext,
        predictor: &mut Predictor,
        exit: &mut Option<Exit>,
    ) -> Layout {
        let events = predictor.take_events();
        let mut frame = predictor.frame();
        let seats = predictor.seats();
        self.advance(context, &frame, seats);
        for event in &events {
            if let Some(reason) = self.handle_event(context, event, &frame, seats) {
                exit.get_or_insert(reason);
            }
        }
        if let Some(recorded) = &mut self.recorded {
            recorded.update(context);
            if context.settings.ghosts {
                frame.ghost = recorded
                    .ghosts
                    .figure(&frame, seats[0], predictor.predicted_age());
            }
        }
        let layout = match self.draw_last_shot(ui, context) {
            Some(layout) => layout,
            None => self.draw(ui, context, &frame, seats),
        };
        self.draw_reports(ui, context, &frame, layout);
        predictor.focus = layout.focus;
        layout
    }

    /// The chat, the net graph, the lobby and what the host sees.
    fn show_panels(
        &mut self,
        egui: &Context,
        client: &mut Client,
        layout: Layout,
        hosted: Option<&Hosted>,
        now: Time,
    ) {
        let area = layout.area;
        if let Some(line) = chat::show(
            egui,
            area,
            layout.margins.bottom_left,
            client,
            &mut self.open.chat,
            now,
        ) {
            client.send(&ClientMessage::Chat(line));
        }
        if let Some(graph) = &mut self.graph {
            graph.show(egui, area, client, self.is_direct, now);
        }
        if self.is_in_lobby && !self.open.pause && self.open.overlay.is_none() {
            prompts::lobby_reminder(egui, area, client);
        }
        if let Some(hosted) = hosted {
            self.show_host_panels(egui, area, client, hosted);
        }
    }

    fn show_host_panels(
        &mut self,
        egui: &Context,
        area: Rect,
        client: &mut Client,
        hosted: &Hosted,
    ) {
        let host = &hosted.host;
        host.status().timing = self.open.console;
        let status = host.status().clone();
        if self.is_playtest && host.address.is_some() && status.guests == 0 {
            prompts::side_panel(egui, area, |ui| hosted.invitation(ui));
        }
        let problems: Vec<_> = status.problems.into_iter().chain(status.overload).collect();
        if !problems.is_empty() {
            console::problems(egui, area, &problems);
        }
        if self.open.console {
            self.console
                .show(egui, area, client, host, self.camera_of(0));
        }
    }
}

impl Drop for GameScreen {
    fn drop(&mut self) {
        self.connection.clock.set_paused(false);
    }
}
