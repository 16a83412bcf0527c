//! The shortcuts of look-ahead give what stepping through every tick gives.

use proptest::prelude::*;

use crate::support::{Place, property, start, steps};

#[test]
fn forecasts_and_future_hits_agree_with_following_each_course() {
    let map = r#"tiles: (size: 32, legend: {"X": "wall"}, rows: ["", "", "..XXXX....X", "", "....X..X..X", "....X", "", ".XX.....XXX"]),"#;
    let level = |rest: &str| {
        format!(
            r#"Level(title: "L", mode: "sandbox", size: (640, 300), {rest} starts: [(at: (250, 110))], spawns: [
            (bicho: "red", count: 60, speed: (0, 200)), (bicho: "red", count: 10, speed: (5000, 30000)), (bicho: "red", at: (0, 0), vel: (9, 9)),
            (bicho: "ball", count: 60, speed: (0, 200)), (bicho: "ball", at: (130, 60), vel: (1, 0)), (bicho: "ball", at: (130, 80), vel: (0, 3))])"#
        )
    };
    let content = Place::with_mod(&[
        ("content/bichos/ball.ron", "Bicho(shape: Disc, size: 24)"),
        ("content/levels/bare.ron", &level("")),
        ("content/levels/walled.ron", &level(map)),
        ("content/levels/wrapped.ron", &level("wrap: true,")),
    ])
    .content();
    let levels = prop::sample::select(vec!["m:bare", "m:walled", "m:wrapped"]);
    property(
        150,
        (
            levels,
            any::<u64>(),
            0..2_u32,
            prop_oneof![0..8_u32, 0..200_u32],
        ),
        |(level, seed, before, ticks)| {
            let mut game = start(&content, level, 1, seed);
            steps(&mut game, before);
            let world = game.world();
            let seat = world.seats[0];
            let followed = |slot| world.course(slot).nth(ticks as usize);
            for slot in world.everything() {
                assert_eq!(Some(world.forecast(slot, ticks)), followed(slot));
            }
            let beams = world.beams(
                world.properties(seat.slot()),
                world.body(seat.slot()).pos,
                Default::default(),
            );
            assert_eq!(
                (beams.len(), world.future_hits(seat, &beams, ticks, || true)),
                (2, world.hits(seat, &beams, followed))
            );
        },
    );
}
