//! The forms for the level and for the selected item. Those for props are made from their `params`.

use bicho::{
    content::{Bicho, Goal, Id, Mode, Param, ParamType, Params, Props, Sound, Sprite, Value, View, ron_text},
    view::{
        lang::{t, tf},
        theme,
    },
};
use egui::{ComboBox, DragValue, Ui};
use glam::Vec2;

use crate::{
    controls::{Change, choice, colors, flag, id, line, optional, parsed, scalar, text, two},
    model::{
        edits::{self, Edit, Item, List},
        syntax::quoted,
    },
    work::Work,
};

fn prop(ui: &mut Ui, work: &Work, param: &Param, value: Option<&Value>) -> Change {
    let (least, most) = (param.min.unwrap_or(-1e6) as f32, param.max.unwrap_or(1e6) as f32);
    let find =
        |id: &Value| if let Value::Text(id) = id { work.content.names.find::<Bicho>(id, &work.writer) } else { None };
    match (param.kind, value) {
        (ParamType::Bool, _) => flag(ui, value == Some(&Value::Bool(true))).map(|on| Some(on.is_some().to_string())),
        (ParamType::Int | ParamType::Number, _) => {
            let value = if let Some(Value::Number(number)) = value { *number as f32 } else { least.max(0.0) };
            scalar(ui, value, least, most, if param.kind == ParamType::Int { 0 } else { 2 })
        }
        (ParamType::Text, _) => text(ui, if let Some(Value::Text(text)) = value { text } else { "" }, true),
        (ParamType::Bicho, _) => id(ui, work, value.and_then(find), Some(t("default")), |_| true),
        (ParamType::Bichos, _) => {
            let mut chosen: Vec<Id<Bicho>> =
                if let Some(Value::List(ids)) = value { ids.iter().filter_map(find).collect() } else { Vec::new() };
            let shown = chosen.iter().map(|id| work.spell(*id)).collect::<Vec<_>>().join(", ");
            let list = |ui: &mut Ui| {
                work.content
                    .names
                    .ids()
                    .filter(|id| ui.checkbox(&mut chosen.contains(id), work.spell(*id)).changed())
                    .last()
            };
            let toggled = ComboBox::from_id_salt("bichos")
                .width(196.0)
                .height(420.0)
                .truncate()
                .selected_text(shown)
                .show_ui(ui, list)
                .inner??;
            let before = chosen.len();
            chosen.retain(|id| *id != toggled);
            chosen.extend((chosen.len() == before).then_some(toggled));
            Some(Some(format!("[{}]", chosen.iter().map(|id| quoted(&work.spell(*id))).collect::<Vec<_>>().join(", "))))
        }
        (ParamType::Any, _) => {
            let shown = value.and_then(|value| ron::to_string(value).ok()).unwrap_or_default();
            parsed(ui, shown, |typed| ron_text::parse::<Value>(typed).ok().map(|value| ron::to_string(&value).ok()))
        }
    }
}

/// A line for each param, and one to take out each prop that none declares.
fn props(ui: &mut Ui, work: &Work, item: Option<Item>, params: &Params, own: &Props, beneath: &Props) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (key, param) in params {
        let value = own.0.get(key).or(beneath.0.get(key)).or(param.default.as_ref());
        edits.extend(
            line(ui, key, &t(&param.help), |ui| prop(ui, work, param, value))
                .map(|value| Edit::Prop(item, key.clone(), value)),
        );
    }
    for key in own.0.keys().filter(|key| !params.contains_key(*key)) {
        edits.extend(
            line(ui, key, &t("No params declare this prop."), |ui| ui.button(t("Remove")).clicked().then_some(None))
                .map(|_| Edit::Prop(item, key.clone(), None)),
        );
    }
    edits
}

pub fn show(ui: &mut Ui, work: &mut Work) {
    if work.selection.len() > 1 {
        theme::section(ui, &tf("{1} selected", &[&work.selection.len().to_string()]));
    }
    let first = work.selection.first().filter(|first| work.selection.last().is_some_and(|last| last.0 == first.0));
    let mut edits = first.map(|item| item_form(ui, work, *item)).unwrap_or_default();
    edits.extend(ui.scope_builder(egui::UiBuilder::new().id_salt("level"), |ui| level_form(ui, work)).inner);
    edits.iter().for_each(|edit| work.apply(edit));
}

fn sides((width, height): (bicho::content::Length, bicho::content::Length)) -> Vec2 {
    Vec2::new(width.0, height.0)
}

/// Shows this item's fields. A change goes to all that are selected, and those that tell items apart are left out.
fn item_form(ui: &mut Ui, work: &Work, item: Item) -> Vec<Edit> {
    let (level, mut changes, mut more) = (&work.reading.level, Vec::new(), Vec::new());
    let alone = work.selection.len() == 1;
    theme::section(ui, &[t("Bicho"), t("Start"), t("Zone")][item.0 as usize]);
    let Some(index) = work.reading.index(item) else {
        edits::texts(work.document.text(), &[item].into()).into_iter().for_each(|(_, text)| _ = ui.monospace(text));
        theme::note(ui, &t("This cannot be read. It is saved as it is, unless you delete it."));
        return more;
    };
    let mut field = |ui: &mut Ui, name: &'static str, help: &str, control: &mut dyn FnMut(&mut Ui) -> Change| {
        if alone || !["at", "name"].contains(&name) {
            changes.extend(line(ui, name, help, control).map(|value| (name, value)))
        }
    };
    let (middle, far) = (Vec2::from(level.arena()) / 2.0, 16_384.0);
    match item.0 {
        List::Spawns => {
            let spawn = &level.spawns[index];
            field(ui, "bicho", &t("Its type."), &mut |ui| id(ui, work, Some(spawn.bicho), None, |_| true));
            field(ui, "at", &t("Without it, the place is random."), &mut |ui| {
                optional(ui, spawn.at.map(|at| at.px()), middle, -far)
            });
            field(ui, "vel", &t("In px/s."), &mut |ui| {
                optional(ui, spawn.vel.map(|vel| vel.px()), Vec2::X * 120.0, -far)
            });
            field(ui, "speed", &t("Least and most, with a random heading."), &mut |ui| {
                optional(ui, spawn.speed.map(|speed| Vec2::new(speed.0.0, speed.1.0)), Vec2::new(80.0, 140.0), 0.0)
            });
            field(ui, "count", &t("How many."), &mut |ui| scalar(ui, spawn.count.0 as f32, 1.0, 131_072.0, 0));
            field(ui, "area", &t("Scatters them about `at`."), &mut |ui| {
                optional(ui, spawn.area.map(sides), Vec2::splat(200.0), 1.0)
            });
            field(ui, "delay", &t("Seconds until they appear."), &mut |ui| scalar(ui, spawn.delay.0, 0.0, 3600.0, 2));
            field(ui, "name", &t("For scripts' game.find."), &mut |ui| {
                text(ui, spawn.name.as_deref().unwrap_or_default(), false)
            });
            let logic = work.content.logic(spawn.bicho);
            if alone {
                more = props(ui, work, Some(item), &logic.params, &spawn.props, &logic.props);
            }
        }
        List::Starts => {
            let start = &level.starts[index];
            field(ui, "at", &t("Its centre."), &mut |ui| two(ui, start.at.px(), 0.0, far));
            field(ui, "team", &t("Empty for anyone."), &mut |ui| {
                text(ui, start.team.as_deref().unwrap_or_default(), false)
            });
            field(ui, "area", &t("Players appear anywhere free in it."), &mut |ui| {
                optional(ui, start.area.map(sides), Vec2::splat(128.0), 1.0)
            });
            field(ui, "aim", &t("In degrees, clockwise from the right."), &mut |ui| {
                scalar(ui, start.aim.0, -360.0, 360.0, 0)
            });
        }
        List::Zones => {
            let zone = &level.zones[index];
            field(ui, "name", &t("What scripts know it by."), &mut |ui| text(ui, &zone.name, true));
            field(ui, "at", &t("Its centre."), &mut |ui| two(ui, zone.at.px(), 0.0, far));
            field(ui, "size", &t("Width and height."), &mut |ui| two(ui, sides(zone.size), 1.0, far));
            field(ui, "color", &t("With one, players see it."), &mut |ui| {
                let (switched, mut color) = (flag(ui, zone.color.is_some()), [zone.color.unwrap_or_default()]);
                (colors(ui, &mut color) || switched.is_some())
                    .then(|| (switched != Some(None)).then(|| quoted(&color[0].to_string())))
            });
        }
    }
    // A velocity and a speed rule each other out.
    let rivals = changes
        .iter()
        .filter(|(_, value)| value.is_some())
        .filter_map(|(name, _)| [("vel", "speed"), ("speed", "vel")].into_iter().find(|(own, _)| own == name));
    changes.extend(rivals.map(|(_, rival)| (rival, None)).collect::<Vec<_>>());
    more.extend(
        (!changes.is_empty())
            .then(|| Edit::Items(work.selection.iter().map(|item| (*item, changes.clone())).collect())),
    );
    more
}

fn level_form(ui: &mut Ui, work: &Work) -> Vec<Edit> {
    let (level, content, mut edits) = (&work.reading.level, &work.content, Vec::new());
    let mut field = |ui: &mut Ui, name: &'static str, help: &str, control: &mut dyn FnMut(&mut Ui) -> Change| {
        edits.extend(line(ui, name, help, control).map(|value| Edit::Field(name, value)))
    };
    theme::section(ui, &t("Level"));
    field(ui, "title", &t("Shown in the list of levels, and as it opens."), &mut |ui| text(ui, &level.title, true));
    field(ui, "hint", &t("Shown as it opens."), &mut |ui| text(ui, &level.hint, false));
    field(ui, "mode", &t("The rules that it is played by."), &mut |ui| {
        id::<Mode>(ui, work, level.mode, None, |_| true)
    });
    field(ui, "goal", &t("How it is won."), &mut |ui| {
        id::<Goal>(ui, work, level.goal, Some(t("the mode's")), |_| true)
    });
    let (mut params, mut beneath) = (content.params_for(level), Props::default());
    params.extend(work.reading.logic.params.clone());
    level
        .mode
        .iter()
        .flat_map(|mode| {
            content.goal_of(level, *mode).map(|goal| content.logic(goal)).into_iter().chain([content.logic(*mode)])
        })
        .for_each(|logic| beneath.overlay(&logic.props));
    let mut more = props(ui, work, None, &params, &work.reading.logic.props, &beneath);

    theme::section(ui, &t("Arena"));
    field(ui, "size", &t("Width and height in px."), &mut |ui| two(ui, level.arena().into(), 64.0, 16_384.0));
    field(ui, "view", &t("How players see it."), &mut |ui| {
        choice(
            ui,
            &format!("{:?}", level.view),
            [View::Arena, View::Scrolling, View::FirstPerson]
                .map(|view| (format!("{view:?}"), Some(format!("{view:?}")))),
        )
    });
    field(ui, "background", &t("A fade from top to bottom."), &mut |ui| {
        let mut fade = [level.background.0, level.background.1];
        colors(ui, &mut fade).then(|| Some(format!("(\"{}\", \"{}\")", fade[0], fade[1])))
    });
    field(ui, "backdrop", &t("A picture over the fade."), &mut |ui| {
        id::<Sprite>(ui, work, level.backdrop.map(|picture| picture.sprite), Some(t("none")), |_| true)
    });
    let is_music =
        |sound: Id<Sound>| content.catalog.sounds[sound].looped || content.catalog.recordings[sound.index()].is_some();
    field(ui, "music", &t("In place of the mode's."), &mut |ui| {
        id(ui, work, level.music, Some(t("the mode's")), is_music)
    });
    field(ui, "players", &t("The fewest and the most that it suits."), &mut |ui| {
        let mut range = [level.players.0.0, level.players.1.0];
        let changed = range
            .iter_mut()
            .map(|count| ui.add(DragValue::new(count).range(0..=256)).changed())
            .fold(false, |any, changed| any | changed);
        changed.then(|| Some(format!("({}, {})", range[0], range[1])))
    });
    field(
        ui,
        "tags",
        &t(
            "With commas between. Other modes play it if it has their tag: `pvp` for free for all, team match and duel.",
        ),
        &mut |ui| {
            let list = |typed: &str| {
                typed.split(',').map(str::trim).filter(|tag| !tag.is_empty()).map(quoted).collect::<Vec<_>>().join(", ")
            };
            parsed(ui, level.tags.join(", "), |typed| {
                Some(Some(list(typed)).filter(|tags| !tags.is_empty()).map(|tags| format!("[{tags}]")))
            })
        },
    );
    field(ui, "gravity", &t("In px/s²."), &mut |ui| two(ui, level.gravity.px(), -16_384.0, 16_384.0));
    field(ui, "wells", &t("Points that attract, such as [(at: (512, 384), radius: 100, pull: 300)]."), &mut |ui| {
        let shown = crate::model::syntax::Block::new(work.document.text()).get("wells").unwrap_or("[]").to_owned();
        parsed(ui, shown, |typed| {
            ron_text::parse::<Vec<bicho::content::Well>>(typed)
                .ok()
                .filter(|_| typed.trim().ends_with(']'))
                .map(|_| Some(typed.trim().to_owned()))
        })
    });
    field(ui, "wrap", &t("What leaves by one edge returns by the opposite one."), &mut |ui| flag(ui, level.wrap));
    field(ui, "shuffle", &t("Spawns in a random order."), &mut |ui| flag(ui, level.shuffle));
    more.append(&mut edits);
    more
}
