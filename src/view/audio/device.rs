//! Keeps the default sound device playing the mixer.

use std::{
    num::NonZero,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::Duration,
};

use super::{Job, Mixer, RATE};
use crate::runtime::lock;

/// Plays, and renders clips, until the game ends. A device that is lost is looked for again, ever less often.
pub(super) fn run(mixer: &Weak<Mutex<Mixer>>, jobs: &mpsc::Receiver<Job>) {
    let mut opened = open(mixer).inspect_err(|error| tracing::warn!("there is no sound: {error}")).ok();
    while let Some((sink, lost)) = opened.take() {
        while !lost.load(Ordering::Relaxed) {
            match jobs.recv_timeout(Duration::from_millis(200)) {
                Ok(job) => job(),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
            }
        }
        drop(sink);
        let waits = (0..).map(|tries: u32| Duration::from_secs(1 << tries.min(5)));
        opened = waits.take_while(|_| mixer.strong_count() > 0).find_map(|wait| {
            std::thread::sleep(wait);
            open(mixer).ok()
        });
    }
}

/// The device, and whether it has been lost.
fn open(mixer: &Weak<Mutex<Mixer>>) -> Result<(rodio::MixerDeviceSink, Arc<AtomicBool>), rodio::DeviceSinkError> {
    let lost = Arc::<AtomicBool>::default();
    let flag = lost.clone();
    let on_error = move |error: rodio::cpal::StreamError| {
        if error != rodio::cpal::StreamError::BufferUnderrun && !flag.swap(true, Ordering::Relaxed) {
            tracing::warn!("the sound device was lost: {error}");
        }
    };
    let mut sink =
        rodio::DeviceSinkBuilder::from_default_device()?.with_error_callback(on_error).open_sink_or_fallback()?;
    sink.log_on_drop(false);
    sink.mixer().add(Output { mixer: mixer.clone(), block: [[0.0; 2]; Output::BLOCK], at: 0 });
    Ok((sink, lost))
}

/// The mixer, as a device reads it.
struct Output {
    mixer: Weak<Mutex<Mixer>>,
    block: [[f32; 2]; Self::BLOCK],
    at: usize,
}

impl Output {
    const BLOCK: usize = 256;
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
