//! The editor's keys.

use egui::{Context, Event, Key};
use glam::Vec2;

use super::Editor;
use crate::{
    arena::{TOOLS, Tool},
    commands::{Command, MENUS},
    model::edits::Edit,
};

impl Editor {
    pub(super) fn handle_shortcuts(&mut self, egui: &Context) {
        let is_typing = egui.text_edit_focused();
        for menu in MENUS
            .iter()
            .filter(|menu| !(is_typing && menu.yields_to_typing))
        {
            // A shortcut also matches with Shift held, so the one that needs Shift, which is listed later, is tried first.
            for entry in menu.entries.iter().rev() {
                if egui.input_mut(|input| input.consume_shortcut(&entry.shortcut)) {
                    self.run(entry.command.clone(), egui);
                }
            }
        }
        if is_typing {
            return;
        }
        for event in egui.input(|input| input.events.clone()) {
            match event {
                Event::Copy => self.run(Command::Copy, egui),
                Event::Cut => self.run(Command::Cut, egui),
                Event::Paste(text) => self.work.paste(&text, self.arena.pointer),
                Event::Key {
                    key: Key::Y,
                    pressed: true,
                    modifiers,
                    ..
                } if modifiers.command => self.run(Command::Redo, egui),
                Event::Key {
                    key,
                    pressed: true,
                    modifiers,
                    ..
                } if !modifiers.command => self.handle_key(key, modifiers.shift, egui),
                _ => {}
            }
        }
        // The arrows nudge and Space plays, so no button may keep the focus.
        egui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }

    fn handle_key(&mut self, key: Key, shift: bool, egui: &Context) {
        let step = if shift { self.arena.grid } else { 1.0 };
        match key {
            Key::ArrowLeft => self.nudge(Vec2::NEG_X * step),
            Key::ArrowRight => self.nudge(Vec2::X * step),
            Key::ArrowUp => self.nudge(Vec2::NEG_Y * step),
            Key::ArrowDown => self.nudge(Vec2::Y * step),
            Key::Backspace => self.run(Command::Delete, egui),
            Key::Escape if self.arena.tool == Tool::Select => self.work.selection.clear(),
            Key::Escape => self.arena.tool = Tool::Select,
            Key::Space => self.arena.playing = !self.arena.playing,
            Key::Home => {
                self.arena.view = None;
                self.work.tick = 0;
            }
            _ => {
                if let Some(info) = TOOLS.iter().find(|info| info.key == key) {
                    self.arena.tool = info.tool;
                }
            }
        }
    }

    fn nudge(&mut self, by: Vec2) {
        self.work
            .apply(&Edit::Move(self.work.selection.clone(), by));
    }
}
