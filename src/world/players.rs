//! Seats, and the players in them.

use glam::IVec2;

use super::{Dirty, Entity, Player, Property, Seat, Slot, Stat, World};
use crate::content::{Color, Team};

impl World {
    /// The seats of those who play, as against watching, in join order.
    pub fn playing(&self) -> impl Iterator<Item = Seat> {
        self.seats
            .iter()
            .copied()
            .filter(|seat| self.players[seat.index()].playing)
    }

    /// One of the mode's teams.
    pub fn team(&self, index: u8) -> Option<&Team> {
        self.mode().teams.get(usize::from(index))
    }

    pub fn team_of(&self, seat: Seat) -> Option<&Team> {
        self.team(self.players[seat.index()].team?)
    }

    /// A player's colour, or the team's.
    pub fn color_of(&self, seat: Seat) -> Color {
        let (_, own) = self.players[seat.index()].named_color();
        self.team_of(seat).map_or(own, |team| team.color)
    }

    pub fn set_stat(&mut self, seat: Seat, stat: Stat) {
        let player = &mut self.players[seat.index()];
        let old_id = player.id;
        let changed_bit = player.set(stat);
        if player.id != old_id {
            self.entities[seat.index()].id = player.id;
            self.seats.retain(|taken| *taken != seat);
            if player.id != 0 {
                self.seats.push(seat);
            }
        }
        if changed_bit != 0 {
            *self.changes.stats.entry(seat).or_default() |= changed_bit;
        }
    }

    /// Empties a seat. What was tied to its player is let go, and does not pass to whoever sits there next.
    pub fn vacate(&mut self, seat: Seat) {
        self.set_player(seat, &Player::default());
        let all: Vec<Slot> = self.everything().collect();
        for slot in all {
            if self.properties(slot).owner == Some(seat) {
                self.set(slot, Property::Owner(None));
            }
            if self
                .properties(slot)
                .attachment
                .is_some_and(|link| link.parent == seat.slot())
            {
                self.set(slot, Property::Attachment(None));
            }
            if self
                .properties(slot)
                .line
                .is_some_and(|line| line.to == seat.slot())
            {
                self.set(slot, Property::Line(None));
            }
        }
    }

    /// The seats whose avatars are in the arena.
    pub fn living(&self) -> impl Iterator<Item = Seat> {
        self.seats
            .iter()
            .copied()
            .filter(|seat| self.exists(seat.slot()))
    }

    /// Gives a seat the mode's avatar to read, before it is first in the arena.
    pub fn ready_avatar(&mut self, seat: Seat) {
        let shown = self.catalog.modes[self.scene.mode]
            .avatar
            .unwrap_or_default()
            .0;
        let properties = self.default_properties(seat.slot(), shown);
        self.entities[seat.index()] = Entity {
            id: self.players[seat.index()].id,
            shown,
            properties,
            ..Entity::default()
        };
    }

    /// Puts an avatar back as it was when it was removed.
    pub fn restore_avatar(&mut self, seat: Seat) {
        let Entity {
            shown,
            properties,
            seen_by,
            ..
        } = self.entities[seat.index()].clone();
        self.put(seat.slot(), shown, self.body(seat.slot()).pos, IVec2::ZERO);
        self.set_seen_by(seat.slot(), seen_by);
        for property in properties.select(Dirty::PROPERTIES) {
            self.set(seat.slot(), property);
        }
    }

    /// Fills a seat.
    pub fn set_player(&mut self, seat: Seat, player: &Player) {
        for stat in player.select(u32::MAX) {
            self.set_stat(seat, stat);
        }
    }
}
