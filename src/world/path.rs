//! Finds a way through a tile map for a square body.

use std::cell::{Cell, RefCell};

use glam::IVec2;
use pathfinding::directed::astar::astar;
use rustc_hash::FxHashMap;

use super::{Stage, queries::entry_share};
use crate::content::Shape;

/// A straight step and a diagonal one, which are about as 1 to the root of 2.
const STRAIGHT_COST: i32 = 5;
const DIAGONAL_COST: i32 = 7;

/// Looking at this many tiles counts as much work as visiting a node.
const TILES_PER_NODE: usize = 64;

/// One search. A node is a block of tiles that holds the body, named by its top left tile.
struct PathSearch<'a, F> {
    stage: &'a Stage,
    /// A node's side, in tiles.
    span: i32,
    /// For nodes of several tiles, which are slow to check.
    known_open: RefCell<FxHashMap<IVec2, bool>>,
    may_go_on: F,
    given_up: Cell<bool>,
}

impl Stage {
    /// The corners of a shortest walk for a square body, ending at `to`.
    ///
    /// `may_go_on` is told of the work as it is done, in nodes. Once it says no, the search ends with nothing.
    pub fn path(
        &self,
        from: IVec2,
        to: IVec2,
        size: i32,
        may_go_on: impl Fn(usize) -> bool,
    ) -> Option<Vec<IVec2>> {
        if self.tile == 0 {
            return Some(vec![to]);
        }
        let span = ((size + self.tile - 1) / self.tile).max(1);
        let search = PathSearch {
            stage: self,
            span,
            known_open: RefCell::default(),
            may_go_on,
            given_up: Cell::new(false),
        };
        let start = search.node_near(from)?;
        let end = search.node_near(to)?;
        let is_done = |node: &IVec2| *node == end || search.given_up.get();
        let (nodes, _) = astar(
            &start,
            |node| search.steps_from(*node),
            |node| cost(*node, end),
            is_done,
        )?;
        if search.given_up.get() {
            return None;
        }

        let turns = nodes
            .windows(3)
            .filter(|run| run[1] - run[0] != run[2] - run[1]);
        let mut corners: Vec<IVec2> = turns.map(|run| search.middle(run[1])).collect();
        if start != end {
            corners.push(search.middle(end));
        }
        corners.push(to);
        // The way is clear from the middle of the first node, and the body may be well off that.
        if !self.is_clear_walk(from, corners[0], IVec2::splat(size / 2)) {
            corners.insert(0, search.middle(start));
        }
        Some(corners)
    }

    /// Whether a box can go in a straight line without entering a solid tile. It may leave one that it begins in.
    fn is_clear_walk(&self, from: IVec2, to: IVec2, half: IVec2) -> bool {
        let mut nearby = self.squares((from + to) / 2, half + (to - from).abs() / 2 + 1);
        !nearby.any(|square| {
            let enters = || {
                entry_share(
                    from,
                    to,
                    self.centre(square),
                    half + self.tile / 2,
                    Shape::Box,
                )
            };
            self.cell(square).is_solid()
                && enters().is_some_and(|share| share > 0.0 || self.goes_deeper(from, to, square))
        })
    }

    /// Whether a walk that begins against a tile heads further into it.
    fn goes_deeper(&self, from: IVec2, to: IVec2, square: IVec2) -> bool {
        let towards_tile = self.centre(square) - from;
        let axis = usize::from(towards_tile.y.abs() > towards_tile.x.abs());
        (to - from)[axis].signum() == towards_tile[axis].signum()
    }
}

impl<F: Fn(usize) -> bool> PathSearch<'_, F> {
    fn half(&self) -> IVec2 {
        IVec2::splat(self.span * self.stage.tile / 2)
    }

    fn middle(&self, node: IVec2) -> IVec2 {
        node * self.stage.tile + self.half()
    }

    fn work(&self, nodes: usize) {
        if !(self.may_go_on)(nodes) {
            self.given_up.set(true);
        }
    }

    fn is_open(&self, node: IVec2) -> bool {
        if self.span == 1 {
            return self.stage.index(node).is_some() && !self.stage.cell(node).is_solid();
        }
        *self.known_open.borrow_mut().entry(node).or_insert_with(|| {
            self.work((self.span as usize).pow(2) / TILES_PER_NODE);
            self.stage.is_free(self.middle(node), self.half())
        })
    }

    fn node_near(&self, pos: IVec2) -> Option<IVec2> {
        let nearest = self.stage.square(pos - self.half() + self.stage.tile / 2);
        let open = around(nearest).filter(|node| self.is_open(*node));
        open.min_by_key(|node| (self.middle(*node) - pos).as_i64vec2().length_squared())
    }

    /// A diagonal step needs both of the nodes beside it, so that no corner is cut.
    fn steps_from(&self, node: IVec2) -> impl Iterator<Item = (IVec2, i32)> {
        self.work(1);
        let is_passable = move |next: &IVec2| {
            *next != node
                && [*next, node.with_x(next.x), node.with_y(next.y)]
                    .into_iter()
                    .all(|node| self.is_open(node))
        };
        around(node)
            .filter(is_passable)
            .map(move |next| (next, cost(node, next)))
    }
}

/// A node and its eight neighbours.
fn around(node: IVec2) -> impl Iterator<Item = IVec2> {
    (0..9).map(move |index| node + IVec2::new(index % 3 - 1, index / 3 - 1))
}

fn cost(from: IVec2, to: IVec2) -> i32 {
    let way = (to - from).abs();
    STRAIGHT_COST * way.max_element() + (DIAGONAL_COST - STRAIGHT_COST) * way.min_element()
}
