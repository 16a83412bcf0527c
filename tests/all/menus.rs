//! The window's screens and sound, with no display or device.

use bicho::{
    content::Bundle,
    frame::{Event, Frame},
    runtime::lock,
    view::{
        App, AppContext, Arcade, Audio, Devices, InputEvent, LocalMatch, Pad, Settings,
        audio::{Mixer, RATE},
        shell, theme,
    },
};
use egui::Key;

use crate::support::{Place, has, start, until};

struct Keyboard {
    app: Arcade,
    egui: egui::Context,
    /// All the text of the last frame.
    text: String,
    /// What the last frame asked of the input method.
    ime: Option<egui::output::IMEOutput>,
    place: Place,
}

impl Keyboard {
    fn new(files: &[(&str, &str)]) -> Self {
        let place = Place::new(files);
        let app = Arcade::new(
            AppContext::new(place.repository(), Audio::offline(), Devices::default()).unwrap(),
            Vec::new(),
        );
        let mut keyboard = Self {
            app,
            egui: theme::context(),
            text: String::new(),
            ime: None,
            place,
        };
        keyboard.press(&[Key::F9]);
        keyboard
    }

    fn frame(&mut self, events: Vec<egui::Event>) {
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(
                egui::Pos2::ZERO,
                egui::vec2(1024.0, 768.0),
            )),
            events,
            ..Default::default()
        };
        let output = shell::step(&mut self.app, &self.egui, input);
        self.ime = output.platform_output.ime;
        self.text = output
            .shapes
            .iter()
            .filter_map(|clipped| {
                if let egui::Shape::Text(text) = &clipped.shape {
                    Some(text.galley.text().to_owned() + "\n")
                } else {
                    None
                }
            })
            .collect();
    }

    fn press(&mut self, keys: &[Key]) {
        for (key, pressed) in keys.iter().flat_map(|key| [(*key, true), (*key, false)]) {
            self.app.context().devices.handle_event(InputEvent::Key {
                name: format!("{key:?}"),
                is_down: pressed,
            });
            self.frame(vec![egui::Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Default::default(),
            }]);
            self.frame(Vec::new());
        }
    }

    /// From the first screen, opens its entry of this index.
    fn enter(&mut self, index: usize, screen: &str) {
        self.press(&[vec![Key::ArrowDown; index], vec![Key::Enter]].concat());
        assert_eq!(self.app.screen(), screen);
    }

    /// From the first screen, opens one of the small buttons that follow the profile, from 0.
    fn enter_other(&mut self, index: usize, screen: &str) {
        const BEFORE_THEM: usize = 10;
        self.press(&[vec![Key::Tab; BEFORE_THEM + index], vec![Key::Enter]].concat());
        assert_eq!(self.app.screen(), screen);
    }

    fn wait_for(&mut self, text: &str) {
        until(text, || {
            self.frame(Vec::new());
            self.text.contains(text)
        });
    }

    fn saved(&mut self) -> Settings {
        self.app.context().close_files().unwrap();
        self.place.repository().home.read(Settings::FILE).unwrap()
    }
}

#[test]
fn the_first_screen_works_by_keyboard_and_remembers_its_choices() {
    let mut keys = Keyboard::new(&[]);
    has(
        &keys.text,
        &[
            "Start the campaign",
            "Party",
            "All games",
            "Versus",
            "Today's puzzle",
            "Join a friend",
            "Mods",
            "Editor",
            "Settings",
            "Quit",
            "Bicho",
            "red",
        ],
    );
    keys.press(&[Key::ArrowRight]);
    keys.frame(vec![egui::Event::Text(" 小虫".into())]);
    keys.press(&[
        Key::ArrowDown,
        Key::ArrowRight,
        Key::ArrowDown,
        Key::ArrowRight,
    ]);
    let second_fire = keys.app.context().settings.keys_of(1, "fire", None)[0].to_owned();
    keys.app.context().devices.handle_event(InputEvent::Key {
        name: second_fire,
        is_down: true,
    });
    keys.frame(Vec::new());
    let saved = keys.saved();
    assert_eq!(
        (saved.name.as_str(), saved.color.as_str(), saved.players.0),
        ("Bicho 小虫", "blue", 2)
    );
    assert_ne!(saved.icon, Settings::default().icon);
    keys.press(&[Key::Escape]);
    keys.enter_other(4, "main");
    assert!(keys.app.context().wishes.quit);
}

#[test]
fn the_campaign_chat_scores_and_the_pause_menu_work_by_keyboard() {
    let mut keys = Keyboard::new(&[(
        "home/progress.ron",
        r#"Progress(reached: ["base:coop_03"])"#,
    )]);
    keys.enter(5, "levels");
    keys.press(&[Key::ArrowLeft, Key::Enter]);
    keys.wait_for("Bad company\n");
    keys.press(&[Key::Enter]);
    keys.frame(vec![egui::Event::Text("hola".into())]);
    keys.press(&[Key::Enter]);
    keys.wait_for("Bicho:\nhola");
    keys.app.context().devices.handle_event(InputEvent::Key {
        name: "Tab".into(),
        is_down: true,
    });
    keys.wait_for("Lives");
    assert!(!keys.text.contains("Ping"));
    keys.app
        .context()
        .devices
        .handle_event(InputEvent::Focus(false));
    assert!(!keys.app.context().devices.is_held("Tab"));
    keys.press(&[Key::Escape, Key::ArrowUp, Key::Enter]);
    keys.wait_for("You are watching");
    keys.press(&[Key::Escape]);
    has(
        &keys.text,
        &[
            "Settings",
            "Restart",
            "Join",
            "Resume",
            "Main menu",
            "Quit to desktop",
        ],
    );
    keys.enter(2, "main");
}

#[test]
fn a_replay_is_listed_starred_and_played_by_keyboard_and_gamepad() {
    let mut keys = Keyboard::new(&[("home/replays/recent/broken.replay", "?")]);
    keys.place
        .run("sim base:ffa_1 --bots 3 --ticks 1200 --record home/replays/recent/a.replay")
        .ok();
    keys.enter_other(0, "replays");
    keys.wait_for("this is not a replay");
    has(&keys.text, &["0:20", "Bot 1, Bot 2, Bot 3"]);
    keys.press(&[Key::Tab, Key::Enter]);
    assert!(
        keys.place
            .path
            .join("home/replays/starred/a.replay")
            .exists()
    );
    keys.press(&[Key::ArrowLeft, Key::Enter]);
    assert_eq!(keys.app.screen(), "replay");
    keys.press(&[
        Key::Space,
        Key::Home,
        Key::ArrowRight,
        Key::ArrowRight,
        Key::Comma,
        Key::F,
        Key::V,
    ]);
    has(&keys.text, &["0:09 / 0:20", "Bot 2", "First person"]);
    keys.press(&[Key::ArrowDown; 4]);
    has(&keys.text, &["−1/8×"]);
    keys.app.context().devices.pads = vec![Pad::default()];
    for button in [
        gilrs::Button::North,
        gilrs::Button::Select,
        gilrs::Button::DPadRight,
        gilrs::Button::Select,
        gilrs::Button::Select,
    ] {
        keys.app.context().devices.pads[0].pressed = vec![button];
        keys.frame(Vec::new());
    }
    keys.wait_for("A clip from 0:");
    has(&keys.text, &["Free camera"]);
    keys.press(&[Key::Escape, Key::Escape]);
    assert_eq!(keys.app.screen(), "replays");

    let dropped = egui::DroppedFile {
        path: Some(keys.place.path.join("home/replays/starred/a.replay")),
        ..Default::default()
    };
    let input = egui::RawInput {
        dropped_files: vec![dropped],
        ..Default::default()
    };
    _ = shell::step(&mut keys.app, &keys.egui, input);
    assert_eq!(keys.app.screen(), "replay");
}

#[test]
fn a_party_with_bots_begins_within_three_presses() {
    let mut keys = Keyboard::new(&[]);
    keys.enter(1, "shelf");
    keys.enter(0, "game");
    keys.wait_for("Bot 1");
}

#[test]
fn any_game_on_the_shelf_begins_within_four_presses() {
    let mut keys = Keyboard::new(&[]);
    keys.enter(1, "shelf");
    has(&keys.text, &["Party", "Free for all", "Play with friends"]);
    keys.press(&[Key::C]);
    keys.enter(0, "game");
    keys.wait_for("Bot 1");
}

#[test]
fn the_mods_screen_shows_errors_and_switches_mods_by_keyboard() {
    let mut keys = Keyboard::new(&[
        ("home/mods/a/mod.ron", r#"Mod(name: "a", version: "1.0.0")"#),
        ("home/mods/a/content/bichos/b.ron", "Bicho(sise: 1)"),
    ]);
    keys.enter_other(1, "mods");
    has(&keys.text, &["did you mean \"size\"?"]);
    keys.press(&[Key::Enter, Key::Escape]);
    assert_eq!(
        (
            keys.app.screen(),
            Vec::from_iter(keys.saved().disabled_mods)
        ),
        ("main", vec!["a".to_owned()])
    );
}

#[test]
fn settings_change_language_and_keys_by_keyboard() {
    let mut keys = Keyboard::new(&[]);
    keys.enter_other(3, "settings");
    keys.press(&[Key::ArrowDown, Key::ArrowRight]);
    has(&keys.text, &["设置"]);
    keys.press(&[[Key::Tab; 16].as_slice(), &[Key::Enter, Key::Q]].concat());
    let saved = keys.saved();
    assert_eq!(saved.language, "zh-cn");
    assert_eq!(saved.keys_of(0, "left", None), ["Q"]);
}

#[test]
fn a_gamepad_works_the_menus_and_a_damaged_file_is_announced() {
    let mut keys = Keyboard::new(&[("home/settings.ron", "Settings(nam")]);
    has(&keys.text, &["set aside"]);
    for button in [
        gilrs::Button::South,
        gilrs::Button::DPadDown,
        gilrs::Button::South,
    ] {
        keys.app.context().devices.pads = vec![Pad {
            pressed: vec![button],
            ..Pad::default()
        }];
        for _ in 0..4 {
            keys.frame(Vec::new());
        }
    }
    assert_eq!(keys.app.screen(), "shelf");
}

#[test]
fn unplugging_a_gamepad_moves_no_other_to_another_player() {
    let mut places = Vec::new();
    for (plugged, expected) in [
        (&['a', 'b'][..], &[Some('a'), Some('b')][..]),
        (&['b'], &[None, Some('b')]),
        (&['b', 'c'], &[Some('c'), Some('b')]),
        (&[], &[]),
    ] {
        bicho::view::keep_places(&mut places, plugged);
        assert_eq!(places, expected);
    }
}

#[test]
fn a_way_that_is_held_on_a_gamepad_repeats() {
    let mut pad = Pad {
        held: vec![gilrs::Button::DPadDown],
        ..Pad::default()
    };
    let start = std::time::Instant::now();
    for step in 0..=12 {
        pad.repeat(start + std::time::Duration::from_millis(50 * step));
    }
    assert_eq!(pad.pressed, [gilrs::Button::DPadDown; 3]);
}

#[test]
fn an_input_method_composes_in_the_chat_without_being_interrupted() {
    let mut keys = Keyboard::new(&[(
        "home/progress.ron",
        r#"Progress(reached: ["base:coop_01"])"#,
    )]);
    keys.enter(5, "levels");
    keys.press(&[Key::Enter]);
    keys.wait_for("First hunt\n");
    keys.press(&[Key::Enter]);
    keys.frame(vec![egui::Event::Text("a".into())]);
    assert!(
        keys.ime
            .is_some_and(|ime| !ime.should_interrupt_composition)
    );
    keys.frame(vec![egui::Event::Ime(egui::ImeEvent::Commit(
        "你好".into(),
    ))]);
    keys.press(&[Key::Enter]);
    keys.wait_for("Bicho:\na你好");
}

#[test]
fn each_event_of_a_match_is_heard_and_nothing_clips() {
    let content = Place::new(&[]).content();
    let mut show = LocalMatch::new(start(&content, "ffa_5", 8, 3));
    let mut all = Audio::offline();
    let mut alone = Audio::offline();
    for audio in [&mut all, &mut alone] {
        audio.show(&Bundle::of(&content));
    }
    let peak = |audio: &Audio, frames: usize| {
        let mut mixer = lock(&audio.mixer);
        let mut buffer = vec![[0.0; 2]; frames];
        mixer.effects_volume = 1.0;
        mixer.music_volume = 1.0;
        mixer.fill(&mut buffer);
        buffer.iter().fold([0.0_f32; 2], |peak, frame| {
            [0, 1].map(|side| peak[side].max(frame[side].abs()))
        })
    };
    all.music(all.stock("music_pvp"));
    let mut heard = std::collections::BTreeSet::new();
    let mut loudest = 0.0_f32;
    let mut canvas = Default::default();
    let area = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1024.0, 768.0));
    _ = egui::Context::default().run_ui(Default::default(), |ui| {
        show.renderer.draw(
            &Frame::of(show.game.world(), 0.0),
            bicho::view::draw::Viewer { area, seat: None },
            &mut canvas,
            ui.painter(),
        );
    });
    for _ in 0..900 {
        for event in show.step() {
            let world = show.game.world();
            all.handle_event(&event, &Frame::of(world, 0.0), &show.renderer, None);
            let (sound, pos) = match event {
                Event::Effect { effect, pos, .. } => {
                    (world.catalog.effects[effect].sound, Some(pos))
                }
                Event::Sound { sound, pos } => (Some(sound), pos),
                _ => continue,
            };
            *lock(&alone.mixer) = Mixer::default();
            alone.handle_event(&event, &Frame::of(world, 0.0), &show.renderer, None);
            let [left, right] = peak(&alone, RATE as usize / 4);
            assert!(
                sound.is_none()
                    || (left.max(right) > 0.02
                        && pos
                            .is_none_or(|pos| (pos.x - 512.0).abs() < 1.0
                                || (left > right) == (pos.x < 512.0))),
                "{event:?}"
            );
            heard.extend(sound.map(|sound| world.catalog.names.name(sound).to_owned()));
        }
        assert!(lock(&all.mixer).voices() <= Mixer::MAX_VOICES);
        loudest = peak(&all, RATE as usize / 60)
            .into_iter()
            .fold(loudest, f32::max);
    }
    assert!(
        ["base:shot", "base:pop", "base:explode", "base:go"]
            .iter()
            .all(|sound| heard.contains(*sound)),
        "{heard:?}"
    );
    assert!((0.3..1.0).contains(&loudest), "{loudest}");
}
