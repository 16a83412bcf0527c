//! Nothing that is saved is lost: not to another server, a person with an editor, or a disk that fails for a while.

use bicho::{
    runtime::{DiskStorage, Home},
    script::Storage,
    server::Bans,
};

use crate::support::{Place, has, root, until};

fn save_and_close(home: &Home, key: &str, json: &str) {
    let (mut storage, mut writer) = DiskStorage::open(home);
    storage.save("sample", key, Some(json.into())).unwrap();
    writer.close().unwrap();
}

fn load(home: &Home, key: &str) -> Option<String> {
    DiskStorage::open(home).0.get("sample", key).unwrap()
}

fn with_released_storage() -> Place {
    let sample = std::fs::read_to_string(format!(
        "{}/tests/fixtures/format_1/storage/sample.ron",
        root()
    ))
    .unwrap();
    Place::new(&[("home/storage/sample.ron", &sample)])
}

#[test]
fn a_released_file_is_migrated_whole_kept_and_taken_in_only_once() {
    let place = with_released_storage();
    let home = place.repository().home;
    let original = place.read("home/storage/sample.ron");
    assert_eq!(
        load(&home, "best").unwrap(),
        r#"[{"name":"Ana","score":12.0}]"#
    );
    assert_eq!(load(&home, "seen").unwrap(), "true");
    assert_eq!(place.read("home/storage/sample.ron.migrated-1"), original);

    save_and_close(&home, "seen", "false");
    place.write("home/storage/sample.ron", original);
    assert_eq!(load(&home, "seen").unwrap(), "false");
}

#[test]
fn a_migration_that_cannot_run_keeps_the_file_and_loads_fail_until_it_has() {
    let place = with_released_storage();
    let obstacle = place.path.join("home/storage.sqlite");
    std::fs::create_dir(&obstacle).unwrap();
    let (mut storage, writer) = DiskStorage::open(&place.repository().home);
    has(&writer.failure().unwrap(), &["storage.sqlite"]);
    assert!(storage.get("sample", "seen").is_err());
    has(&place.read("home/storage/sample.ron"), &["Ana"]);

    std::fs::remove_dir(obstacle).unwrap();
    until("it has been tried again", || writer.failure().is_none());
    assert_eq!(storage.get("sample", "seen").unwrap().unwrap(), "true");
}

#[test]
fn a_write_that_fails_is_reported_and_tried_until_it_lands() {
    let place = Place::new(&[]);
    let home = place.repository().home;
    let (mut storage, mut writer) = DiskStorage::open(&home);
    let other = rusqlite::Connection::open(home.data.join("storage.sqlite")).unwrap();
    other
        .execute_batch(
            "CREATE TRIGGER jam BEFORE INSERT ON storage BEGIN SELECT RAISE(FAIL, 'no room'); END",
        )
        .unwrap();
    storage.save("sample", "best", Some("777".into())).unwrap();
    until("the failure shows", || {
        writer
            .failure()
            .is_some_and(|failure| failure.contains("no room"))
    });
    other.execute_batch("DROP TRIGGER jam").unwrap();
    until("the write has landed", || writer.failure().is_none());
    writer.close().unwrap();
    let select = "SELECT value FROM storage WHERE mod = 'sample' AND key = 'best'";
    assert_eq!(
        other
            .query_row(select, (), |row| row.get::<_, String>(0))
            .unwrap(),
        "777"
    );
}

#[test]
fn a_mod_may_keep_64_megabytes_and_can_make_room() {
    let place = Place::new(&[]);
    let (mut storage, _writer) = DiskStorage::open(&place.repository().home);
    let value = Some(format!("\"{}\"", "x".repeat((1 << 20) - 100)));
    for key in 0..64 {
        storage
            .save("sample", &key.to_string(), value.clone())
            .unwrap();
    }
    has(
        &storage.save("sample", "more", value.clone()).unwrap_err(),
        &["64 MB"],
    );
    storage.save("other", "more", value.clone()).unwrap();
    storage.save("sample", "0", None).unwrap();
    storage.save("sample", "more", value).unwrap();
}

#[test]
fn a_damaged_database_is_set_aside() {
    let junk = "not a database, but long enough to be taken for the start of one".repeat(9);
    let place = Place::new(&[("home/storage.sqlite", &junk)]);
    save_and_close(&place.repository().home, "key", "1");
    assert_eq!(place.read("home/storage.sqlite.damaged-1"), junk);
    assert_eq!(load(&place.repository().home, "key").unwrap(), "1");
}

#[test]
fn two_servers_of_one_home_keep_each_others_bans_and_saves() {
    let place = Place::new(&[]);
    let mut servers = [place.serve("").0, place.serve("").0];
    for (number, server) in servers.iter_mut().enumerate() {
        server.type_line(&format!(
            "ban 203.0.113.{number}\nlua game.save('key {number}', {number})"
        ));
    }
    for server in &mut servers {
        server.wait_for("banned 203", 1);
        server.type_line("stop");
        assert!(server.child.wait().unwrap().success());
    }
    let (mut server, _) = place.serve("");
    server.type_line("bans\nlua game.load('key 0'), game.load('key 1')");
    server.wait_for("\n2 in all\n", 1);
    server.wait_for("\n0, 1\n", 1);
}

#[test]
fn a_ban_that_cannot_be_saved_is_said_so_tried_again_and_shown_in_the_exit_status() {
    for is_mended in [true, false] {
        let place = Place::new(&[]);
        let (mut server, _) = place.serve("");
        // A newer game's file is never overwritten.
        place.write("home/bans.ron", "Bans(format: 99)");
        server.type_line("ban 203.0.113.9");
        server.wait_for("error: ", 1);
        if is_mended {
            std::fs::remove_file(place.path.join("home/bans.ron")).unwrap();
            until("the ban is stored", || {
                place.read("home/bans.ron").contains("203.0.113.9")
            });
        }
        server.type_line("stop");
        assert_eq!(server.child.wait().unwrap().success(), is_mended);
    }
}

#[test]
fn a_ban_that_a_person_lifts_in_the_file_stays_lifted() {
    let place = Place::new(&[]);
    let (mut server, _) = place.serve("");
    server.type_line("ban 203.0.113.1");
    server.wait_for("banned 203", 1);
    place
        .repository()
        .home
        .write("bans.ron", &Bans::default())
        .unwrap();
    server.type_line("ban 203.0.113.2");
    server.wait_for("banned 203", 2);
    let stored = place.read("home/bans.ron");
    assert!(
        stored.contains("113.2") && !stored.contains("113.1"),
        "{stored}"
    );
}

#[test]
#[cfg(feature = "window")]
fn two_windows_keep_each_others_settings_and_progress() {
    use bicho::{
        runtime::SyncedFile,
        view::{Progress, Settings},
    };
    let place = Place::new(&[]);
    let home = place.repository().home;
    let mut windows =
        [(); 2].map(|()| SyncedFile::new(&home, Settings::FILE, &Settings::default()));
    windows[0].submit(&Settings {
        name: "Ana".into(),
        ..Settings::default()
    });
    windows[1].submit(&Settings {
        color: "blue".into(),
        ..Settings::default()
    });
    drop(windows);
    let settings: Settings = home.read(Settings::FILE).unwrap();
    assert_eq!([settings.name, settings.color], ["Ana", "blue"]);

    let mut windows =
        [(); 2].map(|()| SyncedFile::new(&home, "progress.ron", &Progress::default()));
    for (window, level) in windows.iter_mut().zip(["base:coop_01", "base:coop_02"]) {
        let mut progress = Progress::default();
        progress.best.insert(level.into(), 100);
        window.submit(&progress);
    }
    drop(windows);
    assert_eq!(home.read::<Progress>("progress.ron").unwrap().best.len(), 2);
}
