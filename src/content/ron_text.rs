//! Reading RON with positions: whole files, single values, and structs whose fields come from several files.

use std::{fmt, sync::LazyLock};

use ron::{Error, Options, extensions::Extensions, value::RawValue};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, DeserializeSeed, MapAccess, Visitor, value::BorrowedStrDeserializer},
};

use super::{Diagnostic, FORMAT, File, did_you_mean};

/// Our dialect: optional values are written without `Some`.
pub static OPTIONS: LazyLock<Options> = LazyLock::new(|| {
    Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        .with_recursion_limit(64)
});

/// Where `part`, a slice of `text`, starts.
pub fn offset_in(text: &str, part: &str) -> usize {
    (part.as_ptr() as usize)
        .saturating_sub(text.as_ptr() as usize)
        .min(text.len())
}

/// A failure to parse: the text at fault, and a message with an optional second line of advice.
#[derive(Clone, Debug)]
pub struct Fault<'a> {
    pub part: &'a str,
    pub text: String,
}

impl Fault<'_> {
    pub fn within(&self, file: &File) -> Diagnostic {
        Diagnostic::on_part(file, self.part, &self.text)
    }
}

/// Parses all of `text`.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Fault<'a>> {
    parse_with(text, std::marker::PhantomData)
}

fn parse_with<'a, S: DeserializeSeed<'a>>(text: &'a str, seed: S) -> Result<S::Value, Fault<'a>> {
    let mut input =
        ron::Deserializer::from_str_with_options(text, &OPTIONS).map_err(|error| Fault {
            part: &text[..0],
            text: error.code.to_string(),
        })?;
    let result = seed
        .deserialize(&mut input)
        .and_then(|value| input.end().map(|()| value));
    result.map_err(|error| {
        let (before, after) = text.split_at(text.len() - input.remainder().len());
        let part = match error {
            Error::Message(_)
            | Error::NoSuchStructField { .. }
            | Error::NoSuchEnumVariant { .. }
            | Error::DuplicateStructField { .. }
            | Error::ExpectedDifferentStructName { .. }
            | Error::InvalidValueForType { .. } => last_token(before),
            _ => &after[..after.ceil_char_boundary(1)],
        };
        Fault {
            part,
            text: explain(&error, &[]),
        }
    })
}

/// The parser stands just past a value when it is refused.
fn last_token(text: &str) -> &str {
    let text = text.trim_end();
    let start = match text.strip_suffix('"') {
        Some(open) => open.rfind('"').unwrap_or(0),
        None => text
            .trim_end_matches(|c: char| c.is_alphanumeric() || "_.+-".contains(c))
            .len(),
    };
    &text[start..]
}

fn explain(error: &Error, also_known: &[&str]) -> String {
    let choose = |found: &str, known: &[&str]| {
        let all: Vec<&str> = known.iter().chain(also_known).copied().collect();
        did_you_mean(found, all.iter().copied())
            .unwrap_or_else(|| format!("expected one of: {}", all.join(", ")))
    };
    match error {
        Error::NoSuchStructField {
            expected, found, ..
        } => {
            format!("unknown field {found:?}\n{}", choose(found, expected))
        }
        Error::NoSuchEnumVariant {
            expected, found, ..
        } => {
            format!("unknown choice {found:?}\n{}", choose(found, expected))
        }
        Error::MissingStructField { field, .. } => {
            format!("the field {field:?} is missing\nadd it here")
        }
        Error::Message(text) => text.clone(),
        other => format!("{other}\ncheck the commas, quotes and brackets up to here"),
    }
}

/// Parses a whole file.
pub fn read<T: DeserializeOwned>(file: &File) -> Result<T, Diagnostic> {
    parse(file.text()?).map_err(|fault| fault.within(file))
}

/// Parses a file that holds one struct called `name`, which may state its `format`.
pub fn read_struct<T: DeserializeOwned>(file: &File, name: &'static str) -> Result<T, Diagnostic> {
    let fields = fields_of(file, name)?;
    build(&fields, &["format"], |_, parse| parse()).map_err(|BuildFault { field, fault }| {
        match field {
            Some(_) => fault.within(file),
            None => Diagnostic::on_line(file, 1, fault.text),
        }
    })
}

/// One field of a struct, as slices of its text.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub name: &'a str,
    pub value: &'a str,
}

/// The fields of the struct called `name` that `text` holds, unparsed.
pub fn split<'a>(text: &'a str, name: &'static str) -> Result<Vec<Field<'a>>, Fault<'a>> {
    parse_with(text, Splitter { text, name })
}

/// The items of the list that `text` holds, unparsed.
pub fn split_list(text: &str) -> Result<Vec<&str>, Fault<'_>> {
    Ok(parse::<Vec<&RawValue>>(text)?
        .into_iter()
        .map(|item| item.trim().get_ron())
        .collect())
}

/// A file's fields without `format`, which must be one that this program reads.
pub fn fields_of<'a>(file: &'a File, name: &'static str) -> Result<Vec<Field<'a>>, Diagnostic> {
    let mut fields = split(file.text()?, name).map_err(|fault| fault.within(file))?;
    if let Some(index) = fields.iter().position(|field| field.name == "format") {
        let value = fields.remove(index).value;
        let format: u32 = parse(value).map_err(|fault| fault.within(file))?;
        if !(1..=FORMAT).contains(&format) {
            let text = format!(
                "this file is in format {format}, and this game reads up to format {FORMAT}\nupdate the game"
            );
            return Err(Diagnostic::on_part(file, value, text));
        }
    }
    Ok(fields)
}

struct Splitter<'a> {
    text: &'a str,
    name: &'static str,
}

impl<'a> DeserializeSeed<'a> for Splitter<'a> {
    type Value = Vec<Field<'a>>;

    fn deserialize<D: Deserializer<'a>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_struct(self.name, &[], self)
    }
}

impl<'a> Visitor<'a> for Splitter<'a> {
    type Value = Vec<Field<'a>>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}(...)", self.name)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut input: A) -> Result<Self::Value, A::Error> {
        let mut fields = Vec::<Field>::new();
        while let Some(FieldName(name)) = input.next_key()? {
            if fields.len() > 256 || fields.iter().any(|field| field.name == name) {
                return Err(serde::de::Error::custom(format!(
                    "the field {name:?} is given twice\nremove one of them"
                )));
            }
            let raw: &RawValue = input.next_value()?;
            let before = &self.text[..offset_in(self.text, raw.get_ron())];
            let name = before
                .rfind(&name)
                .map_or("", |start| &before[start..start + name.len()]);
            fields.push(Field {
                name,
                value: raw.trim().get_ron(),
            });
        }
        Ok(fields)
    }
}

#[derive(Deserialize)]
#[serde(field_identifier)]
enum Identifier {
    Any(String),
}

struct FieldName(String);

impl<'a> Deserialize<'a> for FieldName {
    fn deserialize<D: Deserializer<'a>>(input: D) -> Result<Self, D::Error> {
        Identifier::deserialize(input).map(|Identifier::Any(name)| Self(name))
    }
}

/// Why fields do not make a struct.
pub struct BuildFault<'a> {
    /// The index of the field at fault. With none, one is missing.
    pub field: Option<usize>,
    pub fault: Fault<'a>,
}

/// Builds a struct from fields, which may come from different files. `around(index, parse)` must call `parse`, and may
/// first set the [scope](super::Names::scope) of that field's ids. `also_known` are suggested for an unknown field.
pub fn build<'a, T: DeserializeOwned>(
    fields: &[Field<'a>],
    also_known: &[&str],
    around: impl FnMut(usize, &mut dyn FnMut()),
) -> Result<T, BuildFault<'a>> {
    let mut access = FieldAccess {
        fields,
        next: 0,
        around,
        fault: None,
    };
    T::deserialize(serde::de::value::MapAccessDeserializer::new(&mut access)).map_err(|error| {
        let part = fields.get(access.next).map_or("", |field| field.name);
        let fault = access.fault.take().unwrap_or_else(|| Fault {
            part,
            text: explain(&error, also_known),
        });
        let field = (access.next < fields.len()).then_some(access.next);
        BuildFault { field, fault }
    })
}

/// Feeds fields to serde as a map, parsing each value from its own text.
struct FieldAccess<'f, 'a, F> {
    fields: &'f [Field<'a>],
    next: usize,
    around: F,
    fault: Option<Fault<'a>>,
}

impl<'a, F: FnMut(usize, &mut dyn FnMut())> MapAccess<'a> for FieldAccess<'_, 'a, F> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'a>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        self.fields
            .get(self.next)
            .map(|field| seed.deserialize(BorrowedStrDeserializer::new(field.name)))
            .transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, Error> {
        let text = self.fields[self.next].value;
        let mut seed = Some(seed);
        let mut result = None;
        (self.around)(self.next, &mut || {
            result = seed.take().map(|seed| parse_with(text, seed))
        });
        match result.ok_or(Error::Eof)? {
            Ok(value) => {
                self.next += 1;
                Ok(value)
            }
            Err(fault) => {
                self.fault = Some(fault);
                Err(Error::Eof)
            }
        }
    }
}
