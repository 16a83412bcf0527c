//! Who touches whom, and what is near a point or on a line.

use glam::{DVec2, IVec2};

use super::{Body, Limit, Seat, Slot, World, units};
use crate::content::{Bicho, Catalog, Id, Shape};

/// Picks out the entities of a type or with a tag.
#[derive(Clone, Debug)]
pub struct Filter {
    /// By type.
    bichos: Vec<bool>,
    players: bool,
}

impl Filter {
    pub fn everything(catalog: &Catalog) -> Self {
        Self { bichos: vec![true; catalog.bichos.all.len()], players: true }
    }

    /// Matches any of `words`, each a tag or an id as the mod `writer` would spell it.
    pub fn new(catalog: &Catalog, words: &[impl AsRef<str>], writer: &str) -> Self {
        let mut filter = Self { bichos: vec![false; catalog.bichos.all.len()], players: false };
        for word in words.iter().map(AsRef::as_ref) {
            let named = catalog.names.find(word, writer);
            filter.players |= word == "player";
            for (kind, matches) in catalog.names.ids().zip(&mut filter.bichos) {
                *matches |= catalog.is(kind, named, word);
            }
        }
        filter
    }

    #[inline]
    pub fn has(&self, kind: Id<Bicho>) -> bool {
        self.bichos.get(kind.index()) == Some(&true)
    }

    #[inline]
    pub fn admits(&self, slot: Slot, body: &Body) -> bool {
        if slot.seat().is_some() { self.players } else { self.has(body.kind) }
    }

    pub fn has_bichos(&self) -> bool {
        self.bichos.contains(&true)
    }
}

/// How far along a line, from 0 to 1, it enters a box or a disc.
pub(super) fn entry(from: IVec2, to: IVec2, centre: IVec2, half: IVec2, shape: Shape) -> Option<f64> {
    let (origin, way, half) = ((from - centre).as_dvec2(), (to - from).as_dvec2(), half.as_dvec2());
    let (enters, leaves) = if shape == Shape::Disc && way != DVec2::ZERO {
        let nearest = -origin.dot(way) / way.length_squared();
        let chord = ((half.x * half.x - (origin + way * nearest).length_squared()) / way.length_squared()).sqrt();
        (nearest - chord, nearest + chord)
    } else if shape == Shape::Disc {
        return (origin.length() < half.x).then_some(0.0);
    } else {
        if (way.cmpeq(DVec2::ZERO) & origin.abs().cmpge(half)).any() {
            return None;
        }
        let (near, far) = ((-half - origin) / way, (half - origin) / way);
        (near.min(far).max_element(), near.max(far).min_element())
    };
    (enters < leaves && enters < 1.0 && leaves > 0.0).then_some(enters.max(0.0))
}

impl World {
    /// The most touches that are reported in one tick.
    const MAX_TOUCHES: usize = 200_000;

    /// Must follow any change to `bodies` from outside.
    pub fn forget_places(&mut self) {
        self.grid.discard();
    }

    pub(super) fn overlapping(&mut self, pos: IVec2, half: IVec2) -> Vec<Slot> {
        self.grid.search(&self.bodies, self.stage.size, pos, half, |_, _| true)
    }

    /// How far a point is from an entity's outline; 0 inside it.
    fn gap(&self, slot: Slot, pos: IVec2) -> f64 {
        let (body, way) = (self.body(slot), (self.body(slot).pos - pos).abs());
        match self.shape(slot) {
            Shape::Box => (way - body.half).max(IVec2::ZERO).as_dvec2().length(),
            Shape::Disc => (way.as_dvec2().length() - f64::from(body.half.x)).max(0.0),
        }
    }

    /// Whether bicho `a` overlaps `b`, or is so fast that it passed through `b` on this tick.
    fn meets(&self, a: Slot, b: Slot) -> bool {
        let (first, second) = (self.body(a), self.body(b));
        let overlaps = match (self.shape(a), self.shape(b)) {
            (Shape::Disc, _) => self.gap(b, first.pos) < first.half.x.into(),
            (_, Shape::Disc) => self.gap(a, second.pos) < second.half.x.into(),
            _ => (first.pos - second.pos).abs().cmplt(first.half + second.half).all(),
        };
        overlaps
            || self.swept(a).is_some_and(|from| {
                entry(from, first.pos, second.pos, first.half + second.half, self.shape(b)).is_some()
            })
    }

    /// Where a bicho was before this tick, if it has gone further than its own reach since.
    fn swept(&self, slot: Slot) -> Option<IVec2> {
        self.sweeps.binary_search_by_key(&slot, |(fast, _)| *fast).ok().map(|index| self.sweeps[index].1)
    }

    /// Notes, before motion, where the fast bichos of the `watched` types are.
    pub fn note_fast(&mut self, watched: &[Option<Filter>]) {
        self.sweeps.clear();
        if self.census().any(|(kind, _)| watched[kind.index()].is_some()) {
            let fast = |(slot, body): &(Slot, &Body)| {
                body.exists()
                    && body.vel.abs().cmpgt(body.half).any()
                    && slot.seat().is_none()
                    && watched[body.kind.index()].is_some()
            };
            self.sweeps.extend((0..).map(Slot).zip(&self.bodies).filter(fast).map(|(slot, body)| (slot, body.pos)));
        }
    }

    /// Each bicho of a `watched` type with each player that it touches, and each bicho that its filter admits. Of a
    /// fast bicho's touches, the first on its way comes first.
    pub fn touches(&mut self, watched: &[Option<Filter>]) -> Vec<(Slot, Slot)> {
        let mut pairs = Vec::new();
        if self.census().all(|(kind, _)| watched[kind.index()].is_none()) {
            return pairs;
        }
        // A jump across a wrapping edge is no sweep.
        self.sweeps
            .retain(|(slot, from)| (self.bodies[slot.index()].pos - *from).abs().cmplt(self.stage.size / 2).all());
        self.grid.begin_sweep();
        for slot in self.living().map(Seat::slot).collect::<Vec<_>>() {
            if self.has_too_many_touches(pairs.len()) {
                break;
            }
            let Body { pos, half, .. } = *self.body(slot);
            let watches = |other: Slot, body: &Body| other.seat().is_none() && watched[body.kind.index()].is_some();
            let near = self.grid.search(&self.bodies, self.stage.size, pos, half, watches);
            pairs.extend(near.into_iter().filter(|bicho| self.meets(*bicho, slot)).map(|bicho| (bicho, slot)));
        }
        let choosy: Vec<bool> = watched.iter().map(|filter| filter.as_ref().is_some_and(Filter::has_bichos)).collect();
        let mut searchers: Vec<Slot> = self.sweeps.iter().map(|(slot, _)| *slot).collect();
        if self.census().any(|(kind, _)| choosy[kind.index()]) {
            searchers.extend(
                self.bichos().filter(|slot| choosy[self.body(*slot).kind.index()] && self.swept(*slot).is_none()),
            );
        }
        for slot in searchers {
            if self.has_too_many_touches(pairs.len()) {
                break;
            }
            let Body { pos, half, kind, .. } = *self.body(slot);
            let (Some(filter), from) = (&watched[kind.index()], self.swept(slot).unwrap_or(pos)) else { continue };
            let wanted = |other: Slot, body: &Body| other != slot && (other.seat().is_some() || filter.has(body.kind));
            let near = self.grid.search(
                &self.bodies,
                self.stage.size,
                (from + pos) / 2,
                half + (pos - from).abs() / 2 + 1,
                wanted,
            );
            pairs.extend(near.into_iter().filter(|other| self.meets(slot, *other)).map(|other| (slot, other)));
        }
        pairs.sort_by_cached_key(|(a, b)| {
            let along = self.swept(*a).map_or(0, |from| (self.body(*b).pos - from).as_i64vec2().length_squared());
            (self.entities[a.index()].id, along, *b)
        });
        pairs.dedup();
        pairs
    }

    fn has_too_many_touches(&self, found: usize) -> bool {
        let too_many = found > Self::MAX_TOUCHES || self.grid.is_overworked();
        if too_many {
            self.note_limit(Limit::Touches);
        }
        too_many
    }

    /// The entities whose outlines come within `radius` of a point, nearest centre first.
    pub fn near(&mut self, pos: IVec2, radius: i32, filter: &Filter) -> Vec<Slot> {
        let admits = |slot: Slot, body: &Body| filter.admits(slot, body);
        let mut found = self.grid.search(&self.bodies, self.stage.size, pos, IVec2::splat(radius + 1), admits);
        found.retain(|slot| self.gap(*slot, pos) <= radius.into());
        found.sort_by_cached_key(|slot| (self.body(*slot).pos - pos).as_i64vec2().length_squared());
        found
    }

    /// The entity whose centre is nearest to a point.
    pub fn nearest(&mut self, pos: IVec2, filter: &Filter, except: Option<Slot>) -> Option<Slot> {
        let distance = |world: &Self, slot: Slot| (world.body(slot).pos - pos).as_dvec2().length();
        let closest = |world: &Self, slots: &mut dyn Iterator<Item = Slot>| {
            slots
                .filter(|slot| Some(*slot) != except)
                .min_by(|a, b| distance(world, *a).total_cmp(&distance(world, *b)))
        };
        let count: u32 = self.census().filter(|(kind, _)| filter.has(*kind)).map(|(_, count)| count).sum();
        if count == 0 {
            return closest(self, &mut self.living().filter(|_| filter.players).map(Seat::slot));
        }
        let mut radius = (self.stage.size.max_element() / count.isqrt() as i32).max(units::PX);
        loop {
            let admits = |slot: Slot, body: &Body| filter.admits(slot, body);
            let found = self.grid.search(&self.bodies, self.stage.size, pos, IVec2::splat(radius), admits);
            let best = closest(self, &mut found.into_iter());
            if radius >= 2 * units::FARTHEST || best.is_some_and(|slot| distance(self, slot) <= radius.into()) {
                return best;
            }
            radius = (radius * 3).min(2 * units::FARTHEST);
        }
    }

    /// Follows a line to the first wall or admitted entity that does not hold `from`.
    pub fn raycast(&mut self, from: IVec2, to: IVec2, filter: Option<&Filter>) -> (IVec2, bool, Option<Slot>) {
        let (end, walled) = self.stage.cast(from, to);
        let Some(filter) = filter else { return (end, walled, None) };
        let admits = |slot: Slot, body: &Body| filter.admits(slot, body);
        let near =
            self.grid.search(&self.bodies, self.stage.size, (from + end) / 2, (end - from).abs() / 2 + 1, admits);
        let entries = near.into_iter().filter_map(|slot| {
            let share = entry(from, end, self.body(slot).pos, self.body(slot).half, self.shape(slot))?;
            (share > 0.0).then_some((share, slot))
        });
        match entries.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((share, slot)) => (from + units::round((end - from).as_dvec2() * share), true, Some(slot)),
            None => (end, walled, None),
        }
    }
}
