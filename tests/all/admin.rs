//! Seats, names, chat, passwords, bans and votes, on the virtual link.

use bicho::{
    client::{Ending, Options, Phase},
    content::Count,
    net::message::ClientMessage,
    server::{Authority, Config, Request},
};

use crate::support::{
    Place, has,
    net::{CLEAN, Net, identity, on},
};

fn server(config: Config) -> Net {
    Net::new(&Place::new(&[]).content(), config, CLEAN)
}

fn names(net: &Net) -> Vec<String> {
    let world = net.server.game.world();
    world
        .seats
        .iter()
        .map(|seat| world.players[seat.index()].name.clone())
        .collect()
}

#[test]
fn bots_give_up_their_seats_and_then_a_full_server_says_so() {
    let mut net = server(Config {
        seats: Count(2),
        bots: Count(5),
        ..on("lobby")
    });
    assert_eq!(names(&net), ["Bot 1", "Bot 2"]);
    for name in ["A", "B", "C"] {
        net.join(name);
    }
    assert_eq!(names(&net), ["A", "B"]);
    has(&net.peers[2].ending().unwrap(), &["full"]);
    net.command("kick A");
    assert_eq!(names(&net), ["B", "Bot 1"]);
}

#[test]
fn names_that_look_alike_collide_and_any_script_works() {
    let mut net = server(on("lobby"));
    for name in [
        "Ana",
        "A\u{200b}na\u{3164} ",
        "\u{410}n\u{430}",
        "小虫",
        "\u{202e}\n",
    ] {
        net.join(name);
    }
    assert_eq!(
        names(&net),
        ["Ana", "Ana (2)", "\u{410}n\u{430} (3)", "小虫", "Bicho"]
    );
}

#[test]
fn two_clients_with_one_key_and_address_coexist_and_each_resolved_address_is_tried() {
    let mut net = server(on("lobby"));
    let mut options = net.options("Twin");
    options.routes.insert(
        0,
        bicho::net::Route::udp("[2001:db8::1]:6666".parse().unwrap()),
    );
    net.join_with(options.clone());
    let second = net.connect(options, std::collections::BTreeMap::new());
    net.peers[second].address = std::net::SocketAddr::new(net.peers[0].address.ip(), 5001);
    net.run(4.0);
    net.assert_healthy();
    assert_eq!(names(&net), ["Twin", "Twin (2)"]);
}

#[test]
fn chat_is_one_clean_line_and_floods_and_the_muted_are_held_back() {
    let mut net = server(on("lobby"));
    let [a, b] = ["A", "B"].map(|name| net.join(name));
    net.say(a, "hi\x1b[2J\n\u{2003}\u{2003}      Admin: {1}");
    has(&net.peers[b].chat(), &["hi[2J Admin: {1}\n"]);
    for _ in 0..30 {
        net.peers[a]
            .client
            .send(&ClientMessage::Chat("spam".into()));
    }
    net.run(1.0);
    assert!((1..=5).contains(&net.peers[b].chat().matches("spam").count()));
    net.command("mute B");
    net.say(b, "unheard");
    net.command("unmute B");
    net.say(b, "audible");
    assert!(!net.peers[a].chat().contains("unheard") && net.peers[a].chat().contains("audible"));
}

#[test]
fn quotes_and_semicolons_in_a_name_stay_text() {
    let mut net = server(on("lobby"));
    net.join("x\"; stop\nstop");
    has(
        &net.command("status"),
        &[r#""x\"; stop stop""#, "ping", "192.0.2.0:5000"],
    );
    net.command("kick x\"; stop stop");
    assert_eq!((names(&net).len(), net.requests.clone()), (0, vec![]));
}

#[test]
fn a_password_travels_sealed_and_guesses_are_slowed() {
    let mut net = server(Config {
        password: "open sesame".into(),
        ..on("lobby")
    });
    let guess = |net: &mut Net, password: &str| {
        let index = net.connect(
            Options {
                password: password.into(),
                ..net.options("Me")
            },
            net.server.game.content().blobs.clone(),
        );
        net.peers[index].address = ([192, 0, 2, 99], 100 + index as u16).into();
        net.peers[index].tap = Some(Vec::new());
        net.run(0.4);
        assert!(
            net.peers[index]
                .tap
                .iter()
                .flatten()
                .all(|datagram| !String::from_utf8_lossy(datagram).contains("sesame"))
        );
        net.peers[index].client.phase()
    };
    assert_eq!(guess(&mut net, "wrong"), Phase::Ended(Ending::Password));
    has(
        &format!("{:?}", guess(&mut net, "open sesame")),
        &["Too many"],
    );
    net.run(1.0);
    assert_eq!(guess(&mut net, "open sesame"), Phase::Playing);
}

#[test]
fn a_changed_server_key_stops_the_client_before_it_says_anything() {
    let mut net = server(on("lobby"));
    net.join_with(Options {
        trusted: Some(identity(1).key()),
        ..net.options("Me")
    });
    assert_eq!(
        net.peers[0].client.phase(),
        Phase::Ended(Ending::KeyChanged(identity(1000).key()))
    );
    assert!(net.server.is_empty());
}

#[test]
fn only_listed_keys_are_admins_and_no_admin_runs_lua() {
    let mut net = server(Config {
        admins: vec![identity(0).key()],
        ..on("lobby")
    });
    let [admin, guest] = ["Admin", "Guest"].map(|name| net.join(name));
    net.peers[guest]
        .client
        .send(&ClientMessage::Command("stop".into()));
    net.say(guest, "/kick Admin");
    net.say(admin, "/lua game.lose()");
    net.say(admin, "/mode team");
    has(
        net.peers[guest].client.replies[0].as_ref().unwrap_err(),
        &["not an admin"],
    );
    has(&net.peers[admin].chat(), &["only the host"]);
    assert_eq!(
        (
            net.server.info().mode.as_str(),
            names(&net).len(),
            net.requests.clone()
        ),
        ("base:team", 2, vec![])
    );
}

#[test]
fn a_ban_covers_the_key_and_the_address_until_it_is_lifted() {
    let mut net = server(on("lobby"));
    net.join("Pest");
    net.command("ban Pest");
    assert_eq!(net.requests.clone(), [Request::SaveBans]);
    let by_key = net.join_with(Options {
        identity: identity(0),
        ..net.options("New")
    });
    let by_address = net.connect(net.options("Newer"), std::collections::BTreeMap::new());
    net.peers[by_address].address = ([192, 0, 2, 0], 1).into();
    net.run(1.0);
    for peer in [0, by_key, by_address] {
        has(&net.peers[peer].ending().unwrap(), &["banned"]);
    }
    net.command("unban Pest");
    net.join_with(Options {
        identity: identity(0),
        ..net.options("Pest")
    });
    assert_eq!(names(&net), ["Pest"]);
    assert!(net.server.command(&Authority::Host, "unban Pest").is_err());
}

#[test]
fn a_majority_votes_a_level_or_a_kick_and_the_caller_must_wait() {
    let mut net = server(Config::default());
    let [a, b, c] = ["A", "B", "C"].map(|name| net.join(name));
    net.say(a, "/vote level crowd_16");
    assert_ne!(net.server.info().level, "base:crowd_16");
    net.say(b, "/yes");
    assert_eq!(net.server.info().level, "base:crowd_16");
    net.say(a, "/vote kick C");
    has(&net.peers[a].chat(), &["another vote in"]);
    net.say(b, "/vote kick C");
    net.say(a, "/yes");
    has(&net.peers[c].ending().unwrap(), &["voted"]);
}

#[test]
fn an_idle_player_is_moved_to_the_spectators_and_gives_up_a_needed_seat() {
    let mut net = server(Config {
        idle_seconds: 5,
        seats: Count(1),
        ..on("lobby")
    });
    net.join("Sleepy");
    net.run(6.0);
    assert!(!net.server.game.world().players[0].playing);
    net.join("Keen");
    assert_eq!(names(&net), ["Keen"]);
}
