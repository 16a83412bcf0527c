//! Finds the way for whole crowds: one search from a goal gives every square its distance, and each bicho goes downhill.

use glam::IVec2;

use super::{Stage, Tick, World};

/// How many goals are remembered.
const MAX_FIELDS: usize = 32;
/// Bichos set off no more searches than this in a tick. The rest use an old field meanwhile, or go straight.
const MAX_SEARCHES_PER_TICK: u32 = 2;
const UNREACHED: u32 = u32::MAX;
const WALL: u32 = u32::MAX - 1;

/// The way from one place.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    /// In steps along the axes, as a length.
    pub length: i64,
    /// The centre of the next square, or the goal itself.
    pub next: IVec2,
}

/// The distances to one square.
#[derive(Clone, Debug)]
struct FlowField {
    goal: IVec2,
    /// The stage's `edits` when it was made.
    edits: u64,
    used_at: Tick,
    /// In steps, by square, with a ring of walls around the map so that no step needs a check of the bounds.
    distances: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Navigation {
    fields: Vec<FlowField>,
    searches: u32,
    searched_at: Tick,
}

fn padded_index(stage: &Stage, square: IVec2) -> usize {
    ((square.y + 1) * (stage.grid.x + 2) + square.x + 1) as usize
}

impl FlowField {
    /// A breadth-first search from the goal.
    fn search(stage: &Stage, goal: IVec2, tick: Tick) -> Self {
        let width = stage.grid.x as usize + 2;
        let mut distances = vec![WALL; width * (stage.grid.y as usize + 2)];
        for (row, cells) in distances
            .chunks_mut(width)
            .skip(1)
            .zip(stage.cells.chunks(width - 2))
        {
            for (distance, cell) in row[1..].iter_mut().zip(cells) {
                *distance = if cell.is_solid() { WALL } else { UNREACHED };
            }
        }
        let mut queue = Vec::with_capacity(stage.cells.len());
        queue.push(padded_index(stage, goal) as u32);
        distances[padded_index(stage, goal)] = 0;
        let mut done = 0;
        while let Some(index) = queue.get(done).map(|index| *index as usize) {
            done += 1;
            let further = distances[index] + 1;
            for neighbour in [index - 1, index + 1, index - width, index + width] {
                if distances[neighbour] == UNREACHED {
                    distances[neighbour] = further;
                    queue.push(neighbour as u32);
                }
            }
        }
        Self {
            goal,
            edits: stage.edits,
            used_at: tick,
            distances,
        }
    }

    fn route(&self, stage: &Stage, from: IVec2, to: IVec2) -> Option<Route> {
        const STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        let square = square_within(stage, from);
        if square == self.goal {
            return Some(Route {
                length: (to - from).as_dvec2().length() as i64,
                next: to,
            });
        }
        let distance = |step: IVec2| self.distances[padded_index(stage, square + step)];
        let mut best = STEPS.into_iter().min_by_key(|step| distance(*step))?;
        let steps_left = distance(best);
        if steps_left >= WALL {
            return None;
        }
        let length = i64::from(steps_left) * i64::from(stage.tile)
            + (stage.centre(square + best) - from).as_dvec2().length() as i64;
        // It goes diagonally where that is shorter and cuts no corner.
        let straight = best;
        for side in [straight.perp(), -straight.perp()] {
            if distance(side) < WALL && distance(straight + side) < steps_left {
                best = straight + side;
            }
        }
        Some(Route {
            length,
            next: stage.centre(square + best),
        })
    }
}

fn square_within(stage: &Stage, pos: IVec2) -> IVec2 {
    stage.square(pos).clamp(IVec2::ZERO, stage.grid - 1)
}

impl World {
    /// The shortest way over open tiles, if there is one. Also gives how many squares had to be searched for it.
    pub fn route(&mut self, from: IVec2, to: IVec2) -> (Option<Route>, usize) {
        if self.stage.tile == 0 {
            return (
                Some(Route {
                    length: (to - from).as_dvec2().length() as i64,
                    next: to,
                }),
                0,
            );
        }
        let goal = square_within(&self.stage, to);
        let is_fresh = |field: &FlowField| field.goal == goal && field.edits == self.stage.edits;
        let mut searched = 0;
        if !self.navigation.fields.iter().any(is_fresh) {
            self.search_from(goal);
            searched = self.stage.cells.len();
        }
        (self.known_route(from, to, goal), searched)
    }

    /// The same for a bicho's own motion, which makes do with what is known once this tick has had its searches.
    pub(super) fn route_without_waiting(&mut self, from: IVec2, to: IVec2) -> Option<Route> {
        if self.stage.tile == 0 {
            return None;
        }
        let navigation = &mut self.navigation;
        if navigation.searched_at != self.tick {
            navigation.searched_at = self.tick;
            navigation.searches = 0;
        }
        if navigation.searches >= MAX_SEARCHES_PER_TICK {
            return self.known_route(from, to, square_within(&self.stage, to));
        }
        let (route, searched) = self.route(from, to);
        if searched > 0 {
            self.navigation.searches += 1;
        }
        route
    }

    fn known_route(&mut self, from: IVec2, to: IVec2, goal: IVec2) -> Option<Route> {
        // A goal that has only just moved on is still best reached by way of where it was.
        let gap = |field: &&mut FlowField| (field.goal - goal).abs().max_element();
        let field = self
            .navigation
            .fields
            .iter_mut()
            .min_by_key(gap)
            .filter(|field| gap(field) <= 2)?;
        field.used_at = self.tick;
        field.route(&self.stage, from, to)
    }

    fn search_from(&mut self, goal: IVec2) {
        let fields = &mut self.navigation.fields;
        fields.retain(|field| field.goal != goal);
        // Each takes 4 bytes a square, so a huge map keeps fewer.
        let room = (4 * crate::content::limits::TILES / self.stage.cells.len()).min(MAX_FIELDS);
        if fields.len() >= room
            && let Some(oldest) = (0..fields.len()).min_by_key(|index| fields[*index].used_at)
        {
            fields.remove(oldest);
        }
        fields.push(FlowField::search(&self.stage, goal, self.tick));
    }
}
