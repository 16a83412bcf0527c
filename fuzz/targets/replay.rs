//! A replay from a stranger: a whole file, or a real one with some of its decompressed bytes changed.
#![no_main]

use std::sync::{Arc, LazyLock};

use bicho::{
    content::Bundle,
    game::{Match, Plan},
    replay::{Ghost, Piece, Playback, Recorder, Replay},
    runtime::{Home, ModRepository, Selection},
};

/// The pieces of a few seconds of several games.
static PIECES: LazyLock<Vec<Piece>> = LazyLock::new(|| {
    let levels = [
        "base:ffa_8",
        "race:level_1",
        "towers:level_1",
        "hide:level_1",
    ];
    let repository = ModRepository {
        home: Home::at(tempfile::tempdir().unwrap().path()),
        checkout: None,
    };
    let selection = Selection {
        wanted: levels.map(String::from).into(),
        ..Selection::default()
    };
    let content = repository.load(&selection).unwrap().content;
    let mut recorder = Recorder::new(0);
    recorder.supply(&Bundle::of(&content));
    for level in levels {
        let mut game = Match::new(content.clone(), 1).unwrap();
        for _ in 0..3 {
            game.add_bot();
        }
        game.start(Plan::repeating(level)).unwrap();
        for _ in 0..300 {
            let changes = game.step(Vec::new());
            recorder.record_match(game.world(), &changes);
        }
    }
    recorder.flush();
    recorder.take_pieces()
});

#[derive(Debug, arbitrary::Arbitrary)]
enum Input<'a> {
    /// Which piece, where in it, and the bytes to write there.
    Changed(Vec<(u8, u16, Vec<u8>)>),
    File(&'a [u8]),
}

fn change(changes: &[(u8, u16, Vec<u8>)]) -> Option<Replay> {
    let mut pieces = PIECES.clone();
    for (index, offset, new) in changes {
        let piece = &mut pieces[usize::from(*index) % PIECES.len()];
        let mut bytes = piece.bytes.to_vec();
        let start = usize::from(*offset) % bytes.len();
        for (old, new) in bytes[start..].iter_mut().zip(new) {
            *old = *new;
        }
        piece.bytes = bytes.into();
    }
    let mut replay = Replay::default();
    for piece in &pieces {
        replay.add(piece).ok()?;
    }
    Some(replay)
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let replay = match input {
        Input::Changed(changes) => change(&changes),
        Input::File(bytes) => Replay::read(bytes).ok(),
    };
    let Some(replay) = replay.map(Arc::new) else {
        return;
    };
    let Ok(mut playback) = Playback::new(replay.clone()) else {
        return;
    };
    let last = *replay.ticks().end();
    for eighth in [1, 2, 3, 4, 5, 6, 7, 8, 5, 2] {
        if playback.seek((last / 8 * eighth).saturating_sub(1)).is_ok() {
            let frame = playback.frame(0.5);
            assert!(frame.bichos.iter().all(|bicho| bicho.pos.is_finite()));
            replay.ticks_since_end(playback.tick());
        }
    }
    if let Some(run) = replay.last_run(None) {
        _ = Ghost::of(&replay, &run);
    }
});
