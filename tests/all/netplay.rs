//! Play over a bad virtual link: 150 ms, 30 ms of jitter, 5% loss, duplication and reordering.

use std::{collections::VecDeque, time::Duration};

use bicho::{
    client::Phase,
    content::Count,
    frame::Event,
    net::LinkConditions,
    server::Config,
    world::{Input, Outcome, Slot, Winner, units},
};

use crate::support::{
    Place, has,
    net::{BAD, CLEAN, Net, on},
};

const OUTAGE: LinkConditions = LinkConditions { loss: 1.0, ..BAD };

fn level(spawns: &str) -> Place {
    Place::with_mod(&[(
        "content/levels/l.ron",
        &format!("Level(title: \"L\", mode: \"sandbox\", spawns: [{spawns}])"),
    )])
}

#[test]
fn input_moves_the_own_avatar_and_fires_on_the_next_frame() {
    let mut net = Net::new(&level("").content(), on("m:l"), BAD);
    net.add_bots(7, false);
    let me = net.join("Me");
    net.run(3.0);
    let now = net.now;
    let predictor = net.peers[me].client.predictor_mut().unwrap();
    let before = predictor.own_place(0).unwrap();
    predictor.set_input(
        0,
        Input {
            stick: [127, 0],
            ..Input::default()
        },
        now,
    );
    predictor.advance(now + Duration::from_millis(7));
    assert!(predictor.own_place(0).unwrap().x > before.x + 0.5);
    predictor.take_events();
    predictor.set_input(
        0,
        Input {
            pressed: Input::FIRE,
            ..Input::default()
        },
        now + Duration::from_millis(7),
    );
    assert!(matches!(
        predictor.take_events()[..],
        [Event::Shot { .. }, Event::Effect { .. }]
    ));
}

#[test]
fn what_hits_on_the_shooters_screen_hits_on_the_server_and_what_misses_misses() {
    let place = Place::with_mod(&[
        ("content/bichos/dummy.ron", "Bicho(size: 40)"),
        (
            "content/levels/l.ron",
            r#"Level(title: "L", mode: "sandbox", script: "l", spawns: [(bicho: "dummy", count: 3, speed: (80, 300))])"#,
        ),
        (
            "scripts/l.lua",
            r#"return { on_shot = function(_, shot) shot.player:tell(`#{#shot.hits}`) end }"#,
        ),
    ]);
    let mut net = Net::new(&place.content(), on("m:l"), BAD);
    net.add_bots(8, false);
    let bots: Vec<_> = net.peers.iter_mut().map(|peer| peer.bot.take()).collect();
    net.run(3.0);
    for (peer, bot) in net.peers.iter_mut().zip(bots) {
        peer.bot = bot;
        peer.events = Vec::new();
        peer.client.chat = VecDeque::new();
    }
    let mut shown = vec![VecDeque::new(); 8];
    let mut tally = [[0_u32; 2]; 2];
    for _ in 0..240 * 180 {
        net.step();
        for (peer, shown) in net.peers.iter_mut().zip(&mut shown) {
            let own = peer.seat();
            shown.extend(peer.events.drain(..).filter_map(|event| {
                if let Event::Shot { seat, hits, .. } = event {
                    (seat == own).then_some(hits.len())
                } else {
                    None
                }
            }));
            for judged in peer
                .client
                .chat
                .drain(..)
                .filter_map(|line| line.text.template.strip_prefix('#')?.parse::<usize>().ok())
            {
                let seen = shown.pop_front().unwrap();
                tally[usize::from(seen > 0)][usize::from(seen == judged)] += 1;
            }
        }
    }
    println!("misses [wrong, right], hits [wrong, right]: {tally:?}");
    assert!(shown.iter().all(|unanswered| unanswered.len() <= 2));
    assert!(
        tally
            .iter()
            .all(|[wrong, right]| *right > 400 && *right >= 99 * wrong)
    );
}

#[test]
fn ten_minutes_end_with_no_desync_and_the_same_lives_and_scores_everywhere() {
    for (mode, minutes) in [("ffa", 10.0), ("team", 3.2), ("duel", 3.2)] {
        let mut net = Net::new(
            &Place::new(&[]).content(),
            Config {
                mode: Some(mode.into()),
                ..Config::default()
            },
            BAD,
        );
        net.add_bots(8, true);
        net.run_in_agreement(minutes * 60.0);
        net.assert_healthy();
        assert!(net.server.game.epoch() > 1, "no round of {mode} ended");
    }
}

#[test]
fn nobody_is_dropped_at_a_quarter_loss_or_across_three_seconds_of_silence() {
    let mut net = Net::new(
        &Place::new(&[]).content(),
        on("ffa_5"),
        LinkConditions { loss: 0.25, ..BAD },
    );
    net.add_bots(8, false);
    net.run(60.0);
    for peer in &mut net.peers {
        peer.set_link(OUTAGE);
    }
    net.run(3.0);
    for peer in &mut net.peers {
        peer.set_link(BAD);
    }
    net.run_in_agreement(10.0);
    net.assert_healthy();
    assert!(net.peers.iter().all(|peer| {
        net.server
            .game
            .world()
            .tick
            .since(peer.predictor().world().tick)
            < 40
    }));
}

#[test]
fn bots_win_the_first_world_over_the_bad_link() {
    let mut net = Net::new(
        &Place::new(&[]).content(),
        Config {
            mode: Some("coop".into()),
            idle_seconds: 0,
            ..Config::default()
        },
        BAD,
    );
    net.add_bots(8, true);
    let seconds = net.run_until(1800.0, |net| {
        let world = net.server.game.world();
        world.catalog.names.name(world.scene.level) == "base:coop_10"
            && world.outcome == Outcome::Won(Winner::Everyone)
    });
    println!("won in {seconds:.0} s");
    net.assert_healthy();
}

#[test]
fn a_player_who_returns_within_a_minute_keeps_seat_team_and_score() {
    let mut net = Net::new(
        &Place::new(&[]).content(),
        Config {
            mode: Some("team".into()),
            ..on("ffa_1")
        },
        BAD,
    );
    let [_, _, _, me] = ["A", "B", "C", "Me"].map(|name| net.join(name));
    net.command("lua game.players()[4].score = 7");
    let player =
        |net: &Net| net.peers[me].predictor().world().players[net.peers[me].seat().index()].clone();
    let seat = net.peers[me].seat();
    let before = player(&net);
    net.peers[me].set_link(OUTAGE);
    net.run(4.5);
    assert_eq!(net.peers[me].client.phase(), Phase::Playing);
    net.run(40.0);
    assert_eq!(net.peers[me].client.phase(), Phase::Reconnecting);
    has(&net.peers[0].chat(), &["Me lost the connection"]);
    net.peers[me].set_link(BAD);
    net.run(4.0);
    assert_eq!(
        (
            net.peers[me].seat(),
            player(&net).team,
            player(&net).score,
            player(&net).playing
        ),
        (seat, before.team, 7, true)
    );
}

#[test]
fn a_host_that_vanishes_ends_its_clients_with_a_message_and_a_client_that_does_frees_its_seat() {
    let mut net = Net::new(&Place::new(&[]).content(), on("lobby"), CLEAN);
    net.join("Me");
    net.peers[0].set_link(OUTAGE);
    net.run(67.0);
    has(&net.peers[0].ending().unwrap(), &["connection was lost"]);
    assert_eq!((net.server.peers(), net.server.info().players), (0, 0));
}

#[test]
fn a_client_that_strays_counts_a_desync_and_is_repaired() {
    let mut net = Net::new(
        &level(r#"(bicho: "red", count: 5, speed: (80, 140))"#).content(),
        on("m:l"),
        BAD,
    );
    net.join("Me");
    net.server.game.world_mut().bodies[256].pos.x += 1;
    net.run(4.0);
    let desyncs = net.peers[0].predictor().stats.desyncs;
    net.run(10.0);
    assert!(desyncs > 0);
    assert_eq!(
        (
            net.peers[0].predictor().stats.desyncs,
            net.peers[0].predictor().world().bichos().count()
        ),
        (desyncs, 5)
    );
}

#[test]
fn a_speed_that_is_set_between_two_ticks_does_not_make_a_client_stray() {
    let mut net = Net::new(&level("").content(), on("m:l"), CLEAN);
    net.join("Me");
    let now = net.now;
    let start = net.peers[0].predictor().own_place(0).unwrap();
    net.peers[0].client.predictor_mut().unwrap().set_input(
        0,
        Input {
            stick: [127, 0],
            ..Input::default()
        },
        now,
    );
    net.run(0.3);
    net.command("lua game.players()[1].speed = 20");
    net.run(3.0);
    let moved = net.peers[0].predictor().own_place(0).unwrap().x - start.x;
    assert!((60.0..300.0).contains(&moved), "it moved {moved} px");
    net.assert_healthy();
}

#[test]
fn ten_thousand_bichos_are_sent_once() {
    let link = LinkConditions {
        round_trip: Duration::from_millis(100),
        ..CLEAN
    };
    let [few, many] = [1, 10_000].map(|count| {
        let mut net = Net::new(
            &level(&format!(
                "(bicho: \"red\", count: {count}, speed: (80, 140))"
            ))
            .content(),
            on("m:l"),
            link,
        );
        net.connect(net.options("Me"), net.server.game.content().blobs.clone());
        net.run_until(2.0, |net| {
            net.peers[0]
                .client
                .predictor()
                .is_some_and(|predictor| predictor.world().bichos().count() == count)
        });
        net.run(1.0);
        let traffic = net.traffic(|net| net.run(10.0));
        net.assert_healthy();
        traffic
    });
    assert!(many <= few * 1.05, "{many} against {few}");
}

#[test]
fn a_driven_crowd_stays_within_the_byte_budget_and_every_native_motion_stays_exact() {
    let motions = [
        "Wrap",
        "Orbit(radius: 80, period: 3)",
        "Wander(turn: 60)",
        "Gravity(bounce: 0.8)",
        "Flee(speed: 90, range: 300)",
        "Seek(speed: 100)",
    ];
    let place = Place::with_mod(&[(
        "content/bichos/rock.ron",
        "Bicho(shape: Disc, solid: true, attraction: 200)",
    )]);
    let mut spawns =
        r#"(bicho: "rock", count: 3, speed: (40, 90)), (bicho: "b5", count: 500),"#.to_owned();
    for (index, motion) in motions.iter().enumerate() {
        place.write(
            &format!("m/content/bichos/b{index}.ron"),
            format!("Bicho(size: 12, motion: {motion})"),
        );
        spawns += &format!("(bicho: \"b{index}\", count: 4, speed: (50, 200)),");
    }
    place.write(
        "m/content/levels/l.ron",
        format!("Level(title: \"L\", mode: \"sandbox\", gravity: (0, 90), spawns: [{spawns}])"),
    );
    let mut net = Net::new(&place.content(), on("m:l"), BAD);
    net.add_bots(1, false);
    net.run(5.0);
    let traffic = net.traffic(|net| net.run(20.0));
    net.assert_healthy();
    assert!(net.server.game.world().driven().len() > 300);
    assert!(traffic < 9000.0, "{traffic}");
}

#[test]
fn a_client_is_told_only_of_what_is_near_in_a_large_level() {
    let text = r#"Level(title: "L", mode: "sandbox", size: (16000, 16000), view: Scrolling, starts: [(at: (500, 500))],
        spawns: [(bicho: "red", at: (600, 600)), (bicho: "blue", at: (15000, 15000))])"#;
    let mut net = Net::new(
        &Place::with_mod(&[("content/levels/l.ron", text)]).content(),
        on("m:l"),
        BAD,
    );
    net.join("Me");
    let known = |net: &Net| {
        net.peers[0]
            .predictor()
            .world()
            .bichos()
            .collect::<Vec<_>>()
    };
    assert_eq!(known(&net), [Slot(256)]);
    net.command("lua game.players()[1].pos = vec(14800, 14800)");
    net.run(2.0);
    assert_eq!(known(&net), [Slot(257)]);
    net.assert_healthy();
}

#[test]
fn clients_never_learn_who_the_traitor_is() {
    let mut net = Net::new(&Place::new(&[]).content(), on("coop_07"), CLEAN);
    net.join("Me");
    let traitors = |world: &bicho::world::World| {
        world
            .bichos()
            .filter(|slot| world.catalog.names.name(world.body(*slot).kind) == "base:traitor")
            .count()
    };
    let truth = net.server.game.world();
    let seen = net.peers[0].predictor().world();
    assert_eq!(
        (traitors(truth), traitors(seen), seen.bichos().count()),
        (1, 0, truth.bichos().count())
    );
    assert!(
        seen.bichos()
            .all(|slot| seen.properties(slot) == seen.properties(Slot(256))
                && seen.body(slot).kind == seen.body(Slot(256)).kind)
    );
}

#[test]
fn one_connection_plays_four_and_ping_reaches_the_scoreboard() {
    let mut net = Net::new(&level("").content(), on("m:l"), BAD);
    let mut options = net.options("Me");
    options.players = vec![options.players[0].clone(); 5];
    net.join_with(options);
    let places = |net: &Net| {
        net.server.game.world().bodies[..4]
            .iter()
            .map(|body| body.pos)
            .collect::<Vec<_>>()
    };
    let before = places(&net);
    let now = net.now;
    net.peers[0].client.predictor_mut().unwrap().set_input(
        2,
        Input {
            stick: [127, 127],
            ..Input::default()
        },
        now,
    );
    net.run(3.0);
    assert_eq!(
        before
            .iter()
            .zip(places(&net))
            .map(|(before, after)| *before != after)
            .collect::<Vec<_>>(),
        [false, false, true, false]
    );
    assert_eq!(net.peers[0].predictor().seats().len(), 4);
    assert!((120..200).contains(&net.peers[0].predictor().world().players[0].ping));
}

#[test]
fn a_client_with_no_mods_plays_each_bundled_mod_within_eight_kilobytes_a_second() {
    let levels = [
        "maze:level_1",
        "scorch:level_1",
        "scorch:level_2",
        "scorch:level_3",
        "robots:level_1",
        "swords:level_1",
        "ctf:level_1",
        "ball:level_1",
        "race:level_1",
        "towers:level_1",
    ];
    for level in levels {
        let content = Place::new(&[])
            .load(&[level.split(':').next().unwrap()])
            .unwrap();
        let mut net = Net::new(
            &content,
            Config {
                seats: Count(16),
                ..on(level)
            },
            BAD,
        );
        net.add_bots(16, true);
        net.run(3.0);
        let traffic = net.traffic(|net| net.run_in_agreement(45.0));
        println!("{level}: {traffic:.0} B/s");
        net.assert_healthy();
        assert!(traffic < 8000.0);
    }
}

#[test]
fn the_grapple_does_not_rubber_band_and_the_flag_stays_on_its_carrier() {
    let mut net = Net::new(
        &Place::new(&[]).load(&["ctf"]).unwrap(),
        on("ctf:level_1"),
        LinkConditions { loss: 0.0, ..BAD },
    );
    net.join("Me");
    net.join("Rival");
    net.run(6.0);
    let slot = net.peers[0].seat().slot();
    let rival = net.peers[1].seat().slot();
    net.command("lua for _, b in game.bichos() do if not b:is('flag') then b:destroy() end end");
    let mut furthest = 0.0_f32;
    let start = net.peers[0].predictor().own_place(0).unwrap();
    net.peers[0]
        .client
        .predictor_mut()
        .unwrap()
        .stats
        .worst_correction = 0.0;
    for stick in [[0, -127], [127, 0], [0, 127], [-127, 0]] {
        net.steer(0, stick);
        net.run(0.05);
        net.steer(0, [0, 0]);
        net.run(0.3);
        net.set_input(
            0,
            Input {
                pressed: 2,
                ..Input::default()
            },
        );
        net.run(3.0);
        furthest = furthest.max(start.distance(net.peers[0].predictor().own_place(0).unwrap()));
    }
    assert!(furthest > 100.0, "the hook pulled {furthest} px");
    assert_eq!(net.peers[0].predictor().stats.worst_correction, 0.0);

    net.command("lua local me = game.players()[1] local far = game.bichos('flag') table.sort(far, function(a, b) return vector.magnitude(a.pos - game.players()[2].pos) < vector.magnitude(b.pos - game.players()[2].pos) end) me.pos = far[1].pos");
    net.steer(0, [0, 127]);
    for _ in 0..200 {
        net.step();
        for predictor in net.peers.iter().map(|peer| peer.predictor()) {
            let world = predictor.world();
            if !world.exists(rival) {
                continue;
            }
            let carried = |flag: Slot| {
                Some((
                    flag,
                    world
                        .properties(flag)
                        .attachment
                        .filter(|attachment| attachment.parent == slot)?,
                ))
            };
            let (flag, attachment) = world.bichos().find_map(carried).unwrap();
            let frame = predictor.frame();
            let offset = frame.bounds(flag).unwrap().pos - frame.bounds(slot).unwrap().pos;
            assert!(offset.distance(units::px(attachment.offset)) < 0.01);
        }
    }
}

#[test]
fn a_networked_match_is_a_function_of_its_seeds() {
    let content = Place::new(&[]).content();
    let play = || {
        let mut net = Net::new(&content, on("ffa_2"), BAD);
        net.add_bots(4, false);
        net.run(20.0);
        let places: Vec<_> = net
            .server
            .game
            .world()
            .bodies
            .iter()
            .map(|body| body.pos)
            .collect();
        (places, net.server.sent.bytes, net.server.received.bytes)
    };
    assert_eq!(play(), play());
}
