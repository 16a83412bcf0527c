//! A zip file to install. Nothing may appear outside the folder of mods.
#![no_main]

use bicho::runtime::{Home, ModRepository, archive};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let (zip, home) = (
        folder.path().join("m.zip"),
        Home::at(folder.path().join("home")),
    );
    std::fs::write(&zip, bytes).unwrap();
    let installed = archive::install(
        &ModRepository {
            home: home.clone(),
            checkout: None,
        },
        &zip,
        &[],
        archive::OnBreakage::Refuse,
    )
    .is_ok();
    let entries = |path: &std::path::Path| std::fs::read_dir(path).map_or(0, Iterator::count);
    assert!(entries(folder.path()) <= 2 && entries(&home.data) <= 1);
    assert_eq!(entries(&home.mods()), usize::from(installed));
});
