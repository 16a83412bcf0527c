//! Numbers and colours that check themselves as they are read, from a file or from the network.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{did_you_mean, limits::ARENA_PX};

/// A finite number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Num<const MIN: i32, const MAX: i32>(pub f32);

pub type Length = Num<1, ARENA_PX>;
pub type Coordinate = Num<{ -ARENA_PX }, ARENA_PX>;
pub type Speed = Num<0, 30_000>;
pub type Seconds = Num<0, 86_400>;
pub type Degrees = Num<0, 3600>;
pub type Share = Num<0, 1>;

impl<const MIN: i32, const MAX: i32> Num<MIN, MAX> {
    pub fn new(value: f64) -> Result<Self, String> {
        if (f64::from(MIN)..=f64::from(MAX)).contains(&value) {
            Ok(Self(value as f32))
        } else {
            Err(format!(
                "{value} is out of range\nthe limits are {MIN} to {MAX}"
            ))
        }
    }
}

impl<const MIN: i32, const MAX: i32> Default for Num<MIN, MAX> {
    fn default() -> Self {
        Self(MIN.max(0) as f32)
    }
}

impl<'de, const MIN: i32, const MAX: i32> Deserialize<'de> for Num<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::new(f32::deserialize(input)?.into()).map_err(D::Error::custom)
    }
}

/// A whole number from 0 to `MAX`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Count<const MAX: u32>(pub u32);

impl<const MAX: u32> Count<MAX> {
    pub fn one() -> Self {
        Self(1)
    }
}

impl<'de, const MAX: u32> Deserialize<'de> for Count<MAX> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match u64::deserialize(input)? {
            count if count <= u64::from(MAX) => Ok(Self(count as u32)),
            count => Err(D::Error::custom(format!(
                "{count} is too many\nthe limit is {MAX}"
            ))),
        }
    }
}

/// A place, a size or a velocity, written `(x, y)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point(pub Coordinate, pub Coordinate);

impl Point {
    pub fn px(self) -> glam::Vec2 {
        glam::vec2(self.0.0, self.1.0)
    }
}

/// A width and a height, in px.
pub fn sides((width, height): (Length, Length)) -> glam::Vec2 {
    glam::vec2(width.0, height.0)
}

/// sRGB and alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const WHITE: Self = Self([255; 4]);

    /// The colours that have names. Players choose among the first eight.
    pub const NAMED: [(&str, Self); 10] = [
        ("red", Self([255, 84, 72, 255])),
        ("blue", Self([64, 160, 255, 255])),
        ("green", Self([72, 232, 128, 255])),
        ("yellow", Self([255, 224, 64, 255])),
        ("orange", Self([255, 152, 48, 255])),
        ("purple", Self([176, 112, 255, 255])),
        ("pink", Self([255, 120, 200, 255])),
        ("cyan", Self([72, 232, 240, 255])),
        ("white", Self::WHITE),
        ("black", Self([0, 0, 0, 255])),
    ];
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl FromStr for Color {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((_, color)) = Self::NAMED.iter().find(|(name, _)| *name == text) {
            return Ok(*color);
        }
        match text
            .strip_prefix('#')
            .and_then(|digits| hex::decode(digits).ok())
            .as_deref()
        {
            Some(&[r, g, b]) => Ok(Self([r, g, b, 255])),
            Some(&[r, g, b, a]) => Ok(Self([r, g, b, a])),
            _ => {
                let hint = did_you_mean(text, Self::NAMED.iter().map(|(name, _)| *name));
                Err(format!(
                    "{text:?} is not a colour\n{}",
                    hint.as_deref().unwrap_or("write it as \"#rrggbb\"")
                ))
            }
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "#{}",
            hex::encode(&self.0[..if self.0[3] == 255 { 3 } else { 4 }])
        )
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() {
            out.collect_str(self)
        } else {
            self.0.serialize(out)
        }
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if input.is_human_readable() {
            String::deserialize(input)?
                .parse()
                .map_err(D::Error::custom)
        } else {
            Deserialize::deserialize(input).map(Self)
        }
    }
}
