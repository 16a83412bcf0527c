//! What changes seldom and has many fields: the players, the HUDs and the outcome. It is kept as patches of JSON, so
//! a replay outlives any field that is added.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{
    Fault,
    art::{ArtRecorder, from_json},
    format::{Document, Note, Op},
};
use crate::{
    content::{Id, Names, Sight, Sound},
    frame::Frame,
    net::text::{MAX_SHOWN_NAME, clean},
    world::{CameraRig, Changes, Menu, Notice, Outcome, Player, Results, Screen, Screens, Seat},
};

/// A screen without its HUD.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct ScreenSettings {
    menu: Option<Menu>,
    music: Option<Id<Sound>>,
    camera: Option<CameraRig>,
    sees_all: bool,
    results: Results,
}

impl ScreenSettings {
    fn of(screen: &Screen) -> Self {
        Self {
            menu: screen.menu.clone(),
            music: screen.music,
            camera: screen.camera,
            sees_all: screen.sees_all,
            results: screen.results.clone(),
        }
    }
}

/// The merge patch that makes `old` into `new`.
fn difference(old: &Value, new: &Value) -> Value {
    let (Value::Object(old), Value::Object(new)) = (old, new) else {
        return new.clone();
    };
    let mut patch = Map::new();
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        patch.insert(key.clone(), Value::Null);
    }
    for (key, value) in new {
        let before = old.get(key).unwrap_or(&Value::Null);
        if before != value {
            patch.insert(key.clone(), difference(before, value));
        }
    }
    patch.into()
}

fn merge(target: &mut Value, patch: Value) {
    let Value::Object(patch) = patch else {
        *target = patch;
        return;
    };
    let mut fields = match target.take() {
        Value::Object(fields) => fields,
        _ => Map::new(),
    };
    for (key, value) in patch {
        if value.is_null() {
            fields.remove(&key);
        } else {
            merge(fields.entry(key).or_insert(Value::Null), value);
        }
    }
    *target = fields.into();
}

/// The documents, as the types that a frame has.
#[derive(Default)]
pub(super) struct Documents {
    pub outcome: Outcome,
    pub players: BTreeMap<Seat, Player>,
    pub sights: BTreeMap<Seat, Sight>,
    pub screens: Screens,
    json: BTreeMap<Document, Value>,
    /// Those whose JSON has changed since it was last read.
    stale: BTreeSet<Document>,
}

/// Where the patches of a tick go.
pub(super) struct PatchOutput<'a> {
    pub ops: &'a mut Vec<Op>,
    pub art: &'a mut ArtRecorder,
}

impl Documents {
    /// Writes the patches that make these into a frame's. Where a tick's `changes` are known, only the screens that they
    /// name are compared.
    pub fn record(&mut self, frame: &Frame, changes: Option<&Changes>, out: &mut PatchOutput) {
        if self.outcome != frame.outcome {
            self.outcome = frame.outcome;
            self.write(Document::Outcome, Some(&frame.outcome), out);
        }
        self.record_players(frame, out);
        let owners = match changes {
            Some(changes) => changes.notices.iter().map(|(to, _)| *to).collect(),
            None if self.screens == *frame.screens => return,
            None => self
                .screens
                .0
                .keys()
                .chain(frame.screens.0.keys())
                .copied()
                .collect(),
        };
        self.record_screens(owners, frame.screens, out);
    }

    fn record_players(&mut self, frame: &Frame, out: &mut PatchOutput) {
        for participant in &frame.players {
            let seat = participant.seat;
            let player = participant.player;
            if self.players.get(&seat) != Some(player) {
                let old = self.players.insert(seat, player.clone());
                if old.is_none_or(|old| old.name != player.name) {
                    out.art.notes.push(Note::Player(player.name.clone()));
                }
                self.write(Document::Player(seat.0), Some(player), out);
            }
            if self.sights.get(&seat) != participant.sight.as_ref() {
                self.sights.remove(&seat);
                self.sights
                    .extend(participant.sight.map(|sight| (seat, sight)));
                self.write(Document::Sight(seat.0), participant.sight.as_ref(), out);
            }
        }
        if self.players.len() > frame.players.len() {
            let has_left = |seat: &Seat, _: &mut Player| frame.participant(*seat).is_none();
            let left: Vec<_> = self.players.extract_if(.., has_left).collect();
            for (seat, _) in left {
                self.write::<Player>(Document::Player(seat.0), None, out);
            }
        }
    }

    fn record_screens(
        &mut self,
        owners: BTreeSet<Option<Seat>>,
        screens: &Screens,
        out: &mut PatchOutput,
    ) {
        let blank = Screen::default();
        for owner in owners {
            let old = self.screens.0.remove(&owner).unwrap_or_default();
            let new = screens.0.get(&owner).unwrap_or(&blank);
            let kept = if old == *new {
                old
            } else {
                self.record_screen(owner.map(|seat| seat.0), &old, new, out);
                new.clone()
            };
            if screens.0.contains_key(&owner) {
                self.screens.0.insert(owner, kept);
            }
        }
    }

    fn record_screen(
        &mut self,
        owner: Option<u8>,
        old: &Screen,
        new: &Screen,
        out: &mut PatchOutput,
    ) {
        let settings = ScreenSettings::of(new);
        if settings != ScreenSettings::of(old) {
            self.write(Document::Screen(owner), Some(&settings), out);
        }
        let keys: BTreeSet<_> = old.hud.keys().chain(new.hud.keys()).collect();
        for key in keys {
            let item = new.hud.get(key);
            if item != old.hud.get(key) {
                self.write(Document::HudItem(owner, key.clone()), item, out);
            }
        }
    }

    /// A field that is at its default is left out of a new document.
    fn write<T: Serialize + Default>(
        &mut self,
        document: Document,
        new: Option<&T>,
        out: &mut PatchOutput,
    ) {
        let old = self.json.remove(&document);
        let old = old.unwrap_or_else(|| out.art.to_json(&T::default()));
        let new = out.art.to_json(&new);
        let patch = difference(&old, &new);
        out.art.include_named(&patch);
        if !new.is_null() {
            self.json.insert(document.clone(), new);
        }
        out.ops.push(Op::Patch {
            document,
            json: patch.to_string(),
        });
    }

    /// It takes effect at the next [`Self::settle`].
    pub fn patch(&mut self, document: Document, json: &str) -> Result<(), Fault> {
        let patch = serde_json::from_str(json).map_err(Fault::damaged)?;
        merge(self.json.entry(document.clone()).or_default(), patch);
        self.stale.insert(document);
        Ok(())
    }

    /// Reads the documents that have been patched.
    pub fn settle(&mut self, names: &Arc<Names>) -> Result<(), Fault> {
        // Removals come first, so that a full HUD has room for what replaces them.
        let mut stale = Vec::from_iter(std::mem::take(&mut self.stale));
        stale.sort_by_key(|document| !self.json[document].is_null());
        for document in stale {
            let json = &self.json[&document];
            match document {
                Document::Outcome => self.outcome = from_json(names, json)?,
                Document::Player(seat) => {
                    self.players.remove(&Seat(seat));
                    if let Some(mut player) = from_json::<Option<Player>>(names, json)? {
                        player.name = clean(&player.name, MAX_SHOWN_NAME);
                        self.players.insert(Seat(seat), player);
                    }
                }
                Document::Sight(seat) => {
                    self.sights.remove(&Seat(seat));
                    let sight: Option<Sight> = from_json(names, json)?;
                    self.sights.extend(sight.map(|sight| (Seat(seat), sight)));
                }
                Document::Screen(owner) => {
                    let settings: ScreenSettings = from_json(names, json)?;
                    for notice in [
                        Notice::Menu(settings.menu),
                        Notice::Music(settings.music),
                        Notice::Camera(settings.camera),
                        Notice::SeesAll(settings.sees_all),
                        Notice::Results(settings.results),
                    ] {
                        self.screens.apply(owner.map(Seat), &notice);
                    }
                }
                Document::HudItem(owner, key) => {
                    let notice = Notice::Hud(key, from_json(names, json)?);
                    self.screens.apply(owner.map(Seat), &notice);
                }
            }
        }
        Ok(())
    }
}
