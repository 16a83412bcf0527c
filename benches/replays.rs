//! Opening an hour of sixteen players, and seeking in it. It prints lines of name, value and unit.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use bicho::{
    content::Bundle,
    game::{Match, Plan},
    replay::{Playback, Recorder},
    runtime::{
        Home, ModRepository, Selection,
        replays::{self, ReplayFile},
    },
    view::replay::{Projector, Viewing},
};
use rand::Rng;

const MINUTE: u32 = 3600;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let repository = ModRepository {
        home: Home::at(folder.path()),
        checkout: None,
    };
    let content = repository.load(&Selection::default())?.content;
    let path = folder.path().join("match.replay");
    for (name, level, mode, bots, minutes) in [
        ("duel", "base:ffa_1", "base:duel", 2, 10),
        ("sixteen", "base:crowd_16", "base:ffa", 16, 60),
    ] {
        let mut game = Match::new(content.clone(), rand::random::<u32>().into())?;
        for _ in 0..bots {
            game.add_bot();
        }
        let plan = Plan {
            mode: Some(mode.into()),
            ..Plan::repeating(level)
        };
        game.start(plan).map_err(anyhow::Error::msg)?;
        let mut recorder = Recorder::new(0);
        recorder.supply(&Bundle::of(&content));
        let mut file = ReplayFile::create(&path)?;
        let mut first_minute = 0;
        for tick in 1..=minutes * MINUTE {
            let changes = game.step(Vec::new());
            recorder.record_match(game.world(), &changes);
            for piece in recorder.take_pieces() {
                file.write(&piece)?;
            }
            if tick == MINUTE {
                first_minute = path.metadata()?.len();
            }
        }
        let rate = (path.metadata()?.len() - first_minute) as f64 / f64::from(minutes - 1);
        println!("{name}_minute\t{:.1}\tkB", rate / 1000.0);
        println!(
            "{name}_art\t{:.1}\tkB",
            (first_minute as f64 - rate) / 1000.0
        );
    }

    let started = Instant::now();
    let replay = Arc::new(replays::open(&path)?);
    Playback::new(replay.clone())?;
    report_ms("open", started.elapsed());
    let mut projector = Projector::new(replay.clone(), Viewing::default())?;
    let mut times = Vec::new();
    for _ in 0..2000 {
        let started = Instant::now();
        projector.jump(rand::rng().random_range(replay.ticks()).into())?;
        times.push(started.elapsed());
    }
    times.sort();
    report_ms("seek_median", times[times.len() / 2]);
    report_ms("seek_worst", times[times.len() - 1]);
    Ok(())
}

fn report_ms(name: &str, time: Duration) {
    println!("{name}\t{:.2}\tms", time.as_secs_f64() * 1e3);
}
