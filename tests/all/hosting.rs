//! Real processes and real sockets, on loopback.

use std::net::UdpSocket;

use crate::support::{Place, Running, has};
use bicho::{
    content::{File, ron_text},
    server::Config,
};

pub const MODDED: [(&str, &str); 6] = [
    (
        "content/sprites/blob.svg",
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><rect width="8" height="8"/></svg>"#,
    ),
    (
        "content/sounds/beep.ron",
        r#"Sound(tracks: [(notes: "C4")])"#,
    ),
    (
        "content/bichos/blob.ron",
        r#"Bicho(sprite: "blob", size: 600, script: "blob")"#,
    ),
    (
        "scripts/blob.lua",
        r#"return { on_hit = function() game.sound("beep") game.save("hits", (game.load("hits") or 0) + 1) print("blob hit") end }"#,
    ),
    (
        "content/modes/own.ron",
        r#"Mode(extends: "sandbox", title: "Own")"#,
    ),
    (
        "content/levels/l.ron",
        r#"Level(title: "L", mode: "own", spawns: [(bicho: "blob", at: (512, 384))])"#,
    ),
];

#[test]
fn two_clients_play_a_round_over_real_udp() {
    let main = r#"return { on_end = function(_, outcome, winner) print("round", outcome, winner and winner.name) end }"#;
    let place = Place::new(&[
        (
            "m/mod.ron",
            r#"Mod(name: "m", version: "1.0.0", script: "main")"#,
        ),
        ("m/scripts/main.lua", main),
    ]);
    place.write(
        "server.ron",
        r#"Server(mods: ["m"], rotation: ["ffa_1"], props: {"kills": 1, "miss_seconds": 0})"#,
    );
    let (server, address) = place.serve("--config server.ron");
    // Two with brains may stalk each other for over a minute.
    let _bots =
        Running::start(&mut place.command(&format!("bots {address} --count 2 --style restless")));
    server.wait_for("round won Bot", 1);
    let status = place.run(&format!("status {address} --json")).ok().json();
    assert_eq!(
        (status["players"].as_u64(), status["mode"].as_str()),
        (Some(2), Some("base:ffa"))
    );
    assert!(
        status["load"]["bytes_out_per_s"].as_u64() > Some(0)
            && status["load"]["tick_mean_us"].as_u64() > Some(0)
    );
}

#[test]
fn a_client_with_an_empty_home_plays_a_modded_server_and_downloads_nothing_the_second_time() {
    let host = Place::with_mod(&MODDED);
    let guest = Place::new(&[]);
    let (server, address) = host.serve("--mod m --level m:l");
    let join = || {
        guest
            .run(&format!("bots {address} --count 1 --seconds 5 --json"))
            .ok()
            .json()
    };
    let first = join();
    let second = join();
    assert!(first["downloaded_bytes"].as_u64() > Some(0) && first["checks"].as_u64() > Some(0));
    assert_eq!(
        (
            second["downloaded_bytes"].as_u64(),
            second["desyncs"].as_u64()
        ),
        (Some(0), Some(0))
    );
    has(&server.log(), &["blob hit"]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_tells_the_players_saves_and_exits_cleanly_and_bans_and_storage_outlast_a_kill() {
    let place = Place::with_mod(&MODDED);
    let (mut server, address) = place.serve("--mod m --level m:l");
    let bots =
        Running::start(&mut place.command(&format!("bots {address} --count 1 --style restless")));
    server.wait_for("blob hit", 2);
    server.type_line("ban 203.0.113.9");
    server.wait_for("banned 203.0.113.9", 1);
    crate::support::ran(&mut place.program("kill", &format!("-INT {}", server.child.id()))).ok();
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
    bots.wait_for("The host has closed the game", 1);
    for _ in 0..2 {
        let (mut server, _) = place.serve("--mod m --level m:l");
        server.type_line("bans\nlua game.load('hits') >= 2");
        server.wait_for("203.0.113.9\n1 in all\n", 1);
        server.wait_for("\ntrue\n", 1);
    }
    use std::os::unix::fs::PermissionsExt;
    assert_eq!(
        std::fs::metadata(place.path.join("home/server.key"))
            .unwrap()
            .permissions()
            .mode()
            & 0o077,
        0
    );
}

#[test]
fn the_configuration_applies_without_a_restart_and_a_bad_one_is_ignored() {
    let place = Place::new(&[]);
    let admin = Place::new(&[]);
    place.run("serve --init").ok();
    place.run("serve --init").fails(&["exists already"]);
    let text = place.read("server.ron");
    assert_eq!(
        ron_text::read_struct::<Config>(&File::new("", "", text.as_bytes()), "Server"),
        Ok(Config::default())
    );
    let (server, address) = place.serve("--config server.ron --log-json");
    let address = address.split('"').next().unwrap();
    admin
        .run(&format!("admin {address} status"))
        .fails(&["not an admin", "bicho id"]);

    let good = text
        .replace(
            "admins: []",
            &format!("admins: [{:?}]", admin.run("id").ok().out.trim()),
        )
        .replace("mode: None", "mode: \"duel\"");
    place.write("server.ron", &good);
    server.wait_for("\"reloaded", 1);
    place.write("server.ron", good.replace("seats: 64", "seats: 999"));
    server.wait_for("not reloaded", 1);
    has(
        &admin.run(&format!("admin {address} status")).ok().out,
        &["base:duel", "of 64 seats"],
    );
    has(&server.log(), &["\"command\":\"status\"", "server.ron:"]);
    assert!(
        server
            .log()
            .lines()
            .all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok())
    );
    place
        .run("serve --bind 127.0.0.1 --config server.ron")
        .fails(&["server.ron:", "the limit is 256"]);
}

#[test]
fn a_port_in_use_and_a_wrong_address_each_name_their_cause() {
    let place = Place::new(&[]);
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    place
        .run(&format!("serve --bind 127.0.0.1 --port {port}"))
        .fails(&["already in use", "another port"]);
    place
        .run(&format!("status 127.0.0.1:{port}"))
        .fails(&["no game answers"]);
    place
        .run(&format!("bots 127.0.0.1:{port} --count 1"))
        .fails(&["No game answers"]);
    place
        .run("bots 127.0.0.1:99999 --count 1")
        .fails(&["cannot find the server"]);
}
