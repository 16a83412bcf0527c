//! The RON formats of what is seen and heard: sprite sheets, effects and synthesised sounds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Id, Picture,
    scalar::{Color, Count, Degrees, Num, Share, Speed},
};

/// Cuts `content/sprites/NAME.svg` or `.png` into cells, from `NAME.ron` beside it. `"NAME#2"` is one cell, counted
/// from 0 along the rows; plain `"NAME"` plays all the cells at `fps`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sprite {
    pub columns: Count<64>,
    pub rows: Count<64>,
    pub fps: Num<0, 120>,
    /// Its pixels stay square when it is magnified.
    pub crisp: bool,
    /// Animations by name. An entity plays its `clip`, or else the first that the sheet has of: the name of the move
    /// under way; `jump` or `fall` in the air; `run` or `walk` while it moves; `idle`.
    pub clips: BTreeMap<String, Clip>,
    /// How long each cell shows in a clip, in milliseconds. Without an entry, the clip's `fps` says.
    pub durations: Vec<u16>,
}

/// Some cells of a sheet, played in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Clip {
    pub cells: Vec<u16>,
    pub fps: Num<1, 120>,
    /// It stops at its last cell.
    pub once: bool,
}

impl Default for Clip {
    fn default() -> Self {
        Self {
            cells: Vec::new(),
            fps: Num(10.0),
            once: false,
        }
    }
}

impl Sprite {
    pub fn cell_count(&self) -> u32 {
        self.columns.0.max(1) * self.rows.0.max(1)
    }

    /// The cell that a clip shows at some time since it began.
    pub fn cell_at(&self, clip: &Clip, seconds: f32) -> Option<u16> {
        let length_of = |cell: u16| match self.durations.get(usize::from(cell)) {
            Some(milliseconds) => f32::from(*milliseconds) / 1000.0,
            None => 1.0 / clip.fps.0,
        };
        let total: f32 = clip.cells.iter().copied().map(length_of).sum();
        let mut left = if clip.once { seconds } else { seconds % total };
        for cell in &clip.cells {
            left -= length_of(*cell);
            if left < 0.0 {
                return Some(*cell);
            }
        }
        clip.cells.last().copied()
    }
}

impl Default for Sprite {
    fn default() -> Self {
        Self {
            columns: Count(1),
            rows: Count(1),
            fps: Num(0.0),
            crisp: false,
            clips: BTreeMap::new(),
            durations: Vec::new(),
        }
    }
}

/// `content/effects/*.ron`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    pub sound: Option<Id<Sound>>,
    /// How far the screen shakes, in px.
    pub shake: Num<0, 64>,
    pub particles: Vec<Particles>,
}

/// One spray of an effect. Each particle fades out over its life.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Particles {
    /// Without one, a soft dot.
    pub sprite: Option<Picture>,
    pub count: Count<256>,
    /// Least and most.
    pub speed: (Speed, Speed),
    /// The fan's width about the source's aim; 360 is all round.
    pub spread: Degrees,
    /// Least and most, in seconds.
    pub life: (Num<0, 120>, Num<0, 120>),
    /// At birth and at the end, in px.
    pub size: (Num<0, 2048>, Num<0, 2048>),
    /// Without one, the colour of what caused the effect.
    pub color: Option<Color>,
    /// Downward, in px/s².
    pub gravity: Num<-30_000, 30_000>,
    /// How fast it slows: its speed falls by e to this power each second.
    pub drag: Num<0, 60>,
    /// Adds light instead of covering what is behind.
    pub glow: bool,
    /// Lies under everything else, like a splat.
    pub ground: bool,
}

impl Default for Particles {
    fn default() -> Self {
        Self {
            sprite: None,
            count: Count(1),
            speed: Default::default(),
            spread: Num(360.0),
            life: (Num(0.5), Num(0.5)),
            size: (Num(8.0), Num(8.0)),
            color: None,
            gravity: Num(0.0),
            drag: Num(0.0),
            glow: false,
            ground: false,
        }
    }
}

/// A synthesised sound or tune: `content/sounds/*.ron`, in place of a `.wav` or `.ogg`. It is as long as its longest
/// track, 120 s at most.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sound {
    /// For music: shorter tracks repeat to fill it, and the last notes ring on into its start.
    pub looped: bool,
    /// 16 at most.
    pub tracks: Vec<Track>,
}

/// One voice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Track {
    pub wave: Wave,
    pub volume: Share,
    /// Steps between spaces: a note such as `C4`, `F#3` or `Bb5`, `-` to hold the last one, `.` to rest. `|` is
    /// ignored.
    pub notes: String,
    /// Seconds a step.
    pub step: Num<0, 10>,
    /// Seconds to rise to full volume.
    pub attack: Num<0, 10>,
    /// Seconds to fall from there to `sustain`.
    pub decay: Num<0, 10>,
    pub sustain: Share,
    /// Seconds to fade after the note's last step.
    pub release: Num<0, 2>,
    /// Semitones that each note glides through over its length.
    pub slide: Num<-96, 96>,
    /// Depth in semitones, at 6 Hz.
    pub vibrato: Num<0, 24>,
    /// Cut-off in Hz.
    pub lowpass: Num<20, 20_000>,
    /// The share that returns three steps later.
    pub echo: Share,
}

impl Default for Track {
    fn default() -> Self {
        Self {
            wave: Wave::Square,
            volume: Num(0.3),
            notes: String::new(),
            step: Num(0.125),
            attack: Num(0.003),
            decay: Num(0.1),
            sustain: Num(0.6),
            release: Num(0.05),
            slide: Num(0.0),
            vibrato: Num(0.0),
            lowpass: Num(20_000.0),
            echo: Num(0.0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wave {
    Sine,
    Triangle,
    Square,
    Saw,
    /// Rougher at low notes, a hiss at high ones.
    Noise,
}

/// A note of a track: its first step, how many steps it lasts, and its semitones above A4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Note {
    pub start: usize,
    pub steps: usize,
    pub pitch: i32,
}

impl Track {
    /// The notes and the number of steps, or the first word that is no step.
    pub fn score(&self) -> Result<(Vec<Note>, usize), &str> {
        let mut notes = Vec::<Note>::new();
        let mut steps = 0;
        for word in self.notes.split_whitespace().filter(|word| *word != "|") {
            match (word, notes.last_mut()) {
                ("-", Some(last)) if last.start + last.steps == steps => last.steps += 1,
                ("-" | ".", _) => {}
                _ => notes.push(Note {
                    start: steps,
                    steps: 1,
                    pitch: pitch(word).ok_or(word)?,
                }),
            }
            steps += 1;
        }
        Ok((notes, steps))
    }
}

fn pitch(word: &str) -> Option<i32> {
    let (letter, shift, octave) = match *word.as_bytes() {
        [letter, octave] => (letter, 0, octave),
        [letter, b'#', octave] => (letter, 1, octave),
        [letter, b'b', octave] => (letter, -1, octave),
        _ => return None,
    };
    let semitone = b"C D EF G A B".iter().position(|name| *name == letter)? as i32;
    Some(semitone + shift + 12 * char::from(octave).to_digit(10)? as i32 - 57)
}

impl Sound {
    /// Its length in seconds, or what is wrong with it.
    pub fn length(&self) -> Result<f32, String> {
        let mut longest = 0.0_f32;
        for track in &self.tracks {
            let (_, steps) = track
                .score()
                .map_err(|word| format!("\"{word}\" is not a note such as C4 or F#3"))?;
            if track.step.0 < 0.005 {
                return Err("a track's `step` must be at least 0.005 s".into());
            }
            longest = longest.max(steps as f32 * track.step.0);
        }
        if longest > 120.0 || self.tracks.len() > 16 {
            return Err("a synthesised sound is limited to 120 s and 16 tracks".into());
        }
        Ok(longest)
    }
}
