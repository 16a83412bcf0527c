//! The forms for the level and for the selected item. Those for props are made from their `params`.

use bicho::{
    content::{
        Bicho, Goal, Id, Level, Mode, Param, ParamType, Params, Props, Sound, Spawn, Sprite, Start,
        Value, View, Well, Zone, ron_text, sides,
    },
    view::{
        lang::{t, tf},
        theme,
    },
};
use egui::{DragValue, Ui};
use glam::Vec2;

use super::controls::{
    self, FARTHEST, checked_text, decimal, flag, id, line, optional_vector, text, vector,
    whole_number,
};
use crate::{
    model::{
        edits::{self, Change, Edit, FieldChange, Item, List},
        syntax::{Block, quoted},
    },
    work::Work,
};

/// Shows lines one after another, and collects what is changed in them.
struct Form<'a> {
    ui: &'a mut Ui,
    /// Several items are selected, so the fields that tell them apart are left out.
    is_shared: bool,
    changes: Vec<FieldChange>,
}

impl Form<'_> {
    fn field(
        &mut self,
        name: &'static str,
        help: &str,
        control: impl FnOnce(&mut Ui) -> Option<Change>,
    ) {
        if self.is_shared && ["at", "name"].contains(&name) {
            return;
        }
        if let Some(change) = line(self.ui, name, help, control) {
            self.changes.push(FieldChange { name, change });
        }
    }

    fn has_set(&self, name: &str) -> bool {
        self.changes
            .iter()
            .any(|field| field.name == name && field.change != Change::Remove)
    }
}

pub fn show(ui: &mut Ui, work: &mut Work) {
    if work.selection.len() > 1 {
        theme::section(
            ui,
            &tf("{1} selected", &[&work.selection.len().to_string()]),
        );
    }
    let mut edits = Vec::new();
    // Only items of one kind have fields in common.
    if let (Some(first), Some(last)) = (work.selection.first(), work.selection.last())
        && first.list == last.list
    {
        edits = item_form(ui, work, *first);
    }
    ui.scope_builder(egui::UiBuilder::new().id_salt("level"), |ui| {
        edits.extend(level_form(ui, work))
    });
    for edit in &edits {
        work.apply(edit);
    }
}

/// Shows this item's fields. A change goes to all that are selected.
fn item_form(ui: &mut Ui, work: &Work, item: Item) -> Vec<Edit> {
    let title = match item.list {
        List::Spawns => t("Bicho"),
        List::Starts => t("Start"),
        List::Zones => t("Zone"),
    };
    theme::section(ui, &title);
    let mut edits = Vec::new();
    let Some(index) = work.parsed.index(item) else {
        ui.monospace(edits::item_texts(work.document.text(), item.list)[item.index]);
        theme::note(
            ui,
            &t("This cannot be read. It is saved as it is, unless you delete it."),
        );
        return edits;
    };
    let level = &work.parsed.level;
    let mut form = Form {
        ui,
        is_shared: work.selection.len() > 1,
        changes: Vec::new(),
    };
    match item.list {
        List::Spawns => {
            let spawn = &level.spawns[index];
            spawn_fields(&mut form, work, spawn);
            if !form.is_shared {
                let logic = work.content.logic(spawn.bicho);
                edits = props_form(
                    form.ui,
                    work,
                    Some(item),
                    &logic.params,
                    &spawn.props,
                    &logic.props,
                );
            }
        }
        List::Starts => start_fields(&mut form, &level.starts[index]),
        List::Zones => zone_fields(&mut form, &level.zones[index]),
    }
    if !form.changes.is_empty() {
        edits.push(Edit::Items(
            work.selection
                .iter()
                .map(|item| (*item, form.changes.clone()))
                .collect(),
        ));
    }
    edits
}

fn spawn_fields(form: &mut Form, work: &Work, spawn: &Spawn) {
    let middle = Vec2::from(work.parsed.level.arena()) / 2.0;
    let speeds = spawn.speed.map(|(least, most)| Vec2::new(least.0, most.0));
    form.field("bicho", &t("Its type."), |ui| {
        id(ui, work, Some(spawn.bicho), None, work.ids())
    });
    form.field("at", &t("Without it, the place is random."), |ui| {
        optional_vector(ui, spawn.at.map(|at| at.px()), middle, -FARTHEST)
    });
    form.field("vel", &t("In px/s."), |ui| {
        optional_vector(
            ui,
            spawn.vel.map(|vel| vel.px()),
            Vec2::X * 120.0,
            -FARTHEST,
        )
    });
    form.field(
        "speed",
        &t("Least and most, with a random heading."),
        |ui| optional_vector(ui, speeds, Vec2::new(80.0, 140.0), 0.0),
    );
    form.field("count", &t("How many."), |ui| {
        whole_number(ui, spawn.count.0 as f32, 1.0..=131_072.0)
    });
    form.field("area", &t("Scatters them about `at`."), |ui| {
        optional_vector(ui, spawn.area.map(sides), Vec2::splat(200.0), 1.0)
    });
    form.field("delay", &t("Seconds until they appear."), |ui| {
        decimal(ui, spawn.delay.0, 0.0..=3600.0)
    });
    form.field("name", &t("For scripts' game.find."), |ui| {
        text(ui, spawn.name.as_deref().unwrap_or_default(), false)
    });
    // A velocity and a speed rule each other out.
    if form.has_set("vel") {
        form.changes.push(FieldChange::remove("speed"));
    } else if form.has_set("speed") {
        form.changes.push(FieldChange::remove("vel"));
    }
}

fn start_fields(form: &mut Form, start: &Start) {
    form.field("at", &t("Its centre."), |ui| vector(ui, start.at.px(), 0.0));
    form.field("team", &t("Empty for anyone."), |ui| {
        text(ui, start.team.as_deref().unwrap_or_default(), false)
    });
    form.field("area", &t("Players appear anywhere free in it."), |ui| {
        optional_vector(ui, start.area.map(sides), Vec2::splat(128.0), 1.0)
    });
    form.field("aim", &t("In degrees, clockwise from the right."), |ui| {
        whole_number(ui, start.aim.0, -360.0..=360.0)
    });
}

fn zone_fields(form: &mut Form, zone: &Zone) {
    form.field("name", &t("What scripts know it by."), |ui| {
        text(ui, &zone.name, true)
    });
    form.field("at", &t("Its centre."), |ui| vector(ui, zone.at.px(), 0.0));
    form.field("size", &t("Width and height."), |ui| {
        vector(ui, sides(zone.size), 1.0)
    });
    form.field("color", &t("With one, players see it."), |ui| {
        let mut color = zone.color.unwrap_or_default();
        let switched = controls::switch(ui, zone.color.is_some(), || quoted(&color.to_string()));
        if controls::color(ui, &mut color) {
            Some(Change::Set(quoted(&color.to_string())))
        } else {
            switched
        }
    });
}

fn level_form(ui: &mut Ui, work: &Work) -> Vec<Edit> {
    let level = &work.parsed.level;
    let content = &work.content;
    let mut form = Form {
        ui,
        is_shared: false,
        changes: Vec::new(),
    };
    theme::section(form.ui, &t("Level"));
    form.field(
        "title",
        &t("Shown in the list of levels, and as it opens."),
        |ui| text(ui, &level.title, true),
    );
    form.field("hint", &t("Shown as it opens."), |ui| {
        text(ui, &level.hint, false)
    });
    form.field("mode", &t("The rules that it is played by."), |ui| {
        id::<Mode>(ui, work, level.mode, None, work.ids())
    });
    form.field("goal", &t("How it is won."), |ui| {
        id::<Goal>(ui, work, level.goal, Some(t("the mode's")), work.ids())
    });

    let mut params = content.params_for(level);
    params.extend(work.parsed.logic.params.clone());
    let mut inherited = Props::default();
    if let Some(mode) = level.mode {
        if let Some(goal) = content.goal_of(level, mode) {
            inherited.overlay(&content.logic(goal).props);
        }
        inherited.overlay(&content.logic(mode).props);
    }
    let mut edits = props_form(
        form.ui,
        work,
        None,
        &params,
        &work.parsed.logic.props,
        &inherited,
    );

    theme::section(form.ui, &t("Arena"));
    look_fields(&mut form, work, level);
    play_fields(&mut form, work, level);
    edits.extend(form.changes.into_iter().map(Edit::Field));
    edits
}

fn look_fields(form: &mut Form, work: &Work, level: &Level) {
    form.field("size", &t("Width and height in px."), |ui| {
        vector(ui, level.arena().into(), 64.0)
    });
    form.field("view", &t("How players see it."), |ui| {
        let names =
            [View::Arena, View::Scrolling, View::FirstPerson].map(|view| format!("{view:?}"));
        controls::choice(
            ui,
            &format!("{:?}", level.view),
            names.map(|name| (name.clone(), Change::Set(name))),
        )
    });
    form.field("background", &t("A fade from top to bottom."), |ui| {
        let (mut top, mut bottom) = level.background;
        let top_changed = controls::color(ui, &mut top);
        let bottom_changed = controls::color(ui, &mut bottom);
        (top_changed || bottom_changed).then(|| Change::Set(format!("(\"{top}\", \"{bottom}\")")))
    });
    let backdrop = level.backdrop.map(|picture| picture.sprite);
    form.field("backdrop", &t("A picture over the fade."), |ui| {
        id::<Sprite>(ui, work, backdrop, Some(t("none")), work.ids())
    });
    let catalog = &work.content.catalog;
    let mut music: Vec<Id<Sound>> = work.ids();
    music.retain(|sound| {
        catalog.sounds[*sound].looped || catalog.recordings[sound.index()].is_some()
    });
    form.field("music", &t("In place of the mode's."), |ui| {
        id(ui, work, level.music, Some(t("the mode's")), music)
    });
}

fn play_fields(form: &mut Form, work: &Work, level: &Level) {
    form.field(
        "players",
        &t("The fewest and the most that it suits."),
        |ui| {
            let (mut fewest, mut most) = level.players;
            let fewest_changed = ui
                .add(DragValue::new(&mut fewest.0).range(0..=256))
                .changed();
            let most_changed = ui.add(DragValue::new(&mut most.0).range(0..=256)).changed();
            (fewest_changed || most_changed)
                .then(|| Change::Set(format!("({}, {})", fewest.0, most.0)))
        },
    );
    let help = t(
        "With commas between. Other modes play it if it has their tag: `pvp` for free for all, team match and duel.",
    );
    form.field("tags", &help, |ui| {
        checked_text(ui, level.tags.join(", "), |typed| {
            let tags: Vec<&str> = typed
                .split(',')
                .map(str::trim)
                .filter(|tag| !tag.is_empty())
                .collect();
            Some(if tags.is_empty() {
                Change::Remove
            } else {
                Change::Set(quoted_list(&tags))
            })
        })
    });
    form.field("gravity", &t("In px/s²."), |ui| {
        vector(ui, level.gravity.px(), -FARTHEST)
    });
    form.field(
        "wells",
        &t("Points that attract, such as [(at: (512, 384), radius: 100, pull: 300)]."),
        |ui| {
            let shown = Block::new(work.document.text())
                .get("wells")
                .unwrap_or("[]");
            checked_text(ui, shown.to_owned(), |typed| {
                // A comment after the list would swallow what follows it in the file.
                let is_list =
                    ron_text::parse::<Vec<Well>>(typed).is_ok() && typed.trim().ends_with(']');
                is_list.then(|| Change::Set(typed.trim().to_owned()))
            })
        },
    );
    form.field(
        "wrap",
        &t("What leaves by one edge returns by the opposite one."),
        |ui| flag(ui, level.wrap),
    );
    form.field("shuffle", &t("Spawns in a random order."), |ui| {
        flag(ui, level.shuffle)
    });
}

/// A line for each param, and one to take out each prop that none declares.
fn props_form(
    ui: &mut Ui,
    work: &Work,
    owner: Option<Item>,
    params: &Params,
    own: &Props,
    inherited: &Props,
) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (key, param) in params {
        let value = own
            .0
            .get(key)
            .or(inherited.0.get(key))
            .or(param.default.as_ref());
        if let Some(change) = line(ui, key, &t(&param.help), |ui| {
            prop_control(ui, work, param, value)
        }) {
            edits.push(Edit::Prop {
                owner,
                key: key.clone(),
                change,
            });
        }
    }
    for key in own.0.keys().filter(|key| !params.contains_key(*key)) {
        let remove_button =
            |ui: &mut Ui| ui.button(t("Remove")).clicked().then_some(Change::Remove);
        if let Some(change) = line(ui, key, &t("No params declare this prop."), remove_button) {
            edits.push(Edit::Prop {
                owner,
                key: key.clone(),
                change,
            });
        }
    }
    edits
}

fn prop_control(ui: &mut Ui, work: &Work, param: &Param, value: Option<&Value>) -> Option<Change> {
    /// Stands in for a bound that the param does not give.
    const UNBOUNDED: f64 = 1e6;
    let range = param.min.unwrap_or(-UNBOUNDED) as f32..=param.max.unwrap_or(UNBOUNDED) as f32;
    let number = match value {
        Some(Value::Number(number)) => *number as f32,
        _ => range.start().max(0.0),
    };
    match param.kind {
        ParamType::Bool => {
            let mut is_on = value == Some(&Value::Bool(true));
            let changed = ui.checkbox(&mut is_on, "").changed();
            changed.then(|| Change::Set(is_on.to_string()))
        }
        ParamType::Int => whole_number(ui, number, range),
        ParamType::Number => decimal(ui, number, range),
        ParamType::Text => text(ui, value.and_then(as_text).unwrap_or_default(), true),
        ParamType::Bicho => {
            let bicho = value.and_then(|value| as_bicho(work, value));
            id(ui, work, bicho, Some(t("default")), work.ids())
        }
        ParamType::Bichos => bicho_list(ui, work, value),
        ParamType::Any => {
            let shown = value
                .and_then(|value| ron::to_string(value).ok())
                .unwrap_or_default();
            checked_text(ui, shown, |typed| {
                let value = ron_text::parse::<Value>(typed).ok()?;
                ron::to_string(&value).ok().map(Change::Set)
            })
        }
    }
}

fn bicho_list(ui: &mut Ui, work: &Work, value: Option<&Value>) -> Option<Change> {
    let mut chosen: Vec<String> = match value {
        Some(Value::List(ids)) => ids
            .iter()
            .filter_map(|id| as_bicho(work, id))
            .map(|id| work.spell(id))
            .collect(),
        _ => Vec::new(),
    };
    let mut changed = false;
    controls::drop_down(&chosen.join(", ")).show_ui(ui, |ui| {
        for id in work.content.names.ids::<Bicho>().map(|id| work.spell(id)) {
            let mut is_chosen = chosen.contains(&id);
            if ui.checkbox(&mut is_chosen, &id).changed() {
                changed = true;
                if is_chosen {
                    chosen.push(id);
                } else {
                    chosen.retain(|other| *other != id);
                }
            }
        }
    });
    changed.then(|| Change::Set(quoted_list(&chosen)))
}

fn as_text(value: &Value) -> Option<&str> {
    match value {
        Value::Text(text) => Some(text),
        _ => None,
    }
}

fn as_bicho(work: &Work, value: &Value) -> Option<Id<Bicho>> {
    work.content.names.find(as_text(value)?, &work.writer)
}

fn quoted_list(texts: &[impl AsRef<str>]) -> String {
    let texts: Vec<String> = texts.iter().map(|text| quoted(text.as_ref())).collect();
    format!("[{}]", texts.join(", "))
}
