//! Each text in the player's language. A text's English is its key in `content/text/LANGUAGE.ron`.

use std::{cell::RefCell, collections::BTreeMap};

use crate::{content::Catalog, net::text::printable, world::Text};

thread_local! {
    /// The chosen language, and the installed translations into it.
    static CURRENT: RefCell<(String, BTreeMap<String, String>)> = RefCell::default();
}

/// Chooses a language, with the translations of what is installed here.
pub fn choose(language: &str, installed: &Catalog) {
    CURRENT.set((
        language.to_owned(),
        installed
            .translations
            .get(language)
            .cloned()
            .unwrap_or_default(),
    ));
}

/// Each language's code and its own name, which is its translation of "English".
pub fn available(installed: &Catalog) -> Vec<(String, String)> {
    let others = installed
        .translations
        .iter()
        .filter(|(code, _)| *code != "en")
        .map(|(code, texts)| (code.clone(), texts.get("English").unwrap_or(code).clone()));
    [("en".to_owned(), "English".to_owned())]
        .into_iter()
        .chain(others)
        .collect()
}

/// Marks a text in a constant as one that is given to [`t`] later.
pub const fn key(english: &str) -> &str {
    english
}

/// One of the game's own texts.
pub fn t(english: &str) -> String {
    tf(english, &[])
}

/// The same, with arguments for `{1}`, `{2}` and so on.
pub fn tf(template: &str, args: &[&str]) -> String {
    own(&Text::new(template, args))
}

/// A text of the game's own, by the installed translations.
pub fn own(text: &Text) -> String {
    CURRENT.with_borrow(|(_, texts)| printable(&text.render(Some(texts))))
}

/// A text from a server, by its own translations.
pub fn text(text: &Text, catalog: &Catalog) -> String {
    CURRENT.with_borrow(|(language, _)| printable(&text.render(catalog.translations.get(language))))
}

/// A mod's text with no arguments, by that content's translations.
pub fn phrase(english: &str, catalog: &Catalog) -> String {
    text(&Text::new(english, &[]), catalog)
}

/// The translated title of something, or its id if it has no title.
pub fn title_or(title: &str, id: &str, catalog: &Catalog) -> String {
    if title.is_empty() {
        id.to_owned()
    } else {
        phrase(title, catalog)
    }
}
