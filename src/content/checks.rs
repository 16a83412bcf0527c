//! The checks that need more than one field, or more than one definition.

use super::{
    Bicho, Campaign, Content, Diagnostic, Diagnostics, File, Goal, Id, Kind, Level, Mode, Named, Params, Point, Props,
    Role, Sound, did_you_mean, limits, ron_text,
};

/// A diagnostic at the first place where a file spells `word`, as a string or as a field.
pub(super) fn blame(file: &File, word: &str, text: impl AsRef<str>) -> Diagnostic {
    let source = file.text().unwrap_or_default();
    let found = [format!("\"{word}\""), format!("{word}:")]
        .into_iter()
        .find_map(|word| Some((source.find(&word)?, word.len())));
    let (start, len) = found.unwrap_or_default();
    Diagnostic::at(file, start..start + len, text)
}

/// Something wrong with a level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelFault {
    /// The field, or the key of a prop.
    pub field: String,
    /// Which of that field's items.
    pub item: Option<usize>,
    pub text: String,
}

impl LevelFault {
    fn new(field: &str, item: Option<usize>, text: impl Into<String>) -> Self {
        Self { field: field.to_owned(), item, text: text.into() }
    }

    fn within(&self, file: &File) -> Diagnostic {
        let item = self.item.and_then(|index| {
            let fields = ron_text::fields_of(file, "Level").ok()?;
            let mut list = fields.iter().find(|field| field.name == self.field)?.value;
            if self.field == "tiles" {
                list = ron_text::split(list, "TileMap").ok()?.iter().find(|field| field.name == "rows")?.value;
            }
            ron_text::split_list(list).ok()?.get(index).copied()
        });
        item.map_or_else(|| blame(file, &self.field, &self.text), |item| Diagnostic::on_part(file, item, &self.text))
    }
}

/// Checks the set, and gives props their defaults and their ids' prefixes.
pub(super) fn cross_check(content: &mut Content) -> Result<(), Diagnostics> {
    let (mut problems, names, catalog) = (Diagnostics::default(), content.names.clone(), content.catalog.clone());
    for id in names.ids::<Bicho>() {
        settle_props(content, id, Params::new(), &mut problems);
    }
    for id in names.ids::<Goal>() {
        settle_props(content, id, Params::new(), &mut problems);
    }
    for id in names.ids::<Mode>() {
        let mode = &catalog.modes[id];
        settle_props(
            content,
            id,
            mode.goal.map(|goal| content.logic(goal).params.clone()).unwrap_or_default(),
            &mut problems,
        );
        if mode.avatar.is_none() {
            report(
                content,
                id,
                "avatar",
                "a mode needs an avatar\nadd `avatar`, or `extends: \"base:sandbox\"`",
                &mut problems,
            );
        }
        if mode.actions.len() > 15 || mode.teams.len() > 32 {
            report(content, id, "actions", "a mode is limited to 15 actions and 32 teams", &mut problems);
        }
    }
    for id in names.ids::<Level>() {
        let shared = content.params_for(&content.levels[id]);
        settle_props(content, id, shared, &mut problems);
        let mut level = std::mem::take(&mut content.levels.all[id.index()]);
        let logic = content.logic(id);
        for fault in content.check_level(&mut level, content.mod_name(logic.owner)).iter().take(20) {
            logic.file.iter().for_each(|file| problems.push(fault.within(file)));
        }
        content.levels.all[id.index()] = level;
    }
    for id in names.ids::<Campaign>().filter(|id| catalog.campaigns[*id].levels.is_empty()) {
        report(content, id, "levels", "a campaign needs at least one level", &mut problems);
    }
    for id in names.ids::<Sound>() {
        if let Err(text) = catalog.sounds[id].length() {
            report(content, id, "notes", &text, &mut problems);
        }
    }
    if content.blobs.values().map(|blob| blob.len()).sum::<usize>() > limits::DOWNLOAD_BYTES {
        problems.push(Diagnostic::about(
            "mod.ron",
            "the mods' pictures and sounds are too large\nthe limit is 64 MB in all",
        ));
    }
    let warnings = [missing_cells(content), cropped_maps(content)].concat();
    content.warnings.extend(warnings);
    problems.into_result()
}

/// Warns of each `"sprite#9"` that a definition has, whose sheet has fewer cells.
fn missing_cells(content: &Content) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for loaded in &content.mods {
        let is_definition =
            |file: &File| matches!(file.role(), Ok(Role::Definition { kind, .. }) if kind != Kind::Data);
        for file in loaded.source.files.iter().filter(|file| file.extension() == "ron" && is_definition(file)) {
            let lines = file.text().unwrap_or_default().lines().filter(|line| !line.trim_start().starts_with("//"));
            let strings = lines.filter(|line| line.contains('#')).flat_map(|line| line.split('"').skip(1).step_by(2));
            for text in strings.filter(|text| text.contains('#') && !text.starts_with('#')) {
                if let Ok(picture) = content.names.picture(text, &loaded.manifest.name)
                    && let Err(problem) = content.catalog.check_cell(picture)
                {
                    warnings.push(Diagnostic::on_part(file, text, problem).into_warning());
                }
            }
        }
    }
    warnings
}

/// Warns of each level that has tiles outside its `size`.
fn cropped_maps(content: &Content) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for id in content.names.ids::<Level>() {
        let level = &content.levels[id];
        let (Some(map), Some(file)) = (&level.tiles, &content.logic(id).file) else { continue };
        let (width, height) = level.arena();
        let columns = (width / map.size.0).ceil() as usize;
        let rows = (height / map.size.0).ceil() as usize;
        let is_cropped = |(index, row): (usize, &String)| {
            row.chars().skip(if index < rows { columns } else { 0 }).any(|glyph| !matches!(glyph, ' ' | '.'))
        };
        if let Some(row) = map.rows.iter().enumerate().position(is_cropped) {
            let text = format!(
                "tiles of this row are outside the arena, and are left out\nits `size` holds {columns} × {rows}"
            );
            warnings.push(LevelFault::new("tiles", Some(row), text).within(file).into_warning());
        }
    }
    warnings
}

fn report<T: Named>(content: &Content, id: Id<T>, word: &str, text: &str, problems: &mut Diagnostics) {
    content.logic(id).file.iter().for_each(|file| problems.push(blame(file, word, text)));
}

fn settle_props<T: Named>(content: &mut Content, id: Id<T>, mut params: Params, problems: &mut Diagnostics) {
    let logic = content.logic(id);
    params.extend(logic.params.clone());
    let mut props = logic.props.clone();
    let open = T::KIND == Bicho::KIND;
    for (key, text) in content.check_props(&mut props, &params, open, content.mod_name(logic.owner)) {
        report(content, id, &key, &text, problems);
    }
    for (key, default) in logic.params.iter().filter_map(|(key, param)| Some((key, param.default.clone()?))) {
        props.0.entry(key.clone()).or_insert(default);
    }
    content.logic[T::KIND as usize][id.index()].props = props;
}

impl Content {
    /// The params that a level's mode and goal declare.
    pub fn params_for(&self, level: &Level) -> Params {
        let Some(mode) = level.mode else { return Params::new() };
        let mut params = self.goal_of(level, mode).map(|goal| self.logic(goal).params.clone()).unwrap_or_default();
        params.extend(self.logic(mode).params.clone());
        params
    }

    /// Spells out the ids in `props`, and lists the keys that are wrong with why. `open` allows undeclared keys.
    pub fn check_props(&self, props: &mut Props, params: &Params, open: bool, writer: &str) -> Vec<(String, String)> {
        let mut faults = Vec::new();
        for (key, value) in &mut props.0 {
            match params.get(key).map(|param| param.accept(value, &self.names, writer)) {
                Some(Ok(accepted)) => *value = accepted,
                Some(Err(text)) => faults.push((key.clone(), format!("the prop {key:?}: {text}"))),
                None if open => {}
                None => {
                    let hint = did_you_mean(key, params.keys().map(String::as_str));
                    let hint = hint.as_deref().unwrap_or("declare it under `params`");
                    faults.push((key.clone(), format!("unknown prop {key:?}\n{hint}")));
                }
            }
        }
        faults
    }

    /// Lists what is wrong with a level, and spells out the ids in its spawns' props.
    pub fn check_level(&self, level: &mut Level, writer: &str) -> Vec<LevelFault> {
        let mut faults = Vec::new();
        let (width, height) = level.arena();
        let inside = |at: Point| (0.0..=width).contains(&at.0.0) && (0.0..=height).contains(&at.1.0);
        let outside = format!("this is outside the arena\nthe arena is {width} × {height}");
        if level.title.is_empty() {
            faults.push(LevelFault::new("title", None, "a level needs a `title`"));
        }
        if level.mode.is_none() {
            faults.push(LevelFault::new("mode", None, "a level needs a `mode`\nsuch as mode: \"coop\""));
        }
        if width.max(height) > limits::ARENA_PX as f32 {
            faults.push(LevelFault::new("tiles", None, "the arena is too large\nthe limit is 16,384 px a side"));
        }
        if level.wells.len() > 64 || level.zones.len() > 1024 {
            faults.push(LevelFault::new("zones", None, "a level is limited to 64 wells and 1,024 zones"));
        }
        for (index, _) in level.starts.iter().enumerate().filter(|(_, start)| !inside(start.at)) {
            faults.push(LevelFault::new("starts", Some(index), &outside));
        }
        let mut total = 0;
        for (index, spawn) in level.spawns.iter_mut().enumerate() {
            let mut fault = |text: &str| faults.push(LevelFault::new("spawns", Some(index), text));
            if spawn.at.is_some_and(|at| !inside(at)) {
                fault(&outside);
            }
            if spawn.vel.is_some() && spawn.speed.is_some() {
                fault("a spawn has both `vel` and `speed`\nkeep one of them");
            }
            if spawn.speed.is_some_and(|(least, most)| least.0 > most.0) {
                fault("`speed` runs backwards\nwrite it as (least, most)");
            }
            let before = total;
            total += spawn.count.0 as usize;
            if before <= limits::ENTITIES && total > limits::ENTITIES {
                fault("the level has too many bichos\nthe limit is 131,072");
            }
            for (_, text) in self.check_props(&mut spawn.props, &self.logic(spawn.bicho).params, true, writer) {
                fault(&text);
            }
        }
        if let Some(map) = &level.tiles {
            let mut fault = |row: Option<usize>, text: String| faults.push(LevelFault::new("tiles", row, text));
            if (width / map.size.0).ceil() * (height / map.size.0).ceil() > limits::TILES as f32 {
                fault(None, "the map has too many tiles\nthe limit is 1,048,576".into());
            }
            if let Some(key) = map.legend.keys().find(|key| key.chars().count() != 1) {
                fault(None, format!("the legend's key {key:?} is not one glyph"));
            }
            let glyphs: Vec<char> = map.legend.keys().flat_map(|key| key.chars()).chain([' ', '.']).collect();
            for (index, row) in map.rows.iter().enumerate() {
                if let Some(glyph) = row.chars().find(|glyph| !glyphs.contains(glyph)) {
                    fault(Some(index), format!("the glyph {glyph:?} is not in the legend\nadd it to `legend`"));
                }
            }
        }
        faults
    }
}
