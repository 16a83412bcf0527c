//! The whole game but its window: the same screens, threads and clock, with keys from standard input.

use std::{
    process::ExitCode,
    sync::mpsc::{self, TryRecvError},
    time::{Duration, Instant},
};

use bicho::{
    cli,
    runtime::{HostOptions, ModRepository, Overrides, ServerSpec, log::LogOptions},
    view::{App, AppContext, Arcade, Audio, Devices, InputEvent, Launch, shell, theme},
};

const FRAME: Duration = Duration::from_millis(8);

/// The words are `play` or `host`, a level and a mode. It quits when its input ends.
pub fn main(words: &[String]) -> ExitCode {
    let [how, level, mode] = words else {
        return ExitCode::FAILURE;
    };
    cli::run_program(
        LogOptions {
            json: false,
            in_background: true,
        },
        |home| {
            let overrides = Overrides {
                bind: Some([127, 0, 0, 1].into()),
                port: Some(0),
                level: Some(level.clone()),
                mode: Some(mode.clone()),
                bots: Some(5),
                ..Overrides::default()
            };
            let spec = ServerSpec {
                overrides,
                ..ServerSpec::default()
            };
            let options = HostOptions {
                spec,
                listens: how == "host",
                lobby: how == "host",
                ..HostOptions::default()
            };
            let context = AppContext::new(
                ModRepository::new(home),
                Audio::offline(),
                Devices::default(),
            )?;
            let mut arcade = Arcade::new(context, Vec::new());
            arcade.launch(Launch::host(options))?;
            run_frames(&mut arcade);
            arcade.stop_server()?;
            arcade.context().close_files().map(|()| true)
        },
    )
}

fn run_frames(arcade: &mut Arcade) {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin()
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    let egui = theme::context();
    let began = Instant::now();
    while !arcade.context().wishes.quit {
        let events = match lines.try_recv() {
            Ok(line) => to_event(&line, arcade).into_iter().collect(),
            Err(TryRecvError::Empty) => Vec::new(),
            Err(TryRecvError::Disconnected) => return,
        };
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(
                egui::Pos2::ZERO,
                egui::vec2(1024.0, 768.0),
            )),
            time: Some(began.elapsed().as_secs_f64()),
            events,
            ..Default::default()
        };
        shell::step(arcade, &egui, input);
        std::thread::sleep(FRAME);
    }
}

/// A key goes both to the players and to the UI, as in the window.
fn to_event(line: &str, arcade: &mut Arcade) -> Option<egui::Event> {
    let (verb, rest) = line.split_once(' ')?;
    if verb == "type" {
        return Some(egui::Event::Text(rest.to_owned()));
    }
    let pressed = verb == "keydown";
    arcade.context().devices.handle_event(InputEvent::Key {
        name: rest.to_owned(),
        is_down: pressed,
    });
    let key = egui::Key::from_name(rest)?;
    Some(egui::Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Default::default(),
    })
}
