//! The methods of bichos, players and rules that are not about presentation.

use mlua::{Error, MultiValue, Result, Value};

use super::ApiTable;
use crate::{
    content::{Color, Motion, Num, Seconds, Speed, did_you_mean, ron_text},
    script::{
        Expulsion, Handle, State, Vm, budget,
        convert::{Finite, Px, Word},
        timers::{self, Job},
    },
    world::{Angle, Attachment, Kick, Line, Property, Pull, Text, units},
};

/// What working out a player's sight costs.
const PERCEPTION_STEPS: usize = 20;

const TOO_MANY_TIMERS: &str = "there are too many timers: the limit is 262,144";

impl Vm {
    fn set_property(&self, entity: Handle, property: Property) -> Result<()> {
        let slot = self.state().slot(entity)?;
        self.world_mut().set(slot, property);
        Ok(())
    }

    /// Clients are told of an entity's next delayed impulse, so that they can predict it. Later ones wait their turn.
    pub(in crate::script) fn schedule_kick(&self, on: Handle, mut kick: Kick) {
        let Some(slot) = self.state().find(on) else {
            return;
        };
        let State { world, timers, .. } = &mut *self.state_mut();
        if let Some(mut other) = world
            .properties(slot)
            .kick
            .filter(|waiting| waiting.at > world.tick)
        {
            if other.at < kick.at {
                std::mem::swap(&mut kick, &mut other);
            }
            if other.at == kick.at {
                kick.vel += other.vel;
            } else {
                timers.set(kick.at, Job::Kick { on, kick: other });
            }
        }
        world.set(slot, Property::Kick(Some(kick)));
    }
}

pub(super) fn install(methods: &ApiTable) -> Result<()> {
    methods.add_query("is", |vm, (entity, word): (Handle, Word)| {
        let filter = vm.filter(Some(&word))?;
        let state = vm.state();
        let known = || state.world.catalog.names.exact(state.type_name(entity));
        Ok(match state.find(entity) {
            Some(slot) => filter.admits(slot, state.world.body(slot)),
            None => known().map_or(*word == *state.type_name(entity), |kind| filter.has(kind)),
        })
    })?;
    methods.add_query("zone", |vm, entity: Handle| {
        let state = vm.state();
        let stage = &state.world.stage;
        let pos = state.world.body(state.slot(entity)?).pos;
        Ok(stage
            .zones_at(pos)
            .next()
            .map(|index| stage.zones[index].name.clone()))
    })?;
    methods.add_command(
        "damage",
        |vm, (target, Finite(amount), by, source): (Handle, _, Option<Handle>, Option<Handle>)| {
            vm.damage(target, amount, by, source)
        },
    )?;
    methods.add_command("destroy", |vm, (bicho, quietly): (Handle, Option<bool>)| {
        if bicho.is_rules() || bicho.slot().seat().is_some() {
            return Err(Error::runtime(
                "only a bicho can be destroyed\na player has `kill` and `remove`",
            ));
        }
        vm.destroy(bicho, quietly != Some(true), None);
        Ok(())
    })?;
    install_motion(methods)?;
    install_calls(methods)?;
    install_player(methods)
}

fn install_motion(methods: &ApiTable) -> Result<()> {
    methods.add_command("impulse", impulse)?;
    methods.add_command("pull", pull)?;
    methods.add_command("release", |vm, entity: Handle| {
        vm.set_property(entity, Property::Pull(None))
    })?;
    methods.add_command("attach", attach)?;
    methods.add_command("detach", |vm, entity: Handle| {
        vm.set_property(entity, Property::Attachment(None))
    })?;
    methods.add_command("line_to", line_to)?;
    methods.add_command("set_motion", set_motion)
}

fn impulse(vm: &Vm, (entity, vel, delay): (Handle, Px, Option<Seconds>)) -> Result<()> {
    let slot = vm.state().slot(entity)?;
    let vel = vel.velocity();
    let delay = delay.map_or(0, |delay| units::ticks(delay.0));
    if delay == 0 {
        vm.world_mut().push(slot, vel);
        return Ok(());
    }
    if vm.state().timers.is_full() {
        return Err(Error::runtime(TOO_MANY_TIMERS));
    }
    let at = vm.world().tick + delay;
    vm.schedule_kick(entity, Kick { at, vel });
    Ok(())
}

fn pull(
    vm: &Vm,
    (entity, to, speed, seconds, delay): (Handle, Px, Speed, Seconds, Option<Seconds>),
) -> Result<()> {
    let from = vm.world().tick + units::ticks(delay.unwrap_or_default().0).max(1);
    let pull = Pull {
        to: to.place(),
        speed: units::speed(speed.0),
        from,
        until: from + units::ticks(seconds.0),
    };
    vm.set_property(entity, Property::Pull(Some(pull)))
}

fn attach(vm: &Vm, (entity, parent, offset): (Handle, Handle, Option<Px>)) -> Result<()> {
    let slot = vm.state().slot(entity)?;
    let parent = vm.state().slot(parent)?;
    let mut world = vm.world_mut();
    let parent_of = |slot: &_| Some(world.properties(*slot).attachment?.parent);
    let ancestors: Vec<_> = std::iter::successors(Some(parent), parent_of)
        .take(Attachment::MAX_CHAIN)
        .collect();
    if ancestors.contains(&slot) || ancestors.len() == Attachment::MAX_CHAIN {
        return Err(Error::runtime(
            "attachments cannot form a ring, or a chain of more than 8",
        ));
    }
    let offset = offset.unwrap_or_default().place();
    let pos = world.body(parent).pos + offset;
    world.set(
        slot,
        Property::Attachment(Some(Attachment { parent, offset })),
    );
    world.set_pos(slot, pos);
    Ok(())
}

type LineWidth = Num<1, 255>;

fn line_to(
    vm: &Vm,
    (entity, other, color, width): (Handle, Option<Handle>, Option<Color>, Option<LineWidth>),
) -> Result<()> {
    let Some(other) = other else {
        return vm.set_property(entity, Property::Line(None));
    };
    let line = Line {
        to: vm.state().slot(other)?,
        color: color.unwrap_or_default(),
        width: width.map_or(2, |width| width.0 as u8),
    };
    vm.set_property(entity, Property::Line(Some(line)))
}

fn set_motion(vm: &Vm, (bicho, text): (Handle, Word)) -> Result<()> {
    let motion: Motion = ron_text::parse(&text).map_err(|fault| Error::runtime(fault.text))?;
    let slot = vm.state().bicho(bicho)?;
    let pos = vm.world().body(slot).pos;
    let mut world = vm.world_mut();
    if world.properties(slot).motion != motion {
        world.set(slot, Property::Motion(motion));
        world.relocate(slot, pos);
    }
    Ok(())
}
fn install_calls(methods: &ApiTable) -> Result<()> {
    methods.add_command("after", after)?;
    methods.add_command("cancel", |vm, (on, name): (Handle, Word)| {
        if let Some(name) = vm
            .behaviour(on)
            .and_then(|behaviour| behaviour.shared_name(&name))
        {
            vm.state_mut().timers.cancel(on, name);
        }
        Ok(())
    })?;
    methods.add_command(
        "send",
        |vm, (to, name, args): (Handle, Word, MultiValue)| Ok(vm.send(to, &name, args)),
    )
}

fn after(vm: &Vm, (on, seconds, name, args): (Handle, Seconds, Value, MultiValue)) -> Result<()> {
    if !name.is_string() || args.iter().any(Value::is_function) {
        return Err(Error::runtime(
            "a timer cannot hold a function\ngive the name of one of the script's: self:after(2, \"volley\")",
        ));
    }
    let name: Word = vm.lua.unpack(name)?;
    let Some(behaviour) = vm.behaviour(on) else {
        return vm.state().bicho(on).map(drop);
    };
    let Some(name) = behaviour.shared_name(&name) else {
        let hint = did_you_mean(&name, behaviour.names()).unwrap_or_default();
        return Err(Error::runtime(format!(
            "the script has no function {:?}\n{hint}",
            &*name
        )));
    };
    let args = timers::pack(&vm.lua, args)?;
    let State { timers, world, .. } = &mut *vm.state_mut();
    if timers.is_full() {
        return Err(Error::runtime(TOO_MANY_TIMERS));
    }
    timers.set(
        world.tick + units::ticks(seconds.0).max(1),
        Job::Call { on, name, args },
    );
    Ok(())
}

fn install_player(methods: &ApiTable) -> Result<()> {
    methods.add_command("spawn", |vm, (player, pos): (Handle, Option<Px>)| {
        // A timer may outlast its player, who then stays out.
        let seat = vm
            .state()
            .seat(player)
            .ok()
            .filter(|seat| vm.world().players[seat.index()].playing);
        if let Some(seat) = seat {
            vm.spawn_player(seat, pos.map(Px::place));
        }
        Ok(())
    })?;
    methods.add_command("kill", |vm, (player, by): (Handle, Option<Handle>)| {
        let seat = vm.state().seat(player)?;
        vm.kill(seat, by);
        Ok(())
    })?;
    methods.add_command("remove", |vm, player: Handle| {
        let seat = vm.state().seat(player)?;
        vm.state_mut()
            .away
            .entry(seat)
            .and_modify(|away| *away = Default::default());
        vm.world_mut().remove(seat.slot(), false);
        Ok(())
    })?;
    methods.add_query("sees", |vm, (player, what): (Handle, Value)| {
        let state = vm.state();
        let seats = [state.seat(player)?];
        let perception = state.world.perception(&seats);
        budget::charge(PERCEPTION_STEPS);
        if what.is_vector() {
            let pos = vm.lua.unpack::<Px>(what)?.place();
            return Ok(perception.is_none_or(|perception| perception.sees_point(pos)));
        }
        let slot = state
            .find(vm.lua.unpack(what)?)
            .filter(|slot| state.world.exists(*slot));
        Ok(slot.is_some_and(|slot| perception.is_none_or(|perception| perception.sees(slot))))
    })?;
    methods.add_command("fire", |vm, (player, degrees): (Handle, Option<Finite>)| {
        let state = &mut *vm.state_mut();
        let seat = state.seat(player)?;
        state.triggers.insert(
            seat,
            degrees.map(|Finite(degrees)| Angle::from_degrees(degrees)),
        );
        Ok(())
    })?;
    methods.add_query("cooldown", |vm, (player, name): (Handle, Word)| {
        let seat = vm.seat(player)?;
        let world = vm.world();
        let index = world
            .avatar(seat)
            .move_list()
            .position(|(action, _)| action == &*name);
        let index = index.ok_or_else(|| {
            Error::runtime(format!("this player's avatar has no move {:?}", &*name))
        })?;
        Ok(f64::from(world.pilots[seat.index()].moves.cooldown(index))
            / f64::from(units::TICKS_PER_SECOND))
    })?;
    methods.add_command("kick", |vm, (player, reason): (Handle, Text)| {
        let state = &mut *vm.state_mut();
        let seat = state.seat(player)?;
        if state.expulsions.iter().all(|earlier| earlier.seat != seat) {
            state.expulsions.push(Expulsion { seat, reason });
        }
        Ok(())
    })?;
    methods.add_command("holding", |vm, (player, action): (Handle, Word)| {
        let state = vm.state();
        let input = state.world.inputs[state.seat(player)?.index()];
        Ok(state
            .world
            .control(&action)
            .map_err(Error::runtime)?
            .is_held(&input))
    })
}
