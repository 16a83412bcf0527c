//! Crowds that clients cannot work out for themselves, as they are drawn over the bad link.

use std::collections::BTreeMap;

use bicho::world::{Slot, units};

use crate::support::{
    Place,
    net::{BAD, Net, on},
    start, steps,
};

#[derive(Debug)]
struct Quality {
    /// In px.
    median: f32,
    p99: f32,
    bytes_per_second: f64,
}

/// Compares what the first client draws with where the server had each bicho at that tick.
fn measure(place: &Place, count: usize) -> Quality {
    let mut net = Net::new(&place.content(), on("m:l"), BAD);
    net.add_bots(4, false);
    let mut truth = BTreeMap::new();
    let mut errors = Vec::new();
    net.run(6.0);
    let bytes_per_second = net.traffic(|net| {
        for step in 0..240 * 12 {
            net.step();
            let world = net.server.game.world();
            let places = || Vec::from_iter(world.bodies.iter().map(|body| units::px(body.pos)));
            truth.entry(world.tick).or_insert_with(places);
            let predictor = net.peers[0].predictor();
            let Some(places) = truth
                .get(&predictor.world().tick)
                .filter(|_| step % 31 == 0)
            else {
                continue;
            };
            let frame = predictor.frame();
            assert_eq!(frame.bichos.len(), count);
            errors.extend(
                frame
                    .bichos
                    .iter()
                    .map(|bicho| bicho.pos.distance(places[Slot::index(bicho.slot)])),
            );
        }
    });
    net.assert_healthy();
    errors.sort_by(f32::total_cmp);
    let quality = Quality {
        median: errors[errors.len() / 2],
        p99: errors[errors.len() * 99 / 100],
        bytes_per_second,
    };
    println!("{quality:?}");
    quality
}

#[test]
fn three_thousand_solid_seekers_are_drawn_where_they_are() {
    let place = Place::with_mod(&[
        (
            "content/bichos/b.ron",
            "Bicho(size: 12, shape: Disc, solid: true, shootable: false, motion: Seek(speed: 90))",
        ),
        (
            "content/levels/l.ron",
            r#"Level(title: "L", mode: "sandbox", size: (1920, 1080), spawns: [(bicho: "b", count: 3000)])"#,
        ),
    ]);
    let quality = measure(&place, 3000);
    assert!(quality.median <= 4.0 && quality.p99 <= 16.0 && quality.bytes_per_second <= 24_000.0);
}

#[test]
fn five_thousand_that_a_script_steers_on_curves_are_too() {
    let steer = "return { on_tick = function(self)
        local turn = 40 + self.id % 90
        self.vel = game.heading(self.id * 37 + game.tick / 60 * turn + 50 * math.sin(game.tick / 50 + self.id)) * 110
    end }";
    let place = Place::with_mod(&[
        (
            "content/bichos/b.ron",
            r#"Bicho(size: 10, shootable: false, script: "b")"#,
        ),
        ("scripts/b.lua", steer),
        (
            "content/levels/l.ron",
            r#"Level(title: "L", mode: "sandbox", size: (1920, 1080), spawns: [(bicho: "b", count: 5000)])"#,
        ),
    ]);
    let quality = measure(&place, 5000);
    assert!(quality.median <= 4.0 && quality.p99 <= 16.0 && quality.bytes_per_second <= 48_000.0);
}

#[test]
fn creeps_find_a_new_way_when_theirs_is_walled_up() {
    let level = r#"Level(title: "L", mode: "sandbox", spawns: [(bicho: "creep", at: (48, 48))],
        tiles: (size: 32, legend: {"X": "base:wall"}, rows: [
            "XXXXXXX",
            "X     X",
            "X XXX X",
            "X XXX X",
            "X     X",
            "XXXXXXX"]))"#;
    let place = Place::with_mod(&[
        (
            "content/bichos/creep.ron",
            "Bicho(size: 20, walls: Stop, motion: Navigate(speed: 120))",
        ),
        ("content/levels/l.ron", level),
    ]);
    let mut game = start(&place.content(), "m:l", 0, 1);
    game.console("game.bichos()[1].target = vec(176, 48)")
        .unwrap();
    assert_eq!(
        game.console("(game.route(vec(48, 48), vec(176, 48)))")
            .unwrap(),
        "128"
    );
    steps(&mut game, 10);
    game.console("game.set_tiles(vec(144, 48), 'base:wall')")
        .unwrap();
    assert_eq!(
        game.console("(game.route(vec(48, 48), vec(176, 48)))")
            .unwrap(),
        "320"
    );
    steps(&mut game, 240);
    assert_eq!(
        game.console("vector.magnitude(game.bichos()[1].pos - vec(176, 48)) < 4")
            .unwrap(),
        "true"
    );
}
