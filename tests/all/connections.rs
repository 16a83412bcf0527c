//! Connections that move, break, crowd or come back, on the virtual link.

use std::{collections::BTreeMap, net::SocketAddr, time::Duration};

use bicho::{
    client::{Options, Phase},
    content::Count,
    game::Match,
    net::{LinkConditions, message::DisconnectReason},
    server::{Ban, Bans, Config, Server, StartOptions},
    world::Text,
};

use crate::support::{
    Place, has,
    net::{CLEAN, Net, identity, on},
    noise,
};

const OUTAGE: LinkConditions = LinkConditions { loss: 1.0, ..CLEAN };

fn stock_server(config: Config) -> Net {
    Net::new(&Place::new(&[]).content(), config, CLEAN)
}

/// A server on which the one player has lost the connection, with something in their `data`.
fn server_with_a_held_seat(config: Config) -> Net {
    let mut net = stock_server(config);
    net.join("Me");
    net.command("lua game.players()[1].data.money = 500");
    net.peers[0].set_link(OUTAGE);
    net.run(10.0);
    assert!(net.server.is_empty());
    net
}

#[test]
fn play_goes_on_within_a_second_when_a_router_changes_the_port() {
    let mut net = stock_server(on("lobby"));
    net.join("Me");
    net.peers[0].address.set_port(6001);
    net.run(1.0);
    let behind = net
        .server
        .game
        .world()
        .tick
        .since(net.peers[0].predictor().world().tick);
    assert!(behind < 10, "{behind} ticks behind");
    has(&net.command("status"), &["192.0.2.0:6001"]);
    net.run(2.0);
    net.assert_healthy();
}

#[test]
fn a_held_seat_keeps_its_data() {
    let mut net = server_with_a_held_seat(on("lobby"));
    net.peers[0].set_link(CLEAN);
    net.run_until(5.0, |net| net.peers[0].client.phase() == Phase::Playing);
    assert_eq!(
        net.command("lua #game.players(), game.players()[1].data.money"),
        "1, 500"
    );
}

#[test]
fn after_a_crash_the_players_key_reclaims_the_seat_of_a_full_server() {
    let mut net = server_with_a_held_seat(Config {
        seats: Count(1),
        ..on("lobby")
    });
    let stranger = net.join("Stranger");
    has(&net.peers[stranger].ending().unwrap(), &["full"]);
    let again = net.join_with(Options {
        identity: identity(0),
        ..net.options("Me")
    });
    assert_eq!(net.peers[again].client.phase(), Phase::Playing);
    assert_eq!(
        net.command("lua game.players()[1].name, game.players()[1].data.money"),
        "Me, 500"
    );
}

#[test]
fn a_ban_by_name_reaches_a_held_seat() {
    let mut net = server_with_a_held_seat(on("lobby"));
    net.command("ban Me");
    assert_eq!(net.server.info().players, 0);
    assert_eq!(net.server.bans().bans[0].key, Some(identity(0).key()));
}

#[test]
fn a_held_seat_expires_on_a_server_that_does_not_tick() {
    let mut net = server_with_a_held_seat(on("lobby"));
    assert_eq!(net.server.info().players, 1);
    net.server
        .handle_timeouts(net.now + Duration::from_secs(70));
    assert_eq!(net.server.info().players, 0);
}

#[test]
fn players_return_to_a_server_that_restarts_and_not_to_one_that_was_closed() {
    let closed = DisconnectReason::Other(Text::new("Closed.", &[]));
    for (reason, returning) in [(DisconnectReason::Restarting, 1), (closed, 0)] {
        let mut net = stock_server(on("lobby"));
        net.join("Me");
        net.server.shut_down(&reason);
        net.run(3.0);
        net.server = stock_server(on("lobby")).server;
        net.run(6.0);
        assert_eq!(net.server.info().players, returning);
    }
}

#[test]
fn the_seventeenth_client_of_an_address_is_told_why_and_the_host_can_raise_the_limit() {
    for (limit, admitted) in [
        (Config::default().connections_per_address, 16),
        (Count(30), 17),
    ] {
        let mut net = stock_server(Config {
            connections_per_address: limit,
            ..on("lobby")
        });
        for number in 0..17 {
            let index = net.connect(
                net.options("Pupil"),
                net.server.game.content().blobs.clone(),
            );
            net.peers[index].address = SocketAddr::from(([192, 0, 2, 1], 5000 + number));
            net.run(0.5);
        }
        net.run(15.0);
        assert_eq!(net.server.info().players, admitted);
        if admitted == 16 {
            has(
                &net.peers[16].ending().unwrap(),
                &["16 connections", "connections_per_address"],
            );
        }
    }
}

#[test]
fn a_path_that_drops_large_datagrams_is_named() {
    let mut net = stock_server(on("lobby"));
    let index = net.connect(net.options("Me"), BTreeMap::new());
    net.peers[index].max_datagram = 1000;
    net.run(15.0);
    has(
        &net.peers[index].ending().unwrap(),
        &["drops large packets", "1160"],
    );
}

#[test]
fn twelve_downloads_yield_to_a_narrow_uplink() {
    let place = Place::with_mod(&[]);
    place.write(
        "m/content/sounds/long.wav",
        [b"RIFF".as_slice(), &noise(1_000_000)].concat(),
    );
    let link = LinkConditions {
        round_trip: Duration::from_millis(40),
        ..CLEAN
    };
    let mut net = Net::new(&place.content(), on("lobby"), link);
    net.uplink.bytes_per_second = Some(625_000.0);
    for _ in 0..12 {
        net.connect(net.options("Guest"), BTreeMap::new());
    }
    // The uplink alone needs 20 s.
    net.run_until(35.0, |net| {
        net.peers
            .iter()
            .all(|peer| peer.client.phase() == Phase::Playing)
    });
    let lost = net.uplink.dropped as f64 / net.uplink.offered as f64;
    assert!(lost < 0.05, "{lost} of the datagrams were lost");
}

#[test]
fn a_name_cannot_read_as_a_seat_or_an_address_and_a_joiner_stays_without_cloning_one() {
    let mut net = stock_server(on("lobby"));
    for name in ["#0", "192.0.2.1", "گل\u{200c}ها", "گلها"] {
        net.join(name);
    }
    let names = net
        .command("lua local all = {} for i, p in game.players() do all[i] = p.name end return table.concat(all, '|')");
    assert_eq!(names, "_#0|_192.0.2.1|گل\u{200c}ها|گلها (2)");
}

#[test]
fn a_rotation_that_names_a_level_twice_reaches_them_all() {
    let rotation = ["ffa_1", "ffa_2", "ffa_1", "ffa_3"]
        .map(String::from)
        .to_vec();
    let mut net = stock_server(Config {
        rotation: rotation.clone(),
        ..Config::default()
    });
    for level in rotation.iter().cycle().take(6) {
        assert_eq!(net.server.info().level, format!("base:{level}"));
        net.command("lua game.draw()");
        net.run(5.0);
    }
}

#[test]
fn a_lobby_is_listed_under_the_mode_that_will_be_played() {
    let game = Match::new(Place::new(&[]).content(), 1).unwrap();
    let opening = StartOptions {
        lobby: true,
        ..StartOptions::default()
    };
    let info = Server::new(game, on("ffa_1"), identity(1), opening)
        .unwrap()
        .info();
    assert!(info.lobby);
    assert_eq!(info.mode, "base:ffa");
}

#[test]
fn an_admin_is_shown_a_thousand_bans() {
    let mut net = stock_server(Config {
        admins: vec![identity(0).key()],
        ..on("lobby")
    });
    net.command("ban 203.0.113.1");
    let sample = net.server.bans().bans[0].clone();
    let ban = |number: usize| Ban {
        key: Some(identity(number).key()),
        ..sample.clone()
    };
    net.server.set_bans(Bans {
        bans: (1..=1000).map(ban).collect(),
    });
    net.join("Admin");
    net.peers[0]
        .client
        .send(&bicho::net::message::ClientMessage::Command("bans".into()));
    net.run(3.0);
    let reply = net.peers[0].client.replies[0].clone().unwrap();
    assert_eq!(reply.matches("203.0.113.1").count(), 1000);
}

#[test]
fn a_player_who_is_respawned_while_away_waits_outside_with_all_that_the_rules_gave_them() {
    let mut net = server_with_a_held_seat(on("lobby"));
    net.command("lua local p = game.players()[1] p:remove() p:spawn(vec(200, 100)) p.speed = 77");
    assert_eq!(net.command("lua game.players()[1].alive"), "false");
    net.peers[0].set_link(CLEAN);
    net.run_until(5.0, |net| net.peers[0].client.phase() == Phase::Playing);
    assert_eq!(
        net.command("lua local p = game.players()[1] return p.alive, p.pos.x, p.speed"),
        "true, 200, 77"
    );
}

#[test]
fn a_match_with_nothing_to_download_travels_on_laminars_channels() {
    let mut net = Net::new(&Place::new(&[]).content(), on("ffa_1"), CLEAN);
    net.join("Me");
    let link = |net: &Net| net.peers[0].client.link().unwrap().deliveries();
    let before = link(&net);
    let first_tick = net.peers[0].predictor().world().tick;
    net.say(0, "hello");
    net.run(2.0);
    let after = link(&net);
    has(&net.peers[0].chat(), &["hello"]);
    assert!(net.peers[0].predictor().world().tick.since(first_tick) > 120);
    assert!(
        after.messages > before.messages,
        "the chat did not come through laminar"
    );
    assert!(
        after.unreliable >= before.unreliable + 10,
        "the updates did not come through laminar"
    );
    assert_eq!(after.downloads, 0);
}
