//! `mod.ron`, and the one order in which a set of mods loads.

use std::{collections::BTreeMap, sync::Arc};

use semver::{Version, VersionReq};
use serde::Deserialize;

use super::{BASE, Diagnostic, Diagnostics, File, Mod, ModFiles, ron_text};

/// `mod.ron`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// The prefix of its ids: lower-case letters, digits, `_` and `-`.
    pub name: String,
    pub version: Version,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub about: String,
    /// Mods that must load first, with a version range such as "*" or "^1.2".
    #[serde(default)]
    pub depends: BTreeMap<String, VersionReq>,
    /// Mods that load first if they are there.
    #[serde(default)]
    pub optional: BTreeMap<String, VersionReq>,
    /// A rules script that runs in every mode.
    pub script: Option<String>,
}

impl Manifest {
    /// Whether its version is in a range. `*` takes pre-releases too.
    pub fn suits(&self, wanted: &VersionReq) -> bool {
        wanted.matches(&self.version) || *wanted == VersionReq::STAR
    }
}

pub fn is_mod_name(name: &str) -> bool {
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "_-".contains(c);
    (1..=64).contains(&name.len()) && name.chars().all(allowed)
}

impl ModFiles {
    pub fn manifest_file(&self) -> Result<&Arc<File>, Diagnostic> {
        self.files.iter().find(|file| file.inner.eq_ignore_ascii_case("mod.ron")).ok_or_else(|| {
            let folder = self.folder.clone().unwrap_or_default();
            Diagnostic::about(folder.display().to_string(), "this folder has no mod.ron\n`bicho new NAME` makes a mod")
        })
    }

    pub fn manifest(&self) -> Result<Manifest, Diagnostic> {
        let file = self.manifest_file()?;
        let manifest: Manifest = ron_text::read_struct(file, "Mod")?;
        if !is_mod_name(&manifest.name) {
            let text = format!("{:?} cannot name a mod\nuse lower-case letters, digits, _ and -", manifest.name);
            return Err(self.blame(&manifest.name, text));
        }
        Ok(manifest)
    }

    /// A diagnostic where `mod.ron` quotes `word`.
    pub(super) fn blame(&self, word: &str, text: String) -> Diagnostic {
        self.manifest_file().map_or_else(
            |missing| missing,
            |file| {
                let start = file.text().unwrap_or_default().find(&format!("\"{word}\"")).unwrap_or(0);
                Diagnostic::at(file, start..start + word.len() + 2, text)
            },
        )
    }
}

/// Puts each mod after those that it depends on, `base` first, and otherwise by name.
pub(super) fn order(sources: Vec<ModFiles>) -> Result<Vec<Mod>, Diagnostics> {
    let mut problems = Diagnostics::default();
    let mut waiting = BTreeMap::new();
    for source in sources {
        if let Some(manifest) = problems.note(source.manifest()) {
            waiting.insert(manifest.name.clone(), Mod { manifest, source, script: None });
        }
    }
    for Mod { manifest, source, .. } in waiting.values() {
        for (name, wanted) in manifest.depends.iter().chain(&manifest.optional) {
            let text = match waiting.get(name).map(|found| &found.manifest) {
                Some(found) if !found.suits(wanted) => {
                    let version = &found.version;
                    format!(
                        "{} needs {name} {wanted}, and this is {name} {version}\ninstall a version that fits",
                        manifest.name
                    )
                }
                None if manifest.depends.contains_key(name) => {
                    format!("{} needs the mod {name:?}\ninstall it, or pass --mod with its folder", manifest.name)
                }
                _ => continue,
            };
            problems.push(source.blame(name, text));
        }
    }
    problems.into_result()?;

    let mut ordered = Vec::new();
    let mut path: Vec<String> = waiting.contains_key(BASE).then(|| BASE.to_owned()).into_iter().collect();
    while let Some(name) = path.last().or(waiting.keys().next()).cloned() {
        let Mod { manifest, source, .. } = &waiting[&name];
        if path.is_empty() {
            path.push(name.clone());
        }
        match manifest.depends.keys().chain(manifest.optional.keys()).find(|needed| waiting.contains_key(*needed)) {
            Some(needed) if path.contains(needed) => {
                let cycle: Vec<&str> = path.iter().skip_while(|step| *step != needed).map(String::as_str).collect();
                let text =
                    format!("mods depend on each other: {} -> {needed}\nremove one of these", cycle.join(" -> "));
                return Err(source.blame(needed, text).into());
            }
            Some(needed) => path.push(needed.clone()),
            None => {
                ordered.extend(waiting.remove(&name));
                path.pop();
            }
        }
    }
    Ok(ordered)
}
