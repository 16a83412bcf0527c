//! Keys and pads in a match: the screen's own, the players', and those of scripts' menus.

use egui::{Align2, Context, Key, Rect};
use glam::Vec2;

use super::{
    Exit, GameState, NetGraph, OpenPanels,
    buttons::Presser,
    menu::{MenuInput, MenuPlace},
    pointer::{Pointer, PointerInput},
};
use crate::{
    client::{Client, Predictor},
    content::View,
    net::{Time, message::ClientMessage},
    view::{
        AppContext,
        input::InputContext,
        lang::{self, tf},
    },
    world::{HudExtras, Input, Seat, World},
};

/// Whether the mode leaves the mouse to the window.
fn is_mouse_unused(world: &World, seat: Seat) -> bool {
    let has_mouse_action = world
        .mode()
        .actions
        .iter()
        .any(|action| action.key.starts_with("Mouse"));
    !mouse_fires(world, seat) && !has_mouse_action
}

fn mouse_fires(world: &World, seat: Seat) -> bool {
    world.avatar(seat).takes_aim() || world.mode().pointer
}

impl GameState {
    /// The keys that are the screen's own.
    pub(super) fn handle_shortcuts(
        &mut self,
        egui: &Context,
        context: &mut AppContext,
        client: &mut Client,
        is_host: bool,
    ) -> Option<Exit> {
        let predictor = client.predictor()?;
        let world = predictor.world();
        let seat = predictor.seats()[0];
        let menu = world.screens.menu(seat);
        let players_have_keyboard = self.players_have_keyboard(egui);
        let is_steering = players_have_keyboard && menu.is_none();
        context.wishes.playing = players_have_keyboard;
        context.wishes.grab_mouse =
            is_steering && !predictor.lobby && world.scene.view == View::FirstPerson;
        let is_over_button = self.buttons.hover(egui.pointer_hover_pos());
        if is_steering
            && is_mouse_unused(world, seat)
            && !is_over_button
            && !egui.is_pointer_over_egui()
        {
            context.settings.full_screen ^= egui.input(|input| {
                input
                    .pointer
                    .button_double_clicked(egui::PointerButton::Primary)
            });
            context.wishes.toggle_maximised = egui.input(|input| input.pointer.secondary_clicked());
        }

        let pressed =
            |key: Key| egui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
        if pressed(Key::F3) {
            self.graph = self.graph.is_none().then(NetGraph::default);
        }
        if is_host && pressed(Key::F4) {
            self.debug_overlay = self.debug_overlay.is_none().then(Default::default);
        }
        if is_host && (players_have_keyboard || self.open.console) && pressed(Key::F2) {
            self.open.console = !self.open.console;
        }
        if is_steering && pressed(Key::Enter) {
            self.open.chat = Some(String::new());
        }

        // A dialog that is not this screen's has Escape for itself.
        let top_modal = egui.memory(|memory| memory.top_modal_layer());
        let has_dialog =
            top_modal.is_some_and(|layer| layer.id != egui::Id::new(super::pause::PAUSE_ID));
        let has_dialog = has_dialog || self.open.overlay.is_some();
        if has_dialog || !(players_have_keyboard || self.open.any()) || !pressed(Key::Escape) {
            return None;
        }
        if self.open.any() {
            self.open = OpenPanels::default();
        } else if let Some(menu) = menu.filter(|menu| menu.closable) {
            client.send(&ClientMessage::Choose {
                seat,
                menu: menu.id.clone(),
                item: None,
            });
        } else if self.is_playtest {
            return Some(Exit::Menu);
        } else {
            self.open.pause = true;
        }
        None
    }

    pub(super) fn press_buttons(
        &mut self,
        egui: &Context,
        context: &mut AppContext,
        client: &mut Client,
    ) {
        let Some(predictor) = client.predictor().filter(|_| context.wishes.playing) else {
            return;
        };
        let screens = &predictor.world().screens;
        let players = predictor.seats().len();
        let mut presses = Vec::new();
        for (player, seat) in predictor
            .seats()
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, seat)| screens.menu(*seat).is_none())
        {
            let pressed = self.buttons.pressed(
                Presser {
                    seat,
                    player,
                    players,
                },
                screens,
                &context.devices,
            );
            let Some(HudExtras {
                button: Some(button),
                copy,
                ..
            }) = pressed
            else {
                continue;
            };
            if let Some(text) = copy {
                let text = lang::text(text, &predictor.world().catalog);
                // It is a server's word, so the player is shown what they now have.
                context.messages.push(tf("Copied: {1}", &[&text]));
                egui.copy_text(text);
            }
            presses.push(ClientMessage::Press {
                seat,
                button: button.clone(),
            });
        }
        for press in presses {
            context.audio.click();
            client.send(&press);
        }
    }

    /// Moves a player's pointer, in a mode that has one. `mouse` is where that is in the arena.
    fn move_pointer(
        &mut self,
        player: usize,
        mouse: Option<Vec2>,
        context: &AppContext,
        predictor: &Predictor,
    ) {
        let Some(camera) = self
            .camera_of(player)
            .filter(|_| predictor.world().mode().pointer)
        else {
            self.pointers[player] = Pointer::default();
            return;
        };
        let devices = &context.devices;
        let input = PointerInput {
            mouse: mouse.filter(|_| player == 0 && devices.mouse_points()),
            stick: devices
                .pads_of(player, predictor.seats().len())
                .map(|pad| pad.right)
                .sum(),
            avatar: predictor.own_place(player),
            seconds: context.seconds,
        };
        self.pointers[player].update(input, camera);
    }

    /// Reads each player's input, passes it to the match, and returns it. One who is in a menu or typing stands still.
    pub(super) fn apply_inputs(
        &mut self,
        egui: &Context,
        context: &AppContext,
        predictor: &mut Predictor,
        now: Time,
    ) -> Vec<Input> {
        predictor.advance(now);
        let seats = predictor.seats().to_vec();
        let is_over_button = self.buttons.hover(egui.pointer_hover_pos());
        let pointer = self
            .camera_of(0)
            .zip(egui.pointer_hover_pos())
            .map(|(camera, at)| camera.to_arena(at));
        let mut inputs = Vec::new();
        for (player, seat) in seats.iter().enumerate() {
            self.move_pointer(player, pointer, context, predictor);
            let world = predictor.world();
            let wanted = InputContext {
                player,
                players: seats.len(),
                controls: world.avatar(*seat).controls,
                takes_aim: world.avatar(*seat).takes_aim(),
                mouse_fires: mouse_fires(world, *seat) && !is_over_button,
                aim: self.aims[player],
                pointer: pointer
                    .zip(predictor.own_place(player))
                    .map(|(pointer, avatar)| pointer - avatar),
                seconds: context.seconds,
            };
            let still = Input {
                aim: self.aims[player],
                ..Input::default()
            };
            let input = if context.wishes.playing {
                Input {
                    pointer: self.pointers[player].pos.map(|pos| pos.as_i16vec2()),
                    ..context.devices.input(&context.settings, world, wanted)
                }
            } else {
                still
            };
            inputs.push(input);

            let played = if world.screens.menu(*seat).is_some() {
                still
            } else {
                input
            };
            // While they are out of the arena, fire switches whom they watch.
            if !world.exists(seat.slot())
                && !world.mode().pointer
                && played.pressed & Input::FIRE != 0
            {
                self.watching += 1;
            }
            self.aims[player] = played.aim;
            predictor.set_input(player, played, now);
        }
        inputs
    }

    pub(super) fn show_script_menus(
        &mut self,
        egui: &Context,
        context: &mut AppContext,
        client: &mut Client,
        area: Rect,
        inputs: &[Input],
    ) {
        let Some(predictor) = client.predictor() else {
            return;
        };
        let world = predictor.world();
        let mut choices = Vec::new();
        for (player, (seat, input)) in predictor.seats().iter().zip(inputs).enumerate() {
            let Some(menu) = world.screens.menu(*seat) else {
                self.cursors[player].close();
                continue;
            };
            let input = MenuInput {
                input: *input,
                enter: player == 0
                    && context.wishes.playing
                    && context.devices.was_pressed("Enter"),
                seconds: context.seconds,
            };
            let place = self.menu_place(area, player, inputs.len());
            if let Some(item) = self.cursors[player].show(
                egui,
                place,
                menu,
                &input,
                &world.catalog,
                &context.canvas.atlas,
            ) {
                choices.push(ClientMessage::Choose {
                    seat: *seat,
                    menu: menu.id.clone(),
                    item: Some(item),
                });
            }
        }
        for choice in choices {
            context.audio.click();
            client.send(&choice);
        }
    }

    /// A player with a view of their own gets a menu on the side that their avatar is not on. Players who share a view
    /// each have a side, or a corner.
    fn menu_place(&self, area: Rect, player: usize, players: usize) -> MenuPlace {
        let place = |area: Rect, align: Align2| MenuPlace {
            area,
            align,
            player,
        };
        let lower_half = |rect: Rect| rect.with_min_y(rect.center().y);
        if let [shared] = self.panes[..] {
            let is_left = if players == 1 {
                shared.is_avatar_on_right
            } else {
                player % 2 == 1
            };
            let align = if is_left {
                Align2::LEFT_CENTER
            } else {
                Align2::RIGHT_CENTER
            };
            return match player {
                _ if players <= 2 => place(area, align),
                0 | 1 => place(area.with_max_y(area.center().y), align),
                _ => place(lower_half(area), align),
            };
        }
        let pane = self.panes[player];
        if pane.rect.height() > pane.rect.width() {
            // A tall view has room under the avatar.
            place(lower_half(pane.rect), Align2::RIGHT_CENTER)
        } else if pane.is_avatar_on_right {
            place(pane.rect, Align2::LEFT_BOTTOM)
        } else {
            place(pane.rect, Align2::RIGHT_CENTER)
        }
    }
}
