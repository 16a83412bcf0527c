//! A level as the editor holds it, with no window. The text is the truth: every edit is a change to it.

pub mod document;
pub mod edits;
pub mod parsed;
pub mod preview;
pub mod syntax;
