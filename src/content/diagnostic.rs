//! Errors that say where, what, and what to do.

use std::{fmt, ops::Range};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::File;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub hint: String,
    pub file: String,
    /// From 1, or 0 for the file as a whole.
    pub line: usize,
    pub source_line: Box<str>,
    /// The bytes of `source_line` at fault.
    pub span: Range<usize>,
    /// For a script's error: the calls that led to it, as `file:line`, innermost first.
    pub callers: Vec<String>,
    /// A warning does not stop a load.
    pub warning: bool,
}

impl Diagnostic {
    /// About a whole file. The lines of `text` after the first are the hint.
    pub fn about(file: impl Into<String>, text: impl AsRef<str>) -> Self {
        let (message, hint) = text
            .as_ref()
            .split_once('\n')
            .unwrap_or((text.as_ref(), ""));
        let message = message.to_owned();
        let hint = hint.to_owned();
        Self {
            message,
            hint,
            file: file.into(),
            line: 0,
            source_line: Box::default(),
            span: 0..0,
            callers: Vec::new(),
            warning: false,
        }
    }

    /// About some bytes of a file's text.
    pub fn at(file: &File, span: Range<usize>, text: impl AsRef<str>) -> Self {
        let source = file.text().unwrap_or_default();
        let start = source.floor_char_boundary(span.start);
        let line_start = source[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let source_line = source[line_start..].lines().next().unwrap_or_default();
        // A server's configuration may be given where a level was meant.
        let is_secret = file.path.ends_with(".ron")
            && !file.inner.is_empty()
            && source_line.contains("password");
        let source_line = if is_secret { "" } else { source_line };
        let within =
            |offset: usize| source_line.floor_char_boundary(offset.max(start) - line_start);
        Self {
            line: source[..start].matches('\n').count() + 1,
            source_line: source_line.into(),
            span: within(start)..within(span.end),
            ..Self::about(&file.path, text)
        }
    }

    /// About one line of a file, counted from 1.
    pub fn on_line(file: &File, line: usize, text: impl AsRef<str>) -> Self {
        let source = file.text().unwrap_or_default();
        let start: usize = source
            .split_inclusive('\n')
            .take(line.saturating_sub(1))
            .map(str::len)
            .sum();
        let indent = source[start..].len() - source[start..].trim_start_matches([' ', '\t']).len();
        Self::at(file, start + indent..usize::MAX, text)
    }

    /// About `part`, a slice of the file's text.
    pub fn on_part(file: &File, part: &str, text: impl AsRef<str>) -> Self {
        let start = super::ron_text::offset_in(file.text().unwrap_or_default(), part);
        Self::at(file, start..start + part.len(), text)
    }

    #[must_use]
    pub fn into_warning(self) -> Self {
        Self {
            warning: true,
            ..self
        }
    }

    /// The same in one line.
    pub fn brief(&self) -> String {
        let line = if self.line > 0 {
            format!(":{}", self.line)
        } else {
            String::new()
        };
        let hint = if self.hint.is_empty() {
            String::new()
        } else {
            format!(" ({})", self.hint)
        };
        let mut brief = format!("{}{line}: {}{hint}", self.file, self.message);
        if !self.callers.is_empty() {
            brief = format!("{brief}; called from {}", self.callers.join(", "));
        }
        brief
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let level = if self.warning {
            Level::WARNING
        } else {
            Level::ERROR
        };
        let title = level.primary_title(&self.message);
        let group = if !self.source_line.trim().is_empty() {
            let mark = AnnotationKind::Primary
                .span(self.span.clone())
                .label(&self.hint);
            title.element(
                Snippet::source(&*self.source_line)
                    .line_start(self.line)
                    .path(&self.file)
                    .annotation(mark),
            )
        } else {
            let help = (!self.hint.is_empty()).then(|| Level::HELP.message(&self.hint));
            let mut origin = Origin::path(&self.file);
            if self.line > 0 {
                origin = origin.line(self.line);
            }
            title.element(origin).elements(help)
        };
        let callers = self
            .callers
            .iter()
            .map(|caller| Level::NOTE.message(format!("called from {caller}")));
        out.write_str(&Renderer::plain().render(&[group.elements(callers)]))
    }
}

impl std::error::Error for Diagnostic {}

/// All that is wrong with a load.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    /// More than this would bury the first.
    const MAX: usize = 100;

    /// Adds one, unless it is there already.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if !self.is_full() && !self.0.contains(&diagnostic) {
            self.0.push(diagnostic);
        }
    }

    #[must_use]
    pub fn with(mut self, others: impl IntoIterator<Item = Diagnostic>) -> Self {
        for other in others {
            self.push(other);
        }
        self
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= Self::MAX
    }

    /// The value, or nothing once its diagnostic is noted.
    pub fn note<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    pub fn into_result(self) -> Result<(), Self> {
        if self.0.is_empty() { Ok(()) } else { Err(self) }
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let each: Vec<String> = self.0.iter().map(Diagnostic::to_string).collect();
        out.write_str(&each.join("\n\n"))
    }
}

impl std::error::Error for Diagnostics {}

/// Suggests the nearest of `names`, if one is near.
pub fn did_you_mean<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let wrong: String = wrong
        .chars()
        .take(64)
        .flat_map(char::to_lowercase)
        .collect();
    let distances = names
        .into_iter()
        .map(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), name));
    let (distance, name) = distances.min()?;
    (distance <= (wrong.len() / 3).max(2)).then(|| format!("did you mean {name:?}?"))
}
