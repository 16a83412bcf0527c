//! Keys and pads in a match: the screen's own, the players', and those of scripts' menus.

use egui::{Align2, Context, Key, Rect};

use super::{Exit, NetGraph, Open, State, menu::Nudge};
use crate::{
    client::{Client, Predictor},
    content::View,
    net::{Time, message::ClientMessage},
    view::{AppContext, input::Reading},
    world::Input,
};

impl State {
    /// The keys that are the screen's own.
    pub(super) fn shortcuts(
        &mut self,
        egui: &Context,
        kit: &mut AppContext,
        client: &mut Client,
        hosting: bool,
    ) -> Option<Exit> {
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
                Some((menu, true)) => client.send(&ClientMessage::Choose { seat, menu, item: None }),
                _ if self.brief => return Some(Exit::Menu),
                _ => self.open.pause = true,
            }
        }
        None
    }

    /// Passes each player's input to the match, and returns it. One who is in a menu or typing stands still.
    pub(super) fn steer(&mut self, egui: &Context, kit: &AppContext, live: &mut Predictor, now: Time) -> Vec<Input> {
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

    pub(super) fn menus(
        &mut self,
        egui: &Context,
        kit: &mut AppContext,
        client: &mut Client,
        area: Rect,
        inputs: &[Input],
    ) {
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
            // A player with a view of their own gets it on the side that their avatar is not on.
            let half = if player < 2 { area.with_max_y(area.center().y) } else { area.with_min_y(area.center().y) };
            let place = match self.cells[..] {
                [(_, true)] if inputs.len() == 1 => (area, Align2::LEFT_CENTER),
                [_] => {
                    let side = if player % 2 == 1 { Align2::LEFT_CENTER } else { Align2::RIGHT_CENTER };
                    (if inputs.len() > 2 { half } else { area }, side)
                }
                _ => match self.cells[player] {
                    // A tall view has room under the avatar.
                    (cell, _) if cell.height() > cell.width() => {
                        (cell.with_min_y(cell.center().y), Align2::RIGHT_CENTER)
                    }
                    (cell, true) => (cell, Align2::LEFT_BOTTOM),
                    (cell, false) => (cell, Align2::RIGHT_CENTER),
                },
            };
            let chosen = self.cursors[player].show(
                egui,
                (place.0, place.1, player),
                menu,
                &nudge,
                &live.world().catalog,
                &kit.canvas.atlas,
            );
            choices.extend(chosen.map(|item| ClientMessage::Choose {
                seat: *seat,
                menu: menu.id.clone(),
                item: Some(item),
            }));
        }
        for choice in choices {
            kit.audio.click();
            client.send(&choice);
        }
    }
}
