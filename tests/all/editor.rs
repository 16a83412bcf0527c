//! The editor's model: nothing is lost.

#[path = "../../tools/editor/model/mod.rs"]
#[allow(dead_code)]
mod model;

use bicho::{
    content::{Content, File, Kind, Level, Role},
    world::units,
};
use glam::{IVec2, Vec2};
use model::{
    document::Document,
    edits::{self, Change, Edit, FieldChange, ItemSet, List},
    parsed::ParsedLevel,
    preview::{Preview, SelectedBicho},
    syntax::quoted,
};
use proptest::{
    collection::{btree_set, vec},
    prelude::*,
};

use crate::support::{Place, property, start};

const AWKWARD: &str = "\u{feff}#![enable(implicit_some)]\r\n// Mine (really)\r\nLevel( /* a /* nested */ one */\r\n\ttitle: r#\"a \"raw\", (one\"#, mode: \"coop\", // keep me\r\n\tsize: (1024, 768),\r\n\
    \ttiles: (size: 32, rows: [\"\", \"..\"]),\r\n\tspawns: [\r\n\t\t(bicho: \"red\", at: (100, 100)) /* before */, // first\r\n\t\t(bicho: \"blue\", at: (200, 200),),\r\n\t\t(bicho: \"red\", count: 2)\r\n\t],\r\n\tstarts: [(at: (5, 5)), (at: (6, 6))]\r\n)";

fn open(bytes: &[u8]) -> Document {
    Document::open(&File::new("l.ron", "l.ron", bytes))
        .unwrap_or_else(|problem| panic!("{problem}\n{}", String::from_utf8_lossy(bytes)))
}

fn read(text: &str, content: &Content) -> ParsedLevel {
    let mut parsed = ParsedLevel::default();
    parsed.read(text, content, "base");
    parsed
}

#[test]
fn opening_and_saving_each_shipped_level_changes_no_byte_and_moving_one_bicho_changes_one_line() {
    let content = Place::new(&[]).load(crate::support::BUNDLED).unwrap();
    let mut moved = 0;
    for (owner, file) in content.mods.iter().flat_map(|loaded| {
        loaded
            .source
            .files
            .iter()
            .map(|file| (&loaded.manifest.name, file))
    }) {
        let Ok(Role::Definition {
            kind: Kind::Level, ..
        }) = file.role()
        else {
            continue;
        };
        let document = open(&file.bytes);
        let mut parsed = ParsedLevel::default();
        assert_eq!(document.bytes(), *file.bytes);
        parsed.read(document.text(), &content, owner);
        assert_eq!(parsed.problems, [], "{}", file.path);
        let Some(index) = parsed
            .level
            .spawns
            .iter()
            .position(|spawn| spawn.at.is_some())
        else {
            continue;
        };
        let after = Edit::Move([List::Spawns.item(index)].into(), Vec2::new(3.0, -2.0))
            .apply(document.text());
        assert_eq!(
            (
                after.lines().count(),
                after
                    .lines()
                    .zip(document.text().lines())
                    .filter(|(a, b)| a != b)
                    .count()
            ),
            (document.text().lines().count(), 1)
        );
        moved += 1;
    }
    assert!(moved > 5);
}

fn any_edit() -> impl Strategy<Value = Edit> {
    let list = || prop::sample::select(List::ALL.to_vec());
    let any_item = move || (list(), 0..5_usize).prop_map(|(list, index)| list.item(index));
    let selection = move || btree_set(any_item(), 0..6);
    let change = |text: Option<String>| text.map_or(Change::Remove, Change::Set);
    let item = |list: List| {
        [
            "(bicho: \"green\", at: (300, 40))",
            "(at: (70, 80))",
            "(name: \"z\", at: (9, 9), size: (8, 8))",
        ][list as usize]
            .to_owned()
    };
    let squares = vec((-1..34, -1..26).prop_map(|(x, y)| IVec2::new(x, y)), 1..6);
    prop_oneof![
        prop::option::of("[a-z\"\\\\/*(,\n小' ]{0,8}").prop_map(move |hint| Edit::Field(
            FieldChange {
                name: "hint",
                change: change(hint.as_deref().map(quoted))
            }
        )),
        prop::option::of("[1-4]").prop_map(move |hits| Edit::Prop {
            owner: None,
            key: "max_hits".into(),
            change: change(hits)
        }),
        (0..4_usize, prop::option::of("1")).prop_map(move |(index, value)| Edit::Prop {
            owner: Some(List::Spawns.item(index)),
            key: "p".into(),
            change: change(value)
        }),
        (0..4_usize, prop::option::of(r"\(1, 2\)")).prop_map(move |(index, vel)| {
            let changes = vec![FieldChange {
                name: "vel",
                change: change(vel),
            }];
            Edit::Items([(List::Spawns.item(index), changes)].into())
        }),
        (selection(), 0..9)
            .prop_map(|(selection, by)| Edit::Move(selection, Vec2::splat(by as f32 / 2.0))),
        (list(), 0..3_usize)
            .prop_map(move |(list, count)| Edit::Add(list, vec![item(list); count])),
        selection().prop_map(Edit::Remove),
        (squares, any::<bool>()).prop_map(|(squares, wall)| Edit::Paint {
            squares,
            tile: wall.then(|| "wall".into()),
            grid: IVec2::new(32, 24)
        }),
    ]
}

#[test]
fn any_edits_saved_and_loaded_give_the_same_level_and_undone_give_the_first() {
    let place = Place::new(&[]);
    let content = Place::new(&[]).content();
    property(150, vec(any_edit(), 1..25), |sequence| {
        let mut document = open(AWKWARD.as_bytes());
        let mut parsed = ParsedLevel::default();
        let mut history = Vec::new();
        for edit in &sequence {
            let before = document.bytes();
            let counts = List::ALL.map(|list| edits::item_texts(document.text(), list).len());
            document.end_undo_step();
            document.replace(edit.apply(document.text()));
            if document.bytes() != before {
                history.push(before);
            }
            parsed.read(open(&document.bytes()).text(), &content, "base");
            assert_eq!(parsed.problems, []);
            let expected = List::ALL.map(|list| match edit {
                Edit::Add(own, items) if *own == list => counts[list as usize] + items.len(),
                Edit::Remove(gone) => (0..counts[list as usize])
                    .filter(|index| !gone.contains(&list.item(*index)))
                    .count(),
                _ => counts[list as usize],
            });
            assert_eq!(
                [
                    parsed.level.spawns.len(),
                    parsed.level.starts.len(),
                    parsed.level.zones.len()
                ],
                expected
            );
        }
        let text = document.text().to_owned();
        let path = place.path.join("l.ron");
        assert!(
            [
                "// Mine",
                "nested",
                "// keep me",
                "/* before */",
                "// first"
            ]
            .iter()
            .all(|comment| text.contains(comment))
                && !text.replace("\r\n", "").contains('\n')
        );
        bicho::runtime::save(&path, &document.bytes()).unwrap();
        let loaded = place
            .repository()
            .load(&bicho::runtime::Selection {
                wanted: vec![path.display().to_string()],
                ..Default::default()
            })
            .unwrap()
            .content;
        assert_eq!(
            loaded.levels[loaded.names.exact::<Level>("unnamed:l").unwrap()],
            parsed.level
        );
        for before in history.iter().rev() {
            assert!(document.undo() && document.bytes() == *before);
        }
        assert_eq!(document.bytes(), AWKWARD.as_bytes());
        while document.redo() {}
        assert_eq!(document.text(), text);
    });
}

#[test]
fn an_edit_sees_through_some_and_leaves_alone_what_has_the_wrong_shape() {
    let paint = Edit::Paint {
        squares: vec![IVec2::ZERO],
        tile: Some("wall".into()),
        grid: IVec2::ONE,
    };
    let vel = Edit::Items(
        [(
            List::Spawns.item(0),
            vec![FieldChange::set("vel", "(1, 2)")],
        )]
        .into(),
    );
    let add = Edit::Add(List::Spawns, vec!["(bicho: \"red\")".into()]);
    let prop = Edit::Prop {
        owner: None,
        key: "p".into(),
        change: Change::Set("1".into()),
    };
    for text in [
        "Level(spawns: [(at(1, 2))], props: [1], tiles: (5, 6))",
        "Level(spawns: [[1]], props: (a: 1), tiles: (rows: 5))",
        "Level(spawns: 5, props: 5, tiles: 5)",
        "Level(tiles: (ñ: 1, rows: []))",
        "Level(tiles: (a·b: 1, rows: []))",
    ] {
        let edited = [&paint, &vel, &add, &prop]
            .into_iter()
            .fold(text.to_owned(), |text, edit| edit.apply(&text));
        open(edited.as_bytes());
        assert_eq!(vel.apply(text), text);
    }
    for space in ["\u{b}", "\u{85}", "\u{200e}", "\u{2028}"] {
        let text = format!("Level(title: \"t\",{space}r#props{space}: {{\"p\": 2}}{space})");
        assert_eq!(prop.apply(&text), text.replace('2', "1"));
    }
    let wrapped = "Level(tiles: Some((size: 8, rows: [\".\"])), spawns: [(at: Some((1, 2)))])";
    let edited = Edit::Move([List::Spawns.item(0)].into(), Vec2::ONE).apply(&paint.apply(wrapped));
    assert_eq!(
        edited,
        r##"Level(tiles: Some((size: 8, rows: ["#"], legend: {"#": "wall"})), spawns: [(at: (2, 3))])"##
    );
}

#[test]
fn a_level_whose_mod_is_absent_opens_and_an_edit_loses_nothing() {
    let text = "Level(title: \"L\", mode: \"gone:m\", future: (1, 2), spawns: [(bicho: \"gone:b\", at: (1, 1)), (bicho: \"red\", at: (50, 50))])";
    let parsed = read(open(text.as_bytes()).text(), &Place::new(&[]).content());
    assert_eq!(parsed.item(List::Spawns, 0), List::Spawns.item(1));
    let faulty: Vec<_> = parsed
        .problems
        .iter()
        .filter_map(|problem| problem.item)
        .collect();
    assert_eq!(faulty, [List::Spawns.item(0)]);
    assert_eq!(
        Edit::Move(ItemSet::from([List::Spawns.item(1)]), Vec2::ONE).apply(text),
        text.replace("50, 50", "51, 51")
    );
    assert!(Document::open(&File::new("l.ron", "", b"Level(title: ".as_slice())).is_err());
}

#[test]
fn repeat_every_and_line_up_make_a_one_hit_puzzle_that_comes_round() {
    let spawns = [
        (100, 90, 150, 80),
        (800, 200, -100, 110),
        (400, 600, 130, -70),
        (650, 420, -60, -160),
    ]
    .map(|(x, y, across, down)| {
        format!("(bicho: \"red\", at: ({x}, {y}), vel: ({across}, {down}))")
    });
    let mut text = format!(
        "Level(title: \"L\", mode: \"coop\", props: {{\"max_hits\": 1}}, spawns: [{}])",
        spawns.join(", ")
    );
    let content = Place::new(&[]).content();
    for compose in [
        (|preview, all| preview.repeat_every(all, 16.0)) as fn(&Preview, &[_]) -> Edit,
        |preview, all| preview.line_up(all, Vec2::new(500.0, 300.0)),
    ] {
        let mut preview = Preview::new(&read(&text, &content).level, &content);
        while !preview.seek(900) {}
        assert!(preview.seek(300));
        let select = |bicho: &bicho::world::Placed| SelectedBicho {
            slot: bicho.slot,
            item: List::Spawns.item(bicho.spawn),
        };
        let everything: Vec<_> = preview.bichos.iter().map(select).collect();
        text = compose(&preview, &everything).apply(&text);
    }
    let mut game = start(
        &Place::with_mod(&[("content/levels/l.ron", &text)]).content(),
        "m:l",
        0,
        1,
    );
    let query = bicho::world::OpeningQuery {
        span: 0..1400,
        ..game.world().opening_query()
    };
    let openings = game.openings(&query).unwrap();
    for tick in [300, 1260] {
        assert!(
            openings
                .iter()
                .any(|opening| (opening.first.0..=opening.last.0).contains(&tick)
                    && units::px(opening.pos).distance(Vec2::new(500.0, 300.0)) < 30.0),
            "{openings:?}"
        );
    }
}
