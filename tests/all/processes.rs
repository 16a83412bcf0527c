//! The real threads, clock, signals and pipes.

use bicho::{
    client::Phase,
    net::message::Profile,
    runtime::{Host, HostOptions, Overrides, ServerSpec},
    server::Authority,
};

use crate::support::{Place, Running, has, ran, until};

/// A game in this process with one player, as `bicho play` has.
fn play(place: &Place, mods: &[&str]) -> (Host, bicho::runtime::Connection) {
    let spec = ServerSpec {
        overrides: Overrides {
            level: Some("lobby".into()),
            ..Overrides::default()
        },
        mods: mods
            .iter()
            .map(|name| place.path.join(name).display().to_string())
            .collect(),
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
    until("the game is on", || {
        connection.client().phase() == Phase::Playing
    });
    (host, connection)
}

fn with_rules(script: &str) -> Place {
    Place::new(&[
        (
            "m/mod.ron",
            r#"Mod(name: "m", version: "1.0.0", script: "s")"#,
        ),
        ("m/scripts/s.lua", script),
    ])
}

#[test]
fn a_crash_of_the_servers_thread_is_told_to_the_player_and_what_was_saved_is_kept() {
    let place = Place::new(&[]);
    let (mut host, connection) = play(&place, &[]);
    host.with_server::<()>(|server| {
        server
            .command(&Authority::Host, "lua game.save('best', 7)")
            .unwrap();
        panic!("a fault on purpose");
    });
    has(
        &host.wait().unwrap_err().to_string(),
        &["a fault on purpose"],
    );
    assert!(host.status().crash.is_some());
    until("the player is told", || {
        format!("{:?}", connection.client().phase()).contains("crashed")
    });
    let (host, _connection) = play(&place, &[]);
    assert_eq!(host.console()("lua game.load('best')").unwrap(), "7");
}

#[test]
fn a_game_for_one_player_starts_once_and_is_joined_once() {
    let place = with_rules(
        "local function note(what) game.save('log', (game.load('log') or '') .. what) end
        return { on_start = function() note('start ') end, on_join = function() note('join ') end,
            commands = { log = function() game.say(game.load('log')) end } }",
    );
    let (_host, connection) = play(&place, &["m"]);
    connection
        .client()
        .send(&bicho::net::message::ClientMessage::Chat("/log".into()));
    let answer = || {
        connection
            .client()
            .chat
            .iter()
            .map(|line| line.text.render(None))
            .find(|line| line.contains("start"))
    };
    until("the mod has answered", || answer().is_some());
    assert_eq!(answer().unwrap().trim(), "join start");
}

#[test]
fn a_mod_that_keeps_overrunning_the_tick_is_named() {
    let place = with_rules(
        "return { on_tick = function() local sum = 0 for i = 1, 7000000 do sum += i % 7 ^ 0.3 end end }",
    );
    let (host, _connection) = play(&place, &["m"]);
    until("the mod is blamed", || host.status().overload.is_some());
    has(
        &host.status().overload.as_ref().unwrap().brief(),
        &["mod m", "runs slow"],
    );
}

#[test]
#[cfg(unix)]
fn a_log_that_nobody_reads_stops_neither_the_match_nor_the_server_from_stopping() {
    use std::{
        io::{BufRead, BufReader},
        process::Stdio,
    };
    let place = with_rules(
        "return { on_tick = function() print(string.rep('x', 7000)) end,
            on_start = function(self) self:after(2, 'finish') end, finish = function() game.next_level('ffa_2') game.draw() end }",
    );
    let mut command = place.command("serve --bind 127.0.0.1 --port 0 --mod m --level ffa_1");
    let mut server = Running::silent(command.stdin(Stdio::null()).stderr(Stdio::piped()));
    let mut log = BufReader::new(server.child.stderr.take().unwrap()).lines();
    let first_line = log.next().unwrap().unwrap();
    let address = first_line.split("listening on ").nth(1).unwrap();

    let bots = place
        .run(&format!(
            "bots {address} --count 1 --seconds 4 --style restless --json"
        ))
        .ok()
        .json();
    assert_eq!(bots["dropped"], 0);
    assert!(bots["checks"].as_u64() > Some(0));
    signal(&place, &server, "TERM");
    until("the server has stopped", || {
        server.child.try_wait().unwrap().is_some()
    });
}

#[cfg(unix)]
fn signal(place: &Place, process: &Running, name: &str) {
    ran(&mut place.program("kill", &format!("-{name} {}", process.child.id()))).ok();
}

#[test]
#[cfg(unix)]
fn sighup_reloads_and_after_sigterm_the_players_return() {
    let place = Place::new(&[]);
    let (mut server, address) = place.serve("");
    let _bots =
        Running::start(&mut place.command(&format!("bots {address} --count 2 --style restless")));
    server.wait_for(" joined", 2);
    signal(&place, &server, "HUP");
    server.wait_for("reloaded", 1);
    signal(&place, &server, "TERM");
    assert!(server.child.wait().unwrap().success());
    let port = address.rsplit(':').next().unwrap();
    Running::start(&mut place.command(&format!("serve --bind 127.0.0.1 --port {port}")))
        .wait_for(" joined", 2);
}

#[test]
fn no_slip_near_the_password_puts_it_in_the_log() {
    for slip in [
        r#"password: "chorizo""#,
        r#"password: "chorizo,"#,
        r#"pasword: "chorizo","#,
        "password: chorizo,",
    ] {
        let place = Place::new(&[(
            "server.ron",
            &format!("Server(\n    {slip}\n    seats: 16,\n)\n"),
        )]);
        let refusal = place.run("serve --bind 127.0.0.1 --port 0 --config server.ron");
        refusal.fails(&["server.ron:"]);
        assert!(!refusal.err.contains("chorizo"), "{}", refusal.err);
    }
}

#[test]
fn a_mod_that_is_copied_in_again_file_by_file_leaves_the_match_alone() {
    let level = r#"Level(title: "L", mode: "sandbox")"#;
    let files = [
        crate::support::MANIFEST,
        ("m/content/levels/a.ron", level),
        ("m/content/levels/b.ron", level),
    ];
    let place = Place::new(&files);
    let (mut server, _) = place.serve("--mod m --level m:a");
    server.type_line("level m:b\nlua game.data.mark = 7 return 'marked'");
    server.wait_for("\nmarked", 1);
    std::fs::remove_dir_all(place.path.join("m")).unwrap();
    for (path, text) in files {
        place.write(path, text);
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    place.write("m/content/data/last.ron", "1");
    server.wait_for(" reloaded\n", 1);
    server.type_line("lua game.level, game.data.mark");
    server.wait_for("m:b, 7", 1);
}

#[test]
#[cfg(unix)]
fn a_save_is_noticed_after_the_mods_parent_is_replaced_and_behind_a_link() {
    let manifest = crate::support::MANIFEST.1;
    let place = Place::new(&[
        ("old/m/mod.ron", manifest),
        ("new/m/mod.ron", manifest),
        ("elsewhere.ron", "1"),
    ]);
    std::fs::create_dir_all(place.path.join("new/m/content/data")).unwrap();
    std::os::unix::fs::symlink(
        place.path.join("elsewhere.ron"),
        place.path.join("new/m/content/data/n.ron"),
    )
    .unwrap();
    let (server, _) = place.serve("--mod old/m");
    std::fs::rename(place.path.join("old"), place.path.join("older")).unwrap();
    std::fs::rename(place.path.join("new"), place.path.join("old")).unwrap();
    server.wait_for(" reloaded\n", 1);
    place.write("elsewhere.ron", "22");
    server.wait_for(" reloaded\n", 2);
}
