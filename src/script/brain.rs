//! Bots' brains, in a machine of their own that can only look at a world, and only as a client would.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc, sync::Arc};

use mlua::{Error, Result, Table, Value};

use super::{
    Duty, Handle, Scripts,
    convert::{self, Finite, Px, Word},
    hud_to_lua, menu_to_lua,
};
use crate::{
    content::{Catalog, Content, Diagnostic, Diagnostics, Mode},
    world::{Angle, Control, Cue, Input, Seat, Spot, Tick, World},
};

/// What a bot does on the next tick.
#[derive(Clone, Debug, Default)]
pub struct Thought {
    pub input: Input,
    /// A menu's id, and the item picked or `None` to close it.
    pub choice: Option<(String, Option<String>)>,
}

#[derive(Default)]
struct Mind {
    thought: Thought,
    taps: Vec<Control>,
}

pub struct Brains {
    /// Each bot's table, with the id of the player that it was made for.
    bots: BTreeMap<Seat, (u32, Table)>,
    minds: Rc<RefCell<BTreeMap<Seat, Mind>>>,
    meta: Table,
    /// The set and the start of the level that the bots know.
    level: Option<(Arc<Catalog>, Tick)>,
    owns_budget: bool,
    scripts: Rc<Scripts>,
}

impl Brains {
    /// For a client, where each thought has the budget of a tick.
    pub fn new(content: Arc<Content>, seed: u64) -> std::result::Result<Self, Diagnostics> {
        Self::on(Scripts::with_duty(content, Duty::Brains, Rc::default())?, seed, true)
    }

    /// For a server, where a mod's brains and its rules share the budget of each tick.
    pub fn beside(rules: &Scripts, seed: u64) -> std::result::Result<Self, Diagnostics> {
        let content = rules.state().content.clone();
        Self::on(Scripts::with_duty(content, Duty::Brains, rules.tick_budget.clone())?, seed, false)
    }

    fn on(scripts: Rc<Scripts>, seed: u64, owns_budget: bool) -> std::result::Result<Self, Diagnostics> {
        let minds = Rc::default();
        scripts.wipe(seed);
        let meta = bot_meta(&scripts, &minds).map_err(|error| Diagnostic::about("Lua", convert::cause(&error)))?;
        Ok(Self { bots: BTreeMap::new(), minds, meta, level: None, owns_budget, scripts })
    }

    pub fn take_errors(&self) -> Vec<Diagnostic> {
        self.scripts.take_errors()
    }

    /// Has each of these bots look at a world and at the last tick's cues. The world comes back unchanged.
    pub fn think(&mut self, world: &mut World, seats: &[Seat], cues: &[Cue]) -> Vec<Thought> {
        if self.owns_budget {
            self.scripts.renew_budget();
        }
        world.veiled(|world| {
            std::mem::swap(world, &mut self.scripts.world_mut());
            let thoughts = self.think_within(seats, cues).unwrap_or_else(|_| vec![Thought::default(); seats.len()]);
            std::mem::swap(world, &mut self.scripts.world_mut());
            thoughts
        })
    }

    fn think_within(&mut self, seats: &[Seat], cues: &[Cue]) -> Result<Vec<Thought>> {
        let (scripts, library) = (&self.scripts, self.scripts.library());
        let (catalog, started) = (scripts.world().catalog.clone(), scripts.world().scene.started);
        if !self.level.as_ref().is_some_and(|known| Arc::ptr_eq(&known.0, &catalog) && known.1 == started) {
            self.level = Some((catalog.clone(), started));
            self.bots.clear();
            library.forgive();
            scripts.state_mut().learn_types();
            scripts.publish_scene()?;
        }
        scripts.publish_tick()?;
        let mode = scripts.state().content.names.exact::<Mode>(catalog.names.name(scripts.world().scene.mode));
        let brain = mode.map(|mode| library.gathered().brains[mode.index()].clone()).unwrap_or_default();
        let sight = |cue: &Cue| {
            let (Cue::Effect(effect, spot, _), world) = (cue, scripts.world()) else { return None };
            match *spot {
                Spot::At(pos) => Some((catalog.names.name(*effect), Px(pos.as_vec2()), None)),
                Spot::On(slot) => world
                    .exists(slot)
                    .then(|| (catalog.names.name(*effect), Px::at(world.body(slot).pos), Some(scripts.handle(slot)))),
            }
        };
        let sights: Vec<_> = cues.iter().filter_map(sight).collect();

        let mut thoughts = Vec::new();
        for seat in seats {
            let player = scripts.handle(seat.slot());
            if self.bots.get(seat).is_none_or(|(id, _)| *id != player.id()) {
                let bot = scripts.lua.create_table_from([("player", player)])?;
                bot.raw_set("data", scripts.lua.create_table()?)
                    .and(bot.raw_set("move", Px::default()))
                    .and(bot.raw_set("aim", 0))?;
                bot.set_metatable(Some(self.meta.clone()))?;
                self.bots.insert(*seat, (player.id(), bot));
                self.minds.borrow_mut().remove(seat);
            }
            let bot = &self.bots[seat].1;
            for handler in brain.get("on_effect") {
                sights
                    .iter()
                    .for_each(|(effect, pos, entity)| _ = scripts.call::<()>(handler, (bot, *effect, *pos, *entity)));
            }
            brain.get("on_think").iter().for_each(|handler| _ = scripts.call::<()>(handler, bot));

            let mut minds = self.minds.borrow_mut();
            let mind = minds.entry(*seat).or_default();
            let mut thought = Thought { input: mind.thought.input, choice: mind.thought.choice.take() };
            mind.thought.input = thought.input.continued();
            let stick = bot
                .raw_get::<Px>("move")
                .unwrap_or_default()
                .0
                .to_array()
                .map(|axis| (axis.clamp(-1.0, 1.0) * 127.0).round() as i8);
            if stick != [0, 0] {
                thought.input.stick = stick;
            }
            thought.input.aim = Angle::from_degrees(bot.raw_get("aim").map_or(0.0, |Finite(aim)| aim));
            mind.taps.drain(..).for_each(|control| thought.input.tap(control));
            thoughts.push(thought);
        }
        Ok(thoughts)
    }
}

fn bot_meta(scripts: &Scripts, minds: &Rc<RefCell<BTreeMap<Seat, Mind>>>) -> Result<Table> {
    fn seat(scripts: &Scripts, bot: &Table) -> Result<Seat> {
        scripts.state().seat(bot.raw_get::<Handle>("player")?)
    }
    let (lua, methods) = (&scripts.lua, scripts.lua.create_table()?);
    let [pressing, holding, choosing] = [(); 3].map(|()| minds.clone());
    let press = scripts.function(move |scripts, (bot, action): (Table, Word)| {
        let (control, mut minds) = (scripts.world().control(&action).map_err(Error::runtime)?, pressing.borrow_mut());
        let taps = &mut minds.entry(seat(scripts, &bot)?).or_default().taps;
        taps.extend((!taps.contains(&control)).then_some(control));
        Ok(())
    })?;
    let hold = scripts.function(move |scripts, (bot, action, down): (Table, Word, bool)| {
        let control = scripts.world().control(&action).map_err(Error::runtime)?;
        holding.borrow_mut().entry(seat(scripts, &bot)?).or_default().thought.input.set(control, down);
        Ok(())
    })?;
    let choose = scripts.function(move |scripts, (bot, item): (Table, Option<Word>)| {
        let seat = seat(scripts, &bot)?;
        choosing.borrow_mut().entry(seat).or_default().thought.choice =
            scripts.world().screens.menu(seat).map(|menu| (menu.id.clone(), item.map(|item| item.to_string())));
        Ok(())
    })?;
    let hud = scripts.function(|scripts, (bot, key): (Table, Word)| {
        let world = scripts.world();
        let item = world.screens.hud(seat(scripts, &bot)?).get(&*key).copied();
        item.map(|item| hud_to_lua(&scripts.lua, item, &world.catalog.names, |text| text.template.clone())).transpose()
    })?;
    let menu = scripts.function(|scripts, bot: Table| {
        let world = scripts.world();
        let menu = world.screens.menu(seat(scripts, &bot)?);
        menu.map(|menu| menu_to_lua(&scripts.lua, menu, &world.catalog.names, |text| text.template.clone())).transpose()
    })?;
    for (name, function) in [("press", press), ("hold", hold), ("choose", choose), ("hud", hud), ("menu", menu)] {
        methods.raw_set(name, function)?;
    }
    let misspelt =
        lua.create_function(|_, (_, key): (Value, Word)| Err::<(), _>(convert::no_such("a bot", &key, &["Bot"])))?;
    methods.set_metatable(Some(lua.create_table_from([("__index", &misspelt)])?))?;
    lua.create_table_from([
        ("__index", Value::Table(methods)),
        ("__newindex", Value::Function(misspelt)),
        ("__metatable", Value::Boolean(false)),
    ])
}
