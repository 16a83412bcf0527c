//! A recording that a server sent.
#![no_main]

use bicho::content::sound;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(recording) = sound::decode(bytes.into()) {
        assert!(recording.samples.len() <= 601 * sound::RATE as usize);
    }
});
