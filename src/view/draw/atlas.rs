//! Every sprite in one texture, each about as large as it is shown.
//!
//! Pictures are decoded on another thread, so none can hold up a frame. All are loaded ahead while there is room. One
//! that is shown larger than its copy is rendered again, and those that are not on the screen make way for it.

use std::{
    cell::Cell,
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

use etagere::{AllocId, AllocatorOptions, AtlasAllocator, size2};
use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::{
    Fill,
    rasterizer::{BORDER, Raster, RasterJob, Rasterizer, SIDE, SheetKey},
};
use crate::content::{BASE, Bundle, Picture};

/// Pictures are loaded ahead at their own size until this share of the texture is taken, then small until the next.
const FULL_SIZE_SHARE: f32 = 0.4;
const PRELOAD_SHARE: f32 = 0.55;
/// The width of a cell, in px, that is loaded small, and the least that one is shrunk to.
const SMALL_WIDTH: u32 = 96;
const MIN_WIDTH: u32 = 4;
/// A copy is rendered again once it is shown this many times its size.
const BLUR_LIMIT: f32 = 1.25;
/// The frames between two looks at what is shown, and how large.
const FRAMES_PER_REVIEW: u32 = 20;
const MAX_JOBS_AT_ONCE: usize = 64;

/// Left, top, right and bottom, in 65,535ths of the texture.
pub type CellRect = [u16; 4];

/// A sprite, as it can be drawn now.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub cells: Vec<CellRect>,
    /// A cell's height for a width of 1.
    pub aspect: f32,
    pub fps: f32,
    pub is_crisp: bool,
}

impl Sheet {
    #[inline]
    pub fn fill(&self, cell: CellRect) -> Fill {
        if self.is_crisp {
            Fill::CrispSprite(cell)
        } else {
            Fill::Sprite(cell)
        }
    }
}

#[derive(Default)]
struct Sprite {
    key: Option<SheetKey>,
    sheet: Sheet,
    /// Since the last review: whether anything has asked for it, and its widest cell on the screen, in px.
    was_asked_for: Cell<bool>,
    shown_width: Cell<f32>,
}

/// A picture's copy in the texture.
struct Resident {
    allocations: Vec<AllocId>,
    sheet: Sheet,
    /// Of a cell, in px: as it is, and the most that would be of use and would fit.
    width: u32,
    max_width: u32,
    /// The review at which it was last on the screen.
    last_shown: u32,
}

/// What the GPU has yet to be given.
pub(super) struct Upload {
    pub corner: [u32; 2],
    pub mip_levels: Vec<RgbaImage>,
}

pub struct Atlas {
    /// How egui knows the texture.
    pub texture: egui::TextureId,
    /// Rises whenever a sprite arrives or moves.
    pub generation: u32,
    /// The window's pixels to a point of the UI.
    pub pixels_per_point: f32,
    pub(super) uploads: Vec<Upload>,
    allocator: AtlasAllocator,
    residents: BTreeMap<SheetKey, Resident>,
    bundle: Arc<Bundle>,
    /// By sprite of `bundle`.
    sprites: Vec<Sprite>,
    /// The sprite that each cell belongs to, by its top left corner.
    owners: FxHashMap<[u16; 2], usize>,
    to_preload: VecDeque<usize>,
    in_progress: BTreeSet<SheetKey>,
    rasterizer: Rasterizer,
    frames: u32,
    reviews: u32,
}

impl Default for Atlas {
    fn default() -> Self {
        let options = AllocatorOptions {
            alignment: size2(BORDER as i32, BORDER as i32),
            ..AllocatorOptions::default()
        };
        Self {
            texture: egui::TextureId::default(),
            generation: 0,
            pixels_per_point: 1.0,
            uploads: Vec::new(),
            allocator: AtlasAllocator::with_options(size2(SIDE as i32, SIDE as i32), &options),
            residents: BTreeMap::new(),
            bundle: Arc::default(),
            sprites: Vec::new(),
            owners: FxHashMap::default(),
            to_preload: VecDeque::new(),
            in_progress: BTreeSet::new(),
            rasterizer: Rasterizer::start(),
            frames: 0,
            reviews: 1,
        }
    }
}

impl Atlas {
    /// Makes pictures mean this bundle's, and takes in those that have been decoded. With `wait`, takes them all.
    pub fn show(&mut self, bundle: &Arc<Bundle>, wait: bool) {
        let generation = self.generation;
        if self.bundle.id != bundle.id {
            self.switch_to(bundle);
        }
        loop {
            self.preload();
            let may_wait = wait && !self.in_progress.is_empty();
            let Some((job, raster)) = self.rasterizer.poll(may_wait) else {
                break;
            };
            self.in_progress.remove(&job.key);
            self.place(job, raster);
        }
        if self.generation != generation {
            self.index_sprites();
        }
    }

    fn switch_to(&mut self, bundle: &Arc<Bundle>) {
        self.bundle = bundle.clone();
        self.sprites.clear();
        for (blob, sheet) in bundle.pictures.iter().zip(&bundle.catalog.sprites.all) {
            let key = blob.as_ref().map(|blob| SheetKey {
                hash: blob.hash,
                columns: sheet.columns.0.max(1),
                rows: sheet.rows.0.max(1),
            });
            self.sprites.push(Sprite {
                key,
                ..Sprite::default()
            });
        }
        self.to_preload = (0..self.sprites.len()).collect();
        self.generation += 1;
        // The pictures of other bundles are kept while there is room, since the menus come back to theirs.
        if self.share_taken() > FULL_SIZE_SHARE {
            let wanted: BTreeSet<SheetKey> = self
                .sprites
                .iter()
                .filter_map(|sprite| sprite.key)
                .collect();
            let unwanted: Vec<SheetKey> = self
                .residents
                .keys()
                .copied()
                .filter(|key| !wanted.contains(key))
                .collect();
            for key in unwanted {
                self.evict(key);
            }
        }
    }

    fn index_sprites(&mut self) {
        self.owners.clear();
        for (index, (sprite, definition)) in self
            .sprites
            .iter_mut()
            .zip(&self.bundle.catalog.sprites.all)
            .enumerate()
        {
            let resident = sprite.key.and_then(|key| self.residents.get(&key));
            sprite.sheet = Sheet {
                fps: definition.fps.0,
                is_crisp: definition.crisp,
                ..resident
                    .map(|resident| resident.sheet.clone())
                    .unwrap_or_default()
            };
            self.owners.extend(
                sprite
                    .sheet
                    .cells
                    .iter()
                    .map(|[left, top, ..]| ([*left, *top], index)),
            );
        }
    }

    fn share_taken(&self) -> f32 {
        self.allocator.allocated_space() as f32 / (SIDE * SIDE) as f32
    }

    fn preload(&mut self) {
        if self.share_taken() > PRELOAD_SHARE {
            self.to_preload.clear();
        }
        while self.in_progress.len() < MAX_JOBS_AT_ONCE
            && let Some(index) = self.to_preload.pop_front()
        {
            if self.sprites[index]
                .key
                .is_some_and(|key| !self.residents.contains_key(&key))
            {
                self.request(
                    index,
                    (self.share_taken() > FULL_SIZE_SHARE).then_some(SMALL_WIDTH),
                    false,
                );
            }
        }
    }

    fn request(&mut self, index: usize, width: Option<u32>, is_needed: bool) {
        if let Some(key) = self.sprites[index].key
            && let Some(blob) = &self.bundle.pictures[index]
        {
            self.submit(RasterJob {
                key,
                bytes: blob.bytes.clone(),
                width,
                max_width: u32::MAX,
                is_needed,
            });
        }
    }

    fn submit(&mut self, job: RasterJob) {
        if self.in_progress.insert(job.key) {
            self.rasterizer.submit(job);
        } else if job.is_needed {
            self.rasterizer.hurry(job.key);
        }
    }

    pub fn is_loading(&self) -> bool {
        !self.in_progress.is_empty()
    }

    fn place(&mut self, job: RasterJob, raster: Raster) {
        if !job.is_needed && raster.width > 2 * SMALL_WIDTH && self.share_taken() > FULL_SIZE_SHARE
        {
            return self.submit(RasterJob {
                width: Some(SMALL_WIDTH),
                ..job
            });
        }
        let mut allocations = self.allocate(&raster);
        while allocations.is_none() && job.is_needed && self.evict_unseen() {
            allocations = self.allocate(&raster);
        }
        let Some(allocations) = allocations else {
            return self.make_do(job, raster.width);
        };

        self.evict(job.key);
        let mut sheet = Sheet {
            aspect: raster.height as f32 / raster.width as f32,
            ..Sheet::default()
        };
        for (room, mip_levels) in allocations.iter().zip(raster.cells) {
            let [x, y] = self
                .allocator
                .get(*room)
                .min
                .to_array()
                .map(|corner| corner as u32);
            let edges = [x, y, x + raster.width, y + raster.height];
            sheet
                .cells
                .push(edges.map(|edge| {
                    (((edge + BORDER) * u32::from(u16::MAX) + SIDE / 2) / SIDE) as u16
                }));
            self.uploads.push(Upload {
                corner: [x, y],
                mip_levels,
            });
        }
        let last_shown = if job.is_needed { self.reviews } else { 0 };
        let resident = Resident {
            allocations,
            sheet,
            width: raster.width,
            max_width: raster.max_width,
            last_shown,
        };
        self.residents.insert(job.key, resident);
        self.generation += 1;
    }

    /// Room for all of a picture's cells, or for none.
    fn allocate(&mut self, raster: &Raster) -> Option<Vec<AllocId>> {
        let mut allocations = Vec::new();
        for mip_levels in &raster.cells {
            let Some(room) = self.allocator.allocate(size2(
                mip_levels[0].width() as i32,
                mip_levels[0].height() as i32,
            )) else {
                for id in allocations {
                    self.allocator.deallocate(id);
                }
                return None;
            };
            allocations.push(room.id);
        }
        Some(allocations)
    }

    /// The texture is full of what is on the screen, so the picture, and the largest of those, must be smaller.
    fn make_do(&mut self, job: RasterJob, width: u32) {
        if !job.is_needed {
            return;
        }
        let area = |resident: &Resident| {
            resident.sheet.cells.len() as f32 * resident.width.pow(2) as f32 * resident.sheet.aspect
        };
        let largest = self
            .residents
            .iter()
            .max_by(|a, b| area(a.1).total_cmp(&area(b.1)));
        let larger = largest
            .filter(|(_, resident)| resident.width > width)
            .map(|(key, resident)| (*key, resident.width));
        let sprite_of = |key: SheetKey| {
            self.sprites
                .iter()
                .position(|sprite| sprite.key == Some(key))
        };
        if let Some((key, its_width)) = larger
            && let Some(blob) = sprite_of(key).and_then(|index| self.bundle.pictures[index].clone())
        {
            self.evict(key);
            self.submit(job);
            self.submit(RasterJob {
                key,
                bytes: blob.bytes,
                width: Some(its_width / 2),
                max_width: its_width / 2,
                is_needed: true,
            });
        } else if width > MIN_WIDTH {
            self.submit(RasterJob {
                width: Some(width / 2),
                max_width: width / 2,
                ..job
            });
        } else {
            tracing::warn!(
                "the pictures on the screen have too many cells for one texture, so one is left out"
            );
            let given_up = Resident {
                allocations: Vec::new(),
                sheet: Sheet::default(),
                width,
                max_width: 0,
                last_shown: 0,
            };
            self.residents.entry(job.key).or_insert(given_up);
        }
    }

    /// Makes room by dropping the largest picture that is not on the screen. Returns whether there was one.
    fn evict_unseen(&mut self) -> bool {
        let unseen = self
            .residents
            .iter()
            .filter(|(_, resident)| resident.last_shown < self.reviews && resident.max_width > 0);
        let largest = unseen
            .max_by_key(|(_, resident)| resident.width)
            .map(|(key, _)| *key);
        largest.inspect(|key| self.evict(*key)).is_some()
    }

    fn evict(&mut self, key: SheetKey) {
        for id in self
            .residents
            .remove(&key)
            .into_iter()
            .flat_map(|resident| resident.allocations)
        {
            self.allocator.deallocate(id);
            self.generation += 1;
        }
    }

    /// Counts a frame. Returns whether it is time to tell [`Self::note_shown`] of its quads, and to review.
    pub(super) fn is_review_due(&mut self) -> bool {
        self.frames += 1;
        self.frames.is_multiple_of(FRAMES_PER_REVIEW)
    }

    /// A cell is on the screen, this many points wide.
    pub(super) fn note_shown(&self, cell: CellRect, width: f32) {
        if let Some(index) = self.owners.get(&[cell[0], cell[1]]) {
            self.sprites[*index].note_shown(width * self.pixels_per_point);
        }
    }

    /// Asks for the pictures that are missing from the screen, or blurred on it.
    pub(super) fn review(&mut self) {
        self.reviews += 1;
        for index in 0..self.sprites.len() {
            let sprite = &self.sprites[index];
            let shown_width = sprite.shown_width.take();
            let was_asked_for = sprite.was_asked_for.take();
            let Some(resident) = sprite.key.and_then(|key| self.residents.get_mut(&key)) else {
                if was_asked_for {
                    self.request(index, Some(SMALL_WIDTH.max(shown_width as u32)), true);
                }
                continue;
            };
            if shown_width > 0.0 {
                resident.last_shown = self.reviews;
            }
            if resident.width < resident.max_width
                && shown_width > resident.width as f32 * BLUR_LIMIT
            {
                let width = resident.max_width.min(shown_width as u32);
                self.request(index, Some(width), true);
            }
        }
    }

    /// A picture's cells: all of an animation's, or the one that it names. They are none until it has been decoded.
    #[inline]
    pub fn cells(&self, picture: Picture) -> (&[CellRect], &Sheet) {
        static BLANK: Sheet = Sheet {
            cells: Vec::new(),
            aspect: 1.0,
            fps: 0.0,
            is_crisp: false,
        };
        let Some(sprite) = self.sprites.get(picture.sprite.index()) else {
            return (&[], &BLANK);
        };
        let sheet = &sprite.sheet;
        if sheet.cells.is_empty() {
            sprite.was_asked_for.set(true);
            return (&[], &BLANK);
        }
        match picture
            .cell
            .map(|cell| usize::from(cell) % sheet.cells.len())
        {
            Some(cell) => (&sheet.cells[cell..=cell], sheet),
            None => (&sheet.cells, sheet),
        }
    }

    /// How a picture looks at some time in its animation, once it has been decoded.
    pub fn picture(&self, picture: Picture, seconds: f32) -> Option<ShownPicture> {
        let (cells, sheet) = self.cells(picture);
        let cell = cells.get((seconds * sheet.fps) as usize % cells.len().max(1))?;
        Some(ShownPicture {
            fill: sheet.fill(*cell),
            aspect: sheet.aspect,
        })
    }

    /// A picture for the UI, of a given width in points.
    pub fn image(&self, picture: Option<Picture>, width: f32) -> egui::Image<'static> {
        let shown = picture.and_then(|picture| self.picture(picture, 0.0));
        let Some(ShownPicture {
            fill: Fill::Sprite(cell) | Fill::CrispSprite(cell),
            aspect,
        }) = shown
        else {
            return egui::Image::new((self.texture, egui::Vec2::splat(width)))
                .tint(egui::Color32::TRANSPARENT);
        };
        self.note_shown(cell, width);
        let [left, top, right, bottom] = cell.map(|edge| f32::from(edge) / f32::from(u16::MAX));
        egui::Image::new((
            self.texture,
            egui::vec2(width, width * aspect) / aspect.max(1.0),
        ))
        .uv([egui::pos2(left, top), egui::pos2(right, bottom)])
    }

    /// One of the stock game's sprites, by its stem.
    pub fn stock(&self, name: &str) -> Option<Picture> {
        self.bundle.catalog.names.picture(name, BASE).ok()
    }
}

/// One cell of a picture, ready to be drawn.
#[derive(Clone, Copy, Debug)]
pub struct ShownPicture {
    pub fill: Fill,
    /// Its height for a width of 1.
    pub aspect: f32,
}

impl Sprite {
    fn note_shown(&self, width: f32) {
        self.shown_width.set(self.shown_width.get().max(width));
    }
}
