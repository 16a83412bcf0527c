//! Replays: what they show, what they take, what they keep out, and the files that hold them.

use std::sync::Arc;

use bicho::{
    content::Bundle,
    frame::{Event, Frame},
    game::Match,
    net::LinkConditions,
    replay::{Fault, Ghost, MarkKind, Packer, Playback, Recorder, Replay, Split, Tap},
    runtime::replays::{self, Destination, Recording, Retention, Shelf},
    world::{Changes, Seat},
};
use glam::Vec2;

use crate::support::{
    BUNDLED, Place, has,
    net::{Net, on},
    property, root, start, until,
};

fn pack(recorder: &mut Recorder) -> Vec<u8> {
    recorder.flush();
    let mut packer = Packer::default();
    let mut file = Vec::new();
    for piece in recorder.take_pieces() {
        packer.write(&piece, &mut file).unwrap();
    }
    file
}

/// Plays on, and gives `watch` each tick that is recorded.
fn record(game: &mut Match, ticks: u32, mut watch: impl FnMut(&Frame)) -> Vec<u8> {
    let mut recorder = Recorder::new(0);
    recorder.supply(&Bundle::of(&game.content()));
    let mut changes = Changes::default();
    for _ in 0..=ticks {
        recorder.record_match(game.world(), &changes);
        watch(&Frame::of(game.world(), 0.0));
        changes = game.step(Vec::new());
    }
    pack(&mut recorder)
}

fn play(file: &[u8]) -> Playback {
    Playback::new(Arc::new(Replay::read(file).unwrap())).unwrap()
}

/// What must be exact in a frame, as a hash, and the places that must be near.
fn sketch(frame: &Frame) -> (blake3::Hash, Vec<Vec2>) {
    let mut places = Vec::new();
    let mut exact = format!("{:?} {} {:?}", frame.outcome, frame.age, frame.scene.level);
    let mut add_extras = |extras: &bicho::frame::Extras, places: &mut Vec<Vec2>| {
        places.extend(extras.tether.map(|tether| tether.to));
        places.push(extras.angle.heading().as_vec2() * 100.0);
        let shown = (
            extras.sprite,
            extras.tint,
            extras.aura,
            extras.label,
            extras.health,
        );
        exact += &format!("{shown:?}");
    };
    let mut kinds = Vec::new();
    for bicho in &frame.bichos {
        places.extend([bicho.pos, bicho.half]);
        kinds.push((bicho.slot, bicho.kind));
        if let Some(extras) = &bicho.extras {
            add_extras(extras, &mut places);
        }
    }
    for (participant, avatar) in frame.avatars() {
        places.extend([
            participant.pos,
            avatar.half,
            participant.aim.heading().as_vec2() * 100.0,
        ]);
        places.extend(avatar.hook.map(|hook| hook.to));
        add_extras(&avatar.extras, &mut places);
    }
    for one in &frame.players {
        exact += &format!(
            "{:?}",
            (
                one.player,
                one.color,
                one.sight,
                frame.screens.menu(one.seat)
            )
        );
        exact += &format!("{:?}", frame.screens.hud(one.seat));
    }
    let mut hasher = blake3::Hasher::new();
    hasher.update(exact.as_bytes());
    hasher.update(&postcard::to_stdvec(&(kinds, &frame.stage.cells)).unwrap());
    (hasher.finalize(), places)
}

#[test]
fn every_game_is_shown_within_a_pixel_and_a_seek_gives_the_frame_that_playing_does() {
    let content = Place::new(&[]).load(BUNDLED).unwrap();
    let levels = "base:coop_20 base:coop_30 base:coop_50 base:ffa_8 base:endless ball:level_1 ctf:level_1 hide:level_1 \
        maze:level_1 race:level_2 robots:level_1 scorch:level_1 splitter:level_1 swords:level_1 towers:level_1";
    for level in levels.split_whitespace() {
        let mut truth = Vec::new();
        let file = record(&mut start(&content, level, 4, 3), 2000, |frame| {
            truth.push(sketch(frame))
        });
        let mut playback = play(&file);
        let mut played = Vec::new();
        for (tick, (exact, places)) in (0..).zip(&truth) {
            playback.seek(tick).unwrap();
            let shown = sketch(&playback.frame(0.0));
            assert_eq!(shown.0, *exact, "{level} at {tick}");
            let misses = shown
                .1
                .iter()
                .zip(places)
                .map(|(shown, place)| shown.distance(*place));
            let worst = misses.fold(0.0, f32::max);
            assert!(worst <= 1.0, "{level} at {tick} is off by {worst}");
            played.push(shown);
        }
        for tick in (0..60).map(|jump| jump * 1237 % 2001) {
            playback.seek(tick).unwrap();
            assert_eq!(
                sketch(&playback.frame(0.0)),
                played[tick as usize],
                "{level} at {tick}"
            );
        }
    }
}

#[test]
fn a_minute_takes_at_most_15_kb_for_a_duel_and_60_for_sixteen() {
    let content = Place::new(&[]).content();
    for (level, bots, most) in [("base:ffa_1", 2, 15_000), ("base:crowd_16", 16, 60_000)] {
        let size = |ticks| record(&mut start(&content, level, bots, 5), ticks, |_| ()).len();
        let minute = size(4200) - size(600);
        assert!(minute <= most, "{level} takes {minute}");
    }
}

#[test]
fn a_file_cut_anywhere_plays_as_far_as_it_goes_and_a_newer_one_is_refused_by_name() {
    let content = Place::new(&[]).content();
    let file = record(&mut start(&content, "base:ffa_1", 4, 1), 1200, |_| ());
    let mut longest = 0;
    for len in (20..file.len()).step_by(211) {
        match Replay::read(&file[..len]) {
            Err(fault) => assert_eq!((fault, longest), (Fault::Empty, 0)),
            Ok(replay) => {
                assert!(*replay.ticks().end() >= longest);
                longest = *replay.ticks().end();
                let mut playback = Playback::new(replay.into()).unwrap();
                playback.seek(longest).unwrap();
                assert_eq!(playback.frame(0.0).players.len(), 4);
            }
        }
    }
    assert!(longest >= 1200 - 121);

    let mut newer = file.clone();
    newer[18] = 9;
    has(
        &Replay::read(&newer).unwrap_err().to_string(),
        &["format 9", "update"],
    );
    assert_eq!(Replay::read(b"GIF89a").unwrap_err(), Fault::NotAReplay);
    property(64, (20..file.len(), 1..=255_u8), |(at, flip)| {
        let mut damaged = file.clone();
        damaged[at] ^= flip;
        assert!(
            Replay::read(&damaged).is_ok_and(|replay| replay.flaw.is_some())
                || Replay::read(&damaged).is_err()
        );
    });
}

const PAINTED_MOD: [(&str, &str); 6] = [
    (
        "content/sprites/blob.svg",
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><rect width="8" height="8" fill="#0f0"/></svg>"##,
    ),
    (
        "content/sprites/unused.svg",
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><rect width="4" height="8"/></svg>"##,
    ),
    (
        "content/sounds/hum.ron",
        r#"Sound(looped: true, tracks: [(notes: "A4 - - -")])"#,
    ),
    (
        "content/bichos/blob.ron",
        r#"Bicho(size: 300, sprite: "blob")"#,
    ),
    (
        "content/levels/a.ron",
        r#"Level(title: "A", mode: "sandbox", music: "hum", script: "a", spawns: [(bicho: "blob", at: (512, 384), vel: (30, 0))])"#,
    ),
    (
        "scripts/a.lua",
        r#"return { on_tick = function(self)
            local runner = game.players()[1]
            if game.tick == 60 then runner:start_run() end
            if game.tick == 100 then game.mark("Look", runner) game.say("Said to all") runner:tell("Said to one") end
            if game.tick == 180 then runner:finish_run() game.win(runner) end
        end }"#,
    ),
];

#[test]
fn info_agrees_with_sim_in_a_home_that_never_had_the_mod() {
    let place = Place::with_mod(&PAINTED_MOD);
    let sim = place
        .run("--mod m sim m:a --bots 2 --ticks 120 --json --record a.replay")
        .ok()
        .json();
    let stranger = Place::new(&[]);
    stranger.write(
        "a.replay",
        std::fs::read(place.path.join("a.replay")).unwrap(),
    );
    let info = stranger
        .run("replay info a.replay --json --at 2")
        .ok()
        .json();
    assert_eq!(
        (&info["seconds"], &info["level"]),
        (&2.0.into(), &"m:a".into())
    );
    assert_eq!(info["bichos"], sim["bichos"]);
    assert_eq!(info["players"][1]["name"], sim["players"][1]["name"]);
    stranger
        .run("replay info a.replay --at 3")
        .fails(&["lasts 2.00 s"]);
    stranger.write("notes.txt", "Mine");
    stranger
        .run("replay info notes.txt")
        .fails(&["notes.txt", "not a replay"]);
    stranger
        .run("sim base:ffa_1 --record notes.txt")
        .fails(&["left as it is"]);
    assert_eq!(stranger.read("notes.txt"), "Mine");

    let playback = play(&std::fs::read(stranger.path.join("a.replay")).unwrap());
    let bundle = playback.bundle();
    let is_kept = |id: &str| {
        let sprite = bundle.catalog.names.picture(id, "m").unwrap().sprite;
        bundle.pictures[sprite.index()].is_some()
    };
    assert!(is_kept("blob") && !is_kept("unused"));
    let music = playback.frame(0.0).scene.music.unwrap();
    assert_eq!(bundle.catalog.sounds[music].tracks[0].notes, "A4 - - -");
}

#[cfg(feature = "window")]
#[test]
fn clips_show_a_mods_art_without_the_mod_or_a_display_and_video_has_its_sound() {
    use image::AnimationDecoder;
    let place = Place::with_mod(&PAINTED_MOD);
    place
        .run("--mod m sim m:a --bots 1 --ticks 120 --record a.replay")
        .ok();
    std::fs::remove_dir_all(place.path.join("m")).unwrap();
    let clip = |args: &str| {
        let mut command = place.command(&format!("replay clip a.replay --size 128x96 {args}"));
        command.env_remove("DISPLAY");
        command
    };
    let run = |args: &str| crate::support::ran(&mut clip(args));
    run("--from 1 -o a.png").ok();
    let still = image::open(place.path.join("a.png")).unwrap().to_rgb8();
    assert_eq!(still[(80, 40)].0, [0, 255, 0]);
    run("--from 1 --to 1.5 -o a.gif").ok();
    let gif = std::io::BufReader::new(std::fs::File::open(place.path.join("a.gif")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(gif)
        .unwrap()
        .into_frames();
    assert_eq!(frames.count(), 11);

    run("--from 1.5 -o a.mp4").ok();
    let sound = place
        .program("ffmpeg", "-loglevel error -i a.mp4 -f s8 -")
        .output()
        .unwrap()
        .stdout;
    assert!(
        sound
            .iter()
            .any(|sample| (*sample as i8).unsigned_abs() > 1)
    );
    crate::support::ran(clip("-o b.webm").env("PATH", "")).fails(&["needs ffmpeg"]);
    run("-o a.avi").fails(&[".gif, .png, .mp4 or .webm"]);
    let files = std::fs::read_dir(&place.path).unwrap().flatten();
    assert_eq!(files.filter(|file| file.path().is_file()).count(), 4);
}

#[test]
fn a_marked_moment_stands_in_for_the_last_shot_and_a_run_becomes_a_ghost() {
    let place = Place::with_mod(&PAINTED_MOD);
    let mut path = Vec::new();
    let file = record(&mut start(&place.content(), "m:a", 1, 1), 240, |frame| {
        path.push(frame.players[0].pos)
    });
    let replay = Arc::new(Replay::read(&file).unwrap());
    assert_eq!(replay.last_highlight().unwrap().tick, 100);
    assert!(matches!(&replay.marks[1].kind, MarkKind::Moment(text) if text.template == "Look"));
    assert_eq!(
        Vec::from_iter(replay.chat.iter().map(|line| line.text.render(None))),
        ["Said to all"]
    );

    let home = place.repository().home;
    let run = replay.last_run(Some(Seat(0))).unwrap();
    let slower = bicho::replay::Run {
        ages: 0..=500,
        ..run.clone()
    };
    for attempt in [&slower, &run, &slower] {
        replays::keep_if_best(&home, &replay, attempt, 30).unwrap();
    }
    let (best, run) = replays::best_run(&home, "m:a").unwrap().unwrap();
    assert_eq!((run.time(), best.ticks()), (120, 0..=150));
    let ghost = Ghost::of(&best, &run).unwrap();
    assert_eq!(ghost.poses.len(), 121);
    for (pose, place) in ghost.poses.iter().zip(&path[60..]) {
        assert!(pose.pos.unwrap().distance(*place) <= 1.0);
    }
}

#[test]
fn a_clients_replay_has_what_happened_near_it_and_no_secret_or_private_line() {
    let place = Place::with_mod(&[
        ("content/bichos/dot.ron", "Bicho(size: 20)"),
        ("content/bichos/hidden.ron", "Bicho(size: 20)"),
        (
            "content/levels/a.ron",
            r#"Level(title: "A", mode: "sandbox", script: "a", spawns: [(bicho: "dot", at: (300, 100), vel: (170, 0))])"#,
        ),
        (
            "scripts/a.lua",
            r#"return { on_start = function() game.spawn("hidden", {pos = vec(9, 9)}).seen_by = {} end }"#,
        ),
    ]);
    let link = LinkConditions {
        round_trip: std::time::Duration::from_millis(150),
        loss: 0.05,
        ..LinkConditions::default()
    };
    let mut net = Net::new(&place.content(), on("m:a"), link);
    let [ours, servers] = [0, 0].map(|date| Tap::new(Recorder::new(date)));
    net.server.record_to(servers.clone());
    let peer = net.connect(net.options("Ana"), net.server.game.content().blobs.clone());
    net.peers[peer].client.record_to(ours.clone());
    net.run(3.0);
    net.say(peer, "hello");
    net.say(peer, "/help");
    net.steer(peer, [127, 0]);
    net.run(1.0);
    let press = bicho::world::Input {
        pressed: bicho::world::Input::FIRE,
        ..Default::default()
    };
    net.set_input(peer, press);
    net.run(2.0);

    let [mut ours, mut servers] = [ours, servers].map(|tap| play(&tap.with(pack).unwrap()));
    let chat = Vec::from_iter(ours.replay().chat.iter().map(|line| line.text.render(None)));
    assert!(
        chat.contains(&"hello".into()) && !chat.concat().contains("Commands"),
        "{chat:?}"
    );
    let mut shots = 0;
    for tick in 30..=*ours.replay().ticks().end() {
        let events = ours.seek(tick).unwrap();
        shots += events
            .iter()
            .filter(|event| matches!(event, Event::Shot { .. }))
            .count();
        let seen = ours.frame(0.0);
        servers.seek(seen.age - 1).unwrap();
        let truth = servers.frame(0.0);
        assert_eq!(truth.age, seen.age);
        assert_eq!(seen.bichos.len() + 1, truth.bichos.len());
        assert!(
            seen.players[0].is_local && seen.players[0].pos.distance(truth.players[0].pos) <= 1.0
        );
        for bicho in &seen.bichos {
            assert!(bicho.pos.distance(truth.bounds(bicho.slot).unwrap().pos) <= 1.0);
        }
    }
    assert_eq!(shots, 1);
}

fn feed(recording: &Recording, game: &mut Match, ticks: u32) {
    for _ in 0..ticks {
        let changes = game.step(Vec::new());
        recording
            .tap()
            .with(|recorder| recorder.record_match(game.world(), &changes));
    }
}

#[test]
fn only_the_oldest_unstarred_replays_are_removed() {
    let place = Place::new(&[("home/replays/recent/mine.replay", "renamed by its owner")]);
    let home = place.repository().home;
    for day in 1..=25 {
        let path = format!("home/replays/recent/2020-01-{day:02}_00-00-00.replay");
        place.write(&path, [0; 1000]);
        let file = std::fs::File::options()
            .write(true)
            .open(place.path.join(path));
        let date = std::time::UNIX_EPOCH + std::time::Duration::from_secs(day);
        file.unwrap().set_modified(date).unwrap();
    }
    let (oldest, _) = Shelf::Recent.files(&home).pop().unwrap();
    let starred = replays::move_to(&home, &oldest, Shelf::Starred).unwrap();
    let mut game = start(&place.content(), "base:ffa_1", 2, 1);
    let mut session = |retention: Retention, ticks: u32| {
        let recording = Recording::start(Destination::Shelf(home.clone(), retention));
        feed(&recording, &mut game, ticks);
        drop(recording);
        Shelf::Recent.files(&home).len()
    };
    assert_eq!(session(Retention::PLAYER, 300), 21);
    assert!(
        !place
            .path
            .join("home/replays/recent/2020-01-06_00-00-00.replay")
            .exists()
    );
    // A glimpse of a match is not kept, and pushes nothing out.
    assert_eq!(session(Retention::PLAYER, 30), 21);
    let tiny = Retention {
        bytes: 1,
        ..Retention::PLAYER
    };
    assert_eq!(session(tiny, 30), 2);
    assert!(starred.exists() && !place.read("home/replays/recent/mine.replay").is_empty());
}

#[test]
fn a_long_recording_goes_on_in_a_file_that_stands_alone() {
    let place = Place::new(&[]);
    let home = place.repository().home;
    let mut game = start(&place.content(), "base:ffa_1", 2, 1);
    let mut recording = Recording::with_memory(Destination::Shelf(home.clone(), Retention::PLAYER));
    recording
        .tap()
        .with(|recorder| recorder.supply(&Bundle::of(&game.content())));
    feed(&recording, &mut game, 300);
    recording.tap().with(|recorder| {
        recorder.split(Split {
            is_urgent: true,
            date: 0,
        })
    });
    feed(&recording, &mut game, 200);
    assert_eq!(recording.recent().ticks(), 0..=199);
    recording.close().unwrap();
    let mut lengths = Vec::new();
    for (path, _) in Shelf::Recent.files(&home) {
        let playback = play(&std::fs::read(path).unwrap());
        assert!(playback.bundle().pictures.iter().any(Option::is_some));
        lengths.push(*playback.replay().ticks().end());
    }
    assert_eq!(lengths, [199, 299]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_stops_the_recording_with_a_message_and_the_last_shot_still_works() {
    let mut game = start(&Place::new(&[]).content(), "base:ffa_1", 2, 1);
    let mut recording = Recording::with_memory(Destination::File("/dev/full".into()));
    feed(&recording, &mut game, 200);
    until("it fails", || {
        recording
            .poll()
            .inspect(|failure| has(failure, &["/dev/full", "No space"]))
            .is_some()
    });
    feed(&recording, &mut game, 200);
    assert_eq!(
        (recording.poll(), recording.recent().ticks()),
        (None, 0..=399)
    );
}

#[test]
fn a_server_records_only_when_told_to_and_while_someone_is_there() {
    let place = Place::new(&[("server.ron", "Server(record: true)")]);
    let home = place.repository().home;
    let (server, address) = place.serve("--config server.ron");
    assert!(Shelf::Server.files(&home).is_empty());
    place
        .run(&format!("bots {address} --count 2 --seconds 5"))
        .ok();
    server.wait_for("recording to", 1);
    let (path, _) = Shelf::Server.files(&home).remove(0);
    until("it is written", || {
        replays::open(&path).is_ok_and(|replay| replay.players.len() == 2)
    });
}

#[test]
fn the_sample_of_each_released_format_plays_whole() {
    let replay =
        replays::open(format!("{}/tests/fixtures/replays/format_1.replay", root()).as_ref())
            .unwrap();
    assert_eq!(replay.flaw, None);
    let mut playback = Playback::new(replay.into()).unwrap();
    let mut seen = std::collections::BTreeSet::new();
    let mut sum = Vec2::ZERO;
    let mut events = 0;
    for tick in playback.replay().ticks() {
        events += playback.seek(tick).unwrap().len();
        let frame = playback.frame(0.0);
        seen.extend(
            frame
                .bichos
                .iter()
                .map(|bicho| frame.catalog.names.name(bicho.kind).to_owned()),
        );
        for participant in &frame.players {
            seen.insert(participant.player.name.clone());
            let items = frame.screens.hud(participant.seat).into_values();
            seen.extend(items.filter_map(|item| Some(item.text.as_ref()?.template.clone())));
        }
        sum += sketch(&frame).1.iter().sum::<Vec2>() / 1000.0;
    }
    let summary = format!(
        "{} {events} {:.0} {seen:?}\n",
        playback.replay().seconds(),
        sum
    );
    let expected =
        std::fs::read_to_string(format!("{}/tests/fixtures/replays/format_1.txt", root()));
    assert_eq!(summary, expected.unwrap());
}
