//! The editor's window, with no display.

use std::path::PathBuf;

use bicho::{
    runtime::{Home, ModRepository},
    view::{AppContext, Audio, Devices, shell, theme},
};
use egui::{Event, Key, Modifiers};
use glam::Vec2;

use crate::{
    app::Editor,
    commands::Command,
    dialogs::Dialog,
    files::Order,
    model::edits::{Edit, List},
};

const LEVEL: &str = r#"Level(title: "Mine", mode: "coop", tiles: (size: 64, legend: {"X": "wall"}, rows: ["X"]), size: (1024, 768),
    starts: [(at: (512, 700))], zones: [(name: "z", at: (300, 300), size: (128, 128))], spawns: [(bicho: "red", at: (200, 100))])"#;

struct Desk {
    editor: Editor,
    egui: egui::Context,
    home: tempfile::TempDir,
}

impl Desk {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("mod.ron", r#"Mod(name: "mine", version: "1.0.0")"#),
            ("content/levels/first.ron", LEVEL),
            ("content/levels/versus.ron", r#"Level(title: "Against you", mode: "ffa")"#),
        ] {
            bicho::runtime::save(&home.path().join("mods/mine").join(path), text.as_bytes()).unwrap();
        }
        Self { editor: Self::open(&home, Some("mine:first".into())), egui: theme::context(), home }
    }

    fn open(home: &tempfile::TempDir, file: Option<PathBuf>) -> Editor {
        let shelf = ModRepository { home: Home::at(home.path()), checkout: None };
        Editor::new(AppContext::new(shelf, Audio::offline(), Devices::default()).unwrap(), Vec::new(), file).unwrap()
    }

    /// Gives each event a frame, and one more to settle in.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1600.0, 1000.0)));
        for events in events.into_iter().flat_map(|event| [Vec::new(), Vec::new(), vec![event], Vec::new()]) {
            shell::step(&mut self.editor, &self.egui, egui::RawInput { screen_rect, events, ..Default::default() });
        }
    }

    fn press(&mut self, key: Key) {
        let modifiers = Modifiers::NONE;
        self.send([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    /// Puts the pointer over a place in the arena, and returns where that is in the window.
    fn hover(&mut self, place: Vec2) -> egui::Pos2 {
        let middle = egui::pos2(800.0, 500.0);
        (self.editor.arena.view, self.editor.arena.snap) = (Some((Vec2::new(300.0, 300.0), 1.0)), false);
        self.send([Event::PointerMoved(middle)]);
        let way = place - self.editor.arena.pointer.unwrap();
        self.editor.arena.snap = true;
        self.send([Event::PointerMoved(middle + egui::vec2(way.x, way.y))]);
        middle + egui::vec2(way.x, way.y)
    }

    fn run(&mut self, command: Command) {
        self.editor.run(command, &self.egui);
    }

    fn nudge(&mut self, by: Vec2) {
        self.editor.work.apply(&Edit::Move([(List::Spawns, 0)].into(), by));
    }
}

#[test]
fn recovered_work_saves_without_a_question_unless_the_file_has_changed() {
    for changed in [false, true] {
        let mut desk = Desk::new();
        desk.nudge(Vec2::X);
        desk.editor.autosave.keep(&desk.editor.work).unwrap();
        if changed {
            std::fs::write(desk.editor.work.path.as_ref().unwrap(), format!("{LEVEL} // theirs")).unwrap();
        }
        let Desk { editor, home, .. } = desk;
        drop(editor);
        let mut desk = Desk { editor: Desk::open(&home, None), egui: theme::context(), home };
        desk.press(Key::Enter);
        desk.run(Command::Save);
        assert!(desk.editor.work.document.text().contains("(201, 100)"));
        assert_eq!(
            (matches!(desk.editor.dialog, Some(Dialog::Changed(..))), desk.editor.work.dirty),
            (changed, changed)
        );
    }
}

#[test]
fn saving_a_level_that_breaks_its_mod_says_so_before_quitting() {
    let mut desk = Desk::new();
    desk.nudge(Vec2::Y * 5000.0);
    desk.run(Command::Quit);
    desk.press(Key::Enter);
    assert!(matches!(desk.editor.dialog, Some(Dialog::Faulty(_))) && !desk.editor.work.dirty);
    assert!(!desk.editor.kit.wishes.quit);
    desk.press(Key::Enter);
    assert!(desk.editor.kit.wishes.quit);
}

#[test]
fn enter_opens_the_first_level_that_the_search_finds() {
    let mut desk = Desk::new();
    desk.run(Command::Browse);
    desk.send([Event::Text("against Y".into())]);
    desk.press(Key::Enter);
    assert!(desk.editor.work.path.unwrap().ends_with("versus.ron"));
}

#[test]
fn a_corner_resizes_a_zone_and_a_paste_lands_at_the_pointer() {
    let mut desk = Desk::new();
    desk.editor.work.selection.insert((List::Zones, 0));
    let from = desk.hover(Vec2::splat(364.0));
    let (to, modifiers) = (from + egui::vec2(36.0, 68.0), Modifiers::NONE);
    let button = |pos, pressed| Event::PointerButton { pos, button: egui::PointerButton::Primary, pressed, modifiers };
    desk.send([button(from, true), Event::PointerMoved(to), button(to, false)]);
    assert!(desk.editor.work.document.text().contains("at: (318, 334), size: (164, 196)"));
    desk.hover(Vec2::new(96.0, 160.0));
    desk.send([Event::Paste(desk.editor.work.copy())]);
    assert_eq!(desk.editor.work.reading.level.zones[1].at.px(), Vec2::new(96.0, 160.0));
}

#[test]
fn a_bicho_in_a_wall_is_a_doubt_and_a_new_campaign_leaves_out_what_needs_opponents() {
    let mut desk = Desk::new();
    assert_eq!(desk.editor.work.walled_in().count(), 0);
    desk.nudge(Vec2::new(-170.0, -70.0));
    assert_eq!(Vec::from_iter(desk.editor.work.walled_in()), [(List::Spawns, 0)]);
    assert_eq!(Order::of(&desk.editor.work).unwrap().levels, [("first".into(), true), ("versus".into(), false)]);
}
