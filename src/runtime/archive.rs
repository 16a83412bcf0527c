//! Making mods, packing them into one zip file, and installing those.

use std::{
    collections::BTreeMap,
    fs,
    io::{Cursor, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, include_dir};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::{
    ListedMod, ModRepository, Selection,
    mod_folder::{self, Entry},
    save,
};
use crate::{
    content::{BASE, File, Manifest, Role, is_junk, is_mod_name, limits},
    script::{Scripts, reference},
};

static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/mod");

/// The most that an archive may unpack to. It leaves room for scripts and sources beside the largest download.
const UNPACKED_BYTES: u64 = 2 * limits::DOWNLOAD_BYTES as u64;

/// Creates a working mod in a new folder, named after that folder.
pub fn create(folder: &Path) -> Result<String> {
    let name = folder
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    ensure!(
        is_mod_name(&name) && name != BASE,
        "{name:?} cannot name a mod: use lower-case letters, digits, _ and -, and not \"base\""
    );
    let taken = folder.exists()
        && fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_some());
    ensure!(
        !taken,
        "{} exists already: choose another name",
        folder.display()
    );
    for (path, bytes) in mod_folder::files_of(&TEMPLATE) {
        save(
            &folder.join(path),
            String::from_utf8_lossy(bytes)
                .replace("my_mod", &name)
                .as_bytes(),
        )?;
    }
    save(
        &folder.join("bicho.d.luau"),
        reference::DEFINITIONS.as_bytes(),
    )?;
    Ok(name)
}

/// The manifest of the mod in a folder, if it and its scripts load beside the `others`.
fn verify(repository: &ModRepository, folder: &Path, others: &[String]) -> Result<Manifest> {
    let given = folder.to_string_lossy().into_owned();
    let content = repository
        .load(&Selection {
            mods: [others, std::slice::from_ref(&given)].concat(),
            ..Selection::default()
        })?
        .content;
    Scripts::new(content.clone())?;
    let index = content
        .mod_named(&ModRepository::name_of(&given))
        .context("this is not a mod")?;
    Ok(content.mods[index.0].manifest.clone())
}

/// What packing a mod gave.
pub struct PackedMod {
    pub path: PathBuf,
    /// The files and folders that are no part of a mod, from its folder. A folder ends with a slash.
    pub left_out: Vec<String>,
}

/// Checks a mod and writes it to `to`, or to `NAME-VERSION.zip` in the folder `beside`. It packs only what the game
/// loads and the mod's papers, since a folder that someone works in also holds passwords, keys and logs.
pub fn pack(
    repository: &ModRepository,
    folder: &Path,
    others: &[String],
    to: Option<&Path>,
    beside: &Path,
) -> Result<PackedMod> {
    ensure!(
        folder.is_dir(),
        "{} is not a mod's folder",
        folder.display()
    );
    let manifest = verify(repository, folder, others)?;
    let path = to.map_or_else(
        || beside.join(format!("{}-{}.zip", manifest.name, manifest.version)),
        Path::to_owned,
    );
    ensure!(
        may_replace(&path),
        "{} exists and is not a packed mod, so it is left as it is: choose another name",
        path.display()
    );

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let real_folder = folder.canonicalize()?;
    let mut total = 0;
    let mut left_out = unloaded_folders(folder)?;
    for Entry {
        inner,
        path: source,
    } in mod_folder::walk(folder, is_packed_folder)?
    {
        let is_inside = source
            .canonicalize()
            .is_ok_and(|real| real.starts_with(&real_folder));
        if File::new("", &inner, []).role() == Ok(Role::Other) && !(is_paper(&inner) && is_inside) {
            if !mod_folder::same_file(&source, &path) {
                left_out.push(inner);
            }
            continue;
        }
        let bytes = mod_folder::read_file(&source)?;
        total += bytes.len() as u64;
        ensure!(
            total <= UNPACKED_BYTES,
            "the mod is too large: the limit is 128 MB"
        );
        zip.start_file(
            format!("{}/{inner}", manifest.name),
            SimpleFileOptions::default(),
        )?;
        zip.write_all(&bytes)?;
    }
    save(&path, &zip.finish()?.into_inner())?;
    left_out.sort();
    Ok(PackedMod { path, left_out })
}

fn is_packed_folder(name: &str) -> bool {
    mod_folder::is_loaded_folder(name) || matches!(name, "licenses" | "licences")
}

fn unloaded_folders(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_dir() && !is_junk(&name) && !is_packed_folder(&name.to_lowercase()) {
            names.push(format!("{name}/"));
        }
    }
    Ok(names)
}

/// Whether a file is a README, a changelog, a licence or the like, which goes with a mod wherever it is in it.
fn is_paper(inner: &str) -> bool {
    const STEMS: [&str; 9] = [
        "readme",
        "changelog",
        "changes",
        "license",
        "licence",
        "copying",
        "notice",
        "credits",
        "authors",
    ];
    let inner = inner.to_lowercase();
    let name = inner.rsplit('/').next().unwrap_or(&inner);
    let is_text = !name.contains('.')
        || [".md", ".txt", ".rst", ".html", ".0"]
            .iter()
            .any(|ending| name.ends_with(ending));
    is_text && (inner.starts_with("licen") || STEMS.iter().any(|stem| name.starts_with(stem)))
}

/// Whether there is nothing at a path that packing could destroy.
fn may_replace(path: &Path) -> bool {
    let Ok(file) = fs::File::open(path) else {
        return !path.exists();
    };
    let is_empty = file.metadata().is_ok_and(|about| about.len() == 0);
    let is_manifest = |name: &str| {
        name.rsplit(['/', '\\'])
            .next()
            .is_some_and(|name| name.eq_ignore_ascii_case("mod.ron"))
    };
    is_empty || ZipArchive::new(file).is_ok_and(|zip| zip.file_names().any(is_manifest))
}

/// What installing a mod gave.
pub struct InstalledMod {
    pub manifest: Manifest,
    /// Where the copy that it replaced has been moved to.
    pub replaced: Option<PathBuf>,
}

/// What to do with a mod whose version does not suit the installed mods that need it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnBreakage {
    Refuse,
    InstallAnyway,
}

/// Unpacks and checks an archive, then puts it among the user's mods.
pub fn install(
    repository: &ModRepository,
    archive: &Path,
    others: &[String],
    on_breakage: OnBreakage,
) -> Result<InstalledMod> {
    let file =
        fs::File::open(archive).with_context(|| format!("cannot open {}", archive.display()))?;
    let zip = ZipArchive::new(std::io::BufReader::new(file))
        .with_context(|| format!("{} is not a zip file", archive.display()))?;
    let mods = repository.home.mods();
    fs::create_dir_all(&mods).with_context(|| format!("cannot create {}", mods.display()))?;
    let staging = tempfile::tempdir_in(&mods)?;
    let unpacked = staging.path().join("mod");
    unpack(zip, &unpacked).with_context(|| format!("cannot install {}", archive.display()))?;
    let manifest = verify(repository, &unpacked, others).map_err(|error| {
        anyhow::anyhow!(
            "{} does not load:\n{}",
            archive.display(),
            error
                .to_string()
                .replace(&*unpacked.to_string_lossy(), &archive.to_string_lossy())
        )
    })?;
    ensure!(
        manifest.name != BASE,
        "an archive cannot replace the stock game"
    );

    let mut listed = repository.list();
    if on_breakage == OnBreakage::Refuse {
        check_dependants(&manifest, &listed)?;
    }

    let installed = listed
        .remove(&manifest.name)
        .filter(|found| !found.bundled)
        .and_then(|found| found.folder);
    let target = installed.unwrap_or_else(|| mods.join(&manifest.name));
    let replaced = target.exists().then(|| {
        repository
            .home
            .unused_path(&format!("replaced/{}", manifest.name))
    });
    if let Some(spare) = &replaced {
        fs::create_dir_all(repository.home.data.join("replaced"))?;
        fs::rename(&target, spare)
            .with_context(|| format!("cannot move {} aside", target.display()))?;
    }
    fs::rename(unpacked, &target).with_context(|| format!("cannot create {}", target.display()))?;
    Ok(InstalledMod { manifest, replaced })
}

/// Refuses a version that would stop a mod from loading which the present version suits.
fn check_dependants(new: &Manifest, listed: &BTreeMap<String, ListedMod>) -> Result<()> {
    let Some(Ok(old)) = listed.get(&new.name).map(|old| &old.manifest) else {
        return Ok(());
    };
    let mut broken = Vec::new();
    for dependant in listed
        .values()
        .filter_map(|listed| listed.manifest.as_ref().ok())
    {
        if let Some(wanted) = dependant
            .depends
            .get(&new.name)
            .or(dependant.optional.get(&new.name))
            && old.suits(wanted)
            && !new.suits(wanted)
        {
            broken.push(format!("{} needs {} {wanted}", dependant.name, new.name));
        }
    }
    ensure!(
        broken.is_empty(),
        "{} {} would break installed mods: {}\nnothing was changed; with --force it is installed, and those must then be updated",
        new.name,
        new.version,
        broken.join(", ")
    );
    Ok(())
}

fn unpack(mut zip: ZipArchive<impl Read + std::io::Seek>, to: &Path) -> Result<()> {
    ensure!(
        zip.len() <= 2 * limits::MOD_FILES,
        "it has too many files: the limit is 20,000"
    );
    let mut entries = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index)?;
        let name = entry.name().replace('\\', "/");
        let parts: Vec<String> = name
            .split('/')
            .filter(|part| *part != ".")
            .map(str::to_owned)
            .collect();
        if name.starts_with('/')
            || name.contains(':')
            || parts.iter().any(|part| part == "..")
            || entry.is_symlink()
        {
            bail!("its entry {name:?} leads outside the mod's folder");
        }
        if !name.ends_with('/') && !parts.iter().any(|part| is_junk(part)) {
            entries.push((index, parts));
        }
    }
    let manifests = entries.iter().filter(|(_, parts)| {
        parts
            .last()
            .is_some_and(|name| name.eq_ignore_ascii_case("mod.ron"))
    });
    let top = manifests
        .map(|(_, parts)| &parts[..parts.len() - 1])
        .min_by_key(|top| top.len())
        .context("it holds no mod.ron")?;
    let mut total = 0;
    for (index, inner) in entries
        .iter()
        .filter_map(|(index, parts)| Some((*index, parts.strip_prefix(top)?.join("/"))))
    {
        let mut bytes = Vec::new();
        zip.by_index(index)?
            .take(limits::FILE_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        total += bytes.len() as u64;
        ensure!(
            bytes.len() <= limits::FILE_BYTES,
            "{inner:?} is too large: the limit is 16 MB a file"
        );
        ensure!(
            total <= UNPACKED_BYTES,
            "it unpacks to too much: the limit is 128 MB"
        );
        let path = to.join(inner.trim_start_matches('/'));
        fs::create_dir_all(path.parent().unwrap_or(to))?;
        fs::write(path, bytes)?;
    }
    Ok(())
}
