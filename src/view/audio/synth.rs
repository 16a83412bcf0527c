//! Turns a `Sound(...)` recipe into samples.

use std::{f32::consts::TAU, sync::Arc};

use crate::content::{Note, Sound, Track, Wave, sound::RATE};

/// Mono samples at [`RATE`].
pub type Clip = Arc<[f32]>;

pub fn render(sound: &Sound) -> Clip {
    let samples = |seconds: f32| (seconds * RATE as f32).round() as usize;
    let tail = |track: &Track| {
        track.release.0
            + if track.echo.0 > 0.0 {
                (12.0 * track.step.0).min(3.0)
            } else {
                0.0
            }
    };
    let length = samples(sound.length().unwrap_or(0.0));
    let tail = samples(sound.tracks.iter().map(tail).fold(0.0, f32::max));
    let mut mix = vec![0.0; length + tail];
    let mut voice = vec![0.0; length + tail];
    for track in &sound.tracks {
        let Some((notes, steps)) = track.score().ok().filter(|(_, steps)| *steps > 0) else {
            continue;
        };
        let repeats = if sound.looped {
            (length as f32 / samples(steps as f32 * track.step.0).max(1) as f32 - 0.001).ceil()
                as usize
        } else {
            1
        };
        let starts = (0..repeats).flat_map(|repeat| {
            notes.iter().map(move |note| {
                (
                    note,
                    samples((repeat * steps + note.start) as f32 * track.step.0),
                )
            })
        });
        voice.fill(0.0);
        // However the notes overlap, a track's work is bounded by a few times its length.
        let mut work = 12 * voice.len();
        for (note, start) in starts.filter(|(_, start)| *start < length) {
            let end = voice.len().min(start + work);
            work -= play(track, note, &mut voice[start..end]);
        }
        let smoothing = (TAU * track.lowpass.0 / RATE as f32).min(1.0);
        let delay = samples(3.0 * track.step.0);
        let mut low = 0.0;
        for index in 0..voice.len() {
            low += (voice[index] - low) * smoothing;
            // Flushing what is inaudible keeps the filter out of slow subnormal numbers.
            if low.abs() < 1e-9 {
                low = 0.0;
            }
            voice[index] = low
                + index
                    .checked_sub(delay)
                    .map_or(0.0, |earlier| voice[earlier] * track.echo.0.min(0.9));
            mix[index] += voice[index];
        }
    }
    if sound.looped {
        let rest = mix.split_off(length);
        for (start, ringing) in mix.iter_mut().zip(rest) {
            *start += ringing;
        }
    }
    mix.into()
}

/// Adds one note, and returns how many samples that took.
fn play(track: &Track, note: &Note, out: &mut [f32]) -> usize {
    let held = note.steps as f32 * track.step.0;
    let len = out
        .len()
        .min(((held + track.release.0.max(0.002)) * RATE as f32) as usize);
    let mut phase = 0.0_f32;
    let mut noise = 0.0;
    let mut seed = 0x2545_F491_u32 ^ note.start as u32;
    let level = |time: f32| match time - track.attack.0 {
        rising if rising < 0.0 => time / track.attack.0,
        falling => 1.0 + (track.sustain.0 - 1.0) * (falling / track.decay.0.max(1e-4)).min(1.0),
    };
    // Pitch and volume change slowly, so they are worked out once a block.
    for (block, samples) in out[..len].chunks_mut(16).enumerate() {
        let time = (block * 16 + 8) as f32 / RATE as f32;
        let pitch = note.pitch as f32
            + track.slide.0 * (time / held).min(1.0)
            + track.vibrato.0 * (time * 6.0 * TAU).sin();
        let step = (440.0 * (pitch / 12.0).exp2() / RATE as f32).min(0.5);
        let volume = track.volume.0
            * level(time.min(held))
            * (1.0 - (time - held).max(0.0) / track.release.0.max(0.002)).max(0.0);
        for sample in samples {
            let before = phase;
            phase += step;
            phase -= f32::from(phase >= 1.0);
            // Rounding each jump off over one sample takes out most of the aliasing.
            let saw = |phase: f32| {
                2.0 * phase - 1.0 + (1.0 - phase / step).max(0.0).powi(2)
                    - (1.0 - (1.0 - phase) / step).max(0.0).powi(2)
            };
            *sample += volume
                * match track.wave {
                    Wave::Sine => (phase * TAU).sin(),
                    Wave::Triangle => 4.0 * (phase - 0.5).abs() - 1.0,
                    Wave::Saw => saw(phase),
                    Wave::Square => saw(phase + if phase < 0.5 { 0.5 } else { -0.5 }) - saw(phase),
                    Wave::Noise => {
                        if (before * 8.0) as u32 != (phase * 8.0) as u32 {
                            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                            noise = (seed >> 16) as f32 / 32_768.0 - 1.0;
                        }
                        noise
                    }
                };
        }
    }
    len
}
