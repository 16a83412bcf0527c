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
    edits::{self, Change, Edit, FieldChange, List},
    parsed::ParsedLevel,
    preview::Preview,
};

fn open(bytes: &[u8]) -> Option<Document> {
    Document::open(&File::new("l.ron", "l.ron", bytes)).ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(mut document) = open(bytes) else {
        return;
    };
    assert_eq!(document.bytes(), bytes);
    let mut parsed = ParsedLevel::default();
    parsed.read(document.text(), &STOCK, "base");
    if parsed
        .level
        .spawns
        .iter()
        .map(|spawn| spawn.count.0 as usize)
        .sum::<usize>()
        < 500
    {
        Preview::new(&parsed.level, &STOCK).seek(3);
    }
    edits::qualify(document.text(), &STOCK.names, "base");
    let items = || {
        List::ALL
            .into_iter()
            .flat_map(|list| [list.item(0), list.item(2)])
    };
    for edit in [
        Edit::Move(items().collect(), Vec2::ONE),
        Edit::Field(FieldChange::set("hint", "\"h\"")),
        Edit::Prop {
            owner: None,
            key: "p".into(),
            change: Change::Set("1".into()),
        },
        Edit::Prop {
            owner: Some(List::Spawns.item(0)),
            key: "p".into(),
            change: Change::Set("1".into()),
        },
        Edit::Items(
            items()
                .map(|item| {
                    (
                        item,
                        vec![
                            FieldChange::set("vel", "(1, 2)"),
                            FieldChange::remove("speed"),
                        ],
                    )
                })
                .collect(),
        ),
        Edit::Add(List::Spawns, vec!["(bicho: \"red\")".into()]),
        Edit::Paint {
            squares: vec![IVec2::ONE, IVec2::new(3, 5)],
            tile: Some("wall".into()),
            grid: IVec2::splat(8),
        },
        Edit::Remove(items().collect()),
        Edit::Field(FieldChange::remove("title")),
    ] {
        document.end_undo_step();
        document.replace(edit.apply(document.text()));
        assert!(
            open(&document.bytes()).is_some(),
            "{edit:?} made:\n{}",
            document.text()
        );
    }
    while document.undo() {}
    assert_eq!(document.bytes(), bytes);
});
