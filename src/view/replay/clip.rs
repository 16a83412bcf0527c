//! Makes a span of a replay into a picture, a GIF or a video. It needs no display.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering},
    },
};

use anyhow::{Context, Result, bail, ensure};

use super::{Projector, Viewing, encoders};
use crate::{
    content::{Catalog, View},
    replay::Replay,
    runtime::{self, lock},
    view::{Audio, Settings, audio::RATE, offscreen::Offscreen},
    world::units::TICKS_PER_SECOND,
};

const MAX_GIF_MINUTES: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The span's first frame.
    Png,
    Gif,
    Mp4,
    Webm,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::Gif, Self::Mp4, Self::Webm, Self::Png];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Gif => "gif",
            Self::Mp4 => "mp4",
            Self::Webm => "webm",
        }
    }

    fn of(path: &Path) -> Result<Self> {
        let ending = path.extension().unwrap_or_default();
        let found = Self::ALL
            .into_iter()
            .find(|format| ending.eq_ignore_ascii_case(format.extension()));
        found.with_context(|| format!("{} must end in .gif, .png, .mp4 or .webm", path.display()))
    }

    pub fn needs_ffmpeg(self) -> bool {
        matches!(self, Self::Mp4 | Self::Webm)
    }

    /// From one frame to the next.
    pub(super) fn frame_ticks(self) -> u32 {
        if self == Self::Gif { 3 } else { 1 }
    }

    fn usual_size(self, is_wide: bool) -> [u32; 2] {
        match (self, is_wide) {
            (Self::Gif, false) => [560, 420],
            (Self::Gif, true) => [640, 360],
            (_, false) => [1024, 768],
            (_, true) => [1280, 720],
        }
    }
}

pub struct Clip {
    pub replay: Arc<Replay>,
    pub ticks: RangeInclusive<u32>,
    pub viewing: Viewing,
    /// Without one, a size that suits the format and the level.
    pub size: Option<[u32; 2]>,
    pub language: String,
    /// For the game's own texts.
    pub installed: Arc<Catalog>,
    /// Its ending chooses the format.
    pub output: PathBuf,
}

/// How far an export has come, for another thread.
#[derive(Default)]
pub struct Progress {
    thousandths: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    pub fn share(&self) -> f32 {
        self.thousandths.load(Ordering::Relaxed) as f32 / 1000.0
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

impl Clip {
    /// The file appears only once it is whole.
    pub fn export(&self, progress: &Progress) -> Result<()> {
        let format = Format::of(&self.output)?;
        let length = self.ticks.end().saturating_sub(*self.ticks.start());
        ensure!(
            format != Format::Gif || length <= MAX_GIF_MINUTES * 60 * TICKS_PER_SECOND,
            "a GIF is limited to {MAX_GIF_MINUTES} minutes: choose a shorter span, or a video"
        );
        let mut projector = Projector::new(self.replay.clone(), self.viewing)?;
        projector.jump((*self.ticks.start()).into())?;
        let size = self
            .size
            .unwrap_or_else(|| format.usual_size(is_wide(&projector)));
        let frames = if format == Format::Png {
            1
        } else {
            length / format.frame_ticks() + 1
        };
        runtime::save_with(&self.output, |draft| {
            let mut encoder = encoders::open(format, size, draft)?;
            let mut screen = Offscreen::new(size, &self.language, &self.installed)?;
            let mut audio = format.needs_ffmpeg().then(offline_audio);
            for frame in 0..frames {
                if progress.is_cancelled() {
                    bail!("it was cancelled");
                }
                let bundle = projector.playback().bundle().clone();
                let picture = screen.shoot(&bundle, |ui, canvas| {
                    projector.draw(ui, canvas, ui.ctx().content_rect(), false);
                })?;
                if let Some(audio) = &mut audio {
                    audio.show(&bundle);
                    projector.play_music(audio);
                    let mut samples = [[0.0; 2]; (RATE / TICKS_PER_SECOND) as usize];
                    lock(&audio.mixer).fill(&mut samples);
                    encoder.add_sound(&samples)?;
                }
                encoder.add_picture(picture)?;
                projector.play(format.frame_ticks().into(), audio.as_mut())?;
                let thousandths = 1000 * u64::from(frame + 1) / u64::from(frames);
                progress
                    .thousandths
                    .store(thousandths as u32, Ordering::Relaxed);
            }
            encoder.finish()
        })
    }
}

fn is_wide(projector: &Projector) -> bool {
    let frame = projector.playback().frame(0.0);
    let size = frame.stage.size.as_vec2();
    frame.scene.view != View::Arena || size.x > 1.5 * size.y
}

/// At the usual volumes, whatever the player's own are.
fn offline_audio() -> Audio {
    let audio = Audio::offline();
    let usual = Settings::default();
    lock(&audio.mixer).effects_volume = usual.effects_volume.0;
    lock(&audio.mixer).music_volume = usual.music_volume.0;
    audio
}
