//! Loading: diagnostics, load order, files as people save them, and the limits.

use bicho::content::{File, ModFiles, load};
use proptest::prelude::*;

use crate::support::{MANIFEST, Place, has, property, ran, start, steps};

fn level(fields: &str) -> String {
    format!("Level(\n  title: \"L\",\n  mode: \"coop\",\n  {fields}\n)")
}

#[test]
#[expect(clippy::too_many_lines, reason = "it is one table of cases")]
fn a_broken_file_gets_its_line_and_advice() {
    let cases = [
        (
            "levels/l.ron",
            level(r#"spawns: [(bicho: "firebal")],"#),
            vec![
                "l.ron:4:20",
                "unknown bicho \"firebal\"",
                "did you mean \"fireball\"?",
            ],
        ),
        (
            "levels/l.ron",
            level("hnit: \"x\","),
            vec!["l.ron:4:3", "did you mean \"hint\"?"],
        ),
        (
            "levels/l.ron",
            level(r#"spawns: [(bicho: "red", cuont: 2)],"#),
            vec!["l.ron:4:", "did you mean \"count\"?"],
        ),
        (
            "levels/l.ron",
            level("view: Scroling,"),
            vec!["l.ron:4:", "\"Scrolling\""],
        ),
        (
            "levels/l.ron",
            level("size: (NaN, 5),"),
            vec!["l.ron:4:", "NaN"],
        ),
        (
            "levels/l.ron",
            level("hint: \"x\" wrap: true"),
            vec!["l.ron:4:", "comma"],
        ),
        (
            "levels/l.ron",
            level("title: \"again\","),
            vec!["l.ron:4:", "twice"],
        ),
        (
            "levels/l.ron",
            level(r#"props: {"max_hit": 1},"#),
            vec!["l.ron:4:", "did you mean \"max_hits\"?"],
        ),
        (
            "levels/l.ron",
            level(r#"props: {"max_hits": "one"},"#),
            vec!["l.ron:4:", "Int"],
        ),
        (
            "levels/l.ron",
            level(r#"props: {"max_hits": 1, "max_hits": 2},"#),
            vec!["l.ron:4:", "twice"],
        ),
        (
            "levels/l.ron",
            level("starts: [(at: (5000, 5))],"),
            vec!["l.ron:4:", "outside the arena"],
        ),
        (
            "levels/l.ron",
            level(r#"tiles: (size: 32, rows: ["?"]),"#),
            vec!["l.ron:4:", "not in the legend"],
        ),
        (
            "levels/l.ron",
            level("format: 2,"),
            vec!["l.ron:4:", "format 2", "update the game"],
        ),
        (
            "levels/l.ron",
            "Level(title: \"L\")".into(),
            vec!["l.ron:1:", "needs a `mode`"],
        ),
        ("levels/l.ron", String::new(), vec!["l.ron:1"]),
        (
            "levels/l.ron",
            level(&format!("props: {}", "[".repeat(5000))),
            vec!["l.ron:4:"],
        ),
        (
            "bichos/a.ron",
            "Bicho(extends: \"a\")".into(),
            vec!["a.ron:1:", "m:a -> m:a"],
        ),
        (
            "bicho/a.ron",
            "Bicho()".into(),
            vec!["did you mean \"bichos\"?"],
        ),
        ("sprites/a.svg", "<svg".into(), vec!["a.svg", "damaged"]),
        (
            "sounds/a.ron",
            "Sound(tracks: [(notes: \"H9\")])".into(),
            vec!["a.ron:1:", "not a note"],
        ),
        (
            "../scripts/s.lua",
            "local S = {}\nif then\nreturn S".into(),
            vec!["s.lua:2:", "mod m"],
        ),
        (
            "../scripts/s.lua",
            "local S = {}\nwhile true do end\nreturn S".into(),
            vec!["s.lua:2:", "too long"],
        ),
        (
            "../scripts/s.lua",
            "local S = {}\nfunction S.on_hti() end\nreturn S".into(),
            vec!["s.lua:2:", "did you mean \"on_hit\"?"],
        ),
        (
            "../scripts/s.lua",
            "return require('s')".into(),
            vec!["s.lua:1:", "cycle"],
        ),
        ("../scripts/s.lua", "\u{6}\u{3}\0\0".into(), vec!["s.lua:1"]),
    ];
    for (path, text, words) in cases {
        let place = Place::with_mod(&[
            ("content/bichos/s.ron", "Bicho(script: \"s\")"),
            ("scripts/s.lua", "return {}"),
            (&format!("content/{path}"), &text),
        ]);
        has(&place.load(&["m"]).unwrap_err().to_string(), &words);
    }
}

#[test]
fn a_load_reports_all_its_errors() {
    let place = Place::with_mod(&[
        ("content/bichos/a.ron", "Bicho(sise: 1, layer: 99)"),
        ("content/tiles/t.ron", "Tile(solid: 3)"),
    ]);
    assert_eq!(place.load(&["m"]).unwrap_err().0.len(), 3);
}

#[test]
fn files_as_people_save_them_give_the_same_match() {
    let files = [
        (
            "content/levels/pit.ron",
            "// año\nLevel(\n    title: \"Foso\",\n    mode: \"sandbox\",\n    spawns: [(bicho: \"ship\", count: 3, speed: (50, 90))],\n)\n",
        ),
        (
            "content/bichos/ship.ron",
            "Bicho(\n    script: \"ship\",\n    sprite: \"ship\",\n)\n",
        ),
        ("content/sprites/ship.svg", crate::hosting::MODDED[0].1),
        (
            "scripts/ship.lua",
            "-- año\nreturn {\n    on_tick = function(self) self.data.n = [[a\nb]] end,\n}\n",
        ),
        ("mod.ron", MANIFEST.1),
    ];
    type Save = fn(&str, &str) -> (String, String);
    let saves: [Save; 4] = [
        |path, text| (path.into(), text.into()),
        |path, text| {
            (
                path.into(),
                format!("\u{feff}{}", text.replace('\n', "\r\n")),
            )
        },
        |path, text| (path.into(), text.replace("    ", "\t")),
        |path, text| (path.to_uppercase(), text.into()),
    ];
    let digests = saves.map(|save| {
        let place = Place::new(&[
            ("m/content/levels/pit.ron~", "junk"),
            ("m/content/levels/.#pit.ron", "junk"),
            ("m/__MACOSX/content/._pit.ron", "junk"),
            ("m/scripts/ship.lua.bak", "junk"),
        ]);
        for (path, text) in files.into_iter().map(|(path, text)| save(path, text)) {
            place.write(&format!("m/{path}"), text);
        }
        let mut game = start(&place.content(), "m:pit", 0, 1);
        steps(&mut game, 60);
        game.digest()
    });
    assert!(digests.iter().all(|digest| *digest == digests[0]));
    let place = Place::with_mod(&[]);
    place.write("m/content/bichos/b.ron", b"Bicho()\n// a\xf1o");
    has(
        &place.load(&["m"]).unwrap_err().to_string(),
        &["b.ron:2", "UTF-8"],
    );
}

fn manifest(name: &str, more: &str) -> ModFiles {
    ModFiles {
        folder: None,
        files: vec![File::new(
            "mod.ron",
            "mod.ron",
            format!("Mod(name: \"{name}\", version: \"1.2.0\", {more})").into_bytes(),
        )],
    }
}

#[test]
fn mods_load_in_one_order_however_they_are_listed() {
    let mods = vec![
        manifest("a", r#"depends: {"z": "^1.1"}"#),
        manifest("base", ""),
        manifest("z", r#"optional: {"k": "*", "absent": "*"}"#),
        manifest("k", ""),
        manifest("c", ""),
    ];
    property(30, Just(mods).prop_shuffle(), |mods| {
        assert_eq!(
            load(mods)
                .unwrap()
                .mods
                .iter()
                .map(|loaded| loaded.manifest.name.as_str())
                .collect::<Vec<_>>(),
            ["base", "k", "z", "a", "c"]
        );
    });
    let needs = |name: &str, other: &str, range: &str| {
        manifest(name, &format!("depends: {{\"{other}\": \"{range}\"}}"))
    };
    has(
        &load(vec![
            needs("a", "b", "*"),
            needs("b", "c", "*"),
            needs("c", "a", "*"),
        ])
        .unwrap_err()
        .to_string(),
        &["a -> b -> c -> a"],
    );
    has(
        &load(vec![needs("a", "b", "^2"), manifest("b", "")])
            .unwrap_err()
            .to_string(),
        &["a needs b ^2", "1.2.0"],
    );
    has(
        &load(vec![needs("a", "b", "*")]).unwrap_err().to_string(),
        &["needs the mod \"b\""],
    );
}

#[test]
fn check_reports_two_mods_that_set_the_same_field() {
    let place = Place::new(&[]);
    for (name, fields) in [("one", "size: 50, layer: 1"), ("two", "size: 60")] {
        place.write(
            &format!("{name}/mod.ron"),
            MANIFEST.1.replace("\"m\"", &format!("{name:?}")),
        );
        place.write(
            &format!("{name}/content/patches/base/bichos/red.ron"),
            format!("Bicho({fields})"),
        );
    }
    has(
        &place.run("check two --mod one").ok().err,
        &["one and two both set `size` of base:red", "red.ron:1"],
    );
    let content = place.load(&["two", "one"]).unwrap();
    let red = &content.catalog.bichos[content.names.exact("base:red").unwrap()];
    assert_eq!((red.size.0, red.layer.0), (60.0, 1));
}

#[test]
fn each_limit_admits_what_is_just_under_and_names_itself_to_what_is_just_over() {
    let crowd = |count: u32| {
        level(&format!(
            "spawns: [(bicho: \"red\", count: 1), (bicho: \"red\", count: {})]",
            count - 1
        ))
        .into_bytes()
    };
    let wide = |side: u32| level(&format!("size: ({side}, {side})")).into_bytes();
    let sound = |len: usize| [b"RIFF".to_vec(), vec![0; len - 4]].concat();
    let picture = |side: u32| {
        let mut png = std::io::Cursor::new(Vec::new());
        image::GrayImage::new(side, side)
            .write_to(&mut png, image::ImageFormat::Png)
            .unwrap();
        png.into_inner()
    };
    // The caps are 1 GB of data and a minute of CPU. They only end a run that has failed.
    let capped = |place: &Place, args: &str| {
        let mut shell = place.program("sh", "-c");
        let script = format!("ulimit -d 1048576; ulimit -t 60; exec \"$0\" {args}");
        if cfg!(unix) {
            ran(shell.args([&script, env!("CARGO_BIN_EXE_bicho")]))
        } else {
            place.run(args)
        }
    };
    let play = |place: &Place| capped(place, "sim m:l --mod m --bots 1 --ticks 10");
    for (path, under, over, words) in [
        ("levels/l.ron", crowd(131_072), crowd(131_073), "131,072"),
        ("levels/l.ron", wide(16_384), wide(16_385), "16384"),
        (
            "sounds/s.wav",
            sound(16 << 20),
            sound((16 << 20) + 1),
            "16 MB",
        ),
        ("sprites/p.png", picture(4096), picture(4097), "4,096"),
    ] {
        let place = Place::with_mod(&[("content/levels/l.ron", &level(""))]);
        place.write(&format!("m/content/{path}"), under);
        play(&place).ok();
        place.write(&format!("m/content/{path}"), over);
        play(&place).fails(&[words]);
    }
    let place = Place::with_mod(&[("content/levels/l.ron", &level(""))]);
    for index in 0..4 {
        place.write(
            &format!("m/content/sounds/s{index}.wav"),
            sound((16 << 20) - 200_000 - index),
        );
    }
    play(&place).ok();
    place.write("m/content/sounds/more.wav", sound(800_000));
    play(&place).fails(&["64 MB"]);

    capped(&place, "sim crowd_64 --bots 256 --ticks 10").ok();
    let mut full = start(&Place::new(&[]).content(), "crowd_64", 256, 1);
    steps(&mut full, 10);
    assert_eq!((full.bots().len(), full.add_bot()), (256, None));
    assert_eq!(place.run("sim lobby --bots 257").code, Some(2));
}

#[test]
fn no_damage_to_a_stock_file_makes_the_loader_or_the_match_panic() {
    let stock = Place::new(&[]).content().mods[0].source.clone();
    let targets: Vec<_> = stock
        .files
        .iter()
        .filter(|file| file.extension() == "ron")
        .cloned()
        .collect();
    let junk = prop::sample::select(vec![
        "", "0", "-1", "9999", "0.0001", "\"", "(", "]", "ñ", "/*", "None",
    ]);
    property(
        150,
        (
            prop::sample::select(targets),
            any::<prop::sample::Index>(),
            0..4_usize,
            junk,
        ),
        |(file, at, len, junk)| {
            let mut bytes = file.bytes.to_vec();
            let mut source = stock.clone();
            let at = at.index(bytes.len());
            bytes.splice(at..(at + len).min(bytes.len()), junk.bytes());
            source.files.retain(|old| old.inner != file.inner);
            source.files.push(File::new(&file.path, &file.inner, bytes));
            match load(vec![source]) {
                Ok(content) => steps(&mut start(&content.into(), "ffa_2", 1, 1), 20),
                Err(problems) => assert!(!problems.to_string().is_empty()),
            }
        },
    );
}
