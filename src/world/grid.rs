//! The broad phase: a uniform grid, built by counting sort when a tick first needs it.

use glam::IVec2;

use super::{Body, Slot, units::PX};

/// The most cells along a side.
const MAX_SIDE: i32 = 256;
const MIN_CELL: i32 = 8 * PX;
/// A body goes in a cell if it reaches no further from its centre than the cell's side, or than this.
const USUAL_REACH: i32 = 48 * PX;
/// So few searches in a tick are cheaper than building the grid.
const SEARCHES_WITHOUT_GRID: u32 = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    built: bool,
    /// Searches since it was last discarded. The first few are cheaper without it.
    searches: u32,
    /// How many bodies searches have looked at.
    compared: usize,
    /// A cell's side is two to this power.
    shift: u32,
    cells: IVec2,
    /// No body in a cell reaches further than this from its centre.
    reach: i32,
    /// Where each cell's slots start.
    starts: Vec<u32>,
    slots: Vec<Slot>,
    /// Bodies that are too large for a cell, or have been moved since.
    loose: Vec<Slot>,
    /// How many of those are too large.
    large: usize,
}

impl Grid {
    pub fn discard(&mut self) {
        self.built = false;
        self.searches = 0;
    }

    /// Notes that a body may have left its cell.
    #[inline]
    pub fn loosen(&mut self, slot: Slot) {
        if self.built {
            self.loose.push(slot);
            // Every search looks at all the loose ones, so past this many it is cheaper to build the grid again.
            self.built = self.loose.len() < self.large + 32 + self.slots.len().isqrt() * 2;
        }
    }

    fn cell(&self, pos: IVec2) -> IVec2 {
        (pos >> self.shift).clamp(IVec2::ZERO, self.cells - 1)
    }

    fn build(&mut self, bodies: &[Body], size: IVec2) {
        let side = ((bodies.len() / 2).isqrt() as i32).clamp(4, MAX_SIDE);
        self.shift = ((size.max_element() / side).max(MIN_CELL) as u32)
            .next_power_of_two()
            .ilog2();
        self.built = true;
        self.reach = 0;
        self.cells = (size >> self.shift) + 1;
        let largest = (1 << self.shift).max(USUAL_REACH);
        let mut starts = std::mem::take(&mut self.starts);
        starts.clear();
        starts.resize(self.cells.element_product() as usize + 2, 0);
        self.loose.clear();
        let mut placed = Vec::with_capacity(bodies.len());
        for (slot, body) in (0..)
            .map(Slot)
            .zip(bodies)
            .filter(|(_, body)| body.exists())
        {
            if body.half.max_element() > largest {
                self.loose.push(slot);
            } else {
                let cell = self.cell(body.pos);
                let index = (cell.y * self.cells.x + cell.x) as u32;
                self.reach = self.reach.max(body.half.max_element());
                starts[index as usize + 2] += 1;
                placed.push((slot, index));
            }
        }
        // Counts were kept two places on. Summing them leaves each cell's start one place on, and filling the cell
        // moves that to its end, which is the next one's start.
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        self.slots.resize(placed.len(), Slot(0));
        for (slot, index) in placed {
            let next = &mut starts[index as usize + 1];
            self.slots[*next as usize] = slot;
            *next += 1;
        }
        self.starts = starts;
        self.large = self.loose.len();
    }

    /// Starts counting the work of a search around each of many bodies, which grows with the square of a pile of them.
    pub fn begin_sweep(&mut self) {
        self.compared = 0;
    }

    pub fn is_overworked(&self) -> bool {
        /// About a tenth of a second.
        const MAX_COMPARED: usize = 8_000_000;
        self.compared > MAX_COMPARED
    }

    /// The bodies whose boxes overlap a box and that are `wanted`, in slot order.
    pub fn search(
        &mut self,
        bodies: &[Body],
        size: IVec2,
        pos: IVec2,
        half: IVec2,
        wanted: impl Fn(Slot, &Body) -> bool,
    ) -> Vec<Slot> {
        let fits = |slot: &Slot| {
            let body = &bodies[slot.index()];
            body.exists()
                && (body.pos - pos).abs().cmplt(body.half + half).all()
                && wanted(*slot, body)
        };
        self.searches += 1;
        if !self.built && self.searches <= SEARCHES_WITHOUT_GRID {
            return (0..bodies.len() as u32).map(Slot).filter(fits).collect();
        }
        if !self.built {
            self.build(bodies, size);
        }
        let first = self.cell(pos - half - self.reach);
        let last = self.cell(pos + half + self.reach);
        self.compared += self.loose.len();
        let mut found: Vec<Slot> = self.loose.iter().copied().filter(fits).collect();
        for row in (first.y..=last.y).map(|y| y * self.cells.x) {
            let from = self.starts[(row + first.x) as usize];
            let to = self.starts[(row + last.x + 1) as usize];
            self.compared += (to - from) as usize;
            found.extend(
                self.slots[from as usize..to as usize]
                    .iter()
                    .copied()
                    .filter(fits),
            );
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}
