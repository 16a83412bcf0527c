//! The parts of the Lua API and the formats that no bundled mod's tests cover, tried through `bicho test` and `check`.

use crate::support::{Place, has, start, steps};

const OPEN: (&str, &str) = (
    "content/levels/l.ron",
    r#"Level(title: "L", mode: "sandbox", starts: [(at: (200, 200))])"#,
);

/// Runs the body of a Lua test on the level `l`, with `me` as its player.
#[track_caller]
fn passes(files: &[(&str, &str)], body: &str) {
    let place = Place::with_mod(files);
    place.write(
        "m/tests/t.lua",
        format!("test('t', function(t) t:start('l') local me = game.players()[1]\n{body}\nend)"),
    );
    has(&place.run("test m").ok().out, &["1 passed"]);
}

#[test]
fn beams_follow_mirrors_and_stop_at_shields() {
    let files = [
        OPEN,
        (
            "content/bichos/mirror.ron",
            "Bicho(beams: Mirror(45), shootable: false)",
        ),
        (
            "content/bichos/shield.ron",
            "Bicho(beams: Stop, shootable: false)",
        ),
        ("content/bichos/target.ron", "Bicho(health: 5)"),
    ];
    passes(
        &files,
        "
        local mirror = game.spawn('mirror', { pos = vec(500, 200) })
        local target = game.spawn('target', { pos = vec(500, 600) })
        assert(game.would_hit(me)[1] == target)
        local found = game.openings({ bichos = { target }, rate = function() return 1 end })
        assert(#found > 0)
        t:press(me, 'fire')
        t:step(120)
        assert(target.health == 4)
        mirror.angle = 90
        assert(#game.would_hit(me) == 0)
        mirror.angle = 0
        game.spawn('shield', { pos = vec(500, 400) })
        t:press(me, 'fire')
        t:step()
        assert(target.health == 4)",
    );
}

#[test]
fn a_light_body_is_pushed_further_than_a_heavy_one_and_a_fixed_one_not_at_all() {
    let body = |more: &str| format!("Bicho(shape: Disc, solid: true, {more})");
    let [light, heavy, fixed] = ["mass: 1, drag: 2", "mass: 20, drag: 2", "fixed: true"].map(body);
    let files = [
        OPEN,
        ("content/bichos/light.ron", &light),
        ("content/bichos/heavy.ron", &heavy),
        ("content/bichos/fixed.ron", &fixed),
    ];
    passes(
        &files,
        "
        local moved = {}
        for index, kind in { 'light', 'heavy', 'fixed' } do
            local start = vec(500, 250 + 100 * index)
            local hit = game.spawn(kind, { pos = start })
            game.spawn('light', { pos = start - vec(80, 0), vel = vec(400, 0) })
            t:step(400)
            assert(hit.vel == vector.zero)
            moved[kind] = hit.pos.x - start.x
        end
        assert(moved.light > 3 * moved.heavy and moved.heavy > 0 and moved.fixed == 0)",
    );
}

#[test]
fn a_pause_holds_timers_and_the_clock_and_runs_out_by_itself() {
    let rules = "return {
        on_start = function(self) self:after(1, 'ring') end,
        ring = function() game.data.rang = game.tick end,
        on_resume = function() game.data.resumed = true end,
    }";
    let level = (
        "content/levels/l.ron",
        r#"Level(title: "L", mode: "sandbox", script: "l")"#,
    );
    passes(
        &[level, ("scripts/l.lua", rules)],
        "
        t:step(29)
        game.pause(2)
        t:hold(me, 'right')
        t:step()
        local pos = me.pos
        t:step(100)
        assert(game.tick == 30 and me.pos == pos and not game.data.rang and game.paused())
        t:step(100)
        assert(game.data.resumed and game.data.rang == 60 and me.pos ~= pos)",
    );
}

#[test]
fn scripts_have_the_date_what_was_saved_and_json_data() {
    passes(
        &[OPEN, ("content/data/d.json", r#"{"waves": [3, 5]}"#)],
        "
        assert(game.read('d').waves[2] == 5 and game.date().text == '2027-01-01')
        game.save('best:ana', 3)
        game.save('best:ben', 4)
        game.save('other', 5)
        local best = game.saved('best:')
        assert(best['best:ana'] == 3 and best['best:ben'] == 4 and not best.other)
        t:start('l', { date = 951782400 })
        assert(game.date().month == 2 and game.date().day == 29)",
    );
}

#[test]
fn absurd_layouts_and_cameras_are_errors_that_say_why() {
    let mut game = start(&Place::with_mod(&[OPEN]).content(), "m:l", 1, 1);
    for (code, words) in [
        (
            "local ring = {} ring.row = { ring } game.hud('k', ring)",
            "4 deep",
        ),
        ("game.hud('k', { row = table.create(65, {}) })", "64 others"),
        ("game.hud('k', { row = {}, column = {} })", "both"),
        ("game.hud('k', { offset = vec(5000, 0) })", "2,000"),
        ("game.hud('k', { minimap = 9000 })", "minimap"),
        ("game.players()[1]:camera({ zoom = 0.01 })", "0.25"),
        ("game.players()[1].seen_by = 7", "list of players"),
        ("game.players()[1].key = 'mine'", "read-only"),
    ] {
        has(&game.console(code).unwrap_err(), &[words]);
    }
}

#[test]
fn absurd_masses_and_sights_are_diagnostics() {
    for (path, text, words) in [
        ("content/bichos/b.ron", "Bicho(mass: 0)", "too small"),
        ("content/bichos/b.ron", "Bicho(mass: 1e12)", "b.ron:1"),
        (
            "content/avatars/a.ron",
            "Avatar(sight: (range: 1e9))",
            "a.ron:1",
        ),
    ] {
        Place::with_mod(&[(path, text)])
            .run("check m")
            .fails(&[words]);
    }
}

#[test]
fn an_error_names_the_calls_that_led_to_it() {
    let rules = "local function inner(x)\n return x.y.z\nend\nlocal rules = { inner = inner }\nfunction rules.outer()\n rules.inner({})\n return 1\nend\nfunction rules.on_tick()\n rules.outer()\n return\nend\nreturn rules";
    let level = (
        "content/levels/l.ron",
        r#"Level(title: "L", mode: "sandbox", script: "l")"#,
    );
    let mut game = start(
        &Place::with_mod(&[level, ("scripts/l.lua", rules)]).content(),
        "m:l",
        0,
        1,
    );
    steps(&mut game, 1);
    let error = game.take_errors().remove(0);
    let lines: Vec<_> = error
        .callers
        .iter()
        .filter_map(|caller| caller.rsplit('/').next())
        .collect();
    assert_eq!((error.line, lines), (2, vec!["l.lua:6", "l.lua:10"]));
    has(&error.to_string(), &["called from"]);
}

#[test]
fn the_console_shows_what_is_in_tables_and_entities() {
    let mut game = start(&Place::with_mod(&[OPEN]).content(), "m:l", 1, 1);
    assert_eq!(
        game.console("{ 1, at = vec(2, 3), name = 'x' }").unwrap(),
        r#"{1, at = vec(2, 3), name = "x"}"#
    );
    has(
        &game
            .console("local ring = {} ring.next = ring return ring")
            .unwrap(),
        &["{next = {next", "{…}"],
    );
    has(
        &game.console("game.players()[1]").unwrap(),
        &["player 1 \"Bot 1", "pos = vec(200.0, 200.0)", "data = {"],
    );
}

#[test]
fn an_aseprite_sheet_gives_clips_that_follow_an_avatars_motion() {
    let frame =
        |x: u32| format!(r#"{{"frame": {{"x": {x}, "y": 0, "w": 8, "h": 8}}, "duration": 100}}"#);
    let tags = r#"[{"name": "idle", "from": 0, "to": 0, "direction": "forward"}, {"name": "run", "from": 1, "to": 1, "direction": "forward"}]"#;
    let sheet = format!(
        r#"{{"frames": [{}, {}], "meta": {{"size": {{"w": 16, "h": 8}}, "frameTags": {tags}}}}}"#,
        frame(0),
        frame(8)
    );
    let place = Place::with_mod(&[
        ("content/sprites/hero.json", &sheet),
        ("content/avatars/a.ron", r#"Avatar(sprite: "hero")"#),
        (
            "content/modes/m.ron",
            r#"Mode(extends: "base:sandbox", title: "M", avatar: "a")"#,
        ),
        ("content/levels/l.ron", r#"Level(title: "L", mode: "m")"#),
    ]);
    image::RgbaImage::new(16, 8)
        .save(place.path.join("m/content/sprites/hero.png"))
        .unwrap();
    let mut game = start(&place.content(), "m:l", 1, 1);
    let cell = |game: &bicho::game::Match| {
        let frame = bicho::frame::Frame::of(game.world(), 0.0);
        frame.players[0]
            .avatar
            .as_ref()
            .unwrap()
            .extras
            .sprite
            .unwrap()
            .cell
    };
    assert_eq!(cell(&game), Some(0));
    game.console("game.players()[1].vel = vec(50, 0)").unwrap();
    assert_eq!(cell(&game), Some(1));
    game.console("game.players()[1].clip = 'idle'").unwrap();
    assert_eq!(cell(&game), Some(0));
}

#[test]
fn a_script_fires_a_weapon_at_its_own_angle_and_changes_a_seekers_speed() {
    let files = [
        OPEN,
        (
            "content/weapons/ray.ron",
            "Weapon(shape: Ray(width: 4, range: 900), damage: 1)",
        ),
        (
            "content/bichos/b.ron",
            "Bicho(health: 5, motion: Seek(speed: 60))",
        ),
    ];
    passes(
        &files,
        "
        local seeker = game.spawn('b', { pos = vec(200, 5000) })
        assert(seeker.pos.y <= game.size.y and seeker.speed == 60)
        seeker.speed = 120
        me.weapon = 'ray'
        t:step(5)
        me:fire(90)
        t:step()
        assert(seeker.health == 4 and math.abs(seeker.vel.y + 120) < 1)",
    );
}

#[test]
fn a_fast_body_enters_a_thin_zone() {
    let level = r#"Level(title: "L", mode: "sandbox", zones: [(name: "gate", at: (500, 300), size: (6, 400))])"#;
    let script = "return { on_enter = function(self) self.data.entered = true end }";
    passes(
        &[
            ("content/levels/l.ron", level),
            ("content/bichos/b.ron", r#"Bicho(script: "b")"#),
            ("scripts/b.lua", script),
        ],
        "
        local fast = game.spawn('b', { pos = vec(410, 300), vel = vec(3600, 0) })
        t:step(4)
        assert(fast.data.entered)",
    );
}

#[test]
fn a_forecast_carries_what_is_attached() {
    passes(
        &[OPEN, ("content/bichos/b.ron", "Bicho()")],
        "
        local carrier = game.spawn('b', { pos = vec(300, 300), vel = vec(60, 0) })
        local load = game.spawn('b')
        load:attach(carrier, vec(0, 40))
        assert(game.forecast(load, 1) == vec(360, 340))",
    );
}

#[test]
fn a_restart_keeps_data_and_a_forfeit_lasts_for_one_attempt() {
    use bicho::world::{Outcome, Winner};
    let mut game = start(&Place::with_mod(&[OPEN]).content(), "m:l", 1, 77);
    steps(&mut game, 10);
    game.console("game.data.kept = game.seed game.forfeit_medal() game.win()")
        .unwrap();
    assert_eq!(game.world().outcome, Outcome::Won(Winner::EveryoneWithHelp));
    game.console("game.restart()").unwrap();
    steps(&mut game, 1);
    assert_eq!(
        game.console("game.tick, game.data.kept, game.win()")
            .unwrap(),
        "0, 77"
    );
    assert_eq!(game.world().outcome, Outcome::Won(Winner::Everyone));
}

#[test]
fn each_bot_is_told_its_own_skill() {
    let files = [
        (
            "content/modes/m.ron",
            r#"Mode(extends: "base:sandbox", title: "M", brain: "b")"#,
        ),
        ("content/levels/l.ron", r#"Level(title: "L", mode: "m")"#),
        (
            "scripts/b.lua",
            "return { on_think = function(bot) bot.move = vec(if bot.skill == 'hard' then 1 else 0, 0) end }",
        ),
    ];
    passes(
        &files,
        "
        t:start('l', { players = 0, skill = { 'easy', 'hard' } })
        t:step(2)
        assert(game.players()[1].vel.x == 0 and game.players()[2].vel.x > 0)",
    );
}
