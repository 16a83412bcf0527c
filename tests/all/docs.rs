//! The docs and the source's shape say what is true.

use std::collections::BTreeSet;

use crate::support::{Place, root};

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", root()))
        .unwrap_or_else(|_| panic!("{path} is missing"))
}

fn sources() -> impl Iterator<Item = (String, String)> {
    sources_in("src")
}

fn sources_in(folder: &str) -> impl Iterator<Item = (String, String)> {
    let files = walkdir::WalkDir::new(format!("{}/{folder}", root()))
        .into_iter()
        .flatten()
        .map(|entry| entry.path().display().to_string());
    files.filter(|path| path.ends_with(".rs")).map(|path| {
        (
            path[root().len() + folder.len() + 2..].replace('\\', "/"),
            std::fs::read_to_string(path).unwrap(),
        )
    })
}

#[test]
fn the_lua_reference_is_made_from_the_definitions() {
    assert_eq!(
        read("docs/lua.md").trim(),
        bicho::script::reference::markdown().trim(),
        "run: bicho docs lua > docs/lua.md"
    );
}

#[test]
fn the_ron_reference_names_every_field() {
    let page = read("docs/ron.md");
    let source = [
        "abilities",
        "campaign",
        "defs",
        "level",
        "media",
        "manifest",
        "playlist",
    ]
    .map(|file| read(&format!("src/content/{file}.rs")))
    .concat();
    // What follows the playlist's format is made by the game, and is in no file.
    let (source, _) = source.split_once("pub struct Game ").unwrap();
    let fields = source
        .lines()
        .filter_map(|line| line.strip_prefix("    pub ")?.split_once(": "))
        .map(|(name, _)| name);
    let missing: Vec<&str> = fields
        .filter(|name| {
            !name.contains(' ')
                && !["start", "steps", "pitch"].contains(name)
                && !page.contains(&format!("`{name}`"))
        })
        .collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn the_examples_in_the_docs_run() {
    for page in ["modding", "mods", "ron", "how-to"] {
        let place = Place::new(&[]);
        let text = read(&format!("docs/{page}.md"));
        let mut mods = BTreeSet::new();
        for block in text
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.split_once('\n'))
            .map(|(_, block)| block)
        {
            let path = block
                .lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches(['/', '-', '<', '!', ' '])
                .trim_end_matches(['-', '>', ' ']);
            let Some((top, _)) = path
                .split_once('/')
                .filter(|_| block.starts_with(['/', '-', '<']) && !path.contains(' '))
            else {
                continue;
            };
            if mods.insert(top) {
                place.run(&format!("new {top}")).ok();
            }
            place.write(path, block);
        }
        assert!(!mods.is_empty(), "{page} has no examples");
        for name in mods {
            let library = if name == "bounty" { "--mod bank" } else { "" };
            place.run(&format!("test {name} {library}")).ok();
        }
    }
}

#[test]
fn a_module_imports_only_those_above_it() {
    const ORDER: [&str; 12] = [
        "content", "world", "frame", "script", "game", "net", "replay", "server", "client",
        "runtime", "view", "cli",
    ];
    for (path, text) in sources() {
        let Some(rank) = ORDER
            .iter()
            .position(|module| path.starts_with(&format!("{module}/")))
        else {
            continue;
        };
        let groups = text
            .split("\nuse crate::{")
            .skip(1)
            .flat_map(|group| group.split("};").next().unwrap().lines());
        let named = groups
            .filter_map(|line| line.strip_prefix("    ").or(Some(line)))
            .chain(text.split("crate::").skip(1));
        for used in named.filter_map(|rest| {
            ORDER
                .iter()
                .position(|module| rest.starts_with(&format!("{module}::")))
        }) {
            assert!(
                used <= rank && (ORDER[rank], ORDER[used]) != ("client", "server"),
                "{path} imports {}",
                ORDER[used]
            );
        }
        let pure = rank
            < ORDER
                .iter()
                .position(|module| *module == "runtime")
                .unwrap();
        assert!(
            !pure
                || ["std::fs", "UdpSocket", "std::thread"]
                    .iter()
                    .all(|word| !text.contains(word)),
            "{path} does I/O"
        );
    }
}

#[test]
fn no_rust_source_names_a_rule_or_a_bundled_mod() {
    for (path, text) in sources() {
        let words: BTreeSet<String> = text
            .split(|c: char| !c.is_alphanumeric())
            .map(str::to_lowercase)
            .collect();
        for word in [
            "skull", "traitor", "fireball", "kills", "maze", "scorch", "robots", "swords", "ctf",
        ] {
            assert!(!words.contains(word), "{path} says {word}");
        }
    }
}

#[test]
fn every_text_of_the_window_is_translated() {
    let content = Place::new(&[]).content();
    let chinese = &content.catalog.translations["zh-cn"];
    let mut missing = Vec::new();
    for (_, text) in sources().chain(sources_in("tools/editor")) {
        let calls = [
            " key(",
            "[key(",
            " t(",
            "(t(",
            "&t(",
            "[t(",
            "::t(",
            " tf(",
            "&tf(",
            "(tf(",
            "::tf(",
            "Text::new(",
        ]
        .into_iter()
        .flat_map(|call| text.split(call).skip(1));
        let texts = calls.filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next());
        missing.extend(
            texts
                .filter(|text| text.contains(char::is_alphabetic) && !chinese.contains_key(*text))
                .map(str::to_owned),
        );
    }
    assert_eq!(missing, [""; 0]);
}
