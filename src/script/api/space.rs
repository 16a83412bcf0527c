//! The functions of `game` that ask about space and the near future, and those for tiles.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use mlua::{Error, Function, Result, Table, Value};

use super::ApiTable;
use crate::{
    content::{Length, Num, Tile},
    script::{
        Fields, Handle, Scripts, budget,
        convert::{Finite, Px, Word},
        gather::Handler,
        raw,
    },
    world::{Cell, Opening, OpeningQuery, Slot, World, units},
};

const MAX_OPENING_BICHOS: usize = 64;

type Radius = Num<0, 32_768>;
type LookAhead = Num<0, 60>;

pub(super) fn install(game: &ApiTable) -> Result<()> {
    install_queries(game)?;
    install_foresight(game)?;
    install_level(game)
}

fn install_queries(game: &ApiTable) -> Result<()> {
    game.reader("near", |scripts, (pos, radius, word): (Px, Radius, Option<Word>)| {
        let filter = scripts.filter(word.as_deref())?;
        let found = scripts.world_mut().near(pos.place(), units::length(radius.0), &filter);
        budget::charge(found.len());
        Ok(raw::Handles(scripts.state().handles(found)))
    })?;
    game.reader("nearest", |scripts, (pos, word, except): (Px, Word, Option<Handle>)| {
        let (filter, except) = (scripts.filter(Some(&word))?, except.and_then(|except| scripts.state().find(except)));
        let found = scripts.world_mut().nearest(pos.place(), &filter, except);
        Ok(found.map(|slot| scripts.handle(slot)))
    })?;
    game.reader("raycast", |scripts, (from, to, word): (Px, Px, Option<Word>)| {
        let filter = word.map(|word| scripts.filter(Some(&word))).transpose()?;
        let (end, stopped, by) = scripts.world_mut().raycast(from.place(), to.place(), filter.as_deref());
        Ok((Px::at(end), stopped, by.map(|slot| scripts.handle(slot))))
    })?;
    game.reader("is_free", |scripts, (pos, size): (Px, Radius)| {
        Ok(scripts.world().stage.is_free(pos.place(), IVec2::splat((units::length(size.0) / 2).max(1))))
    })?;
    game.reader("path", |scripts, (from, to, size): (Px, Px, Option<Length>)| {
        budget::charge(1000);
        let size = units::length(size.unwrap_or_default().0);
        let path = scripts.world().stage.path(from.place(), to.place(), size, |nodes| budget::step(nodes).is_none());
        budget::check()?;
        Ok(path.map(|corners| corners.into_iter().map(Px::at).collect::<Vec<_>>()))
    })?;
    game.reader("gravity", |scripts, pos: Px| {
        let world = scripts.world();
        Ok(Px((world.gravity(Slot(0), pos.place(), world.tick) / units::acceleration(1.0)).as_vec2()))
    })
}

fn install_foresight(game: &ApiTable) -> Result<()> {
    game.reader("forecast", |scripts, (entity, seconds): (Handle, LookAhead)| {
        budget::charge(units::ticks(seconds.0) as usize / 4);
        Ok(Px::at(scripts.world().forecast(scripts.state().slot(entity)?, units::ticks(seconds.0))))
    })?;
    game.reader("trajectory", |scripts, (kind, pos, vel, seconds): (Word, Px, Px, LookAhead)| {
        let (kind, world) = (scripts.id(&kind)?, scripts.world());
        let flight = world.imagine(&world.catalog.bichos[kind], pos.place(), vel.velocity(), world.tick);
        let places: Vec<IVec2> = flight.take(units::ticks(seconds.0).max(1) as usize).collect();
        budget::charge(places.len());
        Ok(places.chunks(4).filter_map(<[_]>::last).copied().map(Px::at).collect::<Vec<_>>())
    })?;
    game.reader("would_hit", |scripts, (player, pos, seconds): (Handle, Option<Px>, Option<LookAhead>)| {
        let (state, ahead) = (scripts.state(), seconds.map_or(1, |seconds| units::ticks(seconds.0)));
        let (seat, world) = (state.seat(player)?, &state.world);
        let from = pos.map_or_else(|| world.forecast(seat.slot(), ahead), Px::place);
        let beams = world.beams(world.traits(seat.slot()), from, world.pilots[seat.index()].aim);
        let hits = world.future_hits(seat, &beams, ahead, || budget::step(ahead as usize / 16).is_none());
        budget::check()?;
        Ok(state.handles(hits))
    })?;
    game.reader("rate_shot", |scripts, hits: Vec<Handle>| {
        let Some(rater) = scripts.rater() else { return Ok(None) };
        let hits: Vec<Slot> = hits.into_iter().filter_map(|hit| scripts.state().bicho(hit).ok()).collect();
        let world = scripts.world();
        let all: Vec<Slot> = world.bichos().filter(|slot| world.traits(*slot).shootable).collect();
        let (hit, all) = (scripts.census(&world, &hits)?, scripts.census(&world, &all)?);
        drop(world);
        scripts.rate(&rater, hit, &all).map(Some)
    })?;
    game.reader("openings", |scripts, query: Option<Table>| {
        let fields = Fields::new(query, "OpeningQuery")?;
        let mut query = scripts.world().opening_query();
        if let Some(bichos) = fields.get::<Vec<Handle>>("bichos")? {
            query.bichos = bichos.into_iter().filter_map(|bicho| scripts.state().bicho(bicho).ok()).collect();
        }
        if let Some(seat) = fields.get("by")?.map(|player| scripts.state().seat(player)).transpose()? {
            (query.from, query.shooter) = (Some(seat), scripts.world().traits(seat.slot()).clone());
        }
        let span = |key: &str, default: u32| {
            fields.get::<LookAhead>(key).map(|seconds| seconds.map_or(default, |seconds| units::ticks(seconds.0)))
        };
        (query.span, query.open) =
            (span("from", query.span.start)?..span("to", query.span.end)?, span("open", query.open)?);
        query.at_least = fields.get("at_least")?.map_or(query.at_least, |Finite(rating)| rating);
        query.limit = fields.get::<Num<1, 1000>>("limit")?.map_or(query.limit, |limit| limit.0 as usize);
        let describe = |opening: Opening| {
            let since = |tick: crate::world::Tick| f64::from(tick.since(scripts.world().scene.started));
            let table = scripts.lua.create_table_from([
                ("first", since(opening.first)),
                ("last", since(opening.last)),
                ("rating", opening.rating),
            ])?;
            table.raw_set("pos", Px::at(opening.pos))?;
            table.raw_set("hits", scripts.state().handles(opening.hits)).map(|()| table)
        };
        scripts.openings(&query, fields.get("rate")?)?.into_iter().map(describe).collect::<Result<Vec<_>>>()
    })
}

impl Scripts {
    /// The goal's `rate_shot`.
    fn rater(&self) -> Option<Handler> {
        let goal = self.state().content.names.exact::<crate::content::Goal>(self.world().scene.goal.as_deref()?)?;
        self.library().gathered().goals.get(goal.index())?.get("rate_shot").last().cloned()
    }

    fn rate(&self, rater: &Handler, hit: Table, all: &Table) -> Result<f64> {
        self.enter(rater.owner, 1, || rater.function.call((self.tables.game.raw_get::<Value>("props")?, hit, all)))
    }

    fn census(&self, world: &World, slots: &[Slot]) -> Result<Table> {
        let mut counts = BTreeMap::<&str, u32>::new();
        slots.iter().for_each(|slot| *counts.entry(world.catalog.names.name(world.body(*slot).kind)).or_default() += 1);
        let census = self.lua.create_table_from(counts)?;
        census.set_readonly(true);
        Ok(census)
    }

    /// When and where a cross shot is good, by `rate` or else by the goal's `rate_shot`. With neither, it never is.
    pub fn openings(&self, query: &OpeningQuery, rate: Option<Function>) -> Result<Vec<Opening>> {
        if query.bichos.len() > MAX_OPENING_BICHOS {
            self.warn(
                "`openings` heeds only the first 64 bichos, so a shot may hit others too\nname fewer in `bichos`",
            );
        }
        budget::charge(query.span.len() * query.bichos.len().min(MAX_OPENING_BICHOS).pow(2) / 16);
        // Ratings are scripts, which may use the world, so the search works on a copy of what it needs.
        let ((world, bichos), rater) = (self.world().excerpt(&query.bichos), self.rater());
        let (all, local) = (self.census(&world, &bichos)?, OpeningQuery { bichos, ..query.clone() });
        let mut openings = world.openings(&local, |hits| match (&rate, &rater) {
            (Some(rate), _) => rate.call((self.census(&world, hits)?, &all)),
            (None, Some(rater)) => self.rate(rater, self.census(&world, hits)?, &all),
            (None, None) => Ok(f64::NEG_INFINITY),
        })?;
        for hit in openings.iter_mut().flat_map(|opening| &mut opening.hits) {
            *hit = query.bichos[hit.index() - local.bichos[0].index()];
        }
        Ok(openings)
    }
}

fn install_level(game: &ApiTable) -> Result<()> {
    game.reader("tile", |scripts, pos: Px| {
        let World { stage, catalog, .. } = &*scripts.world();
        let tile = (stage.tile > 0).then(|| stage.cell(stage.square(pos.place())).tile()).flatten();
        tile.map(|tile| scripts.lua.create_string(catalog.names.name(tile))).transpose()
    })?;
    game.writer("set_tiles", |scripts, (pos, tile, area, only): (Px, Option<Word>, Value, Option<Word>)| {
        let (tile, named) =
            (scripts.optional_id::<Tile>(tile)?, only.as_ref().and_then(|only| scripts.id::<Tile>(only).ok()));
        let (half, round) = match area {
            Value::Nil => (IVec2::ZERO, false),
            Value::Vector(_) => (scripts.lua.unpack::<Px>(area)?.place().abs() / 2, false),
            _ => (IVec2::splat(units::length(scripts.lua.unpack::<Radius>(area)?.0)), true),
        };
        let mut world = scripts.world_mut();
        if world.stage.tile == 0 {
            return Err(Error::runtime("this level has no tile map\ngive it `tiles: (size: 32)`"));
        }
        let (catalog, centre) = (world.catalog.clone(), pos.place());
        let changes = |old: Cell| match (&only, old.tile()) {
            (None, _) => true,
            (Some(only), None) => **only == *"empty",
            (Some(only), Some(old)) => Some(old) == named || catalog.tiles[old].tags.iter().any(|tag| *tag == **only),
        };
        for square in world.stage.squares(centre, half + 1) {
            budget::charge(1);
            let way = world.stage.centre(square) - centre;
            let inside = match round {
                _ if half == IVec2::ZERO => square == world.stage.square(centre),
                true => way.as_dvec2().length() <= half.x.into(),
                false => way.cmpge(-half).all() && way.cmplt(half).all(),
            };
            if let Some(index) = world.stage.index(square).filter(|_| inside && changes(world.stage.cell(square))) {
                world.set_tile(index, Cell::new(tile, &catalog));
            }
        }
        Ok(())
    })?;
    game.reader("zones", |scripts, ()| {
        let describe = |zone: &crate::content::Zone| {
            let table = scripts.lua.create_table_from([
                ("pos", Px(zone.at.px())),
                ("size", Px(Vec2::new(zone.size.0.0, zone.size.1.0))),
            ])?;
            table.raw_set("name", zone.name.as_str()).map(|()| table)
        };
        scripts.world().stage.zones.iter().map(describe).collect::<Result<Vec<_>>>()
    })?;
    game.writer("starts", |scripts, ()| {
        let describe = |start: &crate::content::Start| {
            let area = start.area.map_or(Vec2::ZERO, |(width, height)| Vec2::new(width.0, height.0));
            let table = scripts.lua.create_table_from([("pos", Px(start.at.px())), ("area", Px(area))])?;
            table.raw_set("team", start.team.as_deref()).map(|()| table)
        };
        let state = scripts.state();
        state.content.levels[state.world.scene.level].starts.iter().map(describe).collect::<Result<Vec<_>>>()
    })
}
