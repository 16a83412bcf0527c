//! No mod stops a match, and no limit is met in silence.

use bicho::{content::Diagnostic, game::Match};

use crate::support::{Place, has, start, steps};

/// A match whose level runs this script.
fn with_script(script: &str) -> Match {
    let place = Place::with_mod(&[
        (
            "content/levels/l.ron",
            r#"Level(title: "L", mode: "sandbox", script: "s", tiles: (size: 32))"#,
        ),
        ("content/bichos/star.ron", "Bicho(attraction: 10)"),
        ("scripts/s.lua", script),
    ]);
    start(&place.content(), "m:l", 0, 1)
}

fn problems(game: &Match) -> String {
    game.take_errors().iter().map(Diagnostic::brief).collect()
}

#[test]
fn many_handlers_that_are_each_within_their_budget_share_one_for_the_tick() {
    let mut game = with_script(
        "return { on_start = function(self) for _ = 1, 300 do self:after(0, 'work') end end,
            work = function() local sum = 0 for i = 1, 6000000 do sum += i end game.spawn('red') end }",
    );
    steps(&mut game, 2);
    has(&problems(&game), &["mod m", "s.lua:2", "in one tick"]);
    assert!((1..5).contains(&game.world().bichos().count()));
}

#[test]
fn work_in_rust_counts_against_the_budget_and_its_strings_against_the_memory() {
    let cases = [
        (
            "for _ = 1, 1e6 do game.path(vec(20, 20), vec(1000, 700), 20) end",
            "too long",
        ),
        (
            "for i = 1, 1e3 do self:after(9, 'on_start', string.rep('x', 1e6) .. i) end",
            "memory",
        ),
        ("game.say(string.rep('x', 1e6))", "limited"),
        (
            "game.save('k', string.rep('x', 1e6) .. string.rep('x', 1e6))",
            "1 MB",
        ),
    ];
    for (body, words) in cases {
        let game = with_script(&format!(
            "return {{ on_start = function(self) {body} end }}"
        ));
        has(&problems(&game), &["mod m", words]);
    }
}

#[test]
fn each_limit_that_leaves_something_out_says_so() {
    let cases = [
        ("for _ = 1, 33 do game.spawn('star') end", "the limit is 32"),
        ("for _ = 1, 4097 do game.sound('shot') end", "4,096"),
        ("for _ = 1, 4097 do game.say('x') end", "lines of chat"),
        (
            "game.spawn('red').label = string.rep('x', 101)",
            "cut short",
        ),
        (
            "local last = game.spawn('red') for _ = 1, 10 do local b = game.spawn('red') last:attach(b) last = b end",
            "8 links",
        ),
    ];
    for (body, words) in cases {
        let mut game = with_script(&format!("return {{ on_start = function() {body} end }}"));
        steps(&mut game, 12);
        has(&problems(&game), &[words]);
    }
}

#[test]
fn a_line_does_not_outlive_its_end() {
    let mut game = with_script("return {}");
    game.console("game.spawn('red'):line_to(game.spawn('blue'))")
        .unwrap();
    steps(&mut game, 1);
    let lines = |game: &Match| {
        let world = game.world();
        world
            .bichos()
            .filter(|slot| world.properties(*slot).line.is_some())
            .count()
    };
    assert_eq!(lines(&game), 1);
    game.console("game.bichos('blue')[1]:destroy()").unwrap();
    steps(&mut game, 1);
    assert_eq!(lines(&game), 0);
}

#[test]
fn every_leg_of_a_path_is_walkable() {
    let game = with_script(
        "return { on_start = function()
            game.set_tiles(vec(592, 400), 'wall')
            local from = vec(400, 384)
            for _, to in game.path(from, vec(1000, 384), 20) do
                for i = 0, 200 do assert(game.is_free(from + (to - from) * i / 200, 20)) end
                from = to
            end
            error(`arrived at {from.x}`)
        end }",
    );
    has(&problems(&game), &["arrived at 1000"]);
}

#[test]
fn opponents_take_different_starts_when_none_names_a_team() {
    let level = r#"Level(title: "L", mode: "team", starts: [(at: (100, 100)), (at: (900, 600))])"#;
    let mut game = start(
        &Place::with_mod(&[("content/levels/l.ron", level)]).content(),
        "m:l",
        2,
        1,
    );
    let apart =
        "local all = game.players() return all[1].team ~= all[2].team, all[1].pos ~= all[2].pos";
    assert_eq!(game.console(apart).unwrap(), "true, true");
}

#[test]
fn healing_stops_at_the_maximum() {
    let mut game = with_script("return {}");
    let heal =
        "local b = game.spawn('red') b.max_health = 5 b.health = 2 b:damage(-9) return b.health";
    assert_eq!(game.console(heal).unwrap(), "5");
}
