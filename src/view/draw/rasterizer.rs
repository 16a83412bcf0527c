//! The thread that decodes pictures, scales them, and cuts them into the atlas's cells.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
};

use glam::UVec2;
use image::{RgbaImage, imageops};

use crate::{
    content::{Hash, picture::PictureSource},
    runtime::crash,
};

/// The atlas's side, in px.
pub(super) const SIDE: u32 = 4096;
pub(super) const MIP_LEVELS: u32 = 4;
/// Each cell is ringed with this many copies of its edge, so that no mip level bleeds.
pub(super) const BORDER: u32 = 1 << (MIP_LEVELS - 1);

/// No picture takes more than half of the atlas, and none that is loaded ahead more than an eighth.
const MAX_PIXELS: f32 = (SIDE * SIDE / 2) as f32;
const MAX_PRELOADED_PIXELS: f32 = MAX_PIXELS / 4.0;

/// A picture, and how it is cut up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SheetKey {
    pub hash: Hash,
    pub columns: u32,
    pub rows: u32,
}

pub(super) struct RasterJob {
    pub key: SheetKey,
    pub bytes: Arc<[u8]>,
    /// The width that a cell is wanted at, in px, if not its own. It gets its own times the next power of two.
    pub width: Option<u32>,
    pub max_width: u32,
    /// It is on the screen, as against being loaded ahead.
    pub is_needed: bool,
}

pub(super) struct Raster {
    /// Of a cell without its border, in px.
    pub width: u32,
    pub height: u32,
    /// The widest that it could be rendered.
    pub max_width: u32,
    /// The mip levels of each cell, with its border. A damaged picture has no cells.
    pub cells: Vec<Vec<RgbaImage>>,
}

pub(super) struct Rasterizer {
    jobs: Sender<Request>,
    results: Receiver<(RasterJob, Raster)>,
}

impl Rasterizer {
    pub fn start() -> Self {
        /// Each result may be tens of megabytes.
        const MAX_WAITING: usize = 32;
        let (jobs, inbox) = mpsc::channel();
        let (outbox, results) = mpsc::sync_channel(MAX_WAITING);
        std::thread::spawn(move || {
            let mut waiting = VecDeque::new();
            while let Some(job) = next_job(&inbox, &mut waiting) {
                let rendered =
                    crash::catch(|| rasterize(&job)).unwrap_or_else(|crash| Err(crash.to_string()));
                let raster = rendered.unwrap_or_else(|problem| {
                    tracing::warn!("a picture is left out: {problem}");
                    Raster {
                        width: 1,
                        height: 1,
                        max_width: 0,
                        cells: Vec::new(),
                    }
                });
                if outbox.send((job, raster)).is_err() {
                    return;
                }
            }
        });
        Self { jobs, results }
    }

    pub fn submit(&self, job: RasterJob) {
        _ = self.jobs.send(Request::Job(job));
    }

    /// Puts a job that is waiting before the others.
    pub fn hurry(&self, key: SheetKey) {
        _ = self.jobs.send(Request::Hurry(key));
    }

    pub fn poll(&self, wait: bool) -> Option<(RasterJob, Raster)> {
        if wait {
            self.results.recv().ok()
        } else {
            self.results.try_recv().ok()
        }
    }
}

enum Request {
    Job(RasterJob),
    Hurry(SheetKey),
}

/// What is on the screen comes before what is only preloaded. It gives nothing once the atlas has gone.
fn next_job(
    inbox: &mpsc::Receiver<Request>,
    waiting: &mut VecDeque<RasterJob>,
) -> Option<RasterJob> {
    loop {
        let request = if waiting.is_empty() {
            Some(inbox.recv().ok()?)
        } else {
            inbox.try_recv().ok()
        };
        match request {
            Some(Request::Job(job)) if job.is_needed => waiting.push_front(job),
            Some(Request::Job(job)) => waiting.push_back(job),
            Some(Request::Hurry(key)) => {
                if let Some(index) = waiting.iter().position(|job| job.key == key) {
                    waiting.make_contiguous()[..=index].rotate_right(1);
                }
            }
            None => return waiting.pop_front(),
        }
    }
}

fn rasterize(job: &RasterJob) -> Result<Raster, String> {
    let source = PictureSource::open(&job.bytes)?;
    let grid = UVec2::new(job.key.columns, job.key.rows);
    let own_cell = (source.size() / grid).max(UVec2::ONE).as_vec2();
    let own_pixels = source.size().as_vec2().element_product();
    let max_scale = (source.max_scale() as f32)
        .min((MAX_PIXELS / own_pixels).sqrt())
        .min((SIDE - 4 * BORDER) as f32 / own_cell.max_element())
        .min(job.max_width as f32 / own_cell.x);
    let wanted_scale = match job.width {
        Some(width) => (width as f32 / own_cell.x).log2().ceil().exp2(),
        None => (MAX_PRELOADED_PIXELS / own_pixels).sqrt().min(1.0),
    };
    let scale = wanted_scale.min(max_scale);

    let cell = (own_cell * scale).as_uvec2().max(UVec2::ONE);
    // Cells stay whole numbers of pixels. At its own size, what is left over at the edge is simply not used.
    let whole = source.render(if cell == own_cell.as_uvec2() {
        source.size()
    } else {
        cell * grid
    });
    let corners =
        (0..grid.element_product()).map(|index| UVec2::new(index % grid.x, index / grid.x) * cell);
    Ok(Raster {
        width: cell.x,
        height: cell.y,
        max_width: (own_cell.x * max_scale) as u32,
        cells: corners
            .map(|corner| cut_cell(&whole, corner, cell))
            .collect(),
    })
}

/// One cell with its border, and its mip levels.
fn cut_cell(whole: &RgbaImage, corner: UVec2, size: UVec2) -> Vec<RgbaImage> {
    let last = (corner + size).min(whole.dimensions().into()) - 1;
    let [width, height] = size
        .to_array()
        .map(|side| (side + 2 * BORDER).next_multiple_of(BORDER));
    let ringed = RgbaImage::from_fn(width, height, |x, y| {
        let at = (corner + UVec2::new(x, y).saturating_sub(UVec2::splat(BORDER))).min(last);
        whole[(at.x, at.y)]
    });
    let mut levels = vec![ringed];
    for level in 1..MIP_LEVELS {
        levels.push(imageops::thumbnail(
            &levels[level as usize - 1],
            width >> level,
            height >> level,
        ));
    }
    levels
}
