//! The last step of a load: the checks that need more than one field, or more than one definition.

use super::{
    Avatar, Bicho, Campaign, Content, Diagnostic, Diagnostics, File, Goal, Id, Kind, Level, Mode,
    Named, Params, Playlist, Props, Role, Sound, Sprite, did_you_mean, level_checks, limits,
};

/// More than this for one level would bury the other files' problems.
const MAX_FAULTS_PER_LEVEL: usize = 20;

/// What becomes of a prop that no param declares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undeclared {
    Allowed,
    Refused,
}

pub struct PropFault {
    pub key: String,
    pub text: String,
}

/// A diagnostic at the first place where a file spells `word`, as a string or as a field.
pub(super) fn blame(file: &File, word: &str, text: impl AsRef<str>) -> Diagnostic {
    let source = file.text().unwrap_or_default();
    let span_of = |spelling: String| {
        source
            .find(&spelling)
            .map(|start| start..start + spelling.len())
    };
    let span = span_of(format!("\"{word}\"")).or_else(|| span_of(format!("{word}:")));
    Diagnostic::at(file, span.unwrap_or_default(), text)
}

/// Checks the set, and gives props their defaults and their ids' prefixes.
pub(super) fn cross_check(content: &mut Content) -> Result<(), Diagnostics> {
    let names = content.names.clone();
    let catalog = content.catalog.clone();
    let mut checker = Checker {
        content,
        problems: Diagnostics::default(),
    };
    for id in names.ids::<Bicho>() {
        checker.settle_props(id, Params::new(), Undeclared::Allowed);
    }
    for id in names.ids::<Goal>() {
        checker.settle_props(id, Params::new(), Undeclared::Refused);
    }
    for id in names.ids::<Mode>() {
        checker.check_mode(id, &catalog.modes[id]);
    }
    for id in names.ids::<Avatar>() {
        checker.check_avatar(id, &catalog.avatars[id]);
    }
    for id in names.ids::<Sprite>() {
        checker.check_clips(id, &catalog.sprites[id]);
    }
    for id in names.ids::<Level>() {
        checker.check_level(id);
    }
    for id in names.ids::<Playlist>() {
        checker.check_playlist(id);
    }
    for id in names.ids::<Campaign>() {
        if catalog.campaigns[id].levels.is_empty() {
            checker.report(id, "levels", "a campaign needs at least one level");
        }
        let Campaign { levels, worlds, .. } = &catalog.campaigns[id];
        let starts: Option<Vec<usize>> = worlds
            .iter()
            .map(|world| levels.iter().position(|level| *level == world.first))
            .collect();
        if !starts.is_some_and(|starts| starts.is_sorted_by(|a, b| a < b)) {
            checker.report(id, "worlds", "each world's `first` must be one of the campaign's levels, and later than the one before");
        }
    }
    for id in names.ids::<Sound>() {
        if let Err(text) = catalog.sounds[id].length() {
            checker.report(id, "notes", &text);
        }
    }
    let mut problems = checker.problems;
    let download_bytes: usize = content.blobs.values().map(|blob| blob.len()).sum();
    if download_bytes > limits::DOWNLOAD_BYTES {
        let text = "the mods' pictures and sounds are too large\nthe limit is 64 MB in all";
        problems.push(Diagnostic::about("mod.ron", text));
    }
    let warnings = missing_cells(content);
    content.warnings.extend(warnings);
    problems.into_result()
}

struct Checker<'a> {
    content: &'a mut Content,
    problems: Diagnostics,
}

impl Checker<'_> {
    /// Reports a problem where a definition's file spells `word`.
    fn report<T: Named>(&mut self, id: Id<T>, word: &str, text: &str) {
        if let Some(file) = &self.content.logic(id).file {
            self.problems.push(blame(file, word, text));
        }
    }

    /// Checks a definition's props against `params` and its own, and fills in its own params' defaults.
    fn settle_props<T: Named>(&mut self, id: Id<T>, mut params: Params, undeclared: Undeclared) {
        let logic = self.content.logic(id);
        params.extend(logic.params.clone());
        let mut props = logic.props.clone();
        let faults = self.content.check_props(
            &mut props,
            &params,
            undeclared,
            self.content.mod_name(logic.owner),
        );
        for (key, param) in &logic.params {
            if let Some(default) = &param.default {
                props
                    .0
                    .entry(key.clone())
                    .or_insert_with(|| default.clone());
            }
        }
        self.content.logic[T::KIND as usize][id.index()].props = props;
        for fault in faults {
            self.report(id, &fault.key, &fault.text);
        }
    }

    fn check_mode(&mut self, id: Id<Mode>, mode: &Mode) {
        let goal_params = mode
            .goal
            .map(|goal| self.content.logic(goal).params.clone());
        self.settle_props(id, goal_params.unwrap_or_default(), Undeclared::Refused);
        if mode.avatar.is_none() {
            self.report(
                id,
                "avatar",
                "a mode needs an avatar\nadd `avatar`, or `extends: \"base:sandbox\"`",
            );
        }
        if mode.actions.len() > limits::ACTIONS || mode.teams.len() > limits::TEAMS {
            self.report(
                id,
                "actions",
                "a mode is limited to 15 actions and 32 teams",
            );
        }
    }

    fn check_playlist(&mut self, id: Id<Playlist>) {
        self.settle_props(id, Params::new(), Undeclared::Refused);
        let rounds = self.content.playlists[id].rounds.clone();
        if rounds.is_empty() {
            self.report(id, "rounds", "a playlist needs at least one round");
        }
        for mut round in rounds {
            let content = &*self.content;
            let params = content.params_of(round.level, content.mode_of(&round));
            let writer = content.mod_name(content.logic(id).owner);
            for fault in content.check_props(&mut round.props, &params, Undeclared::Refused, writer)
            {
                self.report(id, &fault.key, &fault.text);
            }
        }
    }

    fn check_avatar(&mut self, id: Id<Avatar>, avatar: &Avatar) {
        if avatar.moves.len() > limits::MOVES {
            self.report(id, "moves", "an avatar is limited to 4 moves");
        }
        let catalog = self.content.catalog.clone();
        let declared = catalog
            .modes
            .all
            .iter()
            .flat_map(|mode| &mode.actions)
            .map(|action| action.name.as_str());
        let actions: Vec<&str> = ["left", "right", "up", "down", "fire"]
            .into_iter()
            .chain(declared)
            .collect();
        for name in avatar
            .moves
            .keys()
            .filter(|name| !actions.contains(&name.as_str()))
        {
            self.report(id, name, &format!("no mode has the action {name:?}\na move has the name of its action: declare that under the mode's `actions`"));
        }
        if avatar.aims
            && matches!(
                avatar.controls,
                super::Controls::Thrust { .. } | super::Controls::Car { .. }
            )
        {
            self.report(
                id,
                "aims",
                "`Thrust` and `Car` steer by their aim, so they cannot aim apart\nremove `aims`",
            );
        }
    }

    fn check_clips(&mut self, id: Id<Sprite>, sheet: &Sprite) {
        let count = sheet.cell_count();
        for (name, clip) in &sheet.clips {
            if clip.cells.is_empty() || clip.cells.iter().any(|cell| u32::from(*cell) >= count) {
                self.report(
                    id,
                    name,
                    &format!(
                        "the clip {name:?} needs `cells` that the sheet has\nthose are 0 to {}",
                        count - 1
                    ),
                );
            }
        }
    }

    fn check_level(&mut self, id: Id<Level>) {
        let params = self.content.params_for(&self.content.levels[id]);
        self.settle_props(id, params, Undeclared::Refused);
        // The check changes the level, and reads the rest of the content.
        let content = &mut *self.content;
        let mut level = std::mem::take(&mut content.levels.all[id.index()]);
        let faults = content.check_level(&mut level, content.mod_name(content.logic(id).owner));
        if let Some(file) = content.logic(id).file.clone() {
            for fault in faults.iter().take(MAX_FAULTS_PER_LEVEL) {
                self.problems.push(fault.within(&file));
            }
            if let Some(fault) = level_checks::cropped_row(&level) {
                content.warnings.push(fault.within(&file).into_warning());
            }
        }
        content.levels.all[id.index()] = level;
    }
}

/// Warns of each `"sprite#9"` that a definition has, whose sheet has fewer cells.
fn missing_cells(content: &Content) -> Vec<Diagnostic> {
    let is_definition = |file: &File| {
        file.extension() == "ron"
            && matches!(file.role(), Ok(Role::Definition { kind, .. }) if kind != Kind::Data)
    };
    let mut warnings = Vec::new();
    for loaded in &content.mods {
        for file in loaded
            .source
            .files
            .iter()
            .filter(|file| is_definition(file))
        {
            for text in strings_naming_cells(file.text().unwrap_or_default()) {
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

/// The quoted strings that have a `#` after their start, which colours do not.
fn strings_naming_cells(source: &str) -> impl Iterator<Item = &str> {
    source
        .lines()
        .filter(|line| line.contains('#') && !line.trim_start().starts_with("//"))
        .flat_map(|line| line.split('"').skip(1).step_by(2))
        .filter(|text| text.contains('#') && !text.starts_with('#'))
}

impl Content {
    /// The params that a level's mode and goal declare.
    pub fn params_for(&self, level: &Level) -> Params {
        let mut params = Params::new();
        if let Some(mode) = level.mode {
            if let Some(goal) = self.goal_of(level, mode) {
                params.extend(self.logic(goal).params.clone());
            }
            params.extend(self.logic(mode).params.clone());
        }
        params
    }

    /// Spells out the ids in `props`, and lists those that are wrong.
    pub fn check_props(
        &self,
        props: &mut Props,
        params: &Params,
        undeclared: Undeclared,
        writer: &str,
    ) -> Vec<PropFault> {
        let mut faults = Vec::new();
        for (key, value) in &mut props.0 {
            let mut refuse = |text| {
                faults.push(PropFault {
                    key: key.clone(),
                    text,
                })
            };
            if let Some(param) = params.get(key) {
                match param.accept(value, &self.names, writer) {
                    Ok(accepted) => *value = accepted,
                    Err(text) => refuse(format!("the prop {key:?}: {text}")),
                }
            } else if undeclared == Undeclared::Refused {
                let hint = did_you_mean(key, params.keys().map(String::as_str));
                let hint = hint.as_deref().unwrap_or("declare it under `params`");
                refuse(format!("unknown prop {key:?}\n{hint}"));
            }
        }
        faults
    }
}
