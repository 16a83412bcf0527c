//! An evening with friends: invites as text, the lobby, playlists and a whole party.

use bicho::{
    content::{Props, Value},
    game::Match,
    net::{
        lobby::{Choice, LobbyRequest, PropValue},
        message::ClientMessage,
    },
    runtime::invite::{Failure, Invite},
    server::{Config, Server, StartOptions},
};
use proptest::prelude::any;

use crate::support::{
    Place, has,
    net::{BAD, CLEAN, Net, identity, on},
    property,
};

fn invite(relay: &str) -> Invite {
    Invite {
        host: [7; 32],
        secret: [9; 10],
        relay: relay.into(),
    }
}

#[test]
fn an_invite_is_found_whatever_a_chat_program_does_to_it() {
    let cases = (any::<[u8; 32]>(), "https://[a-z.]{1,60}/", 9..70usize);
    property(64, cases, |(host, relay, wrap)| {
        let invite = Invite {
            host,
            ..invite(&relay)
        };
        let line = invite.to_string();
        let (start, end) = line.split_at(wrap);
        for pasted in [
            line.clone(),
            line.to_uppercase(),
            format!("Come and play: <{line}>. See you"),
            format!("“{start}\r\n  {end}”"),
            format!("`{start}\u{200b}{end}`"),
        ] {
            assert_eq!(Invite::find(&pasted), Some(Ok(invite.clone())), "{pasted}");
        }
    });
    assert_eq!(Invite::find("example.org:6666"), None);
}

#[test]
fn an_invite_that_is_cut_short_or_mistyped_says_which() {
    let line = invite("https://relay.example.org/").to_string();
    let first = "bicho://".len();
    for at in first..line.len() {
        assert_eq!(Invite::find(&line[..at]), Some(Err(Failure::CutShort)));
        let wrong = if &line[at..=at] == "a" { "b" } else { "a" };
        let found = Invite::find(&format!("{}{wrong}{}", &line[..at], &line[at + 1..]));
        // The first digits say how long it is.
        let may_seem_short = at < first + 4 && found == Some(Err(Failure::CutShort));
        assert!(
            may_seem_short || found == Some(Err(Failure::Mistyped)),
            "{at}: {found:?}"
        );
    }
}

#[test]
fn only_irohs_own_relays_count_as_public() {
    let public = invite("https://euc1-1.relay.n0.iroh.link./");
    assert!(public.has_public_relay() && public.to_string().len() <= 100);
    assert!(!invite("https://example.org/x.relay.n0.iroh.link./").has_public_relay());
}

/// An admin and two others, gathering.
fn lobby_of_three() -> Net {
    let content = Place::new(&[]).load(&["ctf"]).unwrap();
    let config = Config {
        admins: vec![identity(0).key()],
        ..on("ffa_1")
    };
    let mut net = Net::new(&content, config.clone(), CLEAN);
    let options = StartOptions {
        lobby: true,
        ..StartOptions::default()
    };
    net.server = Server::new(
        Match::new(content, 1).unwrap(),
        config,
        identity(1000),
        options,
    )
    .unwrap();
    for name in ["Admin", "Second", "Third"] {
        net.join(name);
    }
    net
}

fn ask(net: &mut Net, peer: usize, request: LobbyRequest) {
    net.peers[peer].client.send(&ClientMessage::Lobby(request));
    net.run(0.3);
}

fn place_of(net: &Net, id: &str) -> u16 {
    let games = &net.server.game.content().catalog.games;
    games.iter().position(|game| game.id == id).unwrap() as u16
}

#[test]
fn the_lobby_plays_what_most_vote_for_with_their_teams_once_all_are_ready() {
    let mut net = lobby_of_three();
    let team_game = place_of(&net, "base:team");
    ask(&mut net, 1, LobbyRequest::Vote(team_game));
    assert_eq!(
        net.peers[2].client.lobby.game,
        Some(place_of(&net, "base:ffa"))
    );
    ask(&mut net, 2, LobbyRequest::Vote(team_game));
    assert_eq!(net.peers[0].client.lobby.game, Some(team_game));

    let seats = [0, 1, 2].map(|peer| net.peers[peer].seat());
    for (peer, team) in [0, 0, 1].into_iter().enumerate() {
        assert!(net.server.info().lobby);
        ask(&mut net, peer, LobbyRequest::Team(seats[peer], Some(team)));
        ask(&mut net, peer, LobbyRequest::Ready(true));
    }
    assert_eq!(
        (net.server.info().lobby, net.server.info().mode.as_str()),
        (false, "base:team")
    );
    let world = net.server.game.world();
    let teams = seats.map(|seat| world.team_of(seat).unwrap().name.clone());
    assert!(teams[0] == teams[1] && teams[1] != teams[2], "{teams:?}");
}

#[test]
fn only_an_admin_chooses_in_the_lobby_and_only_what_there_is() {
    let mut net = lobby_of_three();
    let before = net.peers[0].client.lobby.clone();
    let other_seat = net.peers[0].seat();
    ask(&mut net, 1, LobbyRequest::Choose(Choice::Bots(5)));
    ask(&mut net, 1, LobbyRequest::Team(other_seat, Some(1)));
    has(&net.peers[1].chat(), &["only the host"]);
    let seconds = |value| Choice::Prop("round_seconds".into(), PropValue::Number(value));
    for choice in [
        Choice::Game(999),
        Choice::Prop("absent".into(), PropValue::Switch(true)),
        seconds(f64::NAN),
        seconds(-1.0),
    ] {
        ask(&mut net, 0, LobbyRequest::Choose(choice));
    }
    assert_eq!(net.peers[0].client.lobby, before);

    ask(&mut net, 0, LobbyRequest::Choose(seconds(45.0)));
    let props = &net.peers[2].client.lobby.props;
    let field = props.iter().find(|field| field.name == "round_seconds");
    assert_eq!(field.unwrap().value, PropValue::Number(45.0));
}

#[test]
fn a_playlists_script_keeps_its_data_from_mode_to_mode() {
    let place = Place::with_mod(&[
        (
            "content/playlists/p.ron",
            r#"Playlist(title: "P", script: "p", params: {"word": (type: Text, default: "game")},
                rounds: [(level: "base:ffa_1"), (level: "base:coop_01")])"#,
        ),
        (
            "scripts/p.lua",
            "return { on_start = function(self) self.data.n = (self.data.n or 0) + 1
                game.say(`{self.props.word} {self.data.n} is {game.mode}`) end }",
        ),
    ]);
    let config = Config {
        playlist: Some("m:p".into()),
        props: Props([("word".into(), Value::Text("round".into()))].into()),
        ..Config::default()
    };
    let mut net = Net::new(&place.content(), config, CLEAN);
    let me = net.join("Me");
    for _ in 0..2 {
        net.command("lua game.draw()");
        net.run(6.0);
    }
    has(
        &net.peers[me].chat(),
        &["round 2 is base:coop", "round 1 is base:ffa"],
    );
}

#[test]
fn three_clients_play_a_whole_party_over_a_bad_link_and_agree_on_the_winner() {
    let content = Place::new(&[]).load(&["party"]).unwrap();
    let config = Config {
        playlist: Some("party:party".into()),
        ..Config::default()
    };
    let mut net = Net::new(&content, config, BAD);
    net.add_bots(3, false);
    let verdict = |net: &Net, peer: usize| {
        let chat = net.peers[peer].chat();
        let line = chat.lines().find(|line| line.ends_with("wins the party!"));
        line.map(str::to_owned)
    };
    let mut modes = std::collections::BTreeSet::new();
    for _ in 0..900 {
        net.run(1.0);
        modes.insert(net.server.info().mode);
        if (0..3).all(|peer| verdict(&net, peer).is_some()) {
            break;
        }
    }
    let winner = verdict(&net, 0).expect("the party ends");
    assert_eq!(
        [1, 2].map(|peer| verdict(&net, peer).unwrap()),
        [winner.clone(), winner]
    );
    assert_eq!(
        modes.len(),
        7,
        "six games and the stage between them: {modes:?}"
    );
    net.assert_healthy();
}
