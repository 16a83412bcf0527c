//! A catalog with the pictures and recordings that it names: all that a client needs to show a match.

use std::{collections::BTreeMap, sync::Arc};

use super::{Asset, Catalog, Content, Hash, Kind};

/// A file's bytes, with their hash.
#[derive(Clone, Debug)]
pub struct Blob {
    pub hash: Hash,
    pub bytes: Arc<[u8]>,
}

#[derive(Debug, Default)]
pub struct Bundle {
    /// Differs between any two bundles that look or sound different.
    pub id: Hash,
    pub catalog_hash: Hash,
    pub catalog: Arc<Catalog>,
    /// By sprite, and by sound. While a changed file is on its way, its old version stands in.
    pub pictures: Vec<Option<Blob>>,
    pub recordings: Vec<Option<Blob>>,
}

impl Bundle {
    pub fn of(content: &Content) -> Arc<Self> {
        let catalog_hash = content.offer.map(|offer| offer.hash).unwrap_or_default();
        Self::new(catalog_hash, content.catalog.clone(), &content.blobs, None)
    }

    /// What `files` lacks is taken from the `previous` bundle, by name.
    pub fn new(
        catalog_hash: Hash,
        catalog: Arc<Catalog>,
        files: &BTreeMap<Hash, Arc<[u8]>>,
        previous: Option<&Self>,
    ) -> Arc<Self> {
        let resolve = |kind: Kind, assets: &[Option<Asset>]| -> Vec<Option<Blob>> {
            let blob = |(asset, name): (&Option<Asset>, &String)| {
                let hash = (*asset)?.hash;
                match files.get(&hash) {
                    Some(bytes) => Some(Blob {
                        hash,
                        bytes: bytes.clone(),
                    }),
                    None => previous?.find(kind, name).cloned(),
                }
            };
            assets
                .iter()
                .zip(catalog.names.of(kind))
                .map(blob)
                .collect()
        };
        let pictures = resolve(Kind::Sprite, &catalog.pictures);
        let recordings = resolve(Kind::Sound, &catalog.recordings);
        let mut hashes = catalog_hash.0.to_vec();
        for blob in pictures.iter().chain(&recordings).flatten() {
            hashes.extend(blob.hash.0);
        }
        Arc::new(Self {
            id: Hash::of(&hashes),
            catalog_hash,
            catalog,
            pictures,
            recordings,
        })
    }

    fn find(&self, kind: Kind, name: &String) -> Option<&Blob> {
        let blobs = if kind == Kind::Sprite {
            &self.pictures
        } else {
            &self.recordings
        };
        blobs
            .get(self.catalog.names.of(kind).binary_search(name).ok()?)?
            .as_ref()
    }

    pub fn files(&self) -> BTreeMap<Hash, Arc<[u8]>> {
        self.pictures
            .iter()
            .chain(&self.recordings)
            .flatten()
            .map(|blob| (blob.hash, blob.bytes.clone()))
            .collect()
    }
}
