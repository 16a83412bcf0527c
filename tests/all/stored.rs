//! What users have stored opens whole. The samples in `tests/fixtures/` are never changed.

use bicho::{
    runtime::{Home, KnownServers, ModRepository, Overrides, ServerSetup, ServerSpec},
    server::Bans,
};

use crate::support::{Place, has, root, start};

fn samples() -> Home {
    Home::at(format!("{}/tests/fixtures/format_1", root()))
}

#[test]
fn the_samples_of_a_server_its_mod_and_its_level_load() {
    let home = samples();
    let place = Place::new(&[]);
    let spec = ServerSpec {
        overrides: Overrides {
            config: Some(home.data.join("server.ron")),
            ..Overrides::default()
        },
        ..ServerSpec::default()
    };
    let ServerSetup { content, config } = spec
        .load(&ModRepository {
            home: home.clone(),
            checkout: None,
        })
        .unwrap();
    assert_eq!(
        (
            config.seats.0,
            start(&content, "sample:two", 1, 1).world().bichos().count()
        ),
        (8, 7)
    );
    assert_eq!(
        KnownServers::key_of(&home, "Example.org").unwrap(),
        Some(config.admins[0])
    );
    let bans: Bans = home.read("bans.ron").unwrap();
    assert_eq!(bans.bans[0].key, Some(config.admins[0]));

    let copy = place.repository().home;
    copy.write("bans.ron", &bans).unwrap();
    assert_eq!(copy.read("bans.ron"), Ok(bans));
}

#[test]
#[cfg(feature = "window")]
fn the_samples_of_settings_and_progress_load() {
    let settings: bicho::view::Settings = samples().read("settings.ron").unwrap();
    let progress: bicho::view::Progress = samples().read("progress.ron").unwrap();
    assert_eq!(
        (
            settings.name.as_str(),
            settings.keys_of(0, "fire", None),
            progress.best["base:coop_01"]
        ),
        ("小虫", vec!["F"], 431)
    );
}

#[test]
fn a_damaged_file_is_set_aside_and_a_newer_one_is_refused_by_name_and_left() {
    let newer = "Bans(format: 2, bans: [], more: 1)";
    let place = Place::new(&[
        ("home/damaged.ron", "Bans(ba"),
        ("home/newer.ron", newer),
        ("home/bans.ron", "Ban"),
    ]);
    let home = place.repository().home;
    has(
        &home.recover::<Bans>("damaged.ron").1.unwrap().render(None),
        &["set aside", "damaged.ron.damaged-1"],
    );
    has(
        &home.recover::<Bans>("newer.ron").1.unwrap().render(None),
        &["newer.ron", "format 2"],
    );
    assert!(
        home.write("damaged.ron", &Bans::default()).is_ok()
            && home.write("newer.ron", &Bans::default()).is_err()
    );
    assert_eq!(
        (
            place.read("home/damaged.ron.damaged-1").as_str(),
            place.read("home/newer.ron").as_str()
        ),
        ("Bans(ba", newer)
    );
    place
        .run("serve --bind 127.0.0.1 --port 0")
        .fails(&["bans.ron:1"]);
}

#[test]
#[cfg(unix)]
fn a_save_that_runs_out_of_room_leaves_the_old_file() {
    let place = Place::new(&[]);
    place.run("new lava").ok();
    place.run("pack lava").ok();
    let packed = || std::fs::read(place.path.join("lava-0.1.0.zip")).unwrap();
    let old = packed();
    place.write("lava/README.md", "new");
    let script = format!(
        "trap '' XFSZ; ulimit -f 1; exec '{}' pack lava",
        env!("CARGO_BIN_EXE_bicho")
    );
    crate::support::ran(place.program("sh", "-c").arg(script))
        .fails(&["cannot save lava-0.1.0.zip"]);
    assert_eq!(packed(), old);
}

#[test]
fn a_weapon_that_only_tells_its_script_loads() {
    Place::with_mod(&[("content/weapons/w.ron", "Weapon(shape: Trigger)")]).content();
}
