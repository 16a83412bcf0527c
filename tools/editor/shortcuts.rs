//! The editor's keys.

use egui::{Event, Key, KeyboardShortcut};

use crate::{app::Editor, arena::Tool, commands::Command, model::edits::Edit};

impl Editor {
    pub fn shortcuts(&mut self, egui: &egui::Context) {
        let typing = egui.text_edit_focused();
        let mut commands = Vec::new();
        // A shortcut also matches with Shift held, so the one that needs Shift, which is listed later, is tried first.
        for (_, _, command, modifiers, key) in
            Command::ALL.into_iter().rev().filter(|(menu, ..)| !typing || *menu != "Edit")
        {
            commands.extend(
                egui.input_mut(|input| input.consume_shortcut(&KeyboardShortcut::new(modifiers, key)))
                    .then_some(command),
            );
        }
        for event in egui.input(|input| input.events.clone()).into_iter().filter(|_| !typing) {
            match event {
                Event::Copy => commands.push(Command::Copy),
                Event::Cut => commands.push(Command::Cut),
                Event::Paste(text) => self.work.paste(&text, self.arena.pointer),
                Event::Key { key: Key::Y, pressed: true, modifiers, .. } if modifiers.command => {
                    commands.push(Command::Redo)
                }
                Event::Key { key, pressed: true, modifiers, .. } if !modifiers.command => {
                    self.key(key, modifiers.shift, &mut commands)
                }
                _ => {}
            }
        }
        if !typing {
            // The arrows nudge and Space plays, so no button may keep the focus.
            egui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        commands.into_iter().for_each(|command| self.run(command, egui));
    }

    fn key(&mut self, key: Key, shift: bool, commands: &mut Vec<Command>) {
        let arrows = [
            (Key::ArrowLeft, glam::Vec2::NEG_X),
            (Key::ArrowRight, glam::Vec2::X),
            (Key::ArrowUp, glam::Vec2::NEG_Y),
            (Key::ArrowDown, glam::Vec2::Y),
        ];
        if let Some((_, way)) = arrows.into_iter().find(|(arrow, _)| *arrow == key) {
            self.work.apply(&Edit::Move(self.work.selection.clone(), way * if shift { self.arena.grid } else { 1.0 }));
        }
        self.arena.tool =
            Tool::ALL.into_iter().find(|(.., own, _)| *own == key).map_or(self.arena.tool, |(tool, ..)| tool);
        match key {
            Key::Backspace => commands.push(Command::Delete),
            Key::Escape if self.arena.tool == Tool::Select => self.work.selection.clear(),
            Key::Escape => self.arena.tool = Tool::Select,
            Key::Space => self.arena.playing ^= true,
            Key::Home => (self.arena.view, self.work.tick) = (None, 0),
            _ => {}
        }
    }
}
