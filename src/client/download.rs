//! Fetches the catalog and the files that the client lacks, by hash, and trusts none of them until it has checked.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    content::{Asset, Bundle, Catalog, Hash, limits},
    net::message::{ClientMessage, Compressed, FileRequest, ServerMessage},
};

const DAMAGED: &str = "The server sent damaged content.";
const TOO_LARGE: &str =
    "The server's content is too large: the limits are 16 MB a file and 64 MB in all.";

/// Keeps downloads between runs. What it gives back may be partial or damaged.
pub trait Store: Send {
    fn read(&mut self, hash: Hash) -> Option<Arc<[u8]>>;
    /// Adds bytes to a file that is `offset` long, or at offset 0 starts it afresh.
    fn write(&mut self, hash: Hash, offset: usize, bytes: &[u8]);
}

impl Store for BTreeMap<Hash, Arc<[u8]>> {
    fn read(&mut self, hash: Hash) -> Option<Arc<[u8]>> {
        self.get(&hash).cloned()
    }

    fn write(&mut self, hash: Hash, offset: usize, bytes: &[u8]) {
        let kept = self
            .get(&hash)
            .and_then(|old| old.get(..offset))
            .unwrap_or_default();
        self.insert(hash, [kept, bytes].concat().into());
    }
}

/// How far a download has come, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DownloadProgress {
    pub done: usize,
    pub total: usize,
}

struct MissingFile {
    len: usize,
    bytes: Vec<u8>,
    /// It began with bytes from the store, which may be the fault if its hash is wrong.
    resumed: bool,
    requested: bool,
}

/// Each error is a message for the player.
pub(super) struct Download {
    offer: Asset,
    catalog: Option<Arc<Catalog>>,
    files: BTreeMap<Hash, Arc<[u8]>>,
    missing: BTreeMap<Hash, MissingFile>,
    /// The bytes that were missing at the start.
    total: usize,
}

impl Download {
    /// The files of the `previous` bundle have been checked already.
    pub fn new(
        offer: Asset,
        previous: Option<&Bundle>,
        store: &mut dyn Store,
    ) -> Result<Self, &'static str> {
        if offer.len as usize > limits::FILE_BYTES {
            return Err(TOO_LARGE);
        }
        let files = previous.map(Bundle::files).unwrap_or_default();
        let mut download = Self {
            offer,
            catalog: None,
            files,
            missing: BTreeMap::new(),
            total: 0,
        };
        download.want(offer, store);
        download.read_catalog(store)?;
        Ok(download)
    }

    pub fn progress(&self) -> DownloadProgress {
        let left: usize = self
            .missing
            .values()
            .map(|file| file.len - file.bytes.len())
            .sum();
        DownloadProgress {
            done: self.total.saturating_sub(left),
            total: self.total,
        }
    }

    pub fn catalog_hash(&self) -> Hash {
        self.offer.hash
    }

    pub fn is_complete(&self) -> bool {
        self.catalog.is_some() && self.missing.is_empty()
    }

    /// All that has come so far, once the catalog has.
    pub fn bundle(&self, previous: Option<&Bundle>) -> Option<Arc<Bundle>> {
        Some(Bundle::new(
            self.offer.hash,
            self.catalog.clone()?,
            &self.files,
            previous,
        ))
    }

    fn want(&mut self, asset: Asset, store: &mut dyn Store) {
        if self.files.contains_key(&asset.hash) || self.missing.contains_key(&asset.hash) {
            return;
        }
        let stored = store.read(asset.hash).unwrap_or_default();
        if Hash::of(&stored) == asset.hash {
            self.files.insert(asset.hash, stored);
            return;
        }
        let len = asset.len as usize;
        let bytes = if stored.len() < len {
            stored.to_vec()
        } else {
            Vec::new()
        };
        self.total += len - bytes.len();
        self.missing.insert(
            asset.hash,
            MissingFile {
                len,
                resumed: !bytes.is_empty(),
                bytes,
                requested: false,
            },
        );
    }

    /// Takes a piece, unless it is left over from an earlier request. Returns its length.
    pub fn handle_piece(
        &mut self,
        hash: Hash,
        offset: u32,
        piece: &Compressed,
        store: &mut dyn Store,
    ) -> Result<usize, &'static str> {
        let Some(file) = self
            .missing
            .get_mut(&hash)
            .filter(|file| file.bytes.len() == offset as usize)
        else {
            return Ok(0);
        };
        let bytes = piece
            .unpack(ServerMessage::PIECE_BYTES.min(file.len - file.bytes.len()))
            .ok_or(DAMAGED)?;
        store.write(hash, file.bytes.len(), &bytes);
        file.bytes.extend(&bytes);
        if file.bytes.len() < file.len {
            return Ok(bytes.len());
        }
        if Hash::of(&file.bytes) == hash {
            self.files
                .insert(hash, std::mem::take(&mut file.bytes).into());
            self.missing.remove(&hash);
            self.read_catalog(store)?;
        } else if file.resumed {
            *file = MissingFile {
                len: file.len,
                bytes: Vec::new(),
                resumed: false,
                requested: false,
            };
        } else {
            return Err(DAMAGED);
        }
        Ok(bytes.len())
    }

    /// Once the catalog has come, it says which other files are needed.
    fn read_catalog(&mut self, store: &mut dyn Store) -> Result<(), &'static str> {
        let Some(bytes) = self
            .files
            .get(&self.offer.hash)
            .filter(|_| self.catalog.is_none())
        else {
            return Ok(());
        };
        let catalog: Catalog = postcard::from_bytes(bytes)
            .ok()
            .filter(Catalog::is_within_limits)
            .ok_or(DAMAGED)?;
        let assets: BTreeMap<Hash, Asset> = catalog
            .assets()
            .chain([self.offer])
            .map(|asset| (asset.hash, asset))
            .collect();
        if assets
            .values()
            .map(|asset| asset.len as usize)
            .sum::<usize>()
            > limits::DOWNLOAD_BYTES
        {
            return Err(TOO_LARGE);
        }
        self.files.retain(|hash, _| assets.contains_key(hash));
        for asset in assets.into_values() {
            self.want(asset, store);
        }
        self.catalog = Some(Arc::new(catalog));
        Ok(())
    }

    /// Asks for the next files, once those of the last request have all come.
    pub fn poll_request(&mut self) -> Option<ClientMessage> {
        if self.missing.is_empty() || self.missing.values().any(|file| file.requested) {
            return None;
        }
        let mut requests = Vec::new();
        for (hash, file) in self.missing.iter_mut().take(ClientMessage::MAX_FILES) {
            file.requested = true;
            requests.push(FileRequest {
                hash: *hash,
                offset: file.bytes.len() as u32,
            });
        }
        Some(ClientMessage::Fetch(requests))
    }
}
