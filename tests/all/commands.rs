//! The commands that need no window or network.

use std::io::Write;

use bicho::{game::attempt, world::Outcome};

use crate::support::{MANIFEST, Place, has};

#[test]
fn an_expert_bot_wins_each_of_the_fifty_levels() {
    let content = Place::new(&[]).content();
    for level in (1..=50).map(|number| format!("base:coop_{number:02}")) {
        // An attempt has three lives, and now and then an expert loses them.
        let attempts = (7_700_003..)
            .take(3)
            .map(|seed| attempt(&content, &level, seed, |_| true).unwrap());
        let mut checked = attempts.inspect(|attempt| assert_eq!(attempt.errors, [], "{level}"));
        assert!(checked.any(|attempt| attempt.is_won()), "{level}");
    }
}
#[test]
fn bots_finish_a_round_on_every_level_of_every_bundled_game() {
    for name in ["maze", "scorch", "robots", "swords", "ctf"] {
        let content = Place::new(&[]).load(&[name]).unwrap();
        let levels = content
            .names
            .of(bicho::content::Kind::Level)
            .iter()
            .filter(|level| level.starts_with(name));
        for level in levels {
            let attempt = attempt(&content, level, 4242, |_| true).unwrap();
            assert!(
                attempt.outcome != Outcome::Running && attempt.errors.is_empty(),
                "{level}: {attempt:?}"
            );
        }
    }
}

#[test]
fn the_same_seed_gives_the_same_digest_in_separate_processes() {
    let place = Place::new(&[]);
    let digest = |seed: u32| {
        place
            .run(&format!(
                "sim base:ffa_5 --bots 6 --seed {seed} --ticks 900 --json"
            ))
            .ok()
            .json()["digest"]
            .clone()
    };
    assert_eq!(digest(5), digest(5));
    assert_ne!(digest(5), digest(6));
}

#[test]
fn sim_reports_exact_motion_for_a_level_file_and_exits_by_the_rules() {
    let text = r#"Level(title: "Two", mode: "sandbox", spawns: [(bicho: "red", at: (1000, 200), vel: (120, 0)), (bicho: "blue", at: (100, 300), vel: (123, 91))])"#;
    let place = Place::new(&[("Two_Reds.RON", text)]);
    let state = place.run("sim Two_Reds.RON --ticks 960 --json").ok().json();
    assert_eq!(
        (&state["outcome"], &state["ticks"], &state["players"]),
        (&"running".into(), &960.into(), &serde_json::json!([]))
    );
    assert_eq!(
        state["bichos"][1],
        serde_json::json!({"type": "base:blue", "pos": [100.0, 300.0], "vel": [123.0, 91.0]})
    );
    assert_eq!(
        place.run("sim Two_Reds.RON --ticks 3 --json").json()["bichos"][0],
        serde_json::json!({"type": "base:red", "pos": [1002.0, 200.0], "vel": [-120.0, 0.0]})
    );
    place
        .run("sim base:coop_99")
        .fails(&["unknown level", "did you mean"]);
    place
        .run("sim absent.ron")
        .fails(&["absent.ron", "cannot read"]);
    assert_eq!(place.run("sim").code, Some(2));

    let broken = Place::with_mod(&[
        (
            "content/levels/l.ron",
            r#"Level(title: "L", mode: "sandbox", script: "l")"#,
        ),
        (
            "scripts/l.lua",
            "return { on_tick = function() error('oops') end }",
        ),
    ]);
    let ran = broken.run("sim m/content/levels/l.ron --json");
    assert_eq!(
        (
            ran.code,
            ran.json()["script_errors"].as_array().unwrap().len()
        ),
        (Some(1), 1)
    );
}

#[test]
fn check_solve_exits_with_one_if_bots_cannot_win() {
    let level = |second: &str| {
        format!(
            r#"Level(title: "L", mode: "coop", spawns: [(bicho: "red", at: (100, 100)), (bicho: "red", at: (300, 300)), (bicho: "red", at: {second})], props: {{"max_hits": 1}})"#
        )
    };
    let place = Place::new(&[
        ("easy.ron", &level("(600, 300)")),
        ("never.ron", &level("(600, 600)")),
    ]);
    has(&place.run("check easy.ron --solve").ok().out, &["won in"]);
    assert_eq!(place.run("check never.ron --solve").code, Some(1));
}

#[test]
fn a_new_mod_passes_its_test_and_packs_and_installs_without_losing_the_old_copy() {
    let place = Place::new(&[]);
    let friend = Place::new(&[]);
    place.run("new lava").ok();
    place.run("new lava").fails(&["exists already"]);
    assert!(
        place
            .run("test lava")
            .ok()
            .out
            .ends_with("passed, 0 failed\n")
            && place.read("lava/bicho.d.luau").contains("declare game")
    );
    place.run("pack lava").ok();
    friend.write(
        "lava.zip",
        std::fs::read(place.path.join("lava-0.1.0.zip")).unwrap(),
    );
    friend.run("install lava.zip").ok();
    friend.write("home/mods/lava/notes.txt", "mine");
    friend.run("install lava.zip").ok();
    assert_eq!(friend.read("home/replaced/lava-1/notes.txt"), "mine");
    friend.run("sim lava:level_1 --bots 1").ok();
    place.write(
        "lava/tests/bad.lua",
        "test('fails', function() assert(false) end)",
    );
    place.run("test lava").fails(&["bad.lua:1"]);
}

#[test]
fn an_archive_writes_nowhere_but_its_own_folder_and_cannot_unpack_past_the_limits() {
    let install = |entries: &[(&str, &[u8])]| {
        let place = Place::new(&[]);
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, bytes) in entries {
            zip.start_file(
                *name,
                zip::write::SimpleFileOptions::default().compression_level(Some(1)),
            )
            .unwrap();
            zip.write_all(bytes).unwrap();
        }
        place.write("m.zip", zip.finish().unwrap().into_inner());
        let ran = place.run("install m.zip");
        assert_eq!(
            std::fs::read_dir(place.path.join("home/mods"))
                .unwrap()
                .count(),
            usize::from(ran.code == Some(0))
        );
        ran
    };
    let manifest = MANIFEST.1.as_bytes();
    let large = vec![0; (16 << 20) + 1];
    install(&[("mod.ron", manifest)]).ok();
    install(&[
        ("top/mod.ron", manifest),
        ("__MACOSX/top/._mod.ron", b"junk"),
    ])
    .ok();
    for name in ["../out", "a/../../out", "..\\out", "/out", "C:/out"] {
        install(&[("mod.ron", manifest), (name, b"x")]).fails(&["outside"]);
    }
    install(&[("mod.ron", manifest), ("big", &large)]).fails(&["16 MB"]);
    let many = ["a", "b", "c", "d", "e", "f", "g", "h"].map(|name| (name, &large[1..]));
    install(&[&many[..], &[("mod.ron", manifest)]].concat()).fails(&["128 MB"]);
    install(&[(
        "mod.ron",
        MANIFEST.1.replace("\"m\"", "\"../m\"").as_bytes(),
    )])
    .fails(&["cannot name a mod"]);
    install(&[("readme", b"x")]).fails(&["no mod.ron"]);
}
