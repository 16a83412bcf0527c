//! A picture that a server sent.
#![no_main]

use bicho::content::{limits::PICTURE_PX, picture};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert!(
        picture::decode(bytes)
            .ok()
            .is_none_or(|image| image.width().max(image.height()) <= PICTURE_PX)
    );
});
