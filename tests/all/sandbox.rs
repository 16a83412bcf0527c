//! What scripts can and cannot do, and what their mistakes cost.

use bicho::script::reference;

use crate::support::{Place, has, start, steps};

const LEVEL: (&str, &str) = (
    "content/levels/l.ron",
    r#"Level(title: "L", mode: "sandbox", spawns: [(bicho: "b", count: 3), (bicho: "red", at: (100, 100), vel: (60, 0))])"#,
);
const BICHO: (&str, &str) = ("content/bichos/b.ron", r#"Bicho(script: "b")"#);

/// A handler, its body, and words of the error that it gives.
const FAILING_HANDLERS: &[(&str, &str, &str)] = &[
    ("on_tick", "error('boom')", "boom"),
    ("on_tick", "local _ = self.pso", "did you mean \"pos\""),
    ("on_tick", "self.helth = 3", "did you mean \"health\""),
    ("on_tick", "self.id = 3", "read-only"),
    ("on_tick", "self.props.x = 3", "readonly"),
    (
        "on_tick",
        "game.spawn('firebal')",
        "did you mean \"fireball\"",
    ),
    (
        "on_tick",
        "game.spawn('red', { position = self.pos })",
        "no field \"position\"",
    ),
    ("on_tick", "game.bichos('skul')", "did you mean \"skull\""),
    ("on_tick", "game.tik()", "did you mean \"tick\""),
    ("on_tick", "self.vel = vec(0 / 0, 1)", "NaN"),
    ("on_tick", "self.size = vec(90000, 1)", "16384"),
    ("on_tick", "self:destroy() local _ = self.pos", "destroyed"),
    (
        "on_tick",
        "self:after(1, function() end)",
        "cannot hold a function",
    ),
    ("on_tick", "while true do end", "too long"),
    (
        "on_tick",
        "while true do pcall(function() while true do end end) end",
        "too long",
    ),
    (
        "on_tick",
        "coroutine.resume(coroutine.create(function() while true do end end))",
        "too long",
    ),
    (
        "on_tick",
        "string.find(string.rep('a', 60000), '.-.-.-.-b')",
        "too long",
    ),
    (
        "on_tick",
        "local t = table.create(200000, 1) while true do table.sort(t) end",
        "too long",
    ),
    (
        "on_tick",
        "local t = {} while true do t[#t + 1] = table.create(1000000, 0) end",
        "memory",
    ),
    (
        "on_tick",
        "game.data.s = 'x' while true do game.data.s ..= game.data.s end",
        "memory",
    ),
    ("on_tick", "string.rep('x', 2 ^ 30)", "limited"),
    (
        "on_tick",
        "local function f() return f() + 1 end f()",
        "stack overflow",
    ),
    ("on_tick", "game.spawn('b') game.spawn('b')", "131,072"),
    ("on_spawn", "game.spawn('b') game.spawn('b')", "without end"),
];

#[test]
fn a_failing_handler_is_reported_once_with_mod_file_and_line_and_the_match_goes_on() {
    for (handler, body, words) in FAILING_HANDLERS {
        let script = format!("local B = {{}}\nfunction B.{handler}(self) {body} end\nreturn B");
        let mut game = start(
            &Place::with_mod(&[LEVEL, BICHO, ("scripts/b.lua", &script)]).content(),
            "m:l",
            0,
            1,
        );
        steps(&mut game, 30);
        let mut errors = game.take_errors();
        errors.retain(|problem| !problem.warning);
        assert_eq!(errors.len(), 1, "{body}: {errors:?}");
        has(&errors[0].brief(), &["b.lua:2", "mod m", words]);
        assert_eq!(
            game.console("game.bichos('red')[1].pos.x").as_deref(),
            Ok("130"),
            "{body}"
        );
    }
}

#[test]
fn a_script_reaches_no_file_process_or_clock() {
    let mut game = start(&Place::new(&[]).content(), "lobby", 0, 1);
    for name in [
        "io",
        "os",
        "debug",
        "loadstring",
        "load",
        "dofile",
        "getfenv",
        "setfenv",
        "gcinfo",
        "collectgarbage",
        "buffer",
        "math.randomseed",
        "package",
    ] {
        assert_eq!(game.console(name).as_deref(), Ok("nil"), "{name}");
    }
    has(
        &game.console("require('../../secret')").unwrap_err(),
        &["unknown script"],
    );
    assert_eq!(
        game.console("tostring({}), tostring(print)").as_deref(),
        Ok("table, function")
    );
}

#[test]
fn a_mod_can_alter_neither_the_api_nor_another_mod() {
    let place = Place::with_mod(&[(
        "scripts/lib.lua",
        "secret = 1 return { table = { value = 1 } }",
    )]);
    let mut game = start(&place.content(), "lobby", 1, 1);
    let attacks = [
        "game.spawn = nil",
        "rawset(game, 'tick', 1)",
        "string.rep = nil",
        "getmetatable('').__index = nil",
        "setmetatable(game, nil)",
        "getmetatable(game.players()[1]).__index = nil",
        "getmetatable(_G).__index.pairs = nil",
        "require('m:lib').table.value = 2",
    ];
    for attack in attacks {
        assert!(game.console(attack).is_err(), "{attack}");
    }
    assert_eq!(
        game.console("secret, require('m:lib').table.value")
            .as_deref(),
        Ok("nil, 1")
    );
}

#[test]
fn data_is_private_to_each_mod_and_a_patch_adds_handlers_where_extends_replaces_them() {
    let mark = "return { on_spawn = function(self) self.data.mine = true self.label = 'patched' end, on_hit = function() end }";
    let place = Place::with_mod(&[
        (
            "content/patches/base/bichos/red.ron",
            r#"Bicho(size: 50, script: "b")"#,
        ),
        (
            "content/bichos/b.ron",
            r#"Bicho(extends: "blue", script: "b")"#,
        ),
        ("scripts/b.lua", mark),
        LEVEL,
    ]);
    let mut game = start(&place.content(), "m:l", 0, 1);
    assert_eq!(
        game.console(
            "local r = game.bichos('red')[1] return r.label, r.size.x, r.data.mine, r.props.power"
        )
        .as_deref(),
        Ok("patched, 50, nil, shield")
    );
    game.console("for _, b in game.bichos() do b:send('on_hit', { data = {} }) end")
        .unwrap();
    steps(&mut game, 1);
    assert_eq!(
        game.console("game.count('red'), game.count('m:b')")
            .as_deref(),
        Ok("0, 3")
    );
}

#[test]
fn a_brain_knows_no_secret_and_changes_nothing() {
    for (body, words) in [
        ("local _ = game.bichos()[1].props", "not for brains"),
        ("bot.player.score = 9", "not for brains"),
        ("game.win()", "not for brains"),
        ("error(`seen {game.count('traitor')}`)", "seen 0"),
    ] {
        let brain = format!("return {{ on_think = function(bot) {body} end }}");
        let place = Place::with_mod(&[
            ("content/patches/base/modes/coop.ron", r#"Mode(brain: "b")"#),
            ("scripts/b.lua", &brain),
        ]);
        let mut game = start(&place.content(), "coop_07", 1, 1);
        steps(&mut game, 2);
        has(&game.take_errors()[0].brief(), &[words]);
    }
}

#[test]
fn the_api_has_all_that_the_definitions_declare_and_game_nothing_else() {
    let mut game = start(&Place::new(&[]).content(), "ffa_1", 1, 1);
    let owners = [
        ("game", "game"),
        ("Entity", "game.players()[1]"),
        ("Player", "game.players()[1]"),
        ("Entity", "game.bichos()[1]"),
        ("Bicho", "game.bichos()[1]"),
    ];
    for (owner, value) in owners {
        assert!(reference::members(owner).len() > 5);
        for member in reference::members(owner) {
            assert_eq!(
                game.console(&format!("local _ = {value}.{member}")),
                Ok(String::new())
            );
        }
    }
    let declared: Vec<&str> = ["game", "Entity", "Player", "Bicho", "Rules", "Test"]
        .into_iter()
        .flat_map(reference::members)
        .copied()
        .collect();
    let sources = [
        "api/entity",
        "api/game",
        "api/present",
        "api/results",
        "api/space",
        "../game/testing/api",
    ]
    .map(|file| {
        std::fs::read_to_string(format!("{}/src/script/{file}.rs", crate::support::root())).unwrap()
    })
    .concat();
    let installed: Vec<&str> = [".add_query(", ".add_command(", "t.add("]
        .into_iter()
        .flat_map(|call| sources.split(call).skip(1))
        .filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next())
        .collect();
    assert!(installed.len() > 70);
    for name in installed {
        assert!(declared.contains(&name), "{name} is not in bicho.d.luau");
    }
}

struct PanickingStorage;

impl bicho::script::Storage for PanickingStorage {
    fn get(&mut self, _: &str, _: &str) -> Result<Option<String>, String> {
        panic!("a fault in the engine")
    }

    fn list(
        &mut self,
        _: &str,
        _: &str,
        _: usize,
    ) -> Result<std::collections::BTreeMap<String, String>, String> {
        panic!("a fault in the engine")
    }

    fn set(&mut self, _: &str, _: &str, _: Option<String>, _: isize) {}

    fn bytes(&self, _: &str) -> usize {
        0
    }
}

#[test]
fn a_panic_beneath_a_bichos_on_tick_unwinds_to_the_caller_and_does_not_abort() {
    let script = (
        "scripts/b.lua",
        "return { on_tick = function() game.load('key') end }",
    );
    let mut game = start(
        &Place::with_mod(&[LEVEL, BICHO, script]).content(),
        "m:l",
        0,
        1,
    );
    game.set_storage(Box::new(PanickingStorage));
    let panic =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| steps(&mut game, 1))).unwrap_err();
    assert_eq!(panic.downcast_ref::<&str>(), Some(&"a fault in the engine"));
}
