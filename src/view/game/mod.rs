//! The game screen: one connection, drawn, heard and steered.

mod board;
mod chat;
mod console;
mod controls;
mod feed;
mod graph;
mod hosted;
pub(super) mod hud;
mod menu;
mod prompts;
mod scene;

use console::Console;
use egui::{Rect, Ui};
use graph::NetGraph;
pub use hosted::Hosted;
use menu::Cursor;
use prompts::{beside, lobby, waiting};

use super::{
    AppContext,
    draw::{Camera, MatchRenderer, Shape, Tint},
};
use crate::{
    client::{Ending, Phase},
    net::message::ClientMessage,
    runtime::Connection,
    world::Angle,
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

pub struct GameScreen {
    pub connection: Connection,
    state: State,
}

#[derive(Default)]
struct State {
    /// Escape leaves at once, with no menu.
    brief: bool,
    theatre: MatchRenderer,
    open: Open,
    console: Console,
    graph: Option<NetGraph>,
    /// For each of this machine's players.
    aims: [Angle; 4],
    cursors: [Cursor; 4],
    /// For each view: its part of the window, and whether the avatar that it follows is well to the right in that.
    cells: Vec<(Rect, bool)>,
    /// The level's age when it was decided.
    decided_at: Option<u32>,
    /// The first player's last view.
    camera: Option<Camera>,
    /// Seconds since this screen first showed the level.
    seen_for: f32,
    /// Whom a spectator follows, counted among the living.
    watching: usize,
    feed: feed::Feed,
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
    pub fn frame(&mut self, ui: &mut Ui, kit: &mut AppContext, hosted: Option<&Hosted>) -> Option<Exit> {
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
        state.extras(ui, kit, client.live()?, area, margins);
        if let Some(line) = chat::show(&egui, area, margins.bottom_left, &client, &mut state.open.chat, now) {
            client.send(&ClientMessage::Chat(line));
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
            let status = host.status().clone();
            let problems: Vec<_> = status.problems.into_iter().chain(status.overload).collect();
            if !problems.is_empty() {
                console::problems(&egui, area, &problems);
            }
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
