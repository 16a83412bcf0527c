//! The functions of `game` that ask about space and the near future, and those for tiles.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use mlua::{Error, Function, Result, Table, Value};

use super::ApiTable;
use crate::{
    content::{Length, Num, Tile},
    script::{
        Fields, Handle, Vm, budget,
        convert::{Finite, Px, Word},
        handlers::Handler,
        raw,
    },
    world::{Cell, Muzzle, Opening, OpeningQuery, Slot, World, units},
};

type Radius = Num<0, 32_768>;
type LookAhead = Num<0, 60>;

pub(super) fn install(game: &ApiTable) -> Result<()> {
    install_queries(game)?;
    install_foresight(game)?;
    install_level(game)
}

fn install_queries(game: &ApiTable) -> Result<()> {
    game.add_query(
        "near",
        |vm, (pos, radius, word): (Px, Radius, Option<Word>)| {
            let filter = vm.filter(word.as_deref())?;
            let found = vm
                .world_mut()
                .near(pos.place(), units::length(radius.0), &filter);
            budget::charge(found.len());
            Ok(raw::Handles(vm.state().handles(found)))
        },
    )?;
    game.add_query(
        "nearest",
        |vm, (pos, word, except): (Px, Word, Option<Handle>)| {
            let filter = vm.filter(Some(&word))?;
            let except = except.and_then(|except| vm.state().find(except));
            let found = vm.world_mut().nearest(pos.place(), &filter, except);
            Ok(found.map(|slot| vm.handle(slot)))
        },
    )?;
    game.add_query("raycast", |vm, (from, to, word): (Px, Px, Option<Word>)| {
        let filter = word.map(|word| vm.filter(Some(&word))).transpose()?;
        let ray = vm
            .world_mut()
            .raycast(from.place(), to.place(), filter.as_deref());
        Ok((
            Px::at(ray.end),
            ray.is_blocked,
            ray.entity.map(|slot| vm.handle(slot)),
        ))
    })?;
    game.add_query("is_free", |vm, (pos, size): (Px, Radius)| {
        Ok(vm.world().stage.is_free(
            pos.place(),
            IVec2::splat((units::length(size.0) / 2).max(1)),
        ))
    })?;
    game.add_query("path", |vm, (from, to, size): (Px, Px, Option<Length>)| {
        budget::charge(1000);
        let size = units::length(size.unwrap_or_default().0);
        let path = vm
            .world()
            .stage
            .path(from.place(), to.place(), size, |nodes| {
                budget::step(nodes).is_none()
            });
        budget::check()?;
        Ok(path.map(|corners| corners.into_iter().map(Px::at).collect::<Vec<_>>()))
    })?;
    game.add_query("route", |vm, (from, to): (Px, Px)| {
        let (route, searched) = vm.world_mut().route(from.place(), to.place());
        budget::spend(searched / 4)?;
        let length = route
            .as_ref()
            .map(|route| route.length as f64 / f64::from(units::PX));
        Ok((length, route.map(|route| Px::at(route.next))))
    })?;
    game.add_query("gravity", |vm, pos: Px| {
        let world = vm.world();
        Ok(Px((world.gravity(Slot(0), pos.place(), world.tick)
            / units::acceleration(1.0))
        .as_vec2()))
    })
}

fn install_foresight(game: &ApiTable) -> Result<()> {
    game.add_query("forecast", |vm, (entity, seconds): (Handle, LookAhead)| {
        budget::charge(units::ticks(seconds.0) as usize / 4);
        Ok(Px::at(vm.world().forecast(
            vm.state().slot(entity)?,
            units::ticks(seconds.0),
        )))
    })?;
    install_flight(game)?;
    game.add_query(
        "would_hit",
        |vm, (player, pos, seconds): (Handle, Option<Px>, Option<LookAhead>)| {
            let state = vm.state();
            let ahead = seconds.map_or(1, |seconds| units::ticks(seconds.0));
            let seat = state.seat(player)?;
            let world = &state.world;
            let from = pos.map_or_else(|| world.forecast(seat.slot(), ahead), Px::place);
            let muzzle = Muzzle {
                pos: from,
                aim: world.pilots[seat.index()].aim,
            };
            let beams = world.beams_among(
                world.properties(seat.slot()),
                muzzle,
                world.tick + ahead,
                |slot| Some(world.forecast(slot, ahead)),
            );
            let hits = world.future_hits(seat, &beams, ahead, || {
                budget::step(ahead as usize / 16).is_none()
            });
            budget::check()?;
            Ok(state.handles(hits))
        },
    )?;
    game.add_query("rate_shot", |vm, hits: Vec<Handle>| {
        let Some(rater) = vm.rater() else {
            return Ok(None);
        };
        let hits: Vec<Slot> = hits
            .into_iter()
            .filter_map(|hit| vm.state().bicho(hit).ok())
            .collect();
        let world = vm.world();
        let all: Vec<Slot> = world
            .bichos()
            .filter(|slot| world.properties(*slot).shootable)
            .collect();
        let hit = vm.census(&world, &hits)?;
        let all = vm.census(&world, &all)?;
        drop(world);
        vm.rate(&rater, hit, &all).map(Some)
    })?;
    game.add_query("openings", |vm, options: Option<Table>| {
        let fields = Fields::new(options, "OpeningQuery")?;
        let openings = vm.openings(&vm.parse_opening_query(&fields)?, fields.get("rate")?)?;
        openings
            .into_iter()
            .map(|opening| vm.describe_opening(opening))
            .collect::<Result<Vec<_>>>()
    })
}

impl Vm {
    fn parse_opening_query(&self, fields: &Fields) -> Result<OpeningQuery> {
        let mut query = self.world().opening_query();
        if let Some(bichos) = fields.get::<Vec<Handle>>("bichos")? {
            query.bichos = bichos
                .into_iter()
                .filter_map(|bicho| self.state().bicho(bicho).ok())
                .collect();
        }
        if let Some(player) = fields.get("by")? {
            let seat = self.seat(player)?;
            query.from = Some(seat);
            query.shooter = self.world().properties(seat.slot()).clone();
        }
        for (key, ticks) in [
            ("from", &mut query.span.start),
            ("to", &mut query.span.end),
            ("open", &mut query.open),
        ] {
            if let Some(seconds) = fields.get::<LookAhead>(key)? {
                *ticks = units::ticks(seconds.0);
            }
        }
        if let Some(Finite(rating)) = fields.get("at_least")? {
            query.at_least = rating;
        }
        if let Some(limit) = fields.get::<Num<1, 1000>>("limit")? {
            query.limit = limit.0 as usize;
        }
        Ok(query)
    }

    fn describe_opening(&self, opening: Opening) -> Result<Table> {
        let started = self.world().scene.started;
        let table = self.lua.create_table_from([
            ("first", f64::from(opening.first.since(started))),
            ("last", f64::from(opening.last.since(started))),
            ("rating", opening.rating),
        ])?;
        table.raw_set("pos", Px::at(opening.pos))?;
        table.raw_set("hits", self.state().handles(opening.hits))?;
        Ok(table)
    }

    /// The goal's `rate_shot`.
    fn rater(&self) -> Option<Handler> {
        let goal = self
            .state()
            .content
            .names
            .exact::<crate::content::Goal>(self.world().scene.goal.as_deref()?)?;
        self.library()
            .handlers()
            .goals
            .get(goal.index())?
            .get("rate_shot")
            .last()
            .cloned()
    }

    fn rate(&self, rater: &Handler, hit: Table, all: &Table) -> Result<f64> {
        self.run_budgeted(rater.owner, 1, || {
            rater
                .function
                .call((self.tables.game.raw_get::<Value>("props")?, hit, all))
        })
    }

    fn census(&self, world: &World, slots: &[Slot]) -> Result<Table> {
        let mut counts = BTreeMap::<&str, u32>::new();
        for slot in slots {
            *counts
                .entry(world.catalog.names.name(world.body(*slot).kind))
                .or_default() += 1;
        }
        let census = self.lua.create_table_from(counts)?;
        census.set_readonly(true);
        Ok(census)
    }

    /// When and where a cross shot is good, by `rate` or else by the goal's `rate_shot`. With neither, it never is.
    pub fn openings(&self, query: &OpeningQuery, rate: Option<Function>) -> Result<Vec<Opening>> {
        if query.bichos.len() > OpeningQuery::MAX_BICHOS {
            self.warn(
                "`openings` heeds only the first 64 bichos, so a shot may hit others too\nname fewer in `bichos`",
            );
        }
        budget::charge(
            query.span.len() * query.bichos.len().min(OpeningQuery::MAX_BICHOS).pow(2) / 16,
        );
        // Ratings are scripts, which may use the world, so the search works on a copy of what it needs.
        let (world, bichos) = self.world().excerpt(&query.bichos);
        let rater = self.rater();
        let all = self.census(&world, &bichos)?;
        let local = OpeningQuery {
            bichos,
            ..query.clone()
        };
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
    game.add_query("tile", |vm, pos: Px| {
        let World { stage, catalog, .. } = &*vm.world();
        let tile = (stage.tile > 0)
            .then(|| stage.cell(stage.square(pos.place())).tile())
            .flatten();
        tile.map(|tile| vm.lua.create_string(catalog.names.name(tile)))
            .transpose()
    })?;
    game.add_command("set_tiles", set_tiles)?;
    game.add_query("zones", |vm, ()| {
        let describe = |zone: &crate::content::Zone| {
            let table = vm.lua.create_table_from([
                ("pos", Px(zone.at.px())),
                ("size", Px(crate::content::sides(zone.size))),
            ])?;
            table.raw_set("name", zone.name.as_str())?;
            Ok(table)
        };
        vm.world()
            .stage
            .zones
            .iter()
            .map(describe)
            .collect::<Result<Vec<_>>>()
    })?;
    game.add_command("starts", |vm, ()| {
        let describe = |start: &crate::content::Start| {
            let area = start
                .area
                .map_or(Vec2::ZERO, |(width, height)| Vec2::new(width.0, height.0));
            let table = vm
                .lua
                .create_table_from([("pos", Px(start.at.px())), ("area", Px(area))])?;
            table.raw_set("team", start.team.as_deref())?;
            Ok(table)
        };
        let state = vm.state();
        state.content.levels[state.world.scene.level]
            .starts
            .iter()
            .map(describe)
            .collect::<Result<Vec<_>>>()
    })
}

/// Which tiles about a point `game.set_tiles` changes.
#[derive(Clone, Copy)]
enum Brush {
    /// The one under it.
    Point,
    /// Those whose centres are within this shape.
    Box {
        half: IVec2,
    },
    Disc {
        radius: i32,
    },
}

fn set_tiles(
    vm: &Vm,
    (pos, tile, area, only): (Px, Option<Word>, Value, Option<Word>),
) -> Result<()> {
    let tile = vm.optional_id::<Tile>(tile)?;
    let only_id = only.as_ref().and_then(|only| vm.id::<Tile>(only).ok());
    let brush = match area {
        Value::Nil => Brush::Point,
        Value::Vector(_) => Brush::Box {
            half: vm.lua.unpack::<Px>(area)?.place().abs() / 2,
        },
        _ => Brush::Disc {
            radius: units::length(vm.lua.unpack::<Radius>(area)?.0),
        },
    };
    let reach = match brush {
        Brush::Point => IVec2::ZERO,
        Brush::Box { half } => half,
        Brush::Disc { radius } => IVec2::splat(radius),
    };
    let mut world = vm.world_mut();
    if world.stage.tile == 0 {
        return Err(Error::runtime(
            "this level has no tile map\ngive it `tiles: (size: 32)`",
        ));
    }
    let catalog = world.catalog.clone();
    let may_replace = |old: Cell| match (&only, old.tile()) {
        (None, _) => true,
        (Some(only), None) => **only == *"empty",
        (Some(only), Some(old)) => {
            Some(old) == only_id || catalog.tiles[old].tags.iter().any(|tag| *tag == **only)
        }
    };
    let centre = pos.place();
    for square in world.stage.squares(centre, reach + 1) {
        budget::charge(1);
        let offset = world.stage.centre(square) - centre;
        let is_inside = match brush {
            Brush::Box { half } if half != IVec2::ZERO => {
                offset.cmpge(-half).all() && offset.cmplt(half).all()
            }
            Brush::Disc { radius } if radius != 0 => offset.as_dvec2().length() <= radius.into(),
            _ => square == world.stage.square(centre),
        };
        if is_inside
            && may_replace(world.stage.cell(square))
            && let Some(index) = world.stage.index(square)
        {
            world.set_tile(index, Cell::new(tile, &catalog));
        }
    }
    Ok(())
}

fn install_flight(game: &ApiTable) -> Result<()> {
    game.add_query(
        "trajectory",
        |vm, (kind, pos, vel, seconds): (Word, Px, Px, LookAhead)| {
            let kind = vm.id(&kind)?;
            let world = vm.world();
            let flight = world.trajectory(
                &world.catalog.bichos[kind],
                pos.place(),
                vel.velocity(),
                world.tick,
            );
            let places: Vec<IVec2> = flight
                .take(units::ticks(seconds.0).max(1) as usize)
                .collect();
            budget::charge(places.len());
            Ok(places
                .chunks(4)
                .filter_map(<[_]>::last)
                .copied()
                .map(Px::at)
                .collect::<Vec<_>>())
        },
    )
}
