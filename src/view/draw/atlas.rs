//! Every sprite in one texture. Pictures are decoded on another thread, so none can hold up a frame.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{
        Arc,
        mpsc::{self, Receiver},
    },
};

use etagere::{AllocatorOptions, AtlasAllocator, size2};
use image::{RgbaImage, imageops};

use super::Shape;
use crate::{
    client::Bundle,
    content::{Hash, Picture, picture},
};

pub(super) const SIDE: u32 = 4096;
pub(super) const MIP_LEVELS: u32 = 4;

/// Each cell is ringed with this many copies of its edge, so that no mip level bleeds.
const BORDER: u32 = 1 << (MIP_LEVELS - 1);

/// A picture with more pixels than this is scaled down.
const MOST_PIXELS: u32 = 1 << 21;

/// A picture's hash, and the columns and rows that it is cut into.
type Key = (Hash, u32, u32);

/// One cell: its size without the border, and its mip levels with it.
type Cut = ((u32, u32), Vec<RgbaImage>);

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub cells: Vec<[u16; 4]>,
    /// A cell's height for a width of 1.
    pub aspect: f32,
    pub fps: f32,
}

pub struct Atlas {
    /// How egui knows the texture.
    pub texture: egui::TextureId,
    /// Rises whenever a sprite arrives or moves.
    pub generation: u32,
    /// What the GPU has yet to be given: where, and the mip levels.
    pub(super) uploads: Vec<([u32; 2], Vec<RgbaImage>)>,
    allocator: AtlasAllocator,
    placed: BTreeMap<Key, Sheet>,
    bundle: Arc<Bundle>,
    /// By sprite of `bundle`.
    sheets: Vec<Sheet>,
    arriving: Option<Receiver<(Key, Vec<Cut>)>>,
}

impl Default for Atlas {
    fn default() -> Self {
        let options =
            AllocatorOptions { alignment: size2(BORDER as i32, BORDER as i32), ..AllocatorOptions::default() };
        let (texture, generation, uploads, placed, bundle, sheets, arriving) = Default::default();
        Self {
            texture,
            generation,
            uploads,
            allocator: AtlasAllocator::with_options(size2(SIDE as i32, SIDE as i32), &options),
            placed,
            bundle,
            sheets,
            arriving,
        }
    }
}

impl Atlas {
    fn keys(&self) -> impl Iterator<Item = Option<Key>> {
        let catalog = &self.bundle.catalog;
        catalog
            .pictures
            .iter()
            .zip(&catalog.sprites.all)
            .map(|(asset, sheet)| Some(((*asset)?.hash, sheet.columns.0.max(1), sheet.rows.0.max(1))))
    }

    /// Makes pictures mean this bundle's, and takes in those that have been decoded. With `wait`, takes them all.
    pub fn show(&mut self, bundle: &Arc<Bundle>, wait: bool) {
        let before = self.generation;
        if self.bundle.hash != bundle.hash {
            (self.bundle, self.generation) = (bundle.clone(), self.generation + 1);
            // Room is made only when it may be needed and there is some to gain, since all is blank for a moment.
            let keys: BTreeSet<Key> = self.keys().flatten().collect();
            let kept = keys.iter().filter(|key| self.placed.contains_key(key)).count();
            let crowded = self.allocator.allocated_space() > (SIDE * SIDE / 2) as i32;
            if crowded && kept < keys.len() && kept < self.placed.len() {
                self.allocator.clear();
                self.placed.clear();
            }
            let missing = keys.into_iter().filter(|key| !self.placed.contains_key(key));
            let jobs: BTreeMap<Key, Arc<[u8]>> =
                missing.filter_map(|key| Some((key, bundle.blobs.get(&key.0)?.clone()))).collect();
            let (sender, arriving) = mpsc::sync_channel(32);
            std::thread::spawn(move || {
                jobs.into_iter().try_for_each(|(key, bytes)| sender.send((key, cut(&bytes, key.1, key.2))))
            });
            self.arriving = Some(arriving);
        }
        while let Some(arriving) = &self.arriving {
            match if wait { arriving.recv().map_err(mpsc::TryRecvError::from) } else { arriving.try_recv() } {
                Ok((key, cuts)) => self.place(key, cuts),
                Err(mpsc::TryRecvError::Empty) => break,
                Err(mpsc::TryRecvError::Disconnected) => (self.arriving, self.generation) = (None, self.generation + 1),
            }
        }
        if self.generation != before {
            let sheet = |(key, sprite): (Option<Key>, &crate::content::Sprite)| Sheet {
                fps: sprite.fps.0,
                ..key.and_then(|key| self.placed.get(&key)).cloned().unwrap_or_default()
            };
            self.sheets = self.keys().zip(&self.bundle.catalog.sprites.all).map(sheet).collect();
        }
    }

    pub fn is_loading(&self) -> bool {
        self.arriving.is_some()
    }

    fn place(&mut self, key: Key, cuts: Vec<Cut>) {
        let mut sheet = Sheet::default();
        for ((width, height), levels) in cuts {
            let Some(room) = self.allocator.allocate(size2(levels[0].width() as i32, levels[0].height() as i32)) else {
                tracing::warn!(
                    "the mods' pictures do not all fit in one texture of {SIDE} px a side, so some are left out"
                );
                break;
            };
            let [x, y] = room.rectangle.min.to_array().map(|corner| corner as u32);
            sheet
                .cells
                .push([x, y, x + width, y + height].map(|edge| (((edge + BORDER) * 65_535 + SIDE / 2) / SIDE) as u16));
            sheet.aspect = height as f32 / width as f32;
            self.uploads.push(([x, y], levels));
        }
        self.placed.insert(key, sheet);
        self.generation += 1;
    }

    /// A picture's cells: all of an animation's, or the one that it names. They are none until it has been decoded.
    #[inline]
    pub fn cells(&self, picture: Picture) -> (&[[u16; 4]], &Sheet) {
        static BLANK: Sheet = Sheet { cells: Vec::new(), aspect: 1.0, fps: 0.0 };
        let sheet = self.sheets.get(picture.sprite.index()).filter(|sheet| !sheet.cells.is_empty()).unwrap_or(&BLANK);
        let one = picture.cell.filter(|_| !sheet.cells.is_empty()).map(|cell| usize::from(cell) % sheet.cells.len());
        (one.map_or(&sheet.cells[..], |cell| &sheet.cells[cell..=cell]), sheet)
    }

    /// What to fill a quad with at some time, and its height for a width of 1.
    pub fn frame(&self, picture: Picture, seconds: f32) -> Option<(Shape, f32)> {
        let (cells, sheet) = self.cells(picture);
        Some((Shape::Sprite(*cells.get((seconds * sheet.fps) as usize % cells.len().max(1))?), sheet.aspect))
    }

    /// A picture for the UI, of a given width.
    pub fn image(&self, picture: Option<Picture>, width: f32) -> egui::Image<'static> {
        let frame = picture.and_then(|picture| self.frame(picture, 0.0));
        let Some((Shape::Sprite(cell), aspect)) = frame else {
            return egui::Image::new((self.texture, egui::Vec2::splat(width))).tint(egui::Color32::TRANSPARENT);
        };
        let [left, top, right, bottom] = cell.map(|edge| f32::from(edge) / 65_535.0);
        egui::Image::new((self.texture, egui::vec2(width, width * aspect) / aspect.max(1.0)))
            .uv([egui::pos2(left, top), egui::pos2(right, bottom)])
    }

    /// One of the stock game's sprites, by its stem.
    pub fn stock(&self, name: &str) -> Option<Picture> {
        self.bundle.catalog.names.picture(name, crate::content::BASE).ok()
    }
}

/// Decodes a picture and cuts it into cells. A damaged one has none.
fn cut(bytes: &[u8], columns: u32, rows: u32) -> Vec<Cut> {
    let Ok(mut whole) = picture::decode(bytes).inspect_err(|error| tracing::warn!("a picture is left out: {error}"))
    else {
        return Vec::new();
    };
    while whole.width() * whole.height() > MOST_PIXELS
        || (whole.width() / columns).max(whole.height() / rows) > SIDE / 2
    {
        whole = halve(&whole);
    }
    let (width, height) = ((whole.width() / columns).max(1), (whole.height() / rows).max(1));
    let cell = |index: u32| {
        let within = |at: u32, cell: u32, side: u32, most: u32| {
            (cell * side + at.saturating_sub(BORDER).min(side - 1)).min(most - 1)
        };
        let [wide, high] = [width, height].map(|side| (side + 2 * BORDER).next_multiple_of(BORDER));
        let ringed = RgbaImage::from_fn(wide, high, |x, y| {
            whole
                [(within(x, index % columns, width, whole.width()), within(y, index / columns, height, whole.height()))]
        });
        (
            (width, height),
            std::iter::successors(Some(ringed), |level| Some(halve(level))).take(MIP_LEVELS as usize).collect(),
        )
    };
    (0..columns * rows).map(cell).collect()
}

fn halve(image: &RgbaImage) -> RgbaImage {
    imageops::thumbnail(image, (image.width() / 2).max(1), (image.height() / 2).max(1))
}
