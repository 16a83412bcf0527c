//! Who touches whom, and what is near a point or on a line.

use glam::{DVec2, IVec2};

use super::{Body, Limit, Ray, Seat, Slot, World, units};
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
        Self {
            bichos: vec![true; catalog.bichos.all.len()],
            players: true,
        }
    }

    /// Matches any of `words`, each a tag or an id as the mod `writer` would spell it.
    pub fn new(catalog: &Catalog, words: &[impl AsRef<str>], writer: &str) -> Self {
        let mut filter = Self {
            bichos: vec![false; catalog.bichos.all.len()],
            players: false,
        };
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
        if slot.seat().is_some() {
            self.players
        } else {
            self.has(body.kind)
        }
    }

    pub fn has_bichos(&self) -> bool {
        self.bichos.contains(&true)
    }
}

/// A bicho overlaps another entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    pub bicho: Slot,
    pub other: Slot,
}

/// How far along a line, from 0 to 1, it enters a box or a disc.
pub(super) fn entry_share(
    from: IVec2,
    to: IVec2,
    centre: IVec2,
    half: IVec2,
    shape: Shape,
) -> Option<f64> {
    let origin = (from - centre).as_dvec2();
    let way = (to - from).as_dvec2();
    let half = half.as_dvec2();
    let (enters, leaves) = if shape == Shape::Disc && way != DVec2::ZERO {
        let nearest = -origin.dot(way) / way.length_squared();
        let chord = ((half.x * half.x - (origin + way * nearest).length_squared())
            / way.length_squared())
        .sqrt();
        (nearest - chord, nearest + chord)
    } else if shape == Shape::Disc {
        return (origin.length() < half.x).then_some(0.0);
    } else {
        if (way.cmpeq(DVec2::ZERO) & origin.abs().cmpge(half)).any() {
            return None;
        }
        let near = (-half - origin) / way;
        let far = (half - origin) / way;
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
        self.grid
            .search(&self.bodies, self.stage.size, pos, half, |_, _| true)
    }

    /// How far a point is from an entity's outline; 0 inside it.
    fn gap(&self, slot: Slot, pos: IVec2) -> f64 {
        let body = self.body(slot);
        let way = (self.body(slot).pos - pos).abs();
        match self.shape(slot) {
            Shape::Box => (way - body.half).max(IVec2::ZERO).as_dvec2().length(),
            Shape::Disc => (way.as_dvec2().length() - f64::from(body.half.x)).max(0.0),
        }
    }

    /// Whether bicho `a` overlaps `b`, or is so fast that it passed through `b` on this tick.
    fn is_touching(&self, a: Slot, b: Slot) -> bool {
        let first = self.body(a);
        let second = self.body(b);
        let overlaps = match (self.shape(a), self.shape(b)) {
            (Shape::Disc, _) => self.gap(b, first.pos) < first.half.x.into(),
            (_, Shape::Disc) => self.gap(a, second.pos) < second.half.x.into(),
            _ => (first.pos - second.pos)
                .abs()
                .cmplt(first.half + second.half)
                .all(),
        };
        overlaps
            || self.swept_from(a).is_some_and(|from| {
                entry_share(
                    from,
                    first.pos,
                    second.pos,
                    first.half + second.half,
                    self.shape(b),
                )
                .is_some()
            })
    }

    /// Where a bicho was before this tick, if it has gone further than its own reach since.
    fn swept_from(&self, slot: Slot) -> Option<IVec2> {
        self.sweeps
            .binary_search_by_key(&slot, |(fast, _)| *fast)
            .ok()
            .map(|index| self.sweeps[index].1)
    }

    /// Notes, before motion, where those bichos are that could pass through something in one tick.
    pub(super) fn note_fast_bichos(&mut self, filters: &[Option<Filter>]) {
        self.sweeps.clear();
        if self
            .census()
            .any(|(kind, _)| filters[kind.index()].is_some())
        {
            let fast = |(slot, body): &(Slot, &Body)| {
                body.exists()
                    && body.vel.abs().cmpgt(body.half).any()
                    && slot.seat().is_none()
                    && filters[body.kind.index()].is_some()
            };
            self.sweeps.extend(
                (0..)
                    .map(Slot)
                    .zip(&self.bodies)
                    .filter(fast)
                    .map(|(slot, body)| (slot, body.pos)),
            );
        }
    }

    /// The touches that scripts are to be told of. `filters` has an entry for each type of bicho that has an
    /// `on_touch`. Such a bicho touches all players, and the bichos that its filter admits.
    ///
    /// They are in the bichos' spawn order. Of a fast bicho's touches, the first on its way comes first.
    pub fn touches(&mut self, filters: &[Option<Filter>]) -> Vec<Touch> {
        let mut touches = Vec::new();
        if self.pause.is_on
            || self
                .census()
                .all(|(kind, _)| filters[kind.index()].is_none())
        {
            return touches;
        }
        // A jump across a wrapping edge is no sweep.
        self.sweeps.retain(|(slot, from)| {
            (self.bodies[slot.index()].pos - *from)
                .abs()
                .cmplt(self.stage.size / 2)
                .all()
        });
        self.grid.begin_sweep();
        self.search_around_players(filters, &mut touches);
        self.search_around_bichos(filters, &mut touches);
        self.add_contacts(filters, &mut touches);
        touches.sort_by_cached_key(|&Touch { bicho, other }| {
            let from = self.swept_from(bicho);
            let along = from.map_or(0, |from| {
                (self.body(other).pos - from).as_i64vec2().length_squared()
            });
            (self.entities[bicho.index()].id, along, other)
        });
        touches.dedup();
        touches
    }

    fn add_contacts(&self, filters: &[Option<Filter>], touches: &mut Vec<Touch>) {
        for (bicho, other) in self.contacts.iter().flat_map(|[a, b]| [(*a, *b), (*b, *a)]) {
            if bicho.seat().is_some() {
                continue;
            }
            let Some(filter) = &filters[self.body(bicho).kind.index()] else {
                continue;
            };
            if (other.seat().is_some() || filter.has(self.body(other).kind))
                && !self.has_too_many_touches(touches.len())
            {
                touches.push(Touch { bicho, other });
            }
        }
    }

    /// Players are few and bichos many, so the usual touches are sought from the players' side.
    fn search_around_players(&mut self, filters: &[Option<Filter>], touches: &mut Vec<Touch>) {
        let avatars: Vec<Slot> = self.living().map(Seat::slot).collect();
        for avatar in avatars {
            if self.has_too_many_touches(touches.len()) {
                break;
            }
            let Body { pos, half, .. } = *self.body(avatar);
            let has_filter = |slot: Slot, body: &Body| {
                slot.seat().is_none() && filters[body.kind.index()].is_some()
            };
            for bicho in self
                .grid
                .search(&self.bodies, self.stage.size, pos, half, has_filter)
            {
                if self.is_touching(bicho, avatar) {
                    touches.push(Touch {
                        bicho,
                        other: avatar,
                    });
                }
            }
        }
    }

    /// For the bichos that are fast, or that are to be told of other bichos.
    fn search_around_bichos(&mut self, filters: &[Option<Filter>], touches: &mut Vec<Touch>) {
        let wants_bichos: Vec<bool> = filters
            .iter()
            .map(|filter| filter.as_ref().is_some_and(Filter::has_bichos))
            .collect();
        let mut searchers: Vec<Slot> = self.sweeps.iter().map(|(slot, _)| *slot).collect();
        if self.census().any(|(kind, _)| wants_bichos[kind.index()]) {
            let wanting = self
                .bichos()
                .filter(|slot| wants_bichos[self.body(*slot).kind.index()]);
            searchers.extend(wanting.filter(|slot| self.swept_from(*slot).is_none()));
        }
        for bicho in searchers {
            if self.has_too_many_touches(touches.len()) {
                break;
            }
            let Body {
                pos, half, kind, ..
            } = *self.body(bicho);
            let Some(filter) = &filters[kind.index()] else {
                continue;
            };
            let from = self.swept_from(bicho).unwrap_or(pos);
            let sweep_centre = (from + pos) / 2;
            let sweep_half = half + (pos - from).abs() / 2 + 1;
            let wanted = |other: Slot, body: &Body| {
                other != bicho && (other.seat().is_some() || filter.has(body.kind))
            };
            for other in self.grid.search(
                &self.bodies,
                self.stage.size,
                sweep_centre,
                sweep_half,
                wanted,
            ) {
                if self.is_touching(bicho, other) {
                    touches.push(Touch { bicho, other });
                }
            }
        }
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
        let mut found = self.grid.search(
            &self.bodies,
            self.stage.size,
            pos,
            IVec2::splat(radius + 1),
            admits,
        );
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
        let count = self.count(filter);
        if count == 0 {
            return closest(
                self,
                &mut self.living().filter(|_| filter.players).map(Seat::slot),
            );
        }
        // It begins with the area that each has on average, and widens the search until the best is certain.
        let mut radius = (self.stage.size.max_element() / count.isqrt() as i32).max(units::PX);
        loop {
            let admits = |slot: Slot, body: &Body| filter.admits(slot, body);
            let found = self.grid.search(
                &self.bodies,
                self.stage.size,
                pos,
                IVec2::splat(radius),
                admits,
            );
            let best = closest(self, &mut found.into_iter());
            if radius >= 2 * units::FARTHEST
                || best.is_some_and(|slot| distance(self, slot) <= radius.into())
            {
                return best;
            }
            radius = (radius * 3).min(2 * units::FARTHEST);
        }
    }

    /// Follows a line to the first wall or admitted entity that does not hold `from`.
    pub fn raycast(&mut self, from: IVec2, to: IVec2, filter: Option<&Filter>) -> Ray {
        let to_wall = self.stage.cast(from, to);
        let end = to_wall.end;
        let Some(filter) = filter else { return to_wall };
        let admits = |slot: Slot, body: &Body| filter.admits(slot, body);
        let near = self.grid.search(
            &self.bodies,
            self.stage.size,
            (from + end) / 2,
            (end - from).abs() / 2 + 1,
            admits,
        );
        let entries = near.into_iter().filter_map(|slot| {
            let share = entry_share(
                from,
                end,
                self.body(slot).pos,
                self.body(slot).half,
                self.shape(slot),
            )?;
            (share > 0.0).then_some((share, slot))
        });
        match entries.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((share, slot)) => Ray {
                end: from + units::round((end - from).as_dvec2() * share),
                is_blocked: true,
                entity: Some(slot),
            },
            None => to_wall,
        }
    }
}
