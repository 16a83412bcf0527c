//! Reads a mod's files, from its folder or from the program itself.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use include_dir::{Dir, include_dir};

use crate::content::{BASE, Diagnostic, File, Manifest, ModFiles, Role, is_junk, limits, unloaded};

static STOCK_CONTENT: Dir = include_dir!("$CARGO_MANIFEST_DIR/content");
static STOCK_SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
pub(super) static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods");

/// A file in a mod's folder.
pub(super) struct Entry {
    /// From the mod's folder, with forward slashes.
    pub inner: String,
    pub path: PathBuf,
}

pub(super) fn same_file(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}

/// The folder of the nearest `mod.ron` above a file, spelt as the file's path spells it if that names it.
pub fn mod_above(file: &Path) -> Option<PathBuf> {
    let absolute = fs::canonicalize(file)
        .or_else(|_| std::path::absolute(file))
        .ok()?;
    let found = absolute
        .ancestors()
        .skip(1)
        .find(|folder| manifest_file_in(folder).is_some())?;
    let mut as_given = file.ancestors().skip(1).map(|folder| {
        if folder.as_os_str().is_empty() {
            Path::new(".")
        } else {
            folder
        }
    });
    Some(
        as_given
            .find(|folder| same_file(folder, found))
            .unwrap_or(found)
            .to_owned(),
    )
}

pub(super) fn manifest_file_in(folder: &Path) -> Option<PathBuf> {
    let spellings = [
        "mod.ron", "Mod.ron", "mod.RON", "Mod.RON", "MOD.RON", "MOD.ron",
    ];
    spellings
        .into_iter()
        .map(|name| folder.join(name))
        .find(|path| path.is_file())
}

pub(super) fn manifest_in(folder: &Path) -> Result<Manifest, Diagnostic> {
    let mut files = Vec::new();
    if let Some(path) = manifest_file_in(folder) {
        files.push(File::new(
            path.display().to_string(),
            "mod.ron",
            read_file(&path)?,
        ));
    }
    ModFiles {
        folder: Some(folder.to_owned()),
        files,
    }
    .manifest()
}

/// Reads a file, unless it is past the limit.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let refuse = |text: &str| Diagnostic::about(path.display().to_string(), text);
    match fs::metadata(path) {
        Ok(about) if about.len() > limits::FILE_BYTES as u64 => {
            Err(refuse("this file is too large\nthe limit is 16 MB a file"))
        }
        Ok(about) if !about.is_file() => Err(refuse("this is not a plain file")),
        _ => fs::read(path).map_err(|error| refuse(&format!("cannot read this file: {error}"))),
    }
}

/// The files at the top of a mod's folder, and those in each folder there that is `entered`. Litter is left out.
pub(super) fn walk(
    folder: &Path,
    entered: impl Fn(&str) -> bool,
) -> Result<Vec<Entry>, Diagnostic> {
    let refuse = |text: &str| Diagnostic::about(folder.display().to_string(), text);
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_top_folder = entry.depth() == 1 && entry.file_type().is_dir();
        entry.depth() == 0 || (!is_junk(&name) && (!is_top_folder || entered(&name.to_lowercase())))
    };
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let inner = entry.path().strip_prefix(folder).unwrap_or(entry.path());
                files.push(Entry {
                    inner: inner.to_string_lossy().replace('\\', "/"),
                    path: entry.into_path(),
                });
            }
            Ok(_) => {}
            // An editor's lock is a link to nothing, and a file may vanish while the folder is read.
            Err(error)
                if error
                    .io_error()
                    .is_some_and(|error| error.kind() == io::ErrorKind::NotFound) => {}
            // What is wrong with something at the top matters only if it would have been entered.
            Err(error)
                if error.depth() == 1
                    && !error
                        .path()
                        .and_then(Path::file_name)
                        .is_some_and(|name| entered(&name.to_string_lossy())) => {}
            Err(error) => return Err(refuse(&format!("cannot read this mod: {error}"))),
        }
        if files.len() > limits::MOD_FILES {
            return Err(refuse("this mod has too many files\nthe limit is 20,000"));
        }
    }
    Ok(files)
}

/// Whether a folder at the top of a mod holds what the game loads.
pub(super) fn is_loaded_folder(name: &str) -> bool {
    matches!(name, "content" | "scripts" | "tests")
}

/// Reads the files that the game loads, and warns of each other one that looks as if it should be.
pub(super) fn read_mod(
    folder: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Result<ModFiles, Diagnostic> {
    let mut files = Vec::new();
    for Entry { inner, path } in walk(folder, |name| {
        is_loaded_folder(name) || unloaded::is_misplaced_folder(name)
    })? {
        let shown = path
            .strip_prefix(".")
            .unwrap_or(&path)
            .display()
            .to_string();
        let unread = File::new("", &inner, []);
        if unread.role() == Ok(Role::Other) {
            warnings.extend(
                unloaded::advice(&inner).map(|text| Diagnostic::about(shown, text).into_warning()),
            );
            continue;
        }
        match read_file(&path) {
            Ok(bytes) => files.push(File::new(shown, inner, bytes)),
            Err(problem) if unread.may_be_a_source() => warnings.push(problem.into_warning()),
            Err(problem) => return Err(problem),
        }
    }
    Ok(ModFiles {
        folder: Some(folder.to_owned()),
        files,
    })
}

/// Every file of an embedded folder, by its path.
pub(super) fn files_of(dir: &'static Dir) -> Vec<(String, &'static [u8])> {
    let own = dir.files().map(|file| {
        (
            file.path().to_string_lossy().replace('\\', "/"),
            file.contents(),
        )
    });
    own.chain(dir.dirs().flat_map(files_of)).collect()
}

/// The stock game or a bundled mod, as it is built into the program.
pub(super) fn embedded(name: &str) -> ModFiles {
    let file = |inner: String, bytes: &[u8]| File::new(format!("{name}/{inner}"), inner, bytes);
    let mut files = Vec::new();
    if name == BASE {
        files.push(file("mod.ron".into(), include_bytes!("../../mod.ron")));
        for (top, dir) in [("content", &STOCK_CONTENT), ("scripts", &STOCK_SCRIPTS)] {
            files.extend(
                files_of(dir)
                    .into_iter()
                    .map(|(path, bytes)| file(format!("{top}/{path}"), bytes)),
            );
        }
    }
    for (path, bytes) in BUNDLED.get_dir(name).into_iter().flat_map(files_of) {
        files.push(file(path[name.len() + 1..].to_owned(), bytes));
    }
    files.retain(|file| !file.inner.split('/').any(is_junk));
    ModFiles {
        folder: None,
        files,
    }
}
