//! The order of a mod's levels in its campaign.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bicho::{
    content::{Campaign, Level},
    game::Plan,
    runtime,
    view::lang::t,
};

use crate::{
    files,
    model::{
        edits,
        syntax::{self, Block},
    },
    work::Work,
};

/// Where a mod that has no campaign gets one.
const NEW_CAMPAIGN: &str = "content/campaigns/campaign.ron";

pub struct CampaignOrder {
    path: PathBuf,
    /// The campaign's file as it was read, so that its comments stay.
    text: String,
    pub levels: Vec<CampaignLevel>,
}

pub struct CampaignLevel {
    pub id: String,
    pub is_included: bool,
}

impl CampaignOrder {
    /// The first campaign of a level's mod, or a new one.
    pub fn of(work: &Work) -> Result<Self> {
        let folder = files::mod_folder(work)?;
        let content = &work.content;
        let owner = content.mod_named(&work.writer).context(t(
            "This level's mod does not load: mend its problems first.",
        ))?;
        let campaign = content
            .names
            .ids::<Campaign>()
            .find(|campaign| content.logic(*campaign).owner == owner);
        let file = campaign.and_then(|campaign| content.logic(campaign).file.as_ref());
        let path = folder.join(file.map_or(NEW_CAMPAIGN, |file| &file.inner));
        let text = match campaign {
            Some(_) => std::fs::read_to_string(&path)?,
            None => format!(
                "Campaign(\n    title: {},\n)\n",
                syntax::quoted(&work.writer)
            ),
        };

        let listed = campaign.map_or(&[][..], |campaign| {
            &content.catalog.campaigns[campaign].levels
        });
        let mut levels: Vec<_> = listed
            .iter()
            .map(|level| CampaignLevel {
                id: work.spell(*level),
                is_included: true,
            })
            .collect();
        for level in content.names.ids::<Level>() {
            if content.logic(level).owner == owner && !listed.contains(&level) {
                // A new campaign starts with the levels that one player can play with no bots.
                let needs_opponents =
                    Plan::repeating(content.names.name(level)).usual_bots(content) > 0;
                levels.push(CampaignLevel {
                    id: work.spell(level),
                    is_included: campaign.is_none() && !needs_opponents,
                });
            }
        }
        Ok(Self { path, text, levels })
    }

    pub fn save(&self) -> Result<()> {
        let included = self.levels.iter().filter(|level| level.is_included);
        let ids: Vec<String> = included.map(|level| syntax::quoted(&level.id)).collect();
        ensure!(!ids.is_empty(), t("A campaign needs at least one level."));

        // The entries that are there are overwritten in place, and then the list is shortened or lengthened.
        let campaign = Block::new(&self.text);
        let newline = syntax::newline_of(&self.text);
        let list_text = campaign.get("levels").unwrap_or("[]");
        let list = Block::new(list_text);
        let mut splices = Vec::new();
        for index in 0..list.entries.len() {
            match ids.get(index) {
                Some(id) => splices.push(list.replacement(index, id.clone())),
                None => splices.extend(list.removal(index)),
            }
        }
        let text = campaign.with(
            "levels",
            Some(&syntax::spliced(list_text, splices)),
            newline,
        );
        let further_ids = ids.get(list.entries.len()..).unwrap_or_default();
        let text = edits::append(&text, "levels", further_ids, "    ", newline);
        runtime::save(&self.path, text.as_bytes())
    }
}
