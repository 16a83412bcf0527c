//! Bots' brains, in a machine of their own that can only look at a world, and only as a client would.

use std::{borrow::Cow, cell::RefCell, collections::BTreeMap, rc::Rc, sync::Arc};

use mlua::{Error, Result, Table, Value};

use super::{
    Behaviour, Handle, Purpose, Scripts, Skills, Vm,
    convert::{self, Finite, Px, Word},
    hud_to_lua, menu_to_lua,
};
use crate::{
    content::{Catalog, Content, Diagnostic, Diagnostics, Mode},
    world::{Angle, Control, Cue, Digest, Input, Seat, Spot, Text, Tick, World},
};

/// What a bot does on the next tick.
#[derive(Clone, Debug, Default)]
pub struct Thought {
    pub input: Input,
    pub choice: Option<Choice>,
    /// Of its HUD.
    pub button: Option<String>,
}

/// An answer to a menu.
#[derive(Clone, Debug)]
pub struct Choice {
    pub menu: String,
    /// With none, the menu is closed.
    pub item: Option<String>,
}

/// What a bot's methods have asked for.
#[derive(Default)]
struct Mind {
    thought: Thought,
    taps: Vec<Control>,
}

type Minds = Rc<RefCell<BTreeMap<Seat, Mind>>>;

struct BotInstance {
    /// The player that it was made for, since a seat changes hands.
    player_id: u32,
    table: Table,
}

/// An effect, as `on_effect` is told of it.
struct SeenEffect<'a> {
    name: &'a str,
    pos: Px,
    entity: Option<Handle>,
}

pub struct Brains {
    pub skills: Skills,
    bots: BTreeMap<Seat, BotInstance>,
    minds: Minds,
    metatable: Table,
    /// The content and the start of the level that the bots know.
    catalog: Option<Arc<Catalog>>,
    level_started: Tick,
    /// That of the level's mode.
    brain: Rc<Behaviour>,
    owns_budget: bool,
    vm: Rc<Vm>,
}
impl Brains {
    /// For a client, where each thought has the budget of a tick.
    pub fn new(content: Arc<Content>, seed: u64) -> std::result::Result<Self, Diagnostics> {
        Self::on(
            Vm::for_purpose(content, Purpose::Brains, Rc::default())?,
            seed,
            true,
        )
    }

    pub fn digest(&self, digest: &mut Digest) {
        self.vm.digest(digest);
        let tables = self.bots.values().map(|bot| bot.table.clone());
        super::digest::add_tables(digest, tables.collect());
        for (seat, mind) in &*self.minds.borrow() {
            digest.add(&(seat, mind.thought.input));
        }
    }

    /// For a server, where a mod's brains and its rules share the budget of each tick.
    pub fn beside(rules: &Scripts, seed: u64) -> std::result::Result<Self, Diagnostics> {
        let budget = rules.vm().tick_budget.clone();
        Self::on(
            Vm::for_purpose(rules.content(), Purpose::Brains, budget)?,
            seed,
            false,
        )
    }

    fn on(vm: Rc<Vm>, seed: u64, owns_budget: bool) -> std::result::Result<Self, Diagnostics> {
        let minds = Rc::default();
        vm.wipe(seed);
        let metatable = bot_metatable(&vm, &minds)
            .map_err(|error| Diagnostic::about("Lua", convert::cause(&error)))?;
        Ok(Self {
            skills: Skills::default(),
            bots: BTreeMap::new(),
            minds,
            metatable,
            catalog: None,
            level_started: Tick(0),
            brain: Rc::default(),
            owns_budget,
            vm,
        })
    }

    pub fn take_errors(&self) -> Vec<Diagnostic> {
        self.vm.take_errors()
    }

    /// Has each of these bots look at a world and at the last tick's cues. The world comes back unchanged.
    pub fn think(&mut self, world: &mut World, seats: &[Seat], cues: &[Cue]) -> Vec<Thought> {
        if self.owns_budget {
            self.vm.renew_budget();
        }
        world.with_disguises(|world| {
            let think = |seat: &Seat| self.think_as(*seat, world, cues).unwrap_or_default();
            seats.iter().map(think).collect()
        })
    }

    /// What one bot does, given only what its player sees.
    fn think_as(&mut self, seat: Seat, world: &mut World, cues: &[Cue]) -> Result<Thought> {
        let hidden = world.hidden_from(seat);
        let mut seen_cues = Cow::Borrowed(cues);
        if let Some(perception) = world.perception(&[seat]) {
            seen_cues.to_mut().retain(|cue| cue.reaches(&perception));
        }
        world.without(&hidden, |world| {
            self.vm.swap_world(world);
            let thought = self.run_brain(seat, &seen_cues);
            self.vm.swap_world(world);
            thought
        })
    }

    fn run_brain(&mut self, seat: Seat, cues: &[Cue]) -> Result<Thought> {
        self.notice_new_level()?;
        self.vm.publish_tick()?;
        let catalog = self.vm.world().catalog.clone();
        let bot = self.bot_table(seat)?;
        bot.raw_set("skill", self.skills.of(seat).name())?;
        for handler in self.brain.get("on_effect") {
            for effect in cues.iter().filter_map(|cue| self.see_effect(cue, &catalog)) {
                self.vm
                    .call::<()>(handler, (&bot, effect.name, effect.pos, effect.entity));
            }
        }
        for handler in self.brain.get("on_think") {
            self.vm.call::<()>(handler, &bot);
        }
        Ok(self.take_thought(seat, &bot))
    }
    /// Bots begin each level, and go on after each reload, with nothing remembered.
    fn notice_new_level(&mut self) -> Result<()> {
        let catalog = self.vm.world().catalog.clone();
        let started = self.vm.world().scene.started;
        if self
            .catalog
            .as_ref()
            .is_some_and(|known| Arc::ptr_eq(known, &catalog))
            && self.level_started == started
        {
            return Ok(());
        }
        // On a client, the catalog is the server's and the scripts are the installed ones, so a mode goes by its name.
        let mode_name = catalog.names.name(self.vm.world().scene.mode);
        let mode = self.vm.content().names.exact::<Mode>(mode_name);
        self.brain = mode
            .map(|mode| self.vm.library().handlers().brains[mode.index()].clone())
            .unwrap_or_default();
        self.catalog = Some(catalog);
        self.level_started = started;
        self.bots.clear();
        self.vm.library().reenable_handlers();
        self.vm.state_mut().learn_types();
        self.vm.publish_scene()
    }

    fn see_effect<'a>(&self, cue: &Cue, catalog: &'a Catalog) -> Option<SeenEffect<'a>> {
        let Cue::Effect { effect, spot, .. } = *cue else {
            return None;
        };
        let name = catalog.names.name(effect);
        let world = self.vm.world();
        match spot {
            Spot::At(pos) => Some(SeenEffect {
                name,
                pos: Px(pos.as_vec2()),
                entity: None,
            }),
            Spot::On(slot) if world.exists(slot) => Some(SeenEffect {
                name,
                pos: Px::at(world.body(slot).pos),
                entity: Some(self.vm.handle(slot)),
            }),
            Spot::On(_) => None,
        }
    }

    /// The `bot` that a seat's handlers are given.
    fn bot_table(&mut self, seat: Seat) -> Result<Table> {
        let player = self.vm.handle(seat.slot());
        if let Some(bot) = self
            .bots
            .get(&seat)
            .filter(|bot| bot.player_id == player.id())
        {
            return Ok(bot.table.clone());
        }
        let table = self.vm.lua.create_table_from([("player", player)])?;
        table.raw_set("data", self.vm.lua.create_table()?)?;
        table.raw_set("move", Px::default())?;
        table.raw_set("aim", 0)?;
        table.raw_set("pointer", false)?;
        table.set_metatable(Some(self.metatable.clone()))?;
        self.bots.insert(
            seat,
            BotInstance {
                player_id: player.id(),
                table: table.clone(),
            },
        );
        self.minds.borrow_mut().remove(&seat);
        Ok(table)
    }

    /// Puts together what a bot's handlers have set in its table, and asked of its methods.
    fn take_thought(&self, seat: Seat, bot: &Table) -> Thought {
        let mut minds = self.minds.borrow_mut();
        let mind = minds.entry(seat).or_default();
        let mut input = mind.thought.input;
        mind.thought.input = input.continued();

        let Px(direction) = bot.raw_get("move").unwrap_or_default();
        let to_stick =
            |axis: f32| (axis.clamp(-1.0, 1.0) * f32::from(Input::FULL_TILT)).round() as i8;
        let stick = direction.to_array().map(to_stick);
        if stick != [0, 0] {
            input.stick = stick;
        }
        input.aim = Angle::from_degrees(bot.raw_get("aim").map_or(0.0, |Finite(aim)| aim));
        input.pointer = bot.raw_get("pointer").ok().map(Px::whole);
        for control in mind.taps.drain(..) {
            input.tap(control);
        }
        Thought {
            input,
            choice: mind.thought.choice.take(),
            button: mind.thought.button.take(),
        }
    }
}

fn seat_of(vm: &Vm, bot: &Table) -> Result<Seat> {
    vm.seat(bot.raw_get("player")?)
}

/// The methods of a `bot`.
fn bot_metatable(vm: &Vm, minds: &Minds) -> Result<Table> {
    let lua = &vm.lua;
    let methods = lua.create_table()?;

    let shared = minds.clone();
    let press = move |vm: &Vm, (bot, action): (Table, Word)| {
        let control = vm.world().control(&action).map_err(Error::runtime)?;
        let mut minds = shared.borrow_mut();
        let mind = minds.entry(seat_of(vm, &bot)?).or_default();
        if !mind.taps.contains(&control) {
            mind.taps.push(control);
        }
        Ok(())
    };
    methods.raw_set("press", vm.function(press)?)?;

    let shared = minds.clone();
    let hold = move |vm: &Vm, (bot, action, down): (Table, Word, bool)| {
        let control = vm.world().control(&action).map_err(Error::runtime)?;
        shared
            .borrow_mut()
            .entry(seat_of(vm, &bot)?)
            .or_default()
            .thought
            .input
            .set(control, down);
        Ok(())
    };
    methods.raw_set("hold", vm.function(hold)?)?;

    let shared = minds.clone();
    let choose = move |vm: &Vm, (bot, item): (Table, Option<Word>)| {
        let seat = seat_of(vm, &bot)?;
        let item = item.map(|item| item.to_string());
        let choice = vm.world().screens.menu(seat).map(|menu| Choice {
            menu: menu.id.clone(),
            item,
        });
        shared.borrow_mut().entry(seat).or_default().thought.choice = choice;
        Ok(())
    };
    methods.raw_set("choose", vm.function(choose)?)?;

    let shared = minds.clone();
    let button = move |vm: &Vm, (bot, button): (Table, Word)| {
        shared
            .borrow_mut()
            .entry(seat_of(vm, &bot)?)
            .or_default()
            .thought
            .button = Some(button.to_string());
        Ok(())
    };
    methods.raw_set("button", vm.function(button)?)?;

    let untranslated = |text: &Text| text.template.clone();
    let hud = move |vm: &Vm, (bot, key): (Table, Word)| {
        let world = vm.world();
        let item = world.screens.hud(seat_of(vm, &bot)?).get(&*key).copied();
        item.map(|item| hud_to_lua(&vm.lua, item, &world.catalog.names, untranslated))
            .transpose()
    };
    methods.raw_set("hud", vm.function(hud)?)?;

    let menu = move |vm: &Vm, bot: Table| {
        let world = vm.world();
        let menu = world.screens.menu(seat_of(vm, &bot)?);
        menu.map(|menu| menu_to_lua(&vm.lua, menu, &world.catalog.names, untranslated))
            .transpose()
    };
    methods.raw_set("menu", vm.function(menu)?)?;
    let misspelt = lua.create_function(|_, (_, key): (Value, Word)| {
        Err::<(), _>(convert::no_such("a bot", &key, &["Bot"]))
    })?;
    methods.set_metatable(Some(lua.create_table_from([("__index", &misspelt)])?))?;
    lua.create_table_from([
        ("__index", Value::Table(methods)),
        ("__newindex", Value::Function(misspelt)),
        ("__metatable", Value::Boolean(false)),
    ])
}
