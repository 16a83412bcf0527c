//! One RON file of a mod, of the kind that it names itself. If it loads, a match is played with it.
#![no_main]

use std::sync::{Arc, LazyLock};

use bicho::{
    content::{self, File, Kind, ModFiles, Role},
    game::{Match, Plan},
    world::{Input, Player, StampedInput},
};
use bicho_fuzz::STOCK;

fn file(inner: &str, bytes: impl AsRef<[u8]>) -> Arc<File> {
    File::new(inner, inner, bytes.as_ref())
}

/// The stock game's ids, each with a blank definition, which loads many times faster.
static BLANKS: LazyLock<ModFiles> = LazyLock::new(|| {
    let blank = |stock: &Arc<File>| match stock.role().ok()? {
        Role::Manifest => Some(stock.clone()),
        Role::Definition { kind, .. } => match kind {
            Kind::Script => {
                Some(file(&stock.inner, "return {}")).filter(|_| !stock.inner.contains("lib/"))
            }
            Kind::Mode => Some(file(&stock.inner, r#"Mode(avatar: "x")"#)),
            Kind::Sprite => Some(stock.clone()).filter(|_| stock.extension() != "ron"),
            Kind::Level | Kind::Campaign | Kind::Data => None,
            _ => Some(file(&stock.inner, format!("{}()", kind.title()))),
        },
        _ => None,
    };
    let own = [
        file(
            "content/avatars/x.ron",
            r#"Avatar(speed: 200, weapon: "x", solid: true)"#,
        ),
        file("content/weapons/x.ron", "Weapon(shape: Cross(width: 4))"),
        file("content/bichos/x.ron", "Bicho()"),
        file("content/tiles/x.ron", "Tile(solid: true)"),
        file("content/modes/x.ron", r#"Mode(avatar: "x", script: "x")"#),
        file(
            "scripts/x.lua",
            "return { on_start = function() game.players()[1]:spawn() end }",
        ),
        file(
            "content/levels/x.ron",
            r#"Level(title: "x", mode: "x", gravity: (0, 99), tiles: (size: 99, legend: {"x": "x"}, rows: ["x..", "...", "xxx"]),
                spawns: [(bicho: "x", count: 3, speed: (0, 900))])"#,
        ),
    ];
    ModFiles {
        folder: None,
        files: STOCK.mods[0]
            .source
            .files
            .iter()
            .filter_map(blank)
            .chain(own)
            .collect(),
    }
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let kind = Kind::ALL
        .into_iter()
        .find(|kind| text.contains(&format!("{}(", kind.title())));
    let inner = match kind {
        _ if text.contains("Mod(") => "mod.ron".to_owned(),
        kind => format!("content/{}/x.ron", kind.unwrap_or(Kind::Data).folder()),
    };
    let mut source = BLANKS.clone();
    source.files.retain(|old| old.inner != inner);
    source.files.push(file(&inner, bytes));
    let mut game = match content::load(vec![source]).and_then(|loaded| Match::new(loaded.into(), 1))
    {
        Ok(game) => game,
        Err(problems) => return assert!(!problems.to_string().is_empty()),
    };
    let seat = game
        .join(Player {
            playing: true,
            ..Player::default()
        })
        .unwrap();
    if game
        .start(Plan {
            mode: Some("x".into()),
            ..Plan::repeating("x")
        })
        .is_ok()
    {
        let input = Input {
            pressed: Input::FIRE,
            stick: [127, -127],
            ..Input::default()
        };
        for _ in 0..5 {
            let tick = game.world().tick + 1;
            game.step(vec![StampedInput {
                seat,
                input,
                tick,
                view: tick,
            }]);
        }
    }
});
