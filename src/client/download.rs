//! Fetches the catalog and the assets that the client lacks, by hash, and trusts none of them until it has checked.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    content::{Asset, Catalog, Content, Hash, limits},
    net::message::{Down, Packed, Up},
};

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
        let kept = self.get(&hash).and_then(|old| old.get(..offset)).unwrap_or_default();
        self.insert(hash, [kept, bytes].concat().into());
    }
}

/// A catalog with all its assets.
#[derive(Debug, Default)]
pub struct Bundle {
    pub hash: Hash,
    pub catalog: Arc<Catalog>,
    pub blobs: BTreeMap<Hash, Arc<[u8]>>,
}

impl Bundle {
    pub fn of(content: &Content) -> Arc<Self> {
        Arc::new(Self {
            hash: content.offer.map(|offer| offer.hash).unwrap_or_default(),
            catalog: content.catalog.clone(),
            blobs: content.blobs.clone(),
        })
    }
}

struct Missing {
    len: usize,
    bytes: Vec<u8>,
    /// It began with bytes from the store, which may be the fault if its hash is wrong.
    resumed: bool,
    asked: bool,
}

pub(super) struct Download {
    offer: Asset,
    catalog: Option<Arc<Catalog>>,
    blobs: BTreeMap<Hash, Arc<[u8]>>,
    missing: BTreeMap<Hash, Missing>,
    /// The bytes that were missing at the start.
    total: usize,
}

/// What a download needs next.
pub(super) enum Step {
    Wait,
    Ask(Up),
    Done(Arc<Bundle>),
}

const DAMAGED: &str = "The server sent damaged content.";
const TOO_LARGE: &str = "The server's content is too large: the limits are 16 MB a file and 64 MB in all.";

impl Download {
    /// `known` are blobs that have been checked already.
    pub fn new(offer: Asset, known: BTreeMap<Hash, Arc<[u8]>>, store: &mut dyn Store) -> Result<Self, &'static str> {
        if offer.len as usize > limits::FILE_BYTES {
            return Err(TOO_LARGE);
        }
        let mut download = Self { offer, catalog: None, blobs: known, missing: BTreeMap::new(), total: 0 };
        download.want(offer, store);
        Ok(download)
    }

    /// The bytes that have come, and those that are wanted in all.
    pub fn progress(&self) -> (usize, usize) {
        (self.total.saturating_sub(self.missing.values().map(|file| file.len - file.bytes.len()).sum()), self.total)
    }

    fn want(&mut self, Asset { hash, len }: Asset, store: &mut dyn Store) {
        if self.blobs.contains_key(&hash) || self.missing.contains_key(&hash) {
            return;
        }
        let (stored, len) = (store.read(hash).unwrap_or_default(), len as usize);
        if Hash::of(&stored) == hash {
            self.blobs.insert(hash, stored);
        } else {
            let bytes = if stored.len() < len { stored.to_vec() } else { Vec::new() };
            self.total += len - bytes.len();
            self.missing.insert(hash, Missing { len, resumed: !bytes.is_empty(), bytes, asked: false });
        }
    }

    /// Takes a piece, unless it is left over from an earlier request. Returns its length.
    pub fn receive(
        &mut self,
        hash: Hash,
        offset: u32,
        bytes: &Packed,
        store: &mut dyn Store,
    ) -> Result<usize, &'static str> {
        let Some(file) = self.missing.get_mut(&hash).filter(|file| file.bytes.len() == offset as usize) else {
            return Ok(0);
        };
        let bytes = bytes.unpack(Down::PIECE_BYTES.min(file.len - file.bytes.len())).ok_or(DAMAGED)?;
        store.write(hash, file.bytes.len(), &bytes);
        file.bytes.extend(&bytes);
        if file.bytes.len() == file.len {
            if Hash::of(&file.bytes) == hash {
                self.blobs.insert(hash, std::mem::take(&mut file.bytes).into());
                self.missing.remove(&hash);
            } else if file.resumed {
                *file = Missing { len: file.len, bytes: Vec::new(), resumed: false, asked: false };
            } else {
                return Err(DAMAGED);
            }
        }
        Ok(bytes.len())
    }

    pub fn step(&mut self, store: &mut dyn Store) -> Result<Step, &'static str> {
        if let Some(bytes) = self.blobs.get(&self.offer.hash).filter(|_| self.catalog.is_none()) {
            let catalog: Catalog = postcard::from_bytes(bytes).ok().filter(Catalog::is_sound).ok_or(DAMAGED)?;
            let sizes: BTreeMap<Hash, u32> =
                catalog.assets().chain([self.offer]).map(|asset| (asset.hash, asset.len)).collect();
            if sizes.values().map(|len| *len as usize).sum::<usize>() > limits::DOWNLOAD_BYTES {
                return Err(TOO_LARGE);
            }
            self.blobs.retain(|hash, _| sizes.contains_key(hash));
            sizes.into_iter().for_each(|(hash, len)| self.want(Asset { hash, len }, store));
            self.catalog = Some(Arc::new(catalog));
        }
        if self.missing.values().any(|file| file.asked) {
            return Ok(Step::Wait);
        }
        if let Some(catalog) = self.catalog.clone().filter(|_| self.missing.is_empty()) {
            return Ok(Step::Done(Arc::new(Bundle {
                hash: self.offer.hash,
                catalog,
                blobs: std::mem::take(&mut self.blobs),
            })));
        }
        let ask = |(hash, file): (&Hash, &mut Missing)| {
            file.asked = true;
            (*hash, file.bytes.len() as u32)
        };
        Ok(Step::Ask(Up::Fetch(self.missing.iter_mut().take(Up::MOST_FILES).map(ask).collect())))
    }
}
