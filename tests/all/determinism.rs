//! A match is a function of its content, its seed and its inputs, on every platform.

use std::fmt::Write;

use bicho::{content::Level, game::Match};

use crate::support::{BUNDLED, Place, root, start, steps};

/// After a change of the rules, run the tests with this variable set to write the file afresh.
const UPDATE_VARIABLE: &str = "BICHO_UPDATE_DIGESTS";

#[test]
fn every_stock_and_bundled_level_plays_to_its_golden_digest() {
    let mut digests = String::new();
    for owner in ["base"].iter().chain(BUNDLED) {
        let content = Place::new(&[]).load(&[owner]).unwrap();
        let ids = content
            .names
            .ids::<Level>()
            .map(|level| content.names.name(level));
        for level in ids.filter(|id| id.starts_with(&format!("{owner}:"))) {
            let mut game = start(&content, level, 4, 7);
            steps(&mut game, 600);
            assert_eq!(game.take_errors(), [], "in {level}");
            writeln!(digests, "{level} {}", game.digest()).unwrap();
        }
    }
    let path = format!("{}/tests/fixtures/digests.txt", root());
    if std::env::var_os(UPDATE_VARIABLE).is_some() {
        std::fs::write(&path, &digests).unwrap();
    }
    let golden = std::fs::read_to_string(path).unwrap();
    let changed: Vec<&str> = digests
        .lines()
        .filter(|line| !golden.contains(line))
        .collect();
    assert!(
        changed.is_empty(),
        "if the rules were meant to change, set {UPDATE_VARIABLE}=1: {changed:#?}"
    );
    assert_eq!(golden.lines().count(), digests.lines().count());
}

fn two_seekers() -> Match {
    let place = Place::with_mod(&[
        (
            "content/bichos/b.ron",
            r#"Bicho(motion: Seek(speed: 50), script: "b")"#,
        ),
        (
            "scripts/b.lua",
            "return { wake = function() end, doze = function() end }",
        ),
        (
            "content/levels/l.ron",
            r#"Level(title: "L", mode: "sandbox", spawns: [(bicho: "b", count: 2)])"#,
        ),
    ]);
    start(&place.content(), "m:l", 1, 1)
}

#[test]
fn states_with_different_futures_have_different_digests() {
    let changes = [
        "",
        "a:after(1, 'wake')",
        "a:after(2, 'wake')",
        "a:after(1, 'doze')",
        "b:after(1, 'wake')",
        "a:after(1, 'wake', { 1 })",
        "a:after(1, 'wake', { 2 })",
        "a.target = b",
        "a.target = vec(5, 5)",
        "a:impulse(vec(5, 5), 1)",
        "game.next_level('coop_02')",
        "game.random()",
        "game.spawn('m:b', { pos = vec(9, 9) }):destroy()",
        "game.spawn('m:b', { pos = vec(9, 9), props = { x = 1 } })",
        "game.spawn('m:b', { pos = vec(9, 9), props = { x = 2 } })",
        "a.data.x = {{{{{{{{{{ 1 }}}}}}}}}}",
        "a.data.x = {{{{{{{{{{ 2 }}}}}}}}}}",
        "a.data.x = {} a.data.y = {}",
        "a.data.x = {} a.data.y = a.data.x",
        "a.data.x = a.data",
    ];
    let mut seen = std::collections::BTreeMap::new();
    for change in changes {
        let digest = || {
            let mut game = two_seekers();
            game.console(&format!("local a, b = unpack(game.bichos()) {change}"))
                .unwrap();
            game.digest()
        };
        assert_eq!(digest(), digest(), "after {change}");
        assert_eq!(
            seen.insert(digest(), change),
            None,
            "is the same after {change}"
        );
    }
}

#[test]
fn scripts_get_the_portable_mathematics_even_where_luau_would_inline_its_own() {
    let script = "return { results = function(_, x)
        return math.sin(x), math.cos(x), math.atan2(x, 3), math.exp(x), math.log(x), math.pow(x, 1.7),
            vector.angle(vec(1, 0), vec(3, -4), vec(0, 0, 1))
    end }";
    let content = Place::with_mod(&[("scripts/maths.lua", script)]).content();
    let mut game = start(&content, "lobby", 0, 1);
    for step in 1..400 {
        let x = f64::from(step) / 7.0;
        let printed = game
            .console(&format!(
                "table.concat({{ require('m:maths'):results({x}) }}, ' ')"
            ))
            .unwrap();
        let results: Vec<f64> = printed
            .trim_matches('"')
            .split(' ')
            .map(|number| number.parse().unwrap())
            .collect();
        let expected = [
            libm::sin(x),
            libm::cos(x),
            libm::atan2(x, 3.0),
            libm::exp(x),
            libm::log(x),
            libm::pow(x, 1.7),
            -libm::atan2(4.0, 3.0),
        ];
        assert_eq!(results, expected, "for {x}");
    }
}
