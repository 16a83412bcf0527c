//! A level that opens in the editor saves unchanged, still opens after each kind of edit, and is undone to the byte.
#![no_main]

#[path = "../../tools/editor/model/mod.rs"]
#[allow(dead_code)]
mod model;

use bicho::content::File;
use bicho_fuzz::STOCK;
use glam::{IVec2, Vec2};
use model::{
    document::Document,
    edits::{self, Edit, List},
    preview::Preview,
    reading::Reading,
};

fn open(bytes: &[u8]) -> Option<Document> {
    Document::open(&File::new("l.ron", "l.ron", bytes)).ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(mut document) = open(bytes) else { return };
    assert_eq!(document.bytes(), bytes);
    let mut reading = Reading::default();
    reading.read(document.text(), &STOCK, "base");
    if reading.level.spawns.iter().map(|spawn| spawn.count.0 as usize).sum::<usize>() < 500 {
        Preview::new(&reading.level, &STOCK).seek(3);
    }
    edits::qualify(document.text(), &STOCK.names, "base");
    let items = || List::ALL.into_iter().flat_map(|list| [(list, 0), (list, 2)]);
    for edit in [
        Edit::Move(items().collect(), Vec2::ONE),
        Edit::Field("hint", Some("\"h\"".into())),
        Edit::Prop(None, "p".into(), Some("1".into())),
        Edit::Prop(Some((List::Spawns, 0)), "p".into(), Some("1".into())),
        Edit::Items(items().map(|item| (item, vec![("vel", Some("(1, 2)".into())), ("speed", None)])).collect()),
        Edit::Add(List::Spawns, vec!["(bicho: \"red\")".into()]),
        Edit::Paint { squares: vec![IVec2::ONE, IVec2::new(3, 5)], tile: Some("wall".into()), grid: IVec2::splat(8) },
        Edit::Remove(items().collect()),
        Edit::Field("title", None),
    ] {
        document.seal();
        document.replace(edit.apply(document.text()));
        assert!(open(&document.bytes()).is_some(), "{edit:?} made:\n{}", document.text());
    }
    while document.undo() {}
    assert_eq!(document.bytes(), bytes);
});
