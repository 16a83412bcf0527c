//! The real windows under Xvfb, with real key and mouse events.

use std::{process::Command, time::Duration};

use image::RgbaImage;

use crate::support::{Place, Running, has, ran, until};

struct Desktop {
    place: Place,
    display: String,
    _server: Running,
}

impl Desktop {
    fn new(files: &[(&str, &str)]) -> Self {
        let place = Place::new(files);
        let server = Running::start(&mut place.program(
            "Xvfb",
            "-displayfd 1 -noreset -nolisten tcp -screen 0 1280x800x24 -fbdir .",
        ));
        let number = || {
            server
                .log()
                .lines()
                .find(|line| line.parse::<u32>().is_ok())
                .map(str::to_owned)
        };
        until("Xvfb is up", || number().is_some());
        Self {
            display: format!(":{}", number().unwrap()),
            place,
            _server: server,
        }
    }

    fn on(&self, mut command: Command) -> Command {
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    fn xdotool(&self, args: &str) -> String {
        ran(&mut self.on(self.place.program("xdotool", args))).out
    }

    /// Starts a program, and gives its window the keyboard.
    fn open(&self, command: Command) -> Running {
        let program = Running::start(&mut self.on(command));
        until("the window is up", || {
            !self.xdotool("search --onlyvisible --name Bicho").is_empty()
        });
        self.xdotool("search --name Bicho windowfocus --sync");
        program
    }

    /// Whether the pixel is mostly this channel: 0 for red, 1 for green, 2 for blue. Xvfb keeps the screen in a file.
    fn is(&self, channel: usize, x: usize, y: usize) -> bool {
        let screen = std::fs::read(self.place.path.join("Xvfb_screen0")).unwrap();
        let at = screen.len() - 4 * (1280 * (800 - y) - x);
        let pixel = [screen[at + 2], screen[at + 1], screen[at]].map(i32::from);
        (0..3).all(|other| other == channel || pixel[channel] > pixel[other] + 40)
    }

    fn title(&self) -> String {
        self.xdotool("search --name Bicho getwindowname")
    }

    /// Gives the window time to draw what came before, since egui acts on what it has drawn.
    fn slowly(&self, steps: &[&str]) {
        for step in steps {
            self.xdotool(step);
            std::thread::sleep(Duration::from_millis(700));
        }
    }
}

#[test]
fn from_the_main_menu_into_level_one_a_player_moves_fires_and_wins() {
    // The bichos stand still in a column to the left of the start, so that only a player who has moved can hit them.
    let script = "return { on_start = function() for i, b in game.bichos() do b.pos, b.vel = vec(20, 200 + 50 * i), vec(0, 0) end end,
        on_tick = function() local p = game.players()[1] if p and p.alive and p.pos.x == 16 and not p.data.told then p.data.told = true print('at the edge') end end,
        on_spawn = function() print('playing') end }";
    let desktop = Desktop::new(&[
        ("home/mods/m/mod.ron", crate::support::MANIFEST.1),
        (
            "home/mods/m/content/patches/base/levels/coop_01.ron",
            r#"Level(script: "still")"#,
        ),
        ("home/mods/m/scripts/still.lua", script),
        (
            "home/progress.ron",
            r#"Progress(reached: ["base:coop_01"])"#,
        ),
    ]);
    let game = desktop.open(desktop.place.command(""));
    until("level one is played", || {
        desktop.slowly(&["key Return"]);
        game.log().contains("playing")
    });
    let hearts = |count: usize| desktop.is(0, 25 + 26 * (count - 1), 27);
    until("three lives are shown", || hearts(3));
    desktop.slowly(&["key Escape", "key Escape"]);
    until("the avatar has reached the edge", || {
        desktop.slowly(&["keydown Left"]);
        game.log().contains("at the edge") || !desktop.xdotool("keyup Left key Escape").is_empty()
    });
    until("the win is saved", || {
        // If the last Escape has paused the game, the first press only resumes it.
        desktop.slowly(&["keyup Left key space"]);
        desktop
            .place
            .read("home/progress.ron")
            .contains("base:coop_02")
    });
    until("a fourth life is shown", || hearts(4));
}

#[test]
fn in_the_editor_a_new_level_gets_three_bichos_and_a_goal_is_saved_playtested_and_won() {
    let desktop = Desktop::new(&[]);
    let _editor = desktop.open(
        desktop
            .place
            .program(env!("CARGO_BIN_EXE_bicho-editor"), ""),
    );
    until("a new level is open", || {
        desktop.title().starts_with("new level")
    });
    desktop.slowly(&[
        "mousemove 594 300",
        "key ctrl+n",
        "key b",
        "click 1",
        "mousemove 594 380",
        "click 1",
        "mousemove 594 460",
        "click 1",
        "key Escape",
        "key Escape",
    ]);
    desktop.slowly(&[
        "mousemove 1170 156",
        "click 1",
        "mousemove 1140 218",
        "click 1",
        "key ctrl+s",
        "key Return",
    ]);
    until("the level is saved", || {
        desktop.title().starts_with("new_level.ron")
    });
    let text = desktop
        .place
        .read("home/mods/my_levels/content/levels/new_level.ron");
    assert_eq!(text.matches("\", at: (512, ").count(), 3, "{text}");
    has(&text, &["goal: \"clear\""]);
    desktop.xdotool("key F5");
    until("the playtest runs", || {
        desktop.title().contains("playtest: running")
    });
    until("the playtest is won", || {
        desktop.title().contains("playtest: won") || !desktop.xdotool("key space").is_empty()
    });
    desktop.xdotool("key Escape");
    until("the editor is back", || {
        desktop.title().starts_with("new_level.ron - ")
    });
    desktop.place.run("check my_levels:new_level --solve").ok();
}

fn picture(desktop: &Desktop, args: &str) -> RgbaImage {
    ran(&mut desktop.on(desktop
        .place
        .command(&format!("screenshot {args} -o shot.png"))))
    .ok();
    image::open(desktop.place.path.join("shot.png"))
        .unwrap()
        .into_rgba8()
}

#[test]
fn screenshots_look_as_they_did() {
    let desktop = Desktop::new(&[]);
    let cases = [
        ("walls", "tests:walls --size 800x600"),
        ("wide", "tests:walls --size 2560x1080"),
        ("first_person", "tests:eyes --size 1920x1080"),
    ];
    let level = |view: &str| {
        format!(
            r#"Level(title: "Walls", mode: "sandbox", size: (512, 384), view: {view}, starts: [(at: (60, 190))], tiles: (size: 64, legend: {{"X": "wall"}}, rows: ["XXXXXXXX", "...X...X", ".......X", ".......X", "..X....X", "XXXXXXXX"]),
        spawns: [(bicho: "red", at: (220, 170)), (bicho: "green", at: (300, 230))])"#
        )
    };
    desktop.place.write(
        "home/mods/tests/mod.ron",
        r#"Mod(name: "tests", version: "1.0.0")"#,
    );
    desktop
        .place
        .write("home/mods/tests/content/levels/walls.ron", level("Arena"));
    desktop.place.write(
        "home/mods/tests/content/levels/eyes.ron",
        level("FirstPerson"),
    );
    for (name, args) in cases {
        let shot = picture(&desktop, &format!("{args} --bots 1"));
        let path = format!(
            "{}/tests/fixtures/screens/{name}.png",
            crate::support::root()
        );
        let small = image::imageops::thumbnail(&shot, shot.width() * 90 / shot.height(), 90);
        if std::env::var_os("BICHO_BLESS").is_some() {
            small.save(&path).unwrap();
        }
        let expected = image::open(path).unwrap().into_rgba8();
        let changed = small
            .iter()
            .zip(expected.iter())
            .filter(|(a, b)| a.abs_diff(**b) > 24)
            .count();
        assert!(
            small.dimensions() == expected.dimensions() && changed < 40,
            "{name} has changed in {changed} values; BICHO_BLESS=1 accepts that"
        );
    }
}

#[test]
fn a_missing_display_or_driver_is_named_with_what_to_do() {
    let desktop = Desktop::new(&[]);
    ran(desktop
        .place
        .command("play")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY"))
    .fails(&["no display"]);
    let mut command = without_vulkan(desktop.on(desktop.place.command("play")));
    ran(command.env("__EGL_VENDOR_LIBRARY_FILENAMES", "absent")).fails(&[
        "Vulkan",
        "OpenGL",
        "mesa-vulkan-drivers",
    ]);
}

fn without_vulkan(mut command: Command) -> Command {
    command
        .env("VK_ICD_FILENAMES", "absent")
        .env("VK_DRIVER_FILES", "absent");
    command
}

#[test]
fn without_vulkan_the_game_is_drawn_with_opengl() {
    let desktop = Desktop::new(&[]);
    let game = desktop.open(without_vulkan(desktop.place.command("play coop_01")));
    game.wait_for("drawing with OpenGL", 1);
    until("a red heart is shown", || desktop.is(0, 25, 27));
}

#[test]
fn the_window_is_as_large_to_the_eye_at_any_scale_factor() {
    let width_at = |scale: &str| {
        let desktop = Desktop::new(&[]);
        let mut command = desktop.place.command("");
        command.env("WINIT_X11_SCALE_FACTOR", scale);
        let _game = desktop.open(command);
        let geometry = desktop.xdotool("search --name Bicho getwindowgeometry --shell");
        geometry
            .lines()
            .find_map(|line| line.strip_prefix("WIDTH=")?.parse::<u32>().ok())
            .unwrap()
    };
    assert_eq!(width_at("1"), 2 * width_at("0.5"));
}

#[test]
fn a_folder_in_the_working_directory_does_not_stand_in_for_an_installed_mod() {
    let manifest = r#"Mod(name: "m", version: "1.0.0", script: "s")"#;
    let says = |word| format!("return {{ on_start = function() print('{word}') end }}");
    let desktop = Desktop::new(&[
        ("home/mods/m/mod.ron", manifest),
        ("home/mods/m/scripts/s.lua", &says("installed")),
        ("m/mod.ron", manifest),
        ("m/scripts/s.lua", &says("stray")),
    ]);
    let game = desktop.open(desktop.place.command("play lobby"));
    game.wait_for("[m] ", 1);
    has(&game.log(), &["[m] installed"]);
}
