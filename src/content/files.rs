//! A mod's files as bytes, and what each path is for.

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use super::{Diagnostic, Hash, Kind, did_you_mean};

#[derive(Debug)]
pub struct File {
    /// As messages show it.
    pub path: String,
    /// From the mod's folder, with forward slashes.
    pub inner: String,
    pub bytes: Arc<[u8]>,
    hash: OnceLock<Hash>,
}

/// What a file is to its mod. Letter case plays no part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Manifest,
    /// Defines `stem`, or patches it in another mod.
    Definition {
        kind: Kind,
        stem: String,
        patches: Option<String>,
    },
    Translation {
        language: String,
    },
    Test,
    /// A licence, a drawing's source: not loaded.
    Other,
}

impl File {
    pub fn new(
        path: impl Into<String>,
        inner: impl Into<String>,
        bytes: impl Into<Arc<[u8]>>,
    ) -> Arc<Self> {
        Arc::new(Self {
            path: path.into(),
            inner: inner.into(),
            bytes: bytes.into(),
            hash: OnceLock::new(),
        })
    }

    pub fn hash(&self) -> Hash {
        *self.hash.get_or_init(|| Hash::of(&self.bytes))
    }

    /// Its text, without a byte order mark.
    pub fn text(&self) -> Result<&str, Diagnostic> {
        let text = std::str::from_utf8(&self.bytes).map_err(|error| {
            let line = self.bytes[..error.valid_up_to()]
                .iter()
                .filter(|byte| **byte == b'\n')
                .count()
                + 1;
            Diagnostic::about(
                format!("{}:{line}", self.path),
                "this is not UTF-8 text\nsave the file as UTF-8",
            )
        })?;
        Ok(text.strip_prefix('\u{feff}').unwrap_or(text))
    }

    pub fn extension(&self) -> String {
        self.inner
            .rsplit_once('.')
            .map_or_else(String::new, |(_, extension)| extension.to_lowercase())
    }

    /// Whether it is in a format that authors also keep beside the game's own file, such as the photograph that a PNG
    /// was made from. Such a file gives way to the other, and a fault in it is only a warning.
    pub fn may_be_a_source(&self) -> bool {
        matches!(
            self.extension().as_str(),
            "luau" | "json" | "jpg" | "jpeg" | "gif" | "webp" | "bmp" | "flac" | "mp3"
        )
    }

    /// Whether it is text that describes something, as against a picture or a recording.
    pub fn is_description(&self) -> bool {
        matches!(self.extension().as_str(), "ron" | "json")
    }

    pub fn role(&self) -> Result<Role, Diagnostic> {
        let inner = self.inner.to_lowercase();
        let Some((path, extension)) = inner.rsplit_once('.') else {
            return Ok(Role::Other);
        };
        let parts: Vec<&str> = path.split('/').collect();
        let stem = parts[parts.len() - 1].to_owned();
        let (folder, patches) = match (parts.as_slice(), extension) {
            (["mod"], "ron") => return Ok(Role::Manifest),
            _ if inner.ends_with(".d.luau") => return Ok(Role::Other),
            (["tests", _], "lua" | "luau") => return Ok(Role::Test),
            (["content", "text", _], "ron") => return Ok(Role::Translation { language: stem }),
            (["scripts", _, ..] | ["tests", "support", _, ..], "lua" | "luau") => {
                return Ok(Role::Definition {
                    kind: Kind::Script,
                    stem,
                    patches: None,
                });
            }
            (["content", "patches", owner, folder, _, ..], _) => {
                (*folder, Some((*owner).to_owned()))
            }
            (["content", folder, ..], _) => (*folder, None),
            _ => return Ok(Role::Other),
        };
        let kind = Kind::ALL
            .into_iter()
            .find(|kind| *kind != Kind::Script && kind.folder() == folder);
        match (kind, extension) {
            (Some(kind), "ron")
            | (Some(kind @ (Kind::Sprite | Kind::Data)), "json")
            | (
                Some(kind @ Kind::Sprite),
                "svg" | "png" | "jpg" | "jpeg" | "gif" | "webp" | "bmp",
            )
            | (Some(kind @ Kind::Sound), "wav" | "ogg" | "flac" | "mp3") => Ok(Role::Definition {
                kind,
                stem,
                patches,
            }),
            (None, "ron") => {
                let hint = did_you_mean(folder, Kind::ALL.map(Kind::folder));
                let hint = hint
                    .as_deref()
                    .unwrap_or("move it to a folder such as content/bichos/ or content/data/");
                Err(Diagnostic::about(
                    &self.path,
                    format!("the game reads no such folder\n{hint}"),
                ))
            }
            _ => Ok(Role::Other),
        }
    }
}

/// Whether a file or folder of this name is an editor's backup or a system's litter.
pub fn is_junk(name: &str) -> bool {
    name.starts_with(['.', '#']) || name.ends_with('~') || name == "__MACOSX"
}

/// One mod before it is loaded.
#[derive(Clone, Debug, Default)]
pub struct ModFiles {
    /// Its folder, unless it is built in or exists only in memory.
    pub folder: Option<PathBuf>,
    pub files: Vec<Arc<File>>,
}
