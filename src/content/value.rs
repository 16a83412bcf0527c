//! Free-form values: `props`, a mod's data files, and the `params` that say what props may be.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{Error, MapAccess, SeqAccess, Visitor},
};

use super::{Bicho, Names};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Value>),
    Map(Props),
}

/// Values by name. A key given twice is an error.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Props(pub BTreeMap<String, Value>);

impl Props {
    pub fn overlay(&mut self, top: &Self) {
        self.0.extend(
            top.0
                .iter()
                .map(|(key, value)| (key.clone(), value.clone())),
        );
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("true, false, a number, a \"string\", a [list] or a {map}")
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Number(value as f64))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Number(value as f64))
    }

    fn visit_f32<E: Error>(self, value: f32) -> Result<Value, E> {
        self.visit_f64(value.into())
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Value, E> {
        if value.is_finite() {
            Ok(Value::Number(value))
        } else {
            Err(E::custom("a number must be finite"))
        }
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Text(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = input.next_element()? {
            list.push(item);
        }
        Ok(Value::List(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let mut map = BTreeMap::new();
        while let Some(key) = input.next_key()? {
            let Value::Text(key) = key else {
                return Err(A::Error::custom("a key must be a string"));
            };
            if map.contains_key(&key) {
                return Err(A::Error::custom(format!(
                    "{key:?} is given twice\nremove one of them"
                )));
            }
            map.insert(key, input.next_value()?);
        }
        Ok(Value::Map(Props(map)))
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(AnyValue)
    }
}

impl<'de> Deserialize<'de> for Props {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match Value::deserialize(input)? {
            Value::Map(props) => Ok(props),
            _ => Err(D::Error::custom(
                "expected a map\nwrite it as {\"name\": value}",
            )),
        }
    }
}

pub type Params = BTreeMap<String, Param>;

/// Declares one prop, so that `check` can validate it and the editor can make a form for it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Param {
    #[serde(rename = "type")]
    pub kind: ParamType,
    pub default: Option<Value>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    #[serde(default)]
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum ParamType {
    Bool,
    Int,
    Number,
    Text,
    /// One bicho's id.
    Bicho,
    /// A list of bichos' ids.
    Bichos,
    Any,
}

impl Param {
    /// The value as scripts will read it, or why it does not fit.
    pub fn accept(&self, value: &Value, names: &Names, writer: &str) -> Result<Value, String> {
        let bicho = |value: &Value| match value {
            Value::Text(id) => Ok(Value::Text(
                names.name(names.resolve::<Bicho>(id, writer)?).to_owned(),
            )),
            _ => Err("expected a bicho's id in quotes".to_owned()),
        };
        match (self.kind, value) {
            (ParamType::Int, Value::Number(number)) if number.fract() != 0.0 => {
                Err("expected a whole number".into())
            }
            (ParamType::Int | ParamType::Number, Value::Number(number)) => {
                match (self.min, self.max) {
                    (Some(min), _) if *number < min => {
                        Err(format!("{number} is too small\nthe least is {min}"))
                    }
                    (_, Some(max)) if *number > max => {
                        Err(format!("{number} is too large\nthe most is {max}"))
                    }
                    _ => Ok(value.clone()),
                }
            }
            (ParamType::Bicho, _) => bicho(value),
            (ParamType::Bichos, Value::List(ids)) => ids
                .iter()
                .map(bicho)
                .collect::<Result<_, _>>()
                .map(Value::List),
            (ParamType::Bool, Value::Bool(_))
            | (ParamType::Text, Value::Text(_))
            | (ParamType::Any, _) => Ok(value.clone()),
            (kind, _) => Err(format!("expected a value of type {kind:?}\n{}", self.help)),
        }
    }
}
