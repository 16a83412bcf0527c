//! Medals, and the worlds and looks that they open.

use bicho::{content::Medal, view::Progress};

use crate::support::{
    Place,
    net::{CLEAN, Net, on},
};

fn campaign() -> Place {
    let level = r#"Level(title: "L", mode: "sandbox", medals: (gold: 10, silver: 20, bronze: 30))"#;
    let campaign = r##"Campaign(title: "C", practice: "p", levels: ["a", "b", "c"],
        worlds: [(title: "One", first: "a"), (title: "Two", first: "c", medals: 4)],
        rewards: [(medals: 3, title: "Mint", beam: "#88ffcc")])"##;
    let mut files = vec![("content/campaigns/c.ron", campaign)];
    files.extend(
        [
            "content/levels/p.ron",
            "content/levels/a.ron",
            "content/levels/b.ron",
            "content/levels/c.ron",
        ]
        .map(|path| (path, level)),
    );
    Place::with_mod(&files)
}

#[test]
fn medals_follow_the_best_time_and_open_worlds_and_a_helped_win_earns_none() {
    let content = campaign().content();
    let catalog = &content.catalog;
    let campaign = &catalog.campaigns[content.names.exact("m:c").unwrap()];
    let [practice, a, b, c] =
        ["m:p", "m:a", "m:b", "m:c"].map(|name| content.names.exact(name).unwrap());
    let mut progress = Progress::default();
    assert_eq!(progress.next_level(campaign, catalog), practice);
    progress.record_win(practice, None, catalog);
    assert_eq!(progress.next_level(campaign, catalog), a);

    let first = progress.record_win(a, Some(25 * 60), catalog);
    assert_eq!(
        (first.medal, first.next_medal, first.beaten_record),
        (Some(Medal::Bronze), Some((Medal::Silver, 20.0)), None)
    );
    assert_eq!(progress.record_win(b, None, catalog).medal, None);
    assert_eq!(progress.next_level(campaign, catalog), b);

    let record = progress.record_win(a, Some(10 * 60), catalog);
    assert_eq!(
        (record.medal, record.beaten_record),
        (Some(Medal::Gold), Some(25 * 60))
    );
    assert_eq!(record.unlocked, ["Mint"]);
    assert_eq!(progress.record_win(a, Some(99 * 60), catalog).medal, None);
    assert_eq!(
        progress.record_win(b, Some(30 * 60), catalog).unlocked,
        ["Two"]
    );
    assert_eq!(progress.next_level(campaign, catalog), c);
}

#[test]
fn someone_who_finished_the_first_ten_levels_goes_on_with_the_eleventh() {
    let content = Place::new(&[]).content();
    let mut progress = Progress::default();
    for number in 1..=10 {
        progress.reached.insert(format!("base:coop_{number:02}"));
        progress
            .best
            .insert(format!("base:coop_{number:02}"), 20 * 60);
    }
    let next = progress.next_level(&content.catalog.campaigns.all[0], &content.catalog);
    assert_eq!(content.names.name(next), "base:coop_11");
}

#[test]
fn a_server_takes_only_a_beam_that_is_a_reward_and_keeps_two_players_from_looking_alike() {
    let mut net = Net::new(&campaign().content(), on("m:a"), CLEAN);
    for beam in ["#88ffcc", "#00000000"] {
        let mut options = net.options(beam);
        options.players[0].beam = beam.into();
        net.join_with(options);
    }
    let world = net.peers[0].predictor().world();
    let [first, second] = [0, 1].map(|peer| &world.players[net.peers[peer].seat().index()]);
    assert_eq!((first.beam, second.beam), ("#88ffcc".parse().ok(), None));
    assert_ne!((first.color, first.icon), (second.color, second.icon));
    assert!(world.catalog.medals_of(world.scene.level).is_some());
}
