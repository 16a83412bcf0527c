//! The methods of bichos, players and rules that are not about presentation.

use glam::IVec2;
use mlua::{Error, MultiValue, Result};

use super::ApiTable;
use crate::{
    content::{Color, Motion, Num, Seconds, Speed, did_you_mean, ron_text},
    script::{
        Handle, Scripts, State,
        convert::{Finite, Px, Word},
        timers::{self, Job},
    },
    world::{Line, Pull, Tick, Trait, units},
};

const TOO_MANY_TIMERS: &str = "there are too many timers: the limit is 262,144";

impl Scripts {
    fn set_trait(&self, entity: Handle, one: Trait) -> Result<()> {
        let slot = self.state().slot(entity)?;
        self.world_mut().set(slot, one);
        Ok(())
    }

    /// Clients are told of an entity's next delayed impulse, so that they can predict it. Later ones wait their turn.
    pub(in crate::script) fn schedule_kick(&self, on: Handle, at: Tick, vel: IVec2) {
        let Some(slot) = self.state().find(on) else { return };
        let State { world, timers, .. } = &mut *self.state_mut();
        let mut next = (at, vel);
        if let Some(waiting) = world.traits(slot).kick.filter(|(due, _)| *due > world.tick) {
            let (first, second) = if waiting.0 <= at { (waiting, next) } else { (next, waiting) };
            next = first;
            if first.0 == second.0 {
                next.1 += second.1;
            } else {
                timers.set(first.0, Job::Kick { on, at: second.0, vel: second.1 });
            }
        }
        world.set(slot, Trait::Kick(Some(next)));
    }
}

pub(super) fn install(methods: &ApiTable) -> Result<()> {
    methods.reader("is", |scripts, (entity, word): (Handle, Word)| {
        let (filter, state) = (scripts.filter(Some(&word))?, scripts.state());
        let known = || state.world.catalog.names.exact(state.type_name(entity));
        Ok(match state.find(entity) {
            Some(slot) => filter.admits(slot, state.world.body(slot)),
            None => known().map_or(*word == *state.type_name(entity), |kind| filter.has(kind)),
        })
    })?;
    methods.reader("zone", |scripts, entity: Handle| {
        let state = scripts.state();
        let (stage, pos) = (&state.world.stage, state.world.body(state.slot(entity)?).pos);
        Ok(stage.zones_at(pos).next().map(|index| stage.zones[index].name.clone()))
    })?;
    methods.writer(
        "damage",
        |scripts, (target, Finite(amount), by, source): (Handle, _, Option<Handle>, Option<Handle>)| {
            scripts.damage(target, amount, by, source)
        },
    )?;
    methods.writer("destroy", |scripts, (bicho, quietly): (Handle, Option<bool>)| {
        if bicho.is_rules() || bicho.slot().seat().is_some() {
            return Err(Error::runtime("only a bicho can be destroyed\na player has `kill` and `remove`"));
        }
        scripts.destroy(bicho, quietly != Some(true), None);
        Ok(())
    })?;
    install_motion(methods)?;
    install_calls(methods)?;
    install_player(methods)
}

fn install_motion(methods: &ApiTable) -> Result<()> {
    methods.writer("impulse", |scripts, (entity, vel, delay): (Handle, Px, Option<Seconds>)| {
        let (slot, now) = (scripts.state().slot(entity)?, scripts.world().tick);
        match delay.map_or(0, |delay| units::ticks(delay.0)) {
            0 => scripts.world_mut().push(slot, vel.velocity()),
            _ if scripts.state().timers.is_full() => return Err(Error::runtime(TOO_MANY_TIMERS)),
            delay => scripts.schedule_kick(entity, now + delay, vel.velocity()),
        }
        Ok(())
    })?;
    methods.writer(
        "pull",
        |scripts, (entity, to, speed, seconds, delay): (Handle, Px, Speed, Seconds, Option<Seconds>)| {
            let from = scripts.world().tick + units::ticks(delay.unwrap_or_default().0).max(1);
            let pull =
                Pull { to: to.place(), speed: units::speed(speed.0), from, until: from + units::ticks(seconds.0) };
            scripts.set_trait(entity, Trait::Pull(Some(pull)))
        },
    )?;
    methods.writer("release", |scripts, entity: Handle| scripts.set_trait(entity, Trait::Pull(None)))?;
    methods.writer("attach", |scripts, (entity, parent, offset): (Handle, Handle, Option<Px>)| {
        let (slot, parent) = (scripts.state().slot(entity)?, scripts.state().slot(parent)?);
        let mut world = scripts.world_mut();
        let above: Vec<_> =
            std::iter::successors(Some(parent), |slot| world.traits(*slot).parent.map(|(parent, _)| parent))
                .take(8)
                .collect();
        if above.contains(&slot) || above.len() == 8 {
            return Err(Error::runtime("attachments cannot form a ring, or a chain of more than 8"));
        }
        let offset = offset.unwrap_or_default().place();
        let pos = world.body(parent).pos + offset;
        world.set(slot, Trait::Parent(Some((parent, offset))));
        world.set_pos(slot, pos);
        Ok(())
    })?;
    methods.writer("detach", |scripts, entity: Handle| scripts.set_trait(entity, Trait::Parent(None)))?;
    methods.writer(
        "line_to",
        |scripts, (entity, other, color, width): (Handle, Option<Handle>, Option<Color>, Option<Num<1, 255>>)| {
            let to = other.map(|other| scripts.state().slot(other)).transpose()?;
            let line = to.map(|to| Line {
                to,
                color: color.unwrap_or_default(),
                width: width.map_or(2, |width| width.0 as u8),
            });
            scripts.set_trait(entity, Trait::Line(line))
        },
    )?;
    methods.writer("set_motion", |scripts, (bicho, text): (Handle, Word)| {
        let motion: Motion = ron_text::parse(&text).map_err(|fault| Error::runtime(fault.text))?;
        let slot = scripts.state().bicho(bicho)?;
        let pos = scripts.world().body(slot).pos;
        let mut world = scripts.world_mut();
        if world.traits(slot).motion != motion {
            world.set(slot, Trait::Motion(motion));
            world.relocate(slot, pos);
        }
        Ok(())
    })
}

fn install_calls(methods: &ApiTable) -> Result<()> {
    methods.writer("after", |scripts, (on, seconds, name, args): (Handle, Seconds, mlua::Value, MultiValue)| {
        if !name.is_string() || args.iter().any(mlua::Value::is_function) {
            return Err(Error::runtime(
                "a timer cannot hold a function\ngive the name of one of the script's: self:after(2, \"volley\")",
            ));
        }
        let name: Word = scripts.lua.unpack(name)?;
        let Some(behaviour) = scripts.behaviour(on) else { return scripts.state().bicho(on).map(drop) };
        let Some(name) = behaviour.shared_name(&name) else {
            let hint = did_you_mean(&name, behaviour.names()).unwrap_or_default();
            return Err(Error::runtime(format!("the script has no function {:?}\n{hint}", &*name)));
        };
        let args = timers::pack(&scripts.lua, args)?;
        let State { timers, world, .. } = &mut *scripts.state_mut();
        if timers.is_full() {
            return Err(Error::runtime(TOO_MANY_TIMERS));
        }
        timers.set(world.tick + units::ticks(seconds.0).max(1), Job::Call { on, name, args });
        Ok(())
    })?;
    methods.writer("cancel", |scripts, (on, name): (Handle, Word)| {
        if let Some(name) = scripts.behaviour(on).and_then(|behaviour| behaviour.shared_name(&name)) {
            scripts.state_mut().timers.cancel(on, name);
        }
        Ok(())
    })?;
    methods.writer("send", |scripts, (to, name, args): (Handle, Word, MultiValue)| Ok(scripts.send(to, &name, args)))
}

fn install_player(methods: &ApiTable) -> Result<()> {
    methods.writer("spawn", |scripts, (player, pos): (Handle, Option<Px>)| {
        // A timer may outlast its player, who then stays out.
        let seat = scripts.state().seat(player).ok().filter(|seat| scripts.world().players[seat.index()].playing);
        seat.into_iter().for_each(|seat| scripts.spawn_player(seat, pos.map(Px::place)));
        Ok(())
    })?;
    methods.writer("kill", |scripts, (player, by): (Handle, Option<Handle>)| {
        let seat = scripts.state().seat(player)?;
        scripts.kill(seat, by);
        Ok(())
    })?;
    methods.writer("remove", |scripts, player: Handle| {
        let seat = scripts.state().seat(player)?;
        scripts.state_mut().away.entry(seat).and_modify(|away| *away = Default::default());
        scripts.world_mut().remove(seat.slot(), false);
        Ok(())
    })?;
    methods.writer("holding", |scripts, (player, action): (Handle, Word)| {
        let state = scripts.state();
        let input = state.inputs[state.seat(player)?.index()];
        Ok(state.world.control(&action).map_err(Error::runtime)?.is_held(&input))
    })
}
