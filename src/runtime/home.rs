//! The user's folders, and how files in them are read and written.

use std::{
    fs, io,
    io::Write,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    content::{Diagnostic, FORMAT, File, ron_text},
    world::Text,
};

/// Where settings, saves, keys, the user's mods and the cache live.
#[derive(Clone, Debug)]
pub struct Home {
    pub data: PathBuf,
    pub cache: PathBuf,
}

impl Home {
    /// `BICHO_HOME`, or else the platform's folders.
    pub fn locate() -> Result<Self> {
        if let Some(home) = std::env::var_os("BICHO_HOME").filter(|home| !home.is_empty()) {
            return Ok(Self::at(std::path::absolute(home)?));
        }
        let folders = directories::ProjectDirs::from("", "", "bicho-hunt")
            .context("this user has no home folder: set BICHO_HOME")?;
        Ok(Self {
            data: folders.data_dir().to_owned(),
            cache: folders.cache_dir().join("downloads"),
        })
    }

    pub fn at(folder: impl Into<PathBuf>) -> Self {
        let data = folder.into();
        Self {
            cache: data.join("cache"),
            data,
        }
    }

    pub fn mods(&self) -> PathBuf {
        self.data.join("mods")
    }

    /// Reads a stored struct, or gives its default if there is no file. Nothing is changed.
    pub fn read<T: Stored>(&self, name: &str) -> Result<T, Diagnostic> {
        let path = self.data.join(name);
        match fs::read(&path) {
            Ok(bytes) => ron_text::read_struct(
                &File::new(path.display().to_string(), name, bytes),
                T::TITLE,
            ),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(T::default()),
            Err(error) => Err(Diagnostic::about(
                path.display().to_string(),
                format!("cannot read this file: {error}"),
            )),
        }
    }

    /// As [`Self::read`], but always gives a value. A damaged file is renamed, and the message says where it went. One
    /// of a newer format stays as it is, and [`Self::write`] refuses to replace it.
    pub fn recover<T: Stored>(&self, name: &str) -> (T, Option<Text>) {
        let problem = match self.read(name) {
            Ok(value) => return (value, None),
            Err(problem) => problem.brief(),
        };
        let set_aside = if self.is_newer::<T>(name) {
            None
        } else {
            self.set_aside(name).ok()
        };
        let message = match set_aside {
            Some(path) => Text::new(
                "A damaged file was set aside as {1}. The fault: {2}",
                &[&path.display().to_string(), &problem],
            ),
            None => Text::new("{1}", &[&problem]),
        };
        (T::default(), Some(message))
    }

    /// Renames a damaged file, and returns where it now is.
    pub(super) fn set_aside(&self, name: &str) -> io::Result<PathBuf> {
        let aside = self.unused_path(&format!("{name}.damaged"));
        fs::rename(self.data.join(name), &aside)?;
        Ok(aside)
    }

    /// The first of `STEM-1`, `STEM-2` and so on that does not exist.
    pub(super) fn unused_path(&self, stem: &str) -> PathBuf {
        let mut numbered = (1..).map(|number| self.data.join(format!("{stem}-{number}")));
        numbered.find(|path| !path.exists()).unwrap_or_default()
    }

    /// Changes a stored struct as it is now, while no other program of the game does. Returns the result.
    pub fn update<T: Stored + Clone + PartialEq>(
        &self,
        name: &str,
        change: impl FnOnce(&mut T),
    ) -> Result<T> {
        let path = self.data.join(name);
        let _lock = self
            .lock()
            .with_context(|| format!("cannot save {}", path.display()))?;
        let old: T = self
            .read(name)
            .map_err(|problem| anyhow::anyhow!(problem.brief()))?;
        let mut new = old.clone();
        change(&mut new);
        if new != old {
            self.write(name, &new)?;
        }
        Ok(new)
    }

    /// Held for as long as the file is. It gives up after a while, since the holder may be a stopped process.
    pub(super) fn lock(&self) -> io::Result<fs::File> {
        const PATIENCE: Duration = Duration::from_secs(2);
        fs::create_dir_all(&self.data)?;
        let file = fs::File::options()
            .create(true)
            .append(true)
            .open(self.data.join(".lock"))?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Err(fs::TryLockError::WouldBlock) if started.elapsed() < PATIENCE => {
                    std::thread::sleep(PATIENCE / 200)
                }
                outcome => return outcome.map(|()| file).map_err(io::Error::from),
            }
        }
    }

    fn is_newer<T: Stored>(&self, name: &str) -> bool {
        let text = fs::read_to_string(self.data.join(name)).unwrap_or_default();
        let fields =
            ron_text::split(text.trim_start_matches('\u{feff}'), T::TITLE).unwrap_or_default();
        fields.iter().any(|field| {
            field.name == "format"
                && field
                    .value
                    .parse::<u64>()
                    .is_ok_and(|format| format > FORMAT.into())
        })
    }

    pub fn write<T: Stored>(&self, name: &str, value: &T) -> Result<()> {
        let path = self.data.join(name);
        anyhow::ensure!(
            !self.is_newer::<T>(name),
            "{} is from a newer game, so it is left as it is",
            path.display()
        );
        let text = ron_text::OPTIONS.to_string_pretty(value, ron::ser::PrettyConfig::new())?;
        let fields = text
            .trim_start_matches('(')
            .trim_start_matches(['\r', '\n']);
        // These files name the servers that a player visits, and the addresses of the banned, so they start out private.
        let text = format!("{}(\n    format: {FORMAT},\n{fields}\n", T::TITLE);
        save_private(&path, text.as_bytes()).or_else(|_| save(&path, text.as_bytes()))
    }
}

/// A struct that is kept in a file of the home.
pub trait Stored: Serialize + DeserializeOwned + Default {
    /// The name that opens the file.
    const TITLE: &str;
}

impl Stored for crate::server::Bans {
    const TITLE: &str = "Bans";
}

/// Replaces a file so that a crash leaves the old one or the new one. A link is followed, and permissions are kept.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    save_with(path, |draft| Ok(fs::write(draft, bytes)?))
}

/// The same for a file that `write` makes, at the path that it is given.
pub fn save_with(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let replace = || {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let mut file = blank_draft(&target)?;
        write(file.path())?;
        file.as_file().sync_all()?;
        match fs::metadata(&target) {
            Ok(old) => file.as_file_mut().set_permissions(old.permissions())?,
            #[cfg(unix)]
            Err(_) => file
                .as_file_mut()
                .set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?,
            #[cfg(not(unix))]
            Err(_) => {}
        }
        file.persist(target).map_err(io::Error::from)?;
        anyhow::Ok(())
    };
    replace().with_context(|| format!("cannot save {}", path.display()))
}
/// Creates a file that only this user can read, unless there is one.
pub fn save_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = blank_draft(&std::path::absolute(path)?)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.persist_noclobber(path).map(drop)?)
}

/// An empty file beside `path`, which only this user can read.
fn blank_draft(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(|error| {
        io::Error::other(format!(
            "cannot create the folder {}: {error}",
            folder.display()
        ))
    })?;
    tempfile::NamedTempFile::new_in(folder)
}
