//! Hot reload.

use bicho::{
    net::message::Profile,
    runtime::{Host, HostOptions, Overrides, ServerSpec},
    world::{Slot, units},
};

use crate::{
    hosting::MODDED,
    support::{
        Place, has,
        net::{BAD, Net, on},
        start, steps, until,
    },
};

const COUNTER: &str = "local n = 0 return { on_tick = function(self) n += 1 self.data.ticks = (self.data.ticks or 0) + 1 self.label = `v1 {n} {self.data.ticks}` end }";

#[test]
fn a_ron_file_a_script_and_a_sprite_each_reach_both_clients_with_scores_kept() {
    let place = Place::with_mod(&MODDED);
    let mut net = Net::new(&place.content(), on("m:l"), BAD);
    net.add_bots(2, false);
    net.command("lua game.players()[2].score = 9");
    let sprite = MODDED[0].1.replace("rect", "rect fill=\"red\"");
    let script = "return { on_tick = function(self) self.label = 'new' end }";
    for (path, text) in [
        (
            "content/bichos/blob.ron",
            &MODDED[2].1.replace("600", "50")[..],
        ),
        ("scripts/blob.lua", script),
        (MODDED[0].0, &sprite),
    ] {
        place.write(&format!("m/{path}"), text);
        net.server.reload(place.content(), on("m:l")).unwrap();
        net.run(3.0);
    }
    net.assert_healthy();
    for (peer, world) in net
        .peers
        .iter()
        .map(|peer| (peer, peer.predictor().world()))
    {
        assert_eq!(
            (
                units::px(world.properties(Slot(256)).size).x,
                world.properties(Slot(256)).label.as_deref()
            ),
            (50.0, Some("new"))
        );
        let pictures = &peer.client.bundle.as_ref().unwrap().pictures;
        assert!(
            pictures
                .iter()
                .flatten()
                .any(|blob| *blob.bytes == *sprite.as_bytes())
        );
        assert_eq!(world.players[world.seats[1].index()].score, 9);
    }
}

#[test]
fn places_data_and_timers_stay_locals_do_not_and_a_changed_level_restarts() {
    let place = Place::with_mod(&MODDED);
    let timed = |word: &str| {
        COUNTER.replace("return {", &format!("return {{ on_spawn = function(self) self:after(1, 'ring') end, ring = function() game.data.rang = '{word}' end,"))
    };
    place.write("m/scripts/blob.lua", timed("old"));
    let mut game = start(&place.content(), "m:l", 0, 1);
    game.console("game.bichos()[1].pos = vec(400, 350)")
        .unwrap();
    steps(&mut game, 30);
    place.write("m/scripts/blob.lua", timed("new").replace("v1", "v2"));
    place.write("m/content/bichos/aardvark.ron", "Bicho()");
    game.reload(place.content()).unwrap();
    steps(&mut game, 40);
    let state =
        "local b = game.bichos()[1] return b.type, b.label, b.pos.x, game.data.rang, game.tick";
    assert_eq!(
        game.console(state).unwrap(),
        "m:blob, v2 40 70, 400, new, 70"
    );

    place.write("m/content/levels/l.ron", MODDED[5].1.replace("512", "500"));
    game.reload(place.content()).unwrap();
    assert_eq!(game.console(state).unwrap(), "m:blob, nil, 500, new, 0");
    game.reload(place.load(&[]).unwrap()).unwrap();
    steps(&mut game, 5);
    assert_eq!(
        (
            game.console("game.mode").unwrap().as_str(),
            game.take_errors()
        ),
        ("base:ffa", vec![])
    );
}

#[test]
fn the_watcher_follows_renames_new_folders_and_half_written_files() {
    let place = Place::with_mod(&MODDED);
    let (mut server, _) = place.serve("--mod m --level m:l");
    let (quiet, _) = place.serve("--mod m --level m:l --no-watch");
    for size in 1..=3 {
        place.write(
            "m/content/bichos/blob.ron",
            MODDED[2].1.replace("600", &size.to_string()),
        );
        server.wait_for(" reloaded\n", size);
    }
    place.write("m/content/data/deep/er/word.ron", "\"found\"");
    server.wait_for(" reloaded\n", 4);
    for (count, (path, text)) in [
        ("scripts/blob.lua", ""),
        ("scripts/blob.lua", "local Blob = {}"),
        ("content/bichos/blob.ron", "Bicho(si"),
    ]
    .into_iter()
    .enumerate()
    {
        std::fs::write(place.path.join("m").join(path), text).unwrap();
        server.wait_for("not reloaded", count + 1);
    }
    server.type_line("lua game.bichos()[1].size.x, game.read('word')");
    server.wait_for("3, found", 1);
    assert!(!quiet.log().contains("reloaded"));
}

#[test]
fn a_game_that_starts_with_a_broken_mod_loads_it_once_it_is_mended() {
    let place = Place::with_mod(&MODDED);
    place.write("m/scripts/blob.lua", "return {");
    let overrides = Overrides {
        level: Some("m:l".into()),
        ..Overrides::default()
    };
    let spec = ServerSpec {
        overrides,
        mods: vec![place.path.join("m").display().to_string()],
        ..ServerSpec::default()
    };
    let host = Host::start(
        place.repository(),
        HostOptions {
            spec,
            for_window: true,
            ..HostOptions::default()
        },
    )
    .unwrap();
    let connection = host.connect(
        vec![Profile::default()],
        Default::default(),
        Default::default(),
    );
    has(&host.status().problems[0].brief(), &["blob.lua:1"]);
    assert_eq!(host.address, None);
    place.write("m/scripts/blob.lua", MODDED[3].1);
    until("the level is played", || {
        connection
            .client()
            .predictor()
            .is_some_and(|predictor| predictor.world().scene.title == "L")
    });
    assert_eq!(host.status().problems, []);
}
