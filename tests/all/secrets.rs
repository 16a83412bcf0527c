//! What a client is not told, and what it may not do. Also who scripts take its player to be.

use bicho::{client::Phase, net::message::ClientMessage, world::Input};

use crate::support::{
    Place, has,
    net::{CLEAN, Net, identity, on},
    raw_client::Eavesdropper,
};

fn with_rules(avatar: &str, rules: &str) -> Net {
    let level = r#"Level(title: "L", mode: "m", script: "l", starts: [(at: (96, 96))],
        tiles: (size: 64, legend: {"X": "base:wall"}, rows: ["XXXXXXXXX", "X   X   X", "X   X   X", "XXXXXXXXX"]))"#;
    let place = Place::with_mod(&[
        ("content/avatars/a.ron", avatar),
        ("content/bichos/b.ron", r#"Bicho(death: "base:pop")"#),
        (
            "content/modes/m.ron",
            r#"Mode(extends: "base:sandbox", title: "M", avatar: "a")"#,
        ),
        ("content/levels/l.ron", level),
        ("scripts/l.lua", rules),
    ]);
    Net::new(&place.content(), on("m:l"), CLEAN)
}

/// Everything that can be done to a bicho and its place, with words to search for.
const MISCHIEF: &str = "local b = game.bichos()[1] b.label = 'SECRET' b.vel = vec(3, 0) b.tint = 'red' game.effect('base:pop', b)";

#[test]
fn what_is_behind_a_wall_is_in_nothing_that_a_client_is_sent_until_it_is_seen() {
    let mut net = with_rules("Avatar(sight: (range: 900))", "return {}");
    net.command("lua game.spawn('m:b', { pos = vec(420, 130) })");
    let mut spy = Eavesdropper::join(&mut net, "Spy");
    let other = net.join("Other");
    net.command("lua game.players()[2].pos = vec(450, 100)");
    spy.listen(&mut net, 1.0);
    assert!(!spy.transcript.contains("Slot(256)"), "{}", spy.transcript);
    spy.transcript.clear();

    net.steer(other, [0, 127]);
    net.command(&format!(
        "lua {MISCHIEF} game.popup('SECRET', b.pos) game.sound('base:pop', b.pos)"
    ));
    spy.listen(&mut net, 1.0);
    for word in ["SECRET", "Slot(256)", "Slot(1)", "Cue", "Steer"] {
        assert!(
            !spy.transcript.contains(word),
            "{word} in {}",
            spy.transcript
        );
    }
    net.command("lua game.players()[1].pos = vec(380, 100)");
    spy.listen(&mut net, 1.0);
    has(&spy.transcript, &["SECRET", "Slot(256)", "Slot(1)"]);
}

#[test]
fn only_its_audience_is_told_of_an_entity_or_of_a_line_of_chat() {
    let rules =
        "return { on_chat = function(_, player, text) return text:upper(), { player } end }";
    let mut net = with_rules("Avatar()", rules);
    let friend = net.join("Friend");
    net.command("lua game.spawn('m:b', { pos = vec(160, 130) }).seen_by = game.players()");
    let mut spy = Eavesdropper::join(&mut net, "Spy");
    net.command(&format!("lua {MISCHIEF}"));
    net.say(friend, "secret");
    assert_eq!(net.peers[friend].predictor().frame().bichos.len(), 1);
    has(&net.peers[friend].chat(), &["SECRET"]);
    net.command("lua game.bichos()[1]:destroy()");
    spy.listen(&mut net, 1.0);
    for word in ["SECRET", "Slot(256)", "Cue"] {
        assert!(
            !spy.transcript.contains(word),
            "{word} in {}",
            spy.transcript
        );
    }
}

#[test]
fn a_client_can_press_and_point_at_only_what_it_is_offered() {
    let rules = "return {
        on_button = function(_, player, button) player:tell('pressed ' .. button) end,
        on_click = function(_, player) player:tell('clicked') end,
    }";
    let mut net = with_rules("Avatar()", rules);
    let me = net.join("Me");
    let other = net.join("Other");
    net.command("lua game.hud('bar', { row = { { text = 'A', button = 'on' }, { text = 'B', button = 'off', disabled = true } } })");
    net.command("lua game.players()[2]:hud('own', { text = 'C', button = 'theirs' })");
    for (peer, button) in [
        (me, "on"),
        (me, "off"),
        (me, "made up"),
        (me, "theirs"),
        (other, "theirs"),
    ] {
        let seat = net.peers[peer].seat();
        net.peers[me].client.send(&ClientMessage::Press {
            seat,
            button: button.into(),
        });
    }
    net.set_input(
        me,
        Input {
            pressed: u16::MAX,
            pointer: Some(glam::I16Vec2::ONE),
            ..Input::default()
        },
    );
    net.run(1.0);
    let chat = net.peers[me].chat() + &net.peers[other].chat();
    assert_eq!(chat.matches("pressed").count(), 1, "{chat}");
    assert!(
        chat.contains("pressed on") && !chat.contains("clicked"),
        "{chat}"
    );
}

#[test]
fn a_key_follows_a_person_under_any_name_and_scripts_may_refuse_or_kick_them() {
    let rules = "return { on_admit = function(_, visitor) return if game.load(visitor.key) then 'Not you again' else nil end }";
    let mut net = with_rules("Avatar()", rules);
    let ana = net.join("Ana");
    net.join("Ben");
    assert_eq!(
        net.command("lua game.players()[1].key == game.players()[2].key"),
        "false"
    );
    net.command("lua local ana = game.players()[1] game.save(ana.key, true) ana:kick('Rude')");
    has(&net.peers[ana].ending().unwrap(), &["Rude"]);

    let mut options = net.options("Someone else");
    options.identity = identity(ana);
    let again = net.join_with(options);
    has(&net.peers[again].ending().unwrap(), &["Not you again"]);
    let namesake = net.join("Ana");
    assert_eq!(net.peers[namesake].client.phase(), Phase::Playing);
}

#[test]
fn hide_and_seek_plays_over_the_bad_link_with_players_passing_in_and_out_of_sight() {
    let content = Place::new(&[]).load(&["hide"]).unwrap();
    let mut net = Net::new(&content, on("hide:level_1"), crate::support::net::BAD);
    net.add_bots(6, true);
    let mut counts = std::collections::BTreeSet::new();
    for _ in 0..90 {
        net.run(1.0);
        counts.insert(net.peers[0].predictor().frame().avatars().count());
    }
    net.assert_healthy();
    assert!(counts.len() > 2 && counts.first() < Some(&3), "{counts:?}");
}
