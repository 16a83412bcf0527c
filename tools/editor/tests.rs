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
    arena::Viewpoint,
    campaign::CampaignOrder,
    commands::Command,
    dialogs::Dialog,
    model::edits::{Edit, List},
};

const LEVEL: &str = r#"Level(title: "Mine", mode: "coop", tiles: (size: 64, legend: {"X": "wall"}, rows: ["X"]), size: (1024, 768),
    starts: [(at: (512, 700))], zones: [(name: "z", at: (300, 300), size: (128, 128))], spawns: [(bicho: "red", at: (200, 100))])"#;

struct Harness {
    editor: Editor,
    egui: egui::Context,
    home: tempfile::TempDir,
    pixels_per_point: f32,
}

impl Harness {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("mod.ron", r#"Mod(name: "mine", version: "1.0.0")"#),
            ("content/levels/first.ron", LEVEL),
            (
                "content/levels/versus.ron",
                r#"Level(title: "Against you", mode: "ffa")"#,
            ),
        ] {
            bicho::runtime::save(&home.path().join("mods/mine").join(path), text.as_bytes())
                .unwrap();
        }
        Self {
            editor: Self::open(&home, Some("mine:first".into())),
            egui: theme::context(),
            home,
            pixels_per_point: 1.0,
        }
    }

    fn open(home: &tempfile::TempDir, file: Option<PathBuf>) -> Editor {
        let repository = ModRepository {
            home: Home::at(home.path()),
            checkout: None,
        };
        Editor::new(
            AppContext::new(repository, Audio::offline(), Devices::default()).unwrap(),
            Vec::new(),
            file,
        )
        .unwrap()
    }

    /// Gives each event a frame, and one more to settle in.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        let screen_rect = Some(egui::Rect::from_min_size(
            egui::Pos2::ZERO,
            egui::vec2(1600.0, 1000.0),
        ));
        for events in events
            .into_iter()
            .flat_map(|event| [Vec::new(), Vec::new(), vec![event], Vec::new()])
        {
            let mut input = egui::RawInput {
                screen_rect,
                events,
                ..Default::default()
            };
            input
                .viewports
                .entry(egui::ViewportId::ROOT)
                .or_default()
                .native_pixels_per_point = Some(self.pixels_per_point);
            shell::step(&mut self.editor, &self.egui, input);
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

    fn click(&mut self, pos: egui::Pos2) {
        let button = |pressed| Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.send([Event::PointerMoved(pos), button(true), button(false)]);
    }

    /// Puts the pointer over a place in the arena, and returns where that is in the window.
    fn hover(&mut self, place: Vec2) -> egui::Pos2 {
        let middle = egui::pos2(800.0, 500.0);
        self.editor.arena.view = Some(Viewpoint {
            centre: Vec2::new(300.0, 300.0),
            zoom: 1.0,
        });
        self.editor.arena.snap = false;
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
        self.editor
            .work
            .apply(&Edit::Move([List::Spawns.item(0)].into(), by));
    }
}

#[test]
fn recovered_work_saves_without_a_question_unless_the_file_has_changed() {
    for changed in [false, true] {
        let mut harness = Harness::new();
        harness.nudge(Vec2::X);
        harness.editor.autosave.keep(&harness.editor.work).unwrap();
        if changed {
            std::fs::write(
                harness.editor.work.path.as_ref().unwrap(),
                format!("{LEVEL} // theirs"),
            )
            .unwrap();
        }
        let Harness { editor, home, .. } = harness;
        drop(editor);
        let mut harness = Harness {
            editor: Harness::open(&home, None),
            egui: theme::context(),
            home,
            pixels_per_point: 1.0,
        };
        harness.press(Key::Enter);
        harness.run(Command::Save);
        assert!(harness.editor.work.document.text().contains("(201, 100)"));
        assert_eq!(
            (
                matches!(harness.editor.dialog, Some(Dialog::Changed { .. })),
                harness.editor.work.dirty
            ),
            (changed, changed)
        );
    }
}

#[test]
fn saving_a_level_that_breaks_its_mod_says_so_before_quitting() {
    let mut harness = Harness::new();
    harness.nudge(Vec2::Y * 5000.0);
    harness.run(Command::Quit);
    harness.press(Key::Enter);
    assert!(
        matches!(harness.editor.dialog, Some(Dialog::Faulty { .. })) && !harness.editor.work.dirty
    );
    assert!(!harness.editor.context.wishes.quit);
    harness.press(Key::Enter);
    assert!(harness.editor.context.wishes.quit);
}

#[test]
fn enter_opens_the_first_level_that_the_search_finds() {
    let mut harness = Harness::new();
    harness.run(Command::Browse);
    harness.send([Event::Text("against Y".into())]);
    harness.press(Key::Enter);
    assert!(harness.editor.work.path.unwrap().ends_with("versus.ron"));
}

#[test]
fn a_corner_resizes_a_zone_and_a_paste_lands_at_the_pointer() {
    let mut harness = Harness::new();
    harness.editor.work.selection.insert(List::Zones.item(0));
    let from = harness.hover(Vec2::splat(364.0));
    let to = from + egui::vec2(36.0, 68.0);
    let modifiers = Modifiers::NONE;
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers,
    };
    harness.send([
        button(from, true),
        Event::PointerMoved(to),
        button(to, false),
    ]);
    assert!(
        harness
            .editor
            .work
            .document
            .text()
            .contains("at: (318, 334), size: (164, 196)")
    );
    harness.hover(Vec2::new(96.0, 160.0));
    harness.send([Event::Paste(harness.editor.work.copy())]);
    assert_eq!(
        harness.editor.work.parsed.level.zones[1].at.px(),
        Vec2::new(96.0, 160.0)
    );
}

#[test]
fn a_bicho_in_a_wall_is_a_doubt_and_a_new_campaign_leaves_out_what_needs_opponents() {
    let mut harness = Harness::new();
    assert_eq!(harness.editor.work.walled_in().count(), 0);
    harness.nudge(Vec2::new(-170.0, -70.0));
    assert_eq!(
        Vec::from_iter(harness.editor.work.walled_in()),
        [List::Spawns.item(0)]
    );
    let order = CampaignOrder::of(&harness.editor.work).unwrap();
    let levels: Vec<_> = order
        .levels
        .iter()
        .map(|level| (level.id.as_str(), level.is_included))
        .collect();
    assert_eq!(levels, [("first", true), ("versus", false)]);
}

#[test]
fn a_click_picks_what_is_drawn_under_it_at_any_zoom_and_screen_scale() {
    const BICHO: Vec2 = Vec2::new(200.0, 100.0);
    const CENTRE: Vec2 = Vec2::new(220.0, 130.0);
    for (pixels_per_point, zoom) in [(1.0, 1.0), (1.25, 0.6), (2.0, 7.5)] {
        let mut harness = Harness::new();
        harness.pixels_per_point = pixels_per_point;
        harness.editor.arena.view = Some(Viewpoint {
            centre: CENTRE,
            zoom,
        });
        harness.send([Event::PointerGone]);
        // The shader puts a view's centre in the middle of its area, and scales about that by the zoom.
        let camera = harness.editor.context.canvas.cameras().next().unwrap();
        let on_screen = |place: Vec2| {
            let offset = (place - camera.centre) * camera.zoom;
            camera.area.center() + egui::vec2(offset.x, offset.y)
        };
        harness.click(on_screen(BICHO));
        assert_eq!(
            harness.editor.work.selection,
            [List::Spawns.item(0)].into(),
            "at a zoom of {zoom}"
        );
        harness.click(on_screen(BICHO + Vec2::new(0.0, 40.0)));
        assert_eq!(
            harness.editor.work.selection,
            [].into(),
            "at a zoom of {zoom}"
        );
    }
}
