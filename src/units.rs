//! Sizes, times and points, as users write and read them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ByteSize(pub u64);

impl ByteSize {
    pub const fn kib(n: u64) -> Self {
        Self(n << 10)
    }

    pub const fn mib(n: u64) -> Self {
        Self(n << 20)
    }
}

impl FromStr for ByteSize {
    type Err = String;

    /// `MB` means `MiB`, as it does in problem statements.
    fn from_str(text: &str) -> Result<Self, String> {
        let bytes = quantity(text, |unit| match unit {
            "b" => Some(1.0),
            "k" | "kb" | "kib" => Some(1024.0),
            "m" | "mb" | "mib" => Some(1024f64.powi(2)),
            "g" | "gb" | "gib" => Some(1024f64.powi(3)),
            _ => None,
        });
        bytes
            .filter(|bytes| (1.0..=1024f64.powi(4)).contains(bytes))
            .map(|bytes| Self(bytes as u64))
            .ok_or_else(|| format!("`{text}` is not a size up to 1024GiB; write it with a unit, like `256MiB`"))
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (shift, unit) = [(30, "GiB"), (20, "MiB"), (10, "KiB")]
            .into_iter()
            .find(|(shift, _)| self.0 >> shift > 0)
            .unwrap_or((0, "B"));
        let amount = (self.0 as f64 / (1u64 << shift) as f64 * 10.0).round() / 10.0;
        f.pad(&format!("{amount} {unit}"))
    }
}

pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let seconds = quantity(text, |unit| match unit {
        "ms" => Some(0.001),
        "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        "m" | "min" | "minute" | "minutes" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    });
    seconds
        .filter(|seconds| (0.001..=86_400.0).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("`{text}` is not a time from 1ms to 24h; write it with a unit, like `1.5s` or `500ms`"))
}

pub fn show_duration(time: Duration) -> String {
    match time.as_secs_f64() {
        s if s >= 1.0 => format!("{} s", (s * 100.0).round() / 100.0),
        s if s >= 0.01 => format!("{} ms", (s * 1e3).round()),
        s => format!("{} ms", (s * 1e4).round() / 10.0),
    }
}

fn quantity(text: &str, scale: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic())?);
    Some(number.trim().parse::<f64>().ok()? * scale(&unit.trim().to_lowercase())?)
}

/// A score. Whole values are written without a fraction, in JSON too.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize)]
pub struct Points(pub f64);

impl Points {
    /// Rounded to six places, so that three thirds make a whole.
    pub fn new(points: f64) -> Self {
        Self((points * 1e6).round() / 1e6 + 0.0)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 && self.0.abs() < 1e15 {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&((self.0 * 100.0).round() / 100.0 + 0.0).to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_read_as_people_type_them() {
        for text in ["256MiB", "256 MB", "256m", "0.25 GiB"] {
            assert_eq!(text.parse(), Ok(ByteSize::mib(256)));
        }
        assert_eq!(parse_duration("1.5 S"), Ok(Duration::from_millis(1500)));
    }

    #[test]
    fn a_bare_number_is_ambiguous() {
        assert!("256".parse::<ByteSize>().is_err());
        assert!(parse_duration("2").is_err());
    }
}
