//! Mixes effects and music to stereo, with no device.

use std::sync::Arc;

use super::{RATE, synth::Clip};

struct Voice {
    clip: Clip,
    at: usize,
    /// Left and right. For music, how far it has faded in.
    gains: [f32; 2],
}

#[derive(Default)]
pub struct Mixer {
    /// From 0 to 1.
    pub effects_volume: f32,
    pub music_volume: f32,
    voices: Vec<Voice>,
    music: Option<Voice>,
    /// The music that is fading out.
    old_music: Option<Voice>,
    /// How far the limiter has turned everything down, from 0.
    squeeze: f32,
}

impl Mixer {
    pub const MAX_VOICES: usize = 24;
    const CROSS_FADE_SECONDS: f32 = 1.2;
    const CEILING: f32 = 0.95;

    /// Starts an effect, with `pan` from -1 at the left to 1. The oldest gives way if there are too many.
    pub fn play(&mut self, clip: Clip, volume: f32, pan: f32) {
        // Twenty bichos that die at once make one sound, not one twenty times as loud.
        if volume <= 0.01
            || self
                .voices
                .iter()
                .filter(|voice| voice.at == 0 && Arc::ptr_eq(&voice.clip, &clip))
                .count()
                >= 2
        {
            return;
        }
        self.voices
            .drain(..self.voices.len().saturating_sub(Self::MAX_VOICES - 1));
        self.voices.push(Voice {
            clip,
            at: 0,
            gains: [1.0 - pan, 1.0 + pan].map(|side| volume * (side / 2.0).sqrt()),
        });
    }

    pub fn voices(&self) -> usize {
        self.voices.len()
    }

    /// Fades over to a tune, or to silence.
    pub fn set_music(&mut self, clip: Option<Clip>) {
        if self.music.as_ref().map(|music| music.clip.as_ptr())
            != clip.as_ref().map(|clip| clip.as_ptr())
        {
            let next = clip.filter(|clip| !clip.is_empty()).map(|clip| Voice {
                clip,
                at: 0,
                gains: [0.0; 2],
            });
            self.old_music = std::mem::replace(&mut self.music, next).or(self.old_music.take());
        }
    }

    /// Fills a buffer of left and right samples.
    pub fn fill(&mut self, out: &mut [[f32; 2]]) {
        out.fill([0.0; 2]);
        self.voices.retain_mut(|voice| {
            for (frame, sample) in out.iter_mut().zip(&voice.clip[voice.at..]) {
                for (side, gain) in frame.iter_mut().zip(voice.gains) {
                    *side += sample * gain * self.effects_volume;
                }
            }
            voice.at += out.len();
            voice.at < voice.clip.len()
        });
        for (music, way) in [(&mut self.music, 1.0), (&mut self.old_music, -1.0)] {
            let Some(Voice {
                clip,
                at,
                gains: [gain, _],
            }) = music
            else {
                continue;
            };
            for frame in out.iter_mut() {
                *gain = (*gain + way / (Self::CROSS_FADE_SECONDS * RATE as f32)).clamp(0.0, 1.0);
                for side in frame.iter_mut() {
                    *side += clip[*at] * *gain * self.music_volume * 0.6;
                }
                *at = (*at + 1) % clip.len();
            }
        }
        self.old_music.take_if(|music| music.gains[0] <= 0.0);
        for frame in out {
            let peak = frame[0].abs().max(frame[1].abs()).max(Self::CEILING);
            self.squeeze = (self.squeeze - 2.0 / RATE as f32).max(1.0 - Self::CEILING / peak);
            for side in frame.iter_mut() {
                *side *= 1.0 - self.squeeze;
            }
        }
    }
}
