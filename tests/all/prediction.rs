//! Moves, pushes and pauses over the bad link.

use std::time::Duration;

use bicho::world::{Angle, Input};

use crate::support::{
    Place,
    net::{BAD, Net, on},
};

const DASH: u16 = 2;
const HOOK: u16 = 4;

fn platformer() -> Place {
    let avatar = r#"Avatar(size: 24, controls: Run(push: 3000, air: 0.6, fall: 900), speed: 300, aims: true, moves: {
        "fire": (impulse: (0, -650), needs: Ground, cut: 0.5),
        "dash": (impulse: (700, 0), along: Aim, lasts: 0.15, cooldown: 0.5),
        "hook": (hook: (range: 500))})"#;
    let mode = r#"Mode(extends: "base:sandbox", title: "M", avatar: "runner",
        actions: [(name: "dash", label: "Dash", key: "Q"), (name: "hook", label: "Hook", key: "E")])"#;
    let level = r#"Level(title: "L", mode: "m", gravity: (0, 1800), starts: [(at: (400, 300))],
        tiles: (size: 64, legend: {"X": "base:wall"}, rows: [
            "XXXXXXXXXXXXXX",
            "X            X",
            "X            X",
            "X  XX     X  X",
            "X            X",
            "X            X",
            "XXXXXXXXXXXXXX"]))"#;
    Place::with_mod(&[
        ("content/avatars/runner.ron", avatar),
        ("content/modes/m.ron", mode),
        ("content/levels/l.ron", level),
    ])
}

fn press(button: u16, degrees: f64) -> Input {
    Input {
        held: button,
        pressed: button,
        aim: Angle::from_degrees(degrees),
        ..Input::default()
    }
}

#[test]
fn a_jump_a_dash_and_a_hook_act_on_the_next_frame() {
    let mut net = Net::new(&platformer().content(), on("m:l"), BAD);
    let me = net.join("Me");
    for (input, way) in [
        (press(Input::FIRE, 0.0), glam::Vec2::NEG_Y),
        (press(DASH, 0.0), glam::Vec2::X),
        (press(HOOK, 270.0), glam::Vec2::NEG_Y),
    ] {
        net.steer(me, [0, 0]);
        net.run(3.0);
        let before = net.peers[me].predictor().own_place(0).unwrap();
        net.set_input(me, input);
        let next_frame = net.now + Duration::from_micros(16_667);
        let predictor = net.peers[me].client.predictor_mut().unwrap();
        predictor.advance(next_frame);
        let moved = predictor.own_place(0).unwrap() - before;
        assert!(moved.dot(way) > 0.1, "{input:?} moved it by {moved}");
        net.run(0.3);
    }
    net.assert_healthy();
}

#[test]
fn a_minute_of_jumps_dashes_and_hooks_needs_no_correction_and_others_see_it() {
    use rand::{Rng, SeedableRng};
    let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(3);
    let mut net = Net::new(&platformer().content(), on("m:l"), BAD);
    let me = net.join("Me");
    let other = net.join("Other");
    net.run(3.0);
    net.peers[me]
        .client
        .predictor_mut()
        .unwrap()
        .stats
        .worst_correction = 0.0;
    let mut hooks_seen = 0;
    for _ in 0..300 {
        let button = [0, Input::FIRE, DASH, HOOK][rng.random_range(0..4)];
        let stick = [rng.random_range(-1..=1) * Input::FULL_TILT, 0];
        net.set_input(
            me,
            Input {
                stick,
                ..press(button, rng.random_range(0.0..360.0))
            },
        );
        net.run(0.2);
        let frame = net.peers[other].predictor().frame();
        hooks_seen += frame
            .avatars()
            .filter(|(_, avatar)| avatar.hook.is_some())
            .count();
    }
    net.assert_healthy();
    assert!(hooks_seen > 20, "{hooks_seen}");
    let worst = net.peers[me].predictor().stats.worst_correction;
    assert!(worst <= 1.0, "{worst}");
}

#[test]
fn a_pause_stops_everything_on_every_client_and_nobody_strays() {
    let place = Place::with_mod(&[
        (
            "content/bichos/ball.ron",
            "Bicho(shape: Disc, solid: true, mass: 1, drag: 0.1, spin: 90, curve: 0.2)",
        ),
        (
            "content/levels/l.ron",
            r#"Level(title: "L", mode: "sandbox", spawns: [(bicho: "ball", count: 5, speed: (200, 300))])"#,
        ),
    ]);
    let mut net = Net::new(&place.content(), on("m:l"), BAD);
    net.add_bots(3, false);
    let places = |net: &Net| {
        let frame = net.peers[0].predictor().frame();
        Vec::from_iter(frame.bichos.iter().map(|bicho| bicho.pos))
    };
    for (stop, go) in [
        ("lua game.pause()", "lua game.resume()"),
        ("freeze", "freeze"),
    ] {
        net.run(2.0);
        net.command(stop);
        let stopped = places(&net);
        net.join(&format!("Late {}", net.peers.len()));
        net.run(2.0);
        assert_eq!(places(&net), stopped);
        net.command(go);
        assert_ne!(places(&net), stopped);
    }
    net.command("freeze");
    let age = net.server.game.world().age();
    net.command("step 3");
    assert_eq!(net.server.game.world().age(), age + 3);
    net.command("freeze");
    net.run(5.0);
    net.assert_healthy();
}

#[test]
fn a_run_through_each_race_level_with_nobody_in_the_way_needs_no_correction() {
    let content = Place::new(&[]).load(&["race"]).unwrap();
    for number in 1..=4 {
        let mut net = Net::new(&content, on(&format!("race:level_{number}")), BAD);
        net.add_bots(1, true);
        net.run(2.0);
        net.peers[0]
            .client
            .predictor_mut()
            .unwrap()
            .stats
            .worst_correction = 0.0;
        let seconds = net.run_until(120.0, |net| {
            net.server.game.world().outcome != bicho::world::Outcome::Running
        });
        net.assert_healthy();
        let worst = net.peers[0].predictor().stats.worst_correction;
        println!("level {number}: {seconds:.0} s, worst correction {worst} px");
        assert!(seconds > 15.0 && worst <= 1.0);
    }
}
