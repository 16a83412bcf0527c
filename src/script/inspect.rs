//! Writes values as `print` and the console show them: tables with their contents, and entities with their state.

use std::fmt::Write;

use mlua::{Result, Table, Value};

use super::{Handle, Purpose, Vm, budget};
use crate::world::units;

/// The most that is written, in bytes.
const MAX_BYTES: usize = 8000;
/// Tables that lie deeper than this, as those in a ring soon do, are written as `{…}`.
const MAX_DEPTH: usize = 4;
const MAX_ENTRIES: usize = 200;

struct Writer<'a> {
    vm: &'a Vm,
    text: String,
}

impl Vm {
    /// These values on one line, with a space between them.
    pub(super) fn inspect(&self, values: &[Value]) -> Result<String> {
        let mut writer = Writer {
            vm: self,
            text: String::new(),
        };
        for value in values {
            if !writer.text.is_empty() {
                writer.text.push(' ');
            }
            writer.write(value, 0)?;
        }
        let mut text = writer.text;
        if text.len() >= MAX_BYTES {
            text.truncate(text.floor_char_boundary(MAX_BYTES));
            text.push('…');
        }
        Ok(text)
    }
}

impl Writer<'_> {
    fn write(&mut self, value: &Value, depth: usize) -> Result<()> {
        let Some(room) = MAX_BYTES.checked_sub(self.text.len()) else {
            return Ok(());
        };
        match value {
            Value::String(text) => {
                let bytes = text.as_bytes();
                let text = String::from_utf8_lossy(&bytes[..bytes.len().min(room)]);
                if depth == 0 {
                    self.text.push_str(&text);
                } else {
                    _ = write!(self.text, "{text:?}");
                }
            }
            Value::Vector(vector) => _ = write!(self.text, "vec({}, {})", vector.x(), vector.y()),
            Value::Table(table) if !describes_itself(table) => self.write_table(table, depth)?,
            Value::LightUserData(pointer) => {
                let handle = Handle::from_pointer(pointer.0);
                self.text.push_str(&self.vm.state().describe(handle));
                if depth == 0 {
                    self.write_state(handle)?;
                }
            }
            _ => self.text.push_str(&value.to_string()?),
        }
        Ok(())
    }

    /// The array part comes first, and then the other entries in the order of their keys.
    fn write_table(&mut self, table: &Table, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            self.text.push_str("{…}");
            return Ok(());
        }
        let length = table.raw_len();
        let mut entries = Vec::new();
        for pair in table.pairs::<Value, Value>().take(MAX_ENTRIES + 1) {
            budget::spend(10)?;
            let (key, value) = pair?;
            let index = key.as_usize().filter(|index| (1..=length).contains(index));
            let label = match &key {
                _ if index.is_some() => String::new(),
                Value::String(name) if name.as_bytes().len() < MAX_BYTES => {
                    format!("{} = ", name.to_string_lossy())
                }
                Value::String(_) | Value::Table(_) => "[…] = ".to_owned(),
                Value::LightUserData(pointer) => format!(
                    "[{}] = ",
                    self.vm.state().describe(Handle::from_pointer(pointer.0))
                ),
                other => format!("[{}] = ", other.to_string()?),
            };
            entries.push((label, index, value));
        }
        entries.sort_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));

        self.text.push('{');
        for (count, (label, _, value)) in entries.iter().enumerate() {
            if count > 0 {
                self.text.push_str(", ");
            }
            if count == MAX_ENTRIES || self.text.len() > MAX_BYTES {
                self.text.push('…');
                break;
            }
            self.text.push_str(label);
            self.write(value, depth + 1)?;
        }
        self.text.push('}');
        Ok(())
    }

    fn write_state(&mut self, handle: Handle) -> Result<()> {
        let state = self.vm.state();
        let Some(slot) = state.find(handle) else {
            return Ok(());
        };
        let world = &state.world;
        if let Some(seat) = slot.seat() {
            _ = write!(self.text, " {:?}", world.players[seat.index()].name);
        }
        let pos = units::px(world.body(slot).pos);
        let vel = units::px_per_second(world.body(slot).vel);
        let health = world.properties(slot).health;
        _ = write!(
            self.text,
            " {{pos = vec({:.1}, {:.1}), vel = vec({:.1}, {:.1}), health = {health}",
            pos.x, pos.y, vel.x, vel.y
        );
        drop(state);
        if self.vm.purpose == Purpose::Rules {
            self.text.push_str(", data = ");
            self.write_table(&self.vm.data(handle)?, 1)?;
        }
        self.text.push('}');
        Ok(())
    }
}

fn describes_itself(table: &Table) -> bool {
    table
        .metatable()
        .is_some_and(|metatable| metatable.raw_get::<mlua::Function>("__tostring").is_ok())
}
