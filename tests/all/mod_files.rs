//! Each file of a mod is loaded or named, and only a mod's own files are packed.

use bicho::content::sound;

use crate::support::{Place, has, root};

fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{path}", root())).unwrap()
}

fn svg(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="60" height="10">{body}</svg>"#)
}

#[test]
fn the_usual_sounds_decode_and_opus_is_named() {
    let place = Place::with_mod(&[]);
    for name in [
        "pcm.wav",
        "ima.wav",
        "ms.wav",
        "vorbis.ogg",
        "flac.ogg",
        "tone.flac",
        "tone.mp3",
    ] {
        let bytes = fixture(&format!("sounds/{name}"));
        let samples = sound::decode(bytes.clone().into()).unwrap().samples;
        assert!(
            samples.into_iter().fold(0.0, f32::max) > 0.05,
            "{name} is silent"
        );
        place.write(
            &format!("m/content/sounds/{}_{name}", name.replace('.', "_")),
            bytes,
        );
    }
    assert_eq!(place.run("check m").ok().err, "");
    place.write("m/content/sounds/voice.ogg", fixture("sounds/opus.ogg"));
    has(&place.run("check m").err, &["voice.ogg", "Opus"]);
}

#[test]
fn check_names_what_would_be_skipped_and_says_what_works() {
    let cases = [
        ("content/data/table.json", "{\"a\": }".to_owned(), "line 1"),
        ("content/levels/map.tmx", "<map/>".into(), "rows"),
        ("content/fonts/pixel.ttf", "x".into(), "fonts"),
        ("content/sounds/tune.m4a", "x".into(), "Ogg Vorbis"),
        ("content/levels/l.ron.txt", "x".into(), "remove the .txt"),
        (
            "content/sprites/sign.svg",
            svg("<text>Hi</text>"),
            "convert it to paths",
        ),
        (
            "content/sprites/far.svg",
            svg(r#"<image href="../x.png" width="9" height="9"/>"#),
            "not read",
        ),
    ];
    for (path, text, advice) in cases {
        let name = path.rsplit('/').next().unwrap();
        has(
            &Place::with_mod(&[(path, &text)]).run("check m").err,
            &[name, advice],
        );
    }
    has(
        &Place::new(&[("home/mods/lava.zip", "x")])
            .run("check base")
            .err,
        &["lava.zip", "bicho install"],
    );
}

#[test]
fn check_reports_a_cell_that_a_sheet_lacks_and_a_command_that_hides_a_built_in() {
    let place = Place::with_mod(&[
        ("content/sprites/hero.svg", &svg("")),
        ("content/sprites/hero.ron", "Sprite(columns: 6)"),
        ("content/bichos/b.ron", r#"Bicho(sprite: "hero#9")"#),
        (
            "content/modes/own.ron",
            r#"Mode(extends: "sandbox", script: "s")"#,
        ),
        (
            "scripts/s.lua",
            "return { commands = { kick = function() end } }",
        ),
    ]);
    has(
        &place.run("check m").err,
        &["b.ron:1", "hero", "s.lua:1", "/kick"],
    );
}

#[test]
fn luau_files_are_scripts_and_tests() {
    let place = Place::with_mod(&[
        ("scripts/lib.luau", "return { answer = 42 }"),
        (
            "tests/a.luau",
            "test('must fail', function() error(`got {require('lib').answer}`) end)",
        ),
    ]);
    let result = place.run("test m");
    assert_eq!(result.code, Some(1));
    has(&(result.out + &result.err), &["must fail", "got 42"]);
}

#[test]
fn of_two_copies_of_a_mod_the_newer_runs_and_both_are_named() {
    let place = Place::new(&[]);
    for version in ["1.9.0", "1.10.0"] {
        let folder = format!("home/mods/lava-{version}");
        place.write(
            &format!("{folder}/mod.ron"),
            format!(r#"Mod(name: "lava", version: "{version}", script: "s")"#),
        );
        place.write(
            &format!("{folder}/scripts/s.lua"),
            format!("print('running {version}') return {{}}"),
        );
    }
    has(
        &place.run("check lava").ok().err,
        &["running 1.10.0", "lava-1.9.0", "lava-1.10.0"],
    );
}

#[test]
#[cfg(unix)]
fn pack_takes_a_mod_and_its_papers_lists_the_rest_and_overwrites_no_other_file() {
    let secret = r#"Server(password: "chorizo")"#;
    let place = Place::with_mod(&[
        ("content/bichos/b.ron", "Bicho()"),
        ("README.md", "x"),
        ("LICENSE", "x"),
        ("server.ron", secret),
        ("server.log", "x"),
        ("home/server.key", "x"),
        ("../private/notes.txt", "x"),
    ]);
    std::os::unix::fs::symlink("../private", place.path.join("m/ref")).unwrap();
    std::os::unix::fs::symlink("../private/notes.txt", place.path.join("m/NOTICE")).unwrap();
    let packed = place.run("pack m -o m.zip").ok();
    has(
        &(packed.out + &packed.err),
        &["server.ron", "server.log", "home/", "ref/"],
    );
    let zip = zip::ZipArchive::new(std::fs::File::open(place.path.join("m.zip")).unwrap()).unwrap();
    let mut names: Vec<&str> = zip.file_names().collect();
    names.sort_unstable();
    assert_eq!(
        names,
        [
            "m/LICENSE",
            "m/README.md",
            "m/content/bichos/b.ron",
            "m/mod.ron"
        ]
    );

    place
        .run("pack m -o m/server.ron")
        .fails(&["not a packed mod"]);
    assert_eq!(place.read("m/server.ron"), secret);
}

#[test]
fn install_refuses_a_version_that_breaks_installed_mods_unless_it_is_forced() {
    let place = Place::new(&[
        (
            "home/mods/lava/mod.ron",
            r#"Mod(name: "lava", version: "1.0.0")"#,
        ),
        (
            "home/mods/hot/mod.ron",
            r#"Mod(name: "hot", version: "1.0.0", depends: {"lava": "^1"})"#,
        ),
        ("new/mod.ron", r#"Mod(name: "lava", version: "2.0.0")"#),
    ]);
    place.run("pack new -o lava.zip").ok();
    place
        .run("install lava.zip")
        .fails(&["hot needs lava ^1", "--force"]);
    has(&place.read("home/mods/lava/mod.ron"), &["1.0.0"]);
    place.run("install lava.zip --force").ok();
    has(&place.read("home/mods/lava/mod.ron"), &["2.0.0"]);
}
