//! Keeps the default sound device playing the mixer.

use std::{
    num::NonZero,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use rodio::cpal::{
    self,
    traits::{DeviceTrait, HostTrait},
};

use super::{Mixer, RATE};
use crate::runtime::lock;

/// The device holds two buffers of this length and the mixer one block, so a sound starts within 20 ms.
const BUFFER_MS: u32 = 8;
/// How often to look for a device while there is none, and whether the default one has changed.
const CHECK_INTERVAL: Duration = Duration::from_secs(2);

struct Playback {
    _sink: rodio::MixerDeviceSink,
    device: Option<cpal::DeviceId>,
    is_lost: Arc<AtomicBool>,
}

/// Plays on whichever device is the default, whenever there is one, until the mixer is dropped.
pub(super) fn run(mixer: &Weak<Mutex<Mixer>>) {
    let mut playback: Option<Playback> = None;
    let mut has_complained = false;
    while mixer.strong_count() > 0 {
        // ALSA would print several lines at each try.
        #[cfg(target_os = "linux")]
        let _quiet = alsa::Output::local_error_handler();
        let device = cpal::default_host().default_output_device();
        let id = device.as_ref().and_then(|device| device.id().ok());
        playback
            .take_if(|playback| playback.is_lost.load(Ordering::Relaxed) || playback.device != id);
        if playback.is_none() {
            match device
                .ok_or(rodio::DeviceSinkError::NoDevice)
                .and_then(|device| open(device, mixer))
            {
                Ok(opened) => playback = Some(opened),
                Err(_) if has_complained => {}
                Err(error) => {
                    tracing::warn!("there is no sound until a device is plugged in: {error}")
                }
            }
            has_complained = true;
        }
        std::thread::sleep(CHECK_INTERVAL);
    }
}

fn open(
    device: cpal::Device,
    mixer: &Weak<Mutex<Mixer>>,
) -> Result<Playback, rodio::DeviceSinkError> {
    let is_lost = Arc::<AtomicBool>::default();
    let flag = is_lost.clone();
    let on_error = move |error: cpal::StreamError| {
        if error != cpal::StreamError::BufferUnderrun && !flag.swap(true, Ordering::Relaxed) {
            tracing::warn!("the sound device was lost: {error}");
        }
    };
    let id = device.id().ok();
    let rate = device
        .default_output_config()
        .map_or(RATE, |config| config.sample_rate());
    let builder = rodio::DeviceSinkBuilder::from_device(device)?
        .with_buffer_size(cpal::BufferSize::Fixed(rate * BUFFER_MS / 1000));
    let mut sink = builder
        .with_error_callback(on_error)
        .open_sink_or_fallback()?;
    sink.log_on_drop(false);
    sink.mixer().add(Output {
        mixer: mixer.clone(),
        block: [[0.0; 2]; Output::BLOCK],
        at: 0,
    });
    Ok(Playback {
        _sink: sink,
        device: id,
        is_lost,
    })
}

/// The mixer, as a device reads it.
struct Output {
    mixer: Weak<Mutex<Mixer>>,
    block: [[f32; 2]; Self::BLOCK],
    at: usize,
}

impl Output {
    const BLOCK: usize = 128;
}

impl Iterator for Output {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.at == 0 {
            lock(&*self.mixer.upgrade()?).fill(&mut self.block);
        }
        let sample = self.block[self.at / 2][self.at % 2];
        self.at = (self.at + 1) % (2 * Self::BLOCK);
        Some(sample)
    }
}

impl rodio::Source for Output {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> rodio::ChannelCount {
        const { NonZero::new(2).unwrap() }
    }

    fn sample_rate(&self) -> rodio::SampleRate {
        const { NonZero::new(RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<std::time::Duration> {
        None
    }
}
