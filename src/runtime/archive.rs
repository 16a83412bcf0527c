//! Making mods, packing them into one zip file, and installing those.

use std::{
    fs,
    io::{Cursor, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, include_dir};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::{Selection, Shelf, save, shelf};
use crate::{
    content::{BASE, Manifest, is_junk, is_mod_name, limits},
    script::{Scripts, reference},
};

static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/mod");

/// The most that an archive may unpack to. It leaves room for scripts and sources beside the largest download.
const UNPACKED_BYTES: u64 = 2 * limits::DOWNLOAD_BYTES as u64;

/// Creates a working mod in a new folder, named after that folder.
pub fn create(folder: &Path) -> Result<String> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    ensure!(
        is_mod_name(&name) && name != BASE,
        "{name:?} cannot name a mod: use lower-case letters, digits, _ and -, and not \"base\""
    );
    let taken = folder.exists() && fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_some());
    ensure!(!taken, "{} exists already: choose another name", folder.display());
    for (path, bytes) in shelf::files_of(&TEMPLATE) {
        save(&folder.join(path), String::from_utf8_lossy(bytes).replace("my_mod", &name).as_bytes())?;
    }
    save(&folder.join("bicho.d.luau"), reference::DEFINITIONS.as_bytes())?;
    Ok(name)
}

/// The manifest of the mod in a folder, if it and its scripts load beside the `others`.
fn verify(shelf: &Shelf, folder: &Path, others: &[String]) -> Result<Manifest> {
    let given = folder.to_string_lossy().into_owned();
    let content = shelf
        .load(&Selection { mods: [others, std::slice::from_ref(&given)].concat(), ..Selection::default() })?
        .content;
    Scripts::new(content.clone())?;
    let index = content.mod_named(&Shelf::name_of(&given)).context("this is not a mod")?;
    Ok(content.mods[index.0].manifest.clone())
}

/// Checks a mod and writes it to `to`, or to `NAME-VERSION.zip` in the folder `beside`.
pub fn pack(shelf: &Shelf, folder: &Path, others: &[String], to: Option<&Path>, beside: &Path) -> Result<PathBuf> {
    ensure!(folder.is_dir(), "{} is not a mod's folder", folder.display());
    let manifest = verify(shelf, folder, others)?;
    let (mut zip, mut total) = (ZipWriter::new(Cursor::new(Vec::new())), 0);
    for (inner, path) in shelf::walk(folder, |inner| inner.extension().is_none_or(|extension| extension != "zip"))? {
        let bytes = shelf::read_file(&path)?;
        total += bytes.len() as u64;
        ensure!(total <= UNPACKED_BYTES, "the mod is too large: the limit is 128 MB");
        zip.start_file(format!("{}/{inner}", manifest.name), SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    let to = to.map_or_else(|| beside.join(format!("{}-{}.zip", manifest.name, manifest.version)), Path::to_owned);
    save(&to, &zip.finish()?.into_inner())?;
    Ok(to)
}

/// Unpacks and checks an archive, then puts it among the user's mods. Returns its manifest, and where the mod that it
/// replaced was moved to.
pub fn install(shelf: &Shelf, archive: &Path, others: &[String]) -> Result<(Manifest, Option<PathBuf>)> {
    let file = fs::File::open(archive).with_context(|| format!("cannot open {}", archive.display()))?;
    let zip = ZipArchive::new(std::io::BufReader::new(file))
        .with_context(|| format!("{} is not a zip file", archive.display()))?;
    let mods = shelf.home.mods();
    fs::create_dir_all(&mods).with_context(|| format!("cannot create {}", mods.display()))?;
    let staging = tempfile::tempdir_in(&mods)?;
    let unpacked = staging.path().join("mod");
    unpack(zip, &unpacked).with_context(|| format!("cannot install {}", archive.display()))?;
    let manifest = verify(shelf, &unpacked, others).map_err(|error| {
        anyhow::anyhow!(
            "{} does not load:\n{}",
            archive.display(),
            error.to_string().replace(&*unpacked.to_string_lossy(), &archive.to_string_lossy())
        )
    })?;
    ensure!(manifest.name != BASE, "an archive cannot replace the stock game");

    let installed = shelf.list().remove(&manifest.name).filter(|found| !found.bundled).and_then(|found| found.folder);
    let target = installed.unwrap_or_else(|| mods.join(&manifest.name));
    let mut spares = (1..).map(|number| shelf.home.data.join("replaced").join(format!("{}-{number}", manifest.name)));
    let replaced = spares.find(|spare| !spare.exists()).filter(|_| target.exists());
    if let Some(spare) = &replaced {
        fs::create_dir_all(shelf.home.data.join("replaced"))?;
        fs::rename(&target, spare).with_context(|| format!("cannot move {} aside", target.display()))?;
    }
    fs::rename(unpacked, &target).with_context(|| format!("cannot create {}", target.display()))?;
    Ok((manifest, replaced))
}

fn unpack(mut zip: ZipArchive<impl Read + std::io::Seek>, to: &Path) -> Result<()> {
    ensure!(zip.len() <= 2 * limits::MOD_FILES, "it has too many files: the limit is 20,000");
    let mut entries = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index)?;
        let name = entry.name().replace('\\', "/");
        let parts: Vec<String> = name.split('/').filter(|part| *part != ".").map(str::to_owned).collect();
        if name.starts_with('/') || name.contains(':') || parts.iter().any(|part| part == "..") || entry.is_symlink() {
            bail!("its entry {name:?} leads outside the mod's folder");
        }
        if !name.ends_with('/') && !parts.iter().any(|part| is_junk(part)) {
            entries.push((index, parts));
        }
    }
    let manifests =
        entries.iter().filter(|(_, parts)| parts.last().is_some_and(|name| name.eq_ignore_ascii_case("mod.ron")));
    let top = manifests
        .map(|(_, parts)| &parts[..parts.len() - 1])
        .min_by_key(|top| top.len())
        .context("it holds no mod.ron")?;
    let mut total = 0;
    for (index, inner) in entries.iter().filter_map(|(index, parts)| Some((*index, parts.strip_prefix(top)?.join("/"))))
    {
        let mut bytes = Vec::new();
        zip.by_index(index)?.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        total += bytes.len() as u64;
        ensure!(bytes.len() <= limits::FILE_BYTES, "{inner:?} is too large: the limit is 16 MB a file");
        ensure!(total <= UNPACKED_BYTES, "it unpacks to too much: the limit is 128 MB");
        let path = to.join(inner.trim_start_matches('/'));
        fs::create_dir_all(path.parent().unwrap_or(to))?;
        fs::write(path, bytes)?;
    }
    Ok(())
}
