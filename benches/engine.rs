//! What the command line cannot time: a frame, the start to the menu, and the editor's operations.
//!
//! It needs a display, and prints lines of name, value and unit. `bench/run engine` sets them beside their peers.

#[path = "../tools/editor/model/mod.rs"]
#[allow(dead_code)]
mod model;

use std::{
    fmt::Write,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use bicho::{
    content::{Bundle, Content, File},
    frame::Frame,
    game::{Match, Plan},
    net::message::Profile,
    runtime::{Home, Host, HostOptions, ModRepository, Selection, ServerSpec},
    server::Config,
    view::{
        App, AppContext, Arcade, Audio, Devices, GameWindow,
        draw::{Canvas, MatchRenderer, Viewer},
        shell,
    },
};
use model::{
    document::Document,
    edits::{Edit, List},
    parsed::ParsedLevel,
    preview::Preview,
};
use rand::Rng;

const AREA: egui::Rect = egui::Rect {
    min: egui::Pos2::ZERO,
    max: egui::pos2(1024.0, 768.0),
};

fn median(runs: usize, mut run: impl FnMut() -> Duration) -> Duration {
    let mut times: Vec<Duration> = (0..runs).map(|_| run()).collect();
    times.sort();
    times[runs / 2]
}

fn timed<R>(work: impl FnOnce() -> R) -> Duration {
    let started = Instant::now();
    std::hint::black_box(work());
    started.elapsed()
}

fn report_ms(name: &str, time: Duration) {
    println!("{name}\t{:.2}\tms", time.as_secs_f64() * 1e3);
}

fn main() -> Result<()> {
    let started = Instant::now();
    let home = tempfile::tempdir()?;
    let repository = ModRepository {
        home: Home::at(home.path()),
        checkout: None,
    };
    let mut arcade = Arcade::new(
        AppContext::new(repository.clone(), Audio::open(), Devices::open())?,
        Vec::new(),
    );
    let (mut screen, _events) = GameWindow::open("Bicho Hunt", [1024, 768])?;
    screen.renderer.adopt(&mut arcade.context().canvas);
    // A key skips the opening, as soon as there is a window to take it.
    arcade
        .context()
        .devices
        .handle_event(bicho::view::InputEvent::Key {
            name: "Space".into(),
            is_down: true,
        });
    for _ in 0..2 {
        let output = shell::step(
            &mut arcade,
            &screen.renderer.egui,
            egui::RawInput {
                screen_rect: Some(AREA),
                ..Default::default()
            },
        );
        screen.paint(&mut arcade.context().canvas, output)?;
    }
    anyhow::ensure!(arcade.screen() == "main");
    report_ms("start_to_menu", started.elapsed());
    drop(arcade);
    std::thread::sleep(Duration::from_secs(2));

    for count in [10_000, 100_000] {
        println!(
            "sprites_{count}\t{}\tµs",
            sprites(&repository, &mut screen, count)?.as_micros()
        );
    }
    for count in [100, 10_000] {
        editor(&repository, count)?;
    }
    Ok(())
}

fn load(repository: &ModRepository, text: &str) -> Result<Arc<Content>> {
    let path = repository.home.data.join("level.ron");
    let selection = Selection {
        listed_mods: Vec::new(),
        mods: Vec::new(),
        wanted: vec![path.display().to_string()],
        unsaved: Some((path, text.as_bytes().into())),
    };
    Ok(repository.load(&selection)?.content)
}

/// One tick of motion, filling the quads, uploading them and recording the draw. Submitting is left out, as it is for
/// the peer, because a software driver rasterises there.
fn sprites(repository: &ModRepository, screen: &mut GameWindow, count: u32) -> Result<Duration> {
    let spawns = ["red", "blue", "green", "yellow"].map(|kind| {
        format!(
            "(bicho: \"{kind}\", count: {}, speed: (80, 140))",
            count / 4
        )
    });
    let content = load(
        repository,
        &format!(
            "Level(title: \"Crowd\", mode: \"sandbox\", spawns: [{}])",
            spawns.join(",")
        ),
    )?;
    let mut game = Match::new(content.clone(), rand::random())?;
    game.start(Plan::repeating("unnamed:level"))
        .map_err(anyhow::Error::msg)?;
    let mut canvas = Canvas::default();
    let mut match_renderer = MatchRenderer::default();
    canvas.atlas.show(&Bundle::of(&content), true);
    let painter = egui::Painter::new(
        screen.renderer.egui.clone(),
        egui::LayerId::background(),
        AREA,
    );
    let renderer = &mut screen.renderer;
    let target = renderer
        .offscreen_frame([1024, 768])
        .create_view(&Default::default());
    let time = median(301, || {
        let mut encoder = renderer.device.create_command_encoder(&Default::default());
        let time = timed(|| {
            game.step(Vec::new());
            canvas.clear();
            match_renderer.draw(
                &Frame::of(game.world(), 0.5),
                Viewer {
                    area: AREA,
                    seat: None,
                },
                &mut canvas,
                &painter,
            );
            renderer.gpu.draw(&mut canvas, &mut encoder, &target, 1.0);
            encoder.finish()
        });
        renderer.queue.submit([]);
        _ = renderer.device.poll(wgpu::PollType::wait_indefinitely());
        time
    });
    anyhow::ensure!(
        canvas.quads() >= count as usize,
        "not every bicho was drawn"
    );
    Ok(time)
}

/// A level of single spawns on a map of 256 × 256 tiles, from a fresh seed.
fn large_level(count: usize) -> Result<String> {
    let mut rng = rand::rng();
    let mut text = "Level(\n    title: \"Large\",\n    mode: \"sandbox\",\n    tiles: (size: 32, legend: {\"#\": \"wall\"}, rows: [\n".to_owned();
    for _ in 0..256 {
        writeln!(
            text,
            "        \"{}\",",
            (0..256)
                .map(|_| if rng.random_bool(0.05) { '#' } else { '.' })
                .collect::<String>()
        )?;
    }
    text += "    ]),\n    spawns: [\n";
    for _ in 0..count {
        let [x, y, across, down] =
            [20..8170, 20..8170, -200..200, -200..200].map(|range| rng.random_range(range));
        writeln!(
            text,
            "        (bicho: \"red\", at: ({x}, {y}), vel: ({across}, {down})),"
        )?;
    }
    text += "    ],\n)\n";
    Ok(text)
}

/// Each operation includes reading the level again and rebuilding its preview.
fn editor(repository: &ModRepository, count: usize) -> Result<()> {
    let mut rng = rand::rng();
    let text = large_level(count)?;
    let content = load(repository, &text)?;
    let mut document = Document::open(&File::new("", "", text.as_bytes()))?;
    let mut parsed = ParsedLevel::default();
    let mut refresh = |document: &Document| {
        parsed.read(document.text(), &content, "base");
        Preview::new(&parsed.level, &content)
    };
    report_ms(
        &format!("editor_open_{count}"),
        timed(|| refresh(&document)),
    );
    let mut edit = |edit: Edit| {
        timed(|| {
            document.end_undo_step();
            document.replace(edit.apply(document.text()));
            refresh(&document)
        })
    };
    report_ms(
        &format!("editor_move_{count}"),
        median(41, || {
            edit(Edit::Move(
                [List::Spawns.item(rng.random_range(0..count))].into(),
                glam::Vec2::ONE,
            ))
        }),
    );
    let square = || glam::IVec2::from([(); 2].map(|()| rand::random_range(0..256)));
    report_ms(
        &format!("editor_paint_{count}"),
        median(41, || {
            edit(Edit::Paint {
                squares: vec![square()],
                tile: Some("wall".into()),
                grid: glam::IVec2::splat(256),
            })
        }),
    );
    report_ms(
        &format!("editor_undo_{count}"),
        median(41, || timed(|| document.undo().then(|| refresh(&document)))),
    );
    let mut preview = refresh(&document);
    while !preview.seek(Preview::SPAN) {}
    report_ms(
        &format!("editor_scrub_{count}"),
        median(41, || {
            timed(|| while !preview.seek(rng.random_range(0..Preview::SPAN / 12) * 12 + 11) {})
        }),
    );

    playtest(repository, &text, count)
}

/// From F5 until the player has the whole level.
fn playtest(repository: &ModRepository, text: &str, count: usize) -> Result<()> {
    let path = repository.home.data.join("level.ron");
    let config = Config {
        rotation: vec![path.display().to_string()],
        ..Config::default()
    };
    let spec = ServerSpec {
        config,
        unsaved: Some((path, text.as_bytes().into())),
        ..ServerSpec::default()
    };
    let playtest = || {
        let started = Instant::now();
        let host = Host::start(
            repository.clone(),
            HostOptions {
                spec: spec.clone(),
                ..HostOptions::default()
            },
        )
        .ok()?;
        let connection = host.connect(
            vec![Profile::default()],
            Default::default(),
            Default::default(),
        );
        while connection
            .client()
            .predictor()
            .is_none_or(|predictor| predictor.world().bichos().count() < count)
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        Some(started.elapsed())
    };
    playtest().context("the playtest did not start")?;
    report_ms(
        &format!("editor_playtest_{count}"),
        median(7, || playtest().unwrap_or(Duration::MAX)),
    );
    Ok(())
}
