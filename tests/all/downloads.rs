//! Fetching a server's content, on the virtual link.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use bicho::{
    client::{Phase, Store},
    content::{Asset, Catalog, Content, Hash},
    net::LinkConditions,
    runtime::Cache,
    server::Config,
};

use crate::support::{
    Place, has,
    net::{BAD, CLEAN, Net, on},
    noise,
    raw_client::Eavesdropper,
};

const FAR: LinkConditions = LinkConditions {
    round_trip: Duration::from_millis(100),
    ..CLEAN
};

fn heavy(bytes: usize) -> (Place, Arc<Content>) {
    let place = Place::with_mod(&[
        ("scripts/secret.lua", "return { word = 'xyzzy' }"),
        (
            "content/bichos/b.ron",
            r#"Bicho(props: {"word": "xyzzy"}, script: "secret")"#,
        ),
    ]);
    place.write(
        "m/content/sounds/long.wav",
        [b"RIFF".as_slice(), &noise(bytes)].concat(),
    );
    let content = place.content();
    (place, content)
}

fn cache(place: &Place) -> Cache {
    Cache::new(
        Some(place.repository().home.cache),
        Arc::new(Mutex::new(place.load(&[]).unwrap())),
    )
}

fn fetch(net: &mut Net, store: Cache, most: f64) -> usize {
    let index = net.connect(net.options("Me"), store);
    let seconds = net.run_until(most, |net| {
        net.peers[index].client.phase() == Phase::Playing
    });
    println!(
        "{} bytes in {seconds:.2} s",
        net.peers[index].client.fetched
    );
    net.peers[index].client.fetched
}

#[test]
fn a_megabyte_takes_under_two_seconds_and_the_second_join_downloads_nothing() {
    let (place, content) = heavy(1_000_000);
    let mut net = Net::new(&content, on("lobby"), FAR);
    let catalog = content.offer.unwrap().len as usize;
    assert_eq!(fetch(&mut net, cache(&place), 1.9), catalog + 1_000_004);
    assert_eq!(fetch(&mut net, cache(&place), 1.0), 0);
}

#[test]
fn ten_megabytes_at_two_percent_loss_take_under_eight_seconds_and_disturb_nobody() {
    let (place, content) = heavy(10_000_000);
    let mut net = Net::new(&content, on("lobby"), LinkConditions { loss: 0.02, ..FAR });
    net.join("First");
    fetch(&mut net, cache(&place), 8.0);
    net.run(2.0);
    net.assert_healthy();
}

#[test]
fn play_and_chat_go_on_while_new_files_arrive_and_the_old_ones_stand_in() {
    let (place, content) = heavy(10);
    let mut net = Net::new(
        &content,
        Config {
            download_kb_per_s: 200,
            ..on("lobby")
        },
        BAD,
    );
    fetch(&mut net, cache(&place), 5.0);
    let recorded = |net: &Net| {
        net.peers[0]
            .client
            .bundle
            .as_ref()
            .unwrap()
            .recordings
            .iter()
            .flatten()
            .next()
            .unwrap()
            .bytes
            .len()
    };
    for round in 1..=3 {
        let old = recorded(&net);
        place.write(
            "m/content/sounds/long.wav",
            [b"RIFF".as_slice(), &noise(1_000_000 + round)].concat(),
        );
        net.server
            .reload(place.content(), net.server.loaded_config().clone())
            .unwrap();
        net.run(2.0);
        net.command(&format!("say round {round}"));
        has(&net.peers[0].chat(), &[&format!("round {round}")]);
        assert!(net.peers[0].client.download_progress().is_some());
        assert!(
            net.server
                .game
                .world()
                .tick
                .since(net.peers[0].predictor().world().tick)
                < 30
        );
        assert_eq!(recorded(&net), old);
        net.run_until(30.0, |net| {
            net.peers[0].client.download_progress().is_none()
        });
        assert_eq!(recorded(&net), 1_000_004 + round);
    }
    net.run(3.0);
    net.assert_healthy();
}

#[test]
fn downloads_share_one_cap_and_a_slow_one_stays_connected_through_a_level_change() {
    let (_place, content) = heavy(400_000);
    let mut net = Net::new(
        &content,
        Config {
            download_kb_per_s: 50,
            ..on("lobby")
        },
        FAR,
    );
    for _ in 0..2 {
        net.connect(net.options("Me"), BTreeMap::new());
    }
    net.run(10.0);
    assert!(
        net.peers
            .iter()
            .all(|peer| matches!(peer.client.phase(), Phase::Loading(progress) if progress.done > 100_000 && progress.done < progress.total))
    );
    assert!(net.server.sent.bytes < 560_000, "{}", net.server.sent.bytes);
    net.command("level ffa_2");
    net.run(20.0);
    net.assert_healthy();
}

#[test]
fn an_interrupted_download_resumes_and_a_corrupt_cache_recovers() {
    let (place, content) = heavy(1_000_000);
    let (hash, blob) = content
        .blobs
        .iter()
        .max_by_key(|(_, blob)| blob.len())
        .unwrap();
    let mut net = Net::new(&content, on("lobby"), FAR);
    cache(&place).write(*hash, 0, &blob[..700_000]);
    let catalog = content.offer.unwrap().len as usize;
    assert_eq!(fetch(&mut net, cache(&place), 5.0), catalog + 300_004);
    for wrong in [noise(500_000), noise(blob.len()), noise(2_000_000)] {
        cache(&place).write(*hash, 0, &wrong);
        assert!(fetch(&mut net, cache(&place), 5.0) >= 1_000_000);
        assert_eq!(cache(&place).read(*hash).as_ref(), Some(blob));
    }
}

#[test]
fn the_cache_keeps_within_its_cap() {
    let place = Place::new(&[]);
    let piece = vec![0; 16 << 20];
    let mut store = cache(&place);
    for number in 0..24 {
        store.write(Hash::of(&[number]), 0, &piece);
    }
    let total: u64 = std::fs::read_dir(place.repository().home.cache)
        .unwrap()
        .map(|entry| entry.unwrap().metadata().unwrap().len())
        .sum();
    assert!(total <= Cache::MAX_BYTES && store.read(Hash::of(&[23])).is_some());
}

#[test]
fn scripts_props_and_data_never_leave_the_server() {
    let script = "return { word = 'secret_source', on_spawn = function(self) self.data.word = 'secret_data' self.label = 'public_label' end }";
    let level = r#"Level(title: "L", mode: "sandbox", spawns: [(bicho: "b", name: "secret_name", props: {"word": "secret_of_spawn"})])"#;
    let place = Place::with_mod(&[
        ("scripts/secret_script.lua", script),
        ("content/data/secret_table.ron", r#""secret_value""#),
        (
            "content/bichos/b.ron",
            r#"Bicho(tags: ["public_tag"], props: {"word": "secret_of_type"}, script: "secret_script")"#,
        ),
        ("content/levels/l.ron", level),
    ]);
    let content = place.content();
    let mut net = Net::new(&content, on("m:l"), CLEAN);
    let mut eavesdropper = Eavesdropper::join(&mut net, "Me");
    net.command("lua game.spawn('m:b', { props = { word = 'secret_of_script' } })");
    eavesdropper.listen(&mut net, 2.0);

    let mut sent = eavesdropper.transcript;
    for file in content.blobs.values() {
        sent += &String::from_utf8_lossy(file);
    }
    has(&sent, &["public_label", "public_tag"]);
    assert!(!sent.contains("secret_"));
}

#[test]
fn a_server_that_lies_about_a_file_or_its_size_is_left_with_a_message() {
    type Tamper = fn(&mut Content);
    let tamperings: [(Tamper, &str); 4] = [
        (
            |content| {
                for blob in content.blobs.values_mut() {
                    *blob = noise(blob.len()).into();
                }
            },
            "damaged",
        ),
        (
            |content| {
                for blob in content.blobs.values_mut() {
                    *blob = noise(blob.len() + 9).into();
                }
            },
            "damaged",
        ),
        (
            |content| content.offer.as_mut().unwrap().len = 17 << 20,
            "16 MB",
        ),
        (
            |content| {
                let mut catalog: Catalog =
                    postcard::from_bytes(&content.blobs[&content.offer.unwrap().hash]).unwrap();
                for asset in catalog.pictures.iter_mut().flatten().take(5) {
                    asset.len = 16 << 20;
                }
                let bytes = postcard::to_stdvec(&catalog).unwrap();
                content.offer = Some(Asset {
                    hash: Hash::of(&bytes),
                    len: bytes.len() as u32,
                });
                content.blobs.insert(Hash::of(&bytes), bytes.into());
            },
            "64 MB",
        ),
    ];
    for (tamper, words) in tamperings {
        let mut content = Arc::into_inner(heavy(10).1).unwrap();
        tamper(&mut content);
        let mut net = Net::new(&Arc::new(content), on("lobby"), CLEAN);
        net.connect(net.options("Me"), BTreeMap::new());
        net.run(2.0);
        has(&net.peers[0].ending().unwrap(), &[words]);
    }
}
